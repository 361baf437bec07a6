"""The check, or peak roll (D4 to D6), and boosting it (D29)."""

from turncoat.compiler.language import clear, local, rule
from turncoat.core.dice import roll
from turncoat.core.events import Log, emit
from turncoat.dorasure.board import Terrain
from turncoat.dorasure.content import Content
from turncoat.dorasure.events import Happened
from turncoat.dorasure.rules.heroes import battle_dice, skill_dice, spend, spendable, values
from turncoat.dorasure.state import (
    Hero,
    Purpose,
    Question,
    Roll,
    State,
    Step,
    Stream,
    ask,
    first_of,
    push,
)


@rule
def roll_first_dice(state: State, log: Log, seat: int, count: int, dice: Roll) -> None:
    """D4: each 4, 5 or 6 is +1, and each 1 is -1."""
    stream = Stream.ATTACK if state.battle else Stream.CHECK
    ones, blanks, sixes = 0, 0, 0
    for _ in range(count):
        face = roll(state.dice, stream)
        ones += face == 1
        blanks += (face == 2) | (face == 3)
        sixes += face == 6
    dice.minuses, dice.blanks, dice.sixes, dice.owed = ones, blanks, sixes, sixes
    dice.pluses = count - ones - blanks - sixes
    emit(log, Happened.CHECK_ROLLED, seat, ones, blanks, dice.pluses, sixes)


@rule
def roll_extra_dice(state: State, log: Log, seat: int, dice: Roll) -> None:
    """D5: each 6 forces an extra die, which is -1 on a 1 and +1 on anything else."""
    stream = Stream.ATTACK if state.battle else Stream.CHECK
    while dice.owed > 0:
        face = roll(state.dice, stream)
        emit(log, Happened.EXTRA_DIE, seat, face)
        dice.minuses += face == 1
        dice.pluses += (face > 1) & (face < 6)
        dice.sixes += face == 6
        dice.owed -= face < 6


@rule
def total_of(dice: Roll) -> int:
    return dice.pluses + dice.sixes - dice.minuses


@rule
def adventure_dice(content: Content, hero: Hero, place: int) -> int:
    """D12: the hero's value for the terrain, or 0 where there is no adventure."""
    terrain = content.map.hexes[place].terrain
    now = values(content, hero)
    return now.plains * (terrain == Terrain.PLAINS) + now.forest * (terrain == Terrain.FOREST)


@rule
def check_dice(state: State, content: Content, seat: int) -> int:
    """How many dice a hero rolls in the check in hand."""
    hero = state.heroes[seat]
    if state.check.purpose == Purpose.ADVENTURE:
        return adventure_dice(content, hero, hero.place) + hero.boost
    if state.check.purpose == Purpose.CHALLENGE:
        site = state.sites[state.check.site]
        markers = site.progress if seat == state.turn else 0
        return skill_dice(content, hero, content.quests[site.quest].skill) + markers + hero.boost
    if state.check.purpose == Purpose.ATTACK:
        return battle_dice(state, content, hero) + hero.boost
    return 1


@rule
def make_check(state: State, content: Content, log: Log, seat: int) -> int:
    """Roll a hero's whole check, and give its total."""
    dice = local(Roll)
    roll_first_dice(state, log, seat, check_dice(state, content, seat), dice)
    roll_extra_dice(state, log, seat, dice)
    state.heroes[seat].boost = 0
    return total_of(dice)


@rule
def begin_check(state: State, purpose: int, rolling: int) -> None:
    """The hero on turn may boost, and then comes the step `rolling`."""
    state.check.purpose = purpose
    state.check.party = 1 << state.turn
    state.check.waiting = state.check.party
    push(state, rolling)
    push(state, Step.BOOST)


@rule
def end_check(state: State) -> None:
    clear(state.check)


@rule
def offer_boost(state: State) -> None:
    """D29: ask the next waiting hero who has anything to spend."""
    while state.check.waiting:
        seat = first_of(state, state.check.waiting)
        state.check.waiting &= ~(1 << seat)
        if spendable(state.heroes[seat]) > 0:
            push(state, Step.BOOST)
            ask(state, seat, Question.BOOST)
            return


@rule
def boost(state: State, log: Log, amount: int) -> None:
    """D29: each resource buys one more die."""
    hero = state.heroes[state.seat]
    spend(hero, amount)
    hero.boost = amount
    if amount > 0:
        emit(log, Happened.BOOSTED, state.seat, amount)
