"""The baselines. Each is handed a concealed state, so it cannot read a secret."""

from resistance.knowledge import could_be
from resistance.rules import has
from resistance.state import Act, Content, Phase, State
from turncoat.compiler.language import count_bits, entry, rule
from turncoat.core.engine import Mask, bot_random


@entry
def greedy(view: State, content: Content, mask: Mask) -> int:
    """Picks its neighbours, approves every team, and sabotages whenever it can."""
    if view.phase == Phase.PICK:
        return Act.PICK + count_bits(view.team)
    if view.phase == Phase.VOTE:
        return Act.APPROVE
    return Act.SABOTAGE if mask[Act.SABOTAGE] else Act.SUPPORT


@rule
def clean_deals(view: State, content: Content, team: int) -> int:
    """In how many of the deals that a loyal player here could believe, the team has no spy."""
    count = 0
    for spies in range(1 << view.players):
        if count_bits(spies) == content.spies and not spies & (team | 1 << view.seat):
            count += could_be(view, spies)
    return count


@entry
def expert(view: State, content: Content, mask: Mask) -> int:
    """Trusts the teams that the missions so far leave cleanest. As a spy it picks likewise."""
    spy = has(view.spies, view.seat)
    if view.phase == Phase.PICK:
        best, most, first = 0, -1, bot_random(view, view.players)
        for turn in range(view.players):
            place = (first + turn) % view.players
            team = view.team | 1 << (view.seat + place) % view.players
            clean = clean_deals(view, content, team) + 100 * (place == 0)
            if mask[Act.PICK + place] and clean > most:
                best, most = place, clean
        return Act.PICK + best
    if view.phase == Phase.VOTE:
        last_chance = view.rejections == content.rejections - 1
        suits = view.team & view.spies if spy else clean_deals(view, content, view.team)
        return Act.APPROVE if suits or (last_chance and not spy) else Act.REJECT
    first_spy = not view.team & view.spies & (1 << view.seat) - 1
    return Act.SABOTAGE if spy and first_spy else Act.SUPPORT
