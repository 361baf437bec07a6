"""Zombies and barricades at the entrances: arriving, killing, building and attracting."""

from turncoat.compiler.language import lowest_bit, nonzero_bits, rule
from turncoat.core.dice import roll
from turncoat.core.events import NOBODY, Log, emit
from turncoat.dead_of_winter.content import Content, Power
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import (
    change_morale,
    entrances_of,
    may_help,
    place_of,
    tally,
    total,
)
from turncoat.dead_of_winter.rules.steps import note, push, schedule
from turncoat.dead_of_winter.rules.survivors import die, expose_later
from turncoat.dead_of_winter.rules.traits import bonus
from turncoat.dead_of_winter.state import NONE, Do, State, Step, Stream
from turncoat.dead_of_winter.vocabulary import (
    COLONY,
    COLONY_ENTRANCES,
    ENTRANCES,
    EVERYWHERE,
    Ability,
    Trigger,
)

SAMPLE_ROLL = 4


@rule
def free_spaces(state: State, content: Content, entrance: int) -> int:
    return content.entrance_spaces[entrance] - state.zombies[entrance] - state.barricades[entrance]


@rule
def with_space(state: State, content: Content, places: int) -> int:
    """The entrances of these places that have an empty space."""
    found = 0
    for entrance in range(ENTRANCES):
        if free_spaces(state, content, entrance) > 0:
            found |= 1 << entrance
    return found & entrances_of(places)


@rule
def with_zombies(state: State, places: int) -> int:
    """The entrances of these places that have a zombie."""
    return nonzero_bits(state.zombies, 0, ENTRANCES) & entrances_of(places)


@rule
def add_zombie(state: State, content: Content, log: Log, entrance: int) -> None:
    """W28: a zombie takes an empty space or destroys a barricade. With neither, it overruns."""
    place = place_of(entrance)
    stopped = content.profile.barricades_first and state.barricades[entrance] > 0
    if free_spaces(state, content, entrance) > 0 and not stopped:
        state.zombies[entrance] += 1
    elif state.barricades[entrance] > 0:
        state.barricades[entrance] -= 1
        emit(log, Saw.BARRICADE, NOBODY, -1, entrance)
    elif state.present[place]:
        emit(log, Saw.OVERRUN, NOBODY, entrance)
        die(state, content, log, lowest_bit(state.present[place]))
    elif place == COLONY and state.helpless > 0:
        emit(log, Saw.OVERRUN, NOBODY, entrance)
        emit(log, Saw.HELPLESS_DIED, NOBODY)
        state.helpless -= 1
        state.deaths += 1
        change_morale(state, log, -1)


@rule
def entrance_in_turn(place: int, arrival: int) -> int:
    """W26: at the colony, arrivals take entrances 1 to 6 in turn and round again."""
    return arrival % COLONY_ENTRANCES if place == COLONY else COLONY_ENTRANCES + place - 1


@rule
def arrivals_at(entrance: int, count: int) -> int:
    """How many of `count` zombies arriving at a place come to this entrance of it."""
    if entrance >= COLONY_ENTRANCES:
        return count
    return count // COLONY_ENTRANCES + (entrance < count % COLONY_ENTRANCES)


@rule
def capacity(state: State, content: Content, entrance: int) -> int:
    """How many zombies an entrance takes safely. A barricade stops one, and frees a space."""
    return free_spaces(state, content, entrance) + 2 * state.barricades[entrance]


@rule
def add_zombies(state: State, content: Content, log: Log, place: int, count: int) -> None:
    if count > 0 and not state.done:
        emit(log, Saw.ZOMBIES, NOBODY, count, place)
    for arrival in range(count):
        if not state.done:
            add_zombie(state, content, log, entrance_in_turn(place, arrival))


@rule
def reach(state: State, who: int, power: Power) -> int:
    """The places where a survivor can kill with a power."""
    return EVERYWHERE if power.anywhere else 1 << state.survivors[who].place


@rule
def exposure_rolls(state: State, content: Content, who: int, power: Power) -> int:
    """W13: how often an attack rolls exposure. It never rolls more often than it kills."""
    if power.exposure == 0 or bonus(state, content, who, Ability.SAFE_ATTACKS) > 0:
        return 0
    return min(power.exposure, total(state.zombies, entrances_of(reach(state, who, power))))


@rule
def ask_kill(state: State, seat: int, who: int, power: int, places: int, kills: int) -> None:
    step = push(state, Do.KILL, seat, with_zombies(state, places), who)
    step.power, step.count = power, kills


@rule
def attack(state: State, content: Content, who: int, index: int) -> None:
    """W13: remove zombies, then roll exposure."""
    power, survivor = content.powers[index], state.survivors[who]
    note(state, Trigger.KILL, who, survivor.place)
    expose_later(state, who, exposure_rolls(state, content, who, power))
    ask_kill(state, survivor.owner, who, index, reach(state, who, power), power.amount)


@rule
def kill_zombie(state: State, content: Content, log: Log, step: Step, entrance: int) -> None:
    conduct = state.seats[step.seat].conduct
    state.zombies[entrance] -= 1
    conduct.kills = tally(conduct.kills, 1)
    emit(log, Saw.KILLED, step.seat, step.who, entrance)
    wanted = content.objectives[state.objective].takes_samples and may_help(
        state, content, step.seat
    )
    if wanted and roll(state.dice, Stream.SAMPLES, 6) >= SAMPLE_ROLL:
        state.samples = tally(state.samples, 1)
        emit(log, Saw.SAMPLE, step.seat, state.samples)
    if step.count > 1:
        places = reach(state, step.who, content.powers[step.power])
        ask_kill(state, step.seat, step.who, step.power, places, step.count - 1)


@rule
def ask_build(state: State, content: Content, seat: int, who: int, place: int, count: int) -> None:
    if count > 0:
        push(state, Do.BUILD, seat, with_space(state, content, 1 << place), who).count = count


@rule
def build(state: State, log: Log, seat: int, who: int, entrance: int) -> None:
    """W16: put a barricade on an empty entrance space."""
    conduct = state.seats[seat].conduct
    state.barricades[entrance] += 1
    conduct.barricades = tally(conduct.barricades, 1)
    note(state, Trigger.BARRICADE, who, place_of(entrance))
    emit(log, Saw.BARRICADE, seat, 1, entrance)


@rule
def landings(state: State, content: Content, place: int) -> int:
    """W16: the entrances of a place to which a zombie may be attracted.

    Where it fills the place first, it overruns only once every entrance is full of zombies.
    """
    profile, entrances = content.profile, entrances_of(1 << place)
    if profile.attract_overruns and not profile.attract_fills_first:
        return entrances
    roomy = with_space(state, content, 1 << place)
    if roomy or not profile.attract_overruns:
        return roomy
    barricaded = nonzero_bits(state.barricades, 0, ENTRANCES) & entrances
    return barricaded if barricaded else 1 << lowest_bit(entrances)


@rule
def lures(state: State, content: Content, places: int) -> int:
    """Those of these places to which a zombie can be attracted from another."""
    occupied, found = with_zombies(state, EVERYWHERE), 0
    while places:
        place = lowest_bit(places)
        places &= places - 1
        if occupied & ~entrances_of(1 << place) and landings(state, content, place):
            found |= 1 << place
    return found


@rule
def attract(state: State, seat: int, power: int, place: int, sources: int, pulled: int) -> None:
    """W16: go on drawing zombies to `place` from the places in `sources`."""
    step = schedule(state, Do.KEEP_PULLING, seat)
    step.power, step.place, step.extra, step.count = power, place, sources & ~(1 << place), pulled


@rule
def ask_pull(state: State, content: Content, last: Step) -> None:
    """The first zombie must come, and the player may stop after any."""
    if last.count < content.powers[last.power].amount and landings(state, content, last.place):
        step = push(state, Do.PULL, last.seat, with_zombies(state, last.extra), NONE)
        step.power, step.place, step.extra = last.power, last.place, last.extra
        step.count, step.optional = last.count, last.count > 0


@rule
def pull(state: State, content: Content, log: Log, step: Step, entrance: int) -> None:
    conduct = state.seats[step.seat].conduct
    state.zombies[entrance] -= 1
    conduct.attracted = tally(conduct.attracted, 1)
    note(state, Trigger.ATTRACT, NONE, step.place)
    emit(log, Saw.ATTRACTED, step.seat, entrance, step.place)
    sources = 1 << place_of(entrance) if content.powers[step.power].one_source else step.extra
    attract(state, step.seat, step.power, step.place, sources, step.count + 1)
    push(state, Do.DROP, step.seat, landings(state, content, step.place), NONE)
