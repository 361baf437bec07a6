"""The colony phase."""

from enum import IntEnum

from turncoat.compiler.language import rule
from turncoat.core.dice import roll
from turncoat.core.events import NOBODY, Log, emit
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import (
    change_food,
    change_morale,
    clockwise,
    end_game,
    members,
    most_influential,
    next_among,
    people,
    tally,
)
from turncoat.dead_of_winter.rules.crisis import current, resolve_crisis
from turncoat.dead_of_winter.rules.effects import set_off
from turncoat.dead_of_winter.rules.goals import main_objective_met
from turncoat.dead_of_winter.rules.steps import push, schedule
from turncoat.dead_of_winter.rules.zombies import add_zombies
from turncoat.dead_of_winter.state import NONE, Do, Ending, State, Step, Stream
from turncoat.dead_of_winter.vocabulary import COLONY, PLACES, Chore

WASTE_LIMIT = 10
NOISE_ROLL = 3


class Stage(IntEnum):
    """Between `TRIBUTE` and `ZOMBIES` come the three chores, in the profile's order.

    Those from `ZOMBIES` to `NOISE` each bring a batch of zombies.
    """

    TRIBUTE = 0
    ZOMBIES = 4
    OUTSIDE = 5
    NOISE = 6
    END = 7


@rule
def ask_tribute(state: State, content: Content, asked: int) -> None:
    """Players are asked in turn for the card that the main objective takes each round."""
    for steps in range(asked, state.players):
        seat = clockwise(state, state.first_player, steps)
        if state.seats[seat].hand.count > 0 and not state.seats[seat].exiled:
            step = push(state, Do.TRIBUTE, seat, content.objectives[state.objective].tribute, NONE)
            step.count, step.optional = steps + 1, True
            return
    end_game(state, Ending.NO_FUEL)


@rule
def face_crisis(state: State, content: Content, log: Log) -> None:
    """W23. A penalty that names one player or survivor falls on the first player."""
    if not resolve_crisis(state, content, log):
        seat = next_among(state, members(state), state.first_player)
        who = most_influential(state.seats[seat].party)
        set_off(state, content, log, current(state).crisis, seat, who, COLONY)


@rule
def waste_penalty(content: Content, cards: int) -> int:
    """W24: the morale that a waste pile costs."""
    if content.profile.waste_per_ten:
        return cards // WASTE_LIMIT
    return 1 if cards > WASTE_LIMIT else 0


@rule
def food_needed(state: State) -> int:
    """W25: one food for every two people in the colony, rounded up."""
    return (people(state, COLONY) + 1) // 2


@rule
def eat(state: State, log: Log) -> None:
    """W25: with too little, none is eaten and the colony starves."""
    if state.food >= food_needed(state):
        change_food(state, log, -food_needed(state))
    else:
        state.starvation = tally(state.starvation, 1)
        emit(log, Saw.STARVATION, NOBODY, state.starvation)
        change_morale(state, log, -state.starvation)


@rule
def zombies_drawn(place: int, crowd: int) -> int:
    """W26: one for each survivor outside, and one for every two in the colony."""
    return (crowd + 1) // 2 if place == COLONY else crowd


@rule
def zombies_due(state: State, place: int) -> int:
    return zombies_drawn(place, people(state, place))


@rule
def resolve_noise(state: State, content: Content, log: Log, place: int) -> None:
    """W27: each token is removed and rolled for."""
    drawn = 0
    for _ in range(state.noise[place]):
        if roll(state.dice, Stream.NOISE, 6) <= NOISE_ROLL:
            drawn += 1
    if state.noise[place] > 0 and not state.done:
        emit(log, Saw.NOISE, NOBODY, -state.noise[place], place)
        state.noise[place] = 0
        add_zombies(state, content, log, place, drawn)


@rule
def add_batch(state: State, content: Content, log: Log, stage: int) -> None:
    """W26, W27. Unless morale is checked per batch, the locations' come with the colony's."""
    apart = content.profile.morale_checked_per_batch
    state.in_batch = apart
    for place in range(PLACES):
        if stage == Stage.NOISE:
            resolve_noise(state, content, log, place)
        elif (stage == Stage.OUTSIDE) == (apart and place != COLONY):
            add_zombies(state, content, log, place, zombies_due(state, place))
    state.in_batch = False


@rule
def end_round(state: State, content: Content) -> None:
    """W29: check the main objective, move the round marker, and pass the token to the right."""
    if main_objective_met(state, content):
        end_game(state, Ending.OBJECTIVE_MET)
        return
    state.rounds_left -= 1
    if state.rounds_left == 0:
        end_game(state, Ending.OUT_OF_TIME)
        return
    state.no_moves, state.no_feeding = max(state.no_moves - 1, 0), max(state.no_feeding - 1, 0)
    state.first_player = clockwise(state, state.first_player, state.players - 1)
    schedule(state, Do.BEGIN_ROUND, state.first_player)


@rule
def colony_stage(state: State, content: Content, log: Log, step: Step) -> None:
    stage = step.count
    if state.morale == 0:
        end_game(state, Ending.MORALE_LOST)
        return
    if stage == Stage.END:
        end_round(state, content)
        return
    schedule(state, Do.COLONY_PHASE, step.seat).count = stage + 1
    if stage == Stage.TRIBUTE:
        emit(log, Saw.COLONY_PHASE, NOBODY)
        if content.objectives[state.objective].tribute:
            ask_tribute(state, content, 0)
    elif stage >= Stage.ZOMBIES:
        add_batch(state, content, log, stage)
    elif content.profile.order[stage - 1] == Chore.CRISIS:
        face_crisis(state, content, log)
    elif content.profile.order[stage - 1] == Chore.FOOD:
        eat(state, log)
    elif waste_penalty(content, state.waste_count) > 0:
        emit(log, Saw.WASTE, NOBODY, state.waste_count)
        change_morale(state, log, -waste_penalty(content, state.waste_count))
