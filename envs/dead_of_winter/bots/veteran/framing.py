"""Planting a bad card so that another giver is exiled for it.

W4: a round's last player opens the next, so it accuses first, and breaks a tied vote.
"""

from turncoat.compiler.language import copy, count_bits, local, rule
from turncoat.dead_of_winter.bots.veteran.evidence import guilt_of, prime_suspect
from turncoat.dead_of_winter.bots.veteran.traits import Traits
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.rules.board import has, members
from turncoat.dead_of_winter.rules.crisis import current, worth
from turncoat.dead_of_winter.rules.evidence import weigh_evidence
from turncoat.dead_of_winter.state import NONE, State


@rule
def imagine_planted(view: State, content: Content, card: int, after: State) -> None:
    """The table once the crisis has come out with this card in it, if the others' claims hold."""
    copy(after, view)
    record = current(after)
    for seat in range(view.players):
        record.help += max(record.claimed[seat], record.given[seat])
    record.given[view.seat], record.claimed[view.seat] = 1, 1 if content.talk else NONE
    record.resolved, record.harm = True, -worth(view, content, card)
    record.harmful_from[content.cards[card].deck] = 1
    after.seats[view.seat].hand.count -= 1
    weigh_evidence(after, record)


@rule
def frame_would_hold(view: State, content: Content, traits: Traits, card: int) -> bool:
    """Whether half of the colony would then vote with it, if they reason as it does."""
    after = local(State)
    imagine_planted(view, content, card, after)
    victim, votes = prime_suspect(after, content, traits)[0], 1
    if victim == NONE:
        return False
    after.seats[view.seat].conduct.accusations[victim] += 1
    for judge in range(view.players):
        if has(members(view), judge) and judge != view.seat:
            votes += 1 if guilt_of(after, content, traits, judge, victim) > traits.persuasion else 0
    return 2 * votes >= count_bits(members(view))
