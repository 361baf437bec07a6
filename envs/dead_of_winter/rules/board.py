"""Seats, places and the colony's tracks."""

from turncoat.compiler.language import count_bits, lowest_bit, nth_bit, rule
from turncoat.compiler.records import Array, i8
from turncoat.core.events import NOBODY, Log, emit
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.state import NONE, Ending, State
from turncoat.dead_of_winter.vocabulary import (
    COLONY,
    COLONY_ENTRANCES,
    MAX_COUNT,
    MAX_MORALE,
    PLACES,
)


@rule
def has(bits: int, member: int) -> bool:
    return (bits >> member) & 1 == 1


@rule
def rank_of(bits: int, member: int) -> int:
    """The inverse of `nth_bit`."""
    return count_bits(bits & ((1 << member) - 1))


@rule
def most_influential(survivors: int) -> int:
    return nth_bit(survivors, count_bits(survivors) - 1) if survivors else NONE


@rule
def tally(count: int, more: int) -> int:
    """A count that stops at 0 and at `MAX_COUNT`."""
    return max(0, min(count + more, MAX_COUNT))


@rule
def clockwise(state: State, seat: int, steps: int) -> int:
    """The seat up to one full circle on."""
    seat += steps
    return seat - state.players if seat >= state.players else seat


@rule
def relative(state: State, observer: int, seat: int) -> int:
    """How many seats clockwise of `observer` a seat is."""
    return seat - observer if seat >= observer else seat - observer + state.players


@rule
def members(state: State) -> int:
    """The seats that are not in exile."""
    seats = 0
    for seat, player in enumerate(state.seats):
        seats |= player.exiled << seat
    return ~seats & ((1 << state.players) - 1)


@rule
def may_help(state: State, content: Content, seat: int) -> bool:
    """W21: whether a player may do anything for the food, waste, morale or main objective."""
    return content.profile.exiles_help_colony or not state.seats[seat].exiled


@rule
def next_among(state: State, seats: int, start: int) -> int:
    """The first of `seats` from `start` clockwise, or `NONE`."""
    for steps in range(state.players):
        if has(seats, clockwise(state, start, steps)):
            return clockwise(state, start, steps)
    return NONE


@rule
def survivors_of(state: State, seats: int) -> int:
    survivors = 0
    for seat in range(state.players):
        if has(seats, seat):
            survivors |= state.seats[seat].party
    return survivors


@rule
def survivors_at(state: State, places: int) -> int:
    survivors = 0
    for place in range(PLACES):
        if has(places, place):
            survivors |= state.present[place]
    return survivors


@rule
def places_of(state: State, survivors: int) -> int:
    places = 0
    for place in range(PLACES):
        if state.present[place] & survivors:
            places |= 1 << place
    return places


@rule
def people(state: State, place: int) -> int:
    """The survivors at a place, helpless ones included."""
    return count_bits(state.present[place]) + (state.helpless if place == COLONY else 0)


@rule
def room(state: State, content: Content, place: int) -> int:
    return content.survivor_spaces[place] - people(state, place)


@rule
def open_places(state: State, content: Content, seat: int) -> int:
    """The places with room that a player's survivors may enter. W20 bars exiles from the colony."""
    places = 0
    for place in range(PLACES):
        places |= (room(state, content, place) > 0) << place
    return places & ~(state.seats[seat].exiled << COLONY)


@rule
def entrances_of(places: int) -> int:
    """The entrances of a set of places: the colony's are 0 to 5, then one for each location."""
    colony = (1 << COLONY_ENTRANCES) - 1 if has(places, COLONY) else 0
    return colony | ((places >> 1) << COLONY_ENTRANCES)


@rule
def place_of(entrance: int) -> int:
    return max(COLONY, entrance - COLONY_ENTRANCES + 1)


@rule
def total(counts: Array[i8], among: int) -> int:
    """The sum of the counts in a set, such as the zombies at some entrances."""
    found = 0
    while among:
        found += counts[lowest_bit(among)]
        among &= among - 1
    return found


@rule
def end_game(state: State, ending: int) -> None:
    if not state.done:
        state.done, state.ending = True, ending


@rule
def change_morale(state: State, log: Log, change: int) -> None:
    """W30: the game ends the moment that morale reaches 0, or after the batch of zombies."""
    morale = max(0, min(state.morale + change, MAX_MORALE))
    if not state.done and morale != state.morale:
        emit(log, Saw.MORALE, NOBODY, morale - state.morale, morale)
        state.morale = morale
        if morale == 0 and not state.in_batch:
            end_game(state, Ending.MORALE_LOST)


@rule
def change_food(state: State, log: Log, change: int) -> None:
    food = tally(state.food, change)
    if food != state.food:
        emit(log, Saw.FOOD, NOBODY, food - state.food, food)
        state.food = food


@rule
def change_helpless(state: State, content: Content, log: Log, change: int) -> None:
    """W15: nobody joins a full colony."""
    change = max(-state.helpless, min(change, room(state, content, COLONY)))
    if change:
        state.helpless += change
        emit(log, Saw.HELPLESS, NOBODY, change)


@rule
def change_noise(state: State, content: Content, log: Log, place: int, change: int) -> int:
    """Add or take noise tokens as far as the spaces allow, and say how many."""
    change = max(-state.noise[place], min(change, content.noise_spaces[place] - state.noise[place]))
    if change:
        state.noise[place] += change
        emit(log, Saw.NOISE, NOBODY, change, place)
    return change
