"""How survivors join, move, suffer and die."""

from turncoat.compiler.language import clear, copy, count_bits, lowest_bit, nth_bit, rule
from turncoat.core.dice import below, roll
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.content import BASIC_MOVE, Content, Power
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import (
    change_helpless,
    change_morale,
    has,
    open_places,
    tally,
)
from turncoat.dead_of_winter.rules.cards import gain, lose_hand, shuffle_in
from turncoat.dead_of_winter.rules.steps import NO_OR_YES, note, push, top
from turncoat.dead_of_winter.rules.traits import bonus
from turncoat.dead_of_winter.state import ALL_OBSERVERS, NONE, Do, State, Step, Stream
from turncoat.dead_of_winter.vocabulary import (
    COLONY,
    MAX_COUNT,
    MAX_PARTY,
    Ability,
    Exposure,
    Trigger,
)


@rule
def join(state: State, log: Log, seat: int, who: int, place: int) -> None:
    state.unmet &= ~(1 << who)
    state.seats[seat].party |= 1 << who
    state.present[place] |= 1 << who
    state.survivors[who].owner, state.survivors[who].place = seat, place
    emit(log, Saw.JOINED, seat, who, place)


@rule
def join_at_random(state: State, log: Log, seat: int, place: int) -> None:
    rank = below(state.dice, Stream.SURVIVORS, count_bits(state.unmet))
    join(state, log, seat, nth_bit(state.unmet, rank), place)


@rule
def arrival_places(state: State, content: Content, seat: int) -> int:
    """W15, W21: where a player's new survivor may start; nowhere if none can join."""
    player = state.seats[seat]
    if state.unmet == 0 or count_bits(player.party) == MAX_PARTY:
        return 0
    places = open_places(state, content, seat)
    if player.exiled:
        gone = content.objectives[state.objective].exiles_leave
        return places if content.profile.exiles_recruit and not gone else 0
    if has(places, COLONY):
        return 1 << COLONY
    return places if player.party == 0 else 0


@rule
def recruit(state: State, content: Content, seat: int, helpless: int) -> None:
    """W15: a new survivor joins a player, and brings helpless ones to the colony."""
    step = push(state, Do.ARRIVAL, seat, arrival_places(state, content, seat), NONE)
    step.count = 0 if state.seats[seat].exiled else helpless


@rule
def arrive(state: State, content: Content, log: Log, step: Step, place: int) -> None:
    join_at_random(state, log, step.seat, place)
    change_helpless(state, content, log, step.count)


@rule
def replace_last_survivor(state: State, content: Content, log: Log) -> None:
    """W11: a player whose last survivor is gone loses their hand and draws a new survivor."""
    seat = lowest_bit(state.bereft)
    state.bereft &= state.bereft - 1
    lose_hand(state, content, log, seat)
    recruit(state, content, seat, 0)
    if state.morale == 0:  # W30 is about to end the game, so nobody is asked where.
        top(state).options &= -top(state).options


@rule
def unequip(state: State, index: int) -> int:
    """Take away a piece of `State.gear`, and give its card. The last piece takes its index."""
    card = state.gear[index].card
    state.gear_count -= 1
    copy(state.gear[index], state.gear[state.gear_count])
    clear(state.gear[state.gear_count])
    return card


@rule
def leave_game(state: State, content: Content, who: int) -> None:
    """W11: equipment returns to the hand in the colony, and is lost to the deck elsewhere."""
    seat, place = state.survivors[who].owner, state.survivors[who].place
    index = 0
    while index < state.gear_count:
        if state.gear[index].bearer != who:
            index += 1
            continue
        card = unequip(state, index)
        if place == COLONY:
            gain(state, content, seat, card, ALL_OBSERVERS)
        else:
            shuffle_in(state, place, card)
    state.seats[seat].party &= ~(1 << who)
    state.present[place] &= ~(1 << who)
    state.dead |= 1 << who
    clear(state.survivors[who])
    if state.seats[seat].party == 0:
        state.bereft |= 1 << seat


@rule
def die(state: State, content: Content, log: Log, who: int) -> None:
    """W11: a death costs 1 morale. W21: an exile's costs none."""
    seat = state.survivors[who].owner
    emit(log, Saw.DIED, seat, who, state.survivors[who].place)
    leave_game(state, content, who)
    state.deaths += 1
    state.seats[seat].conduct.losses += 1
    if not state.seats[seat].exiled:
        change_morale(state, log, -1)


@rule
def is_alive(state: State, who: int) -> bool:
    return who != NONE and has(state.present[state.survivors[who].place], who)


@rule
def injuries(state: State, who: int) -> int:
    """W9: frostbite counts as a wound."""
    return state.survivors[who].wounds + state.survivors[who].frostbite


@rule
def health(state: State, content: Content, who: int) -> int:
    """How many more wounds kill a survivor."""
    limit = content.profile.deadly_wounds + bonus(state, content, who, Ability.TOUGH)
    return limit - injuries(state, who)


@rule
def hurt(state: State, content: Content, log: Log, who: int, frostbite: bool) -> None:
    """W9: add a wound or a frostbite token."""
    survivor = state.survivors[who]
    if frostbite and bonus(state, content, who, Ability.WARM) == 0:
        survivor.frostbite = tally(survivor.frostbite, 1)
    else:
        survivor.wounds = tally(survivor.wounds, 1)
    emit(log, Saw.WOUNDED, survivor.owner, who, survivor.wounds, survivor.frostbite)
    if health(state, content, who) <= 0:
        die(state, content, log, who)


@rule
def worsen_frostbite(state: State, content: Content, log: Log, seat: int) -> None:
    """W9: as its player's turn starts, each frostbitten survivor takes a wound."""
    party = state.seats[seat].party
    while party and not state.done:
        who = lowest_bit(party)
        party &= party - 1
        if state.survivors[who].frostbite > 0:
            hurt(state, content, log, who, False)


@rule
def roll_exposure(state: State, content: Content, log: Log, who: int) -> int:
    face = content.exposure[roll(state.dice, Stream.EXPOSURE, content.exposure_faces) - 1]
    emit(log, Saw.EXPOSED, state.survivors[who].owner, who, face)
    return face


@rule
def next_bitten(state: State, content: Content, candidates: int) -> int:
    """W10: the least influential of these survivors whom a spreading bite does not skip, if any."""
    while candidates:
        who = lowest_bit(candidates)
        candidates &= candidates - 1
        proof = bonus(state, content, who, Ability.BITE_PROOF)
        if proof + bonus(state, content, who, Ability.UNAPPETISING) == 0:
            return who
    return NONE


@rule
def die_bitten(state: State, content: Content, log: Log, who: int) -> None:
    """W10: a bite kills, and spreads."""
    place = state.survivors[who].place
    die(state, content, log, who)
    victim = next_bitten(state, content, state.present[place])
    if victim != NONE and not state.done:
        owner = state.survivors[victim].owner
        emit(log, Saw.BITE_SPREADS, owner, victim)
        push(state, Do.RISK_BITE, owner, NO_OR_YES, victim)


@rule
def face_bite(state: State, content: Content, log: Log, who: int, risk: bool) -> None:
    """W10: let the survivor die, or roll: a blank ends it, and anything else spreads it."""
    if not risk:
        die(state, content, log, who)
    elif roll_exposure(state, content, log, who) != Exposure.BLANK:
        die_bitten(state, content, log, who)


@rule
def expose(state: State, content: Content, log: Log, who: int) -> None:
    """W9: roll the exposure die."""
    face = roll_exposure(state, content, log, who)
    if face == Exposure.BITE and bonus(state, content, who, Ability.BITE_PROOF) == 0:
        die_bitten(state, content, log, who)
    elif face != Exposure.BLANK:
        hurt(state, content, log, who, face == Exposure.FROSTBITE)


@rule
def expose_later(state: State, who: int, rolls: int) -> None:
    """Roll exposure once the steps pushed after this are done, while the survivor lives."""
    if rolls > 0:
        push(state, Do.EXPOSE, state.survivors[who].owner, 0, who).count = rolls


@rule
def expose_next(state: State, content: Content, log: Log, step: Step) -> None:
    if is_alive(state, step.who):
        expose_later(state, step.who, step.count - 1)
        expose(state, content, log, step.who)


@rule
def destinations(state: State, content: Content, who: int) -> int:
    """W8: a survivor moves once a turn, to a place with room."""
    survivor, free = state.survivors[who], (state.no_moves == 0) & (not has(state.turn.moved, who))
    return free * (open_places(state, content, survivor.owner) & ~(1 << survivor.place))


@rule
def travel(state: State, content: Content, log: Log, who: int, place: int, safe: bool) -> None:
    survivor = state.survivors[who]
    safe = safe or bonus(state, content, who, Ability.SAFE_MOVES) > 0
    state.present[survivor.place] &= ~(1 << who)
    state.present[place] |= 1 << who
    survivor.place = place
    emit(log, Saw.MOVED, survivor.owner, who, place)
    if not safe:
        expose(state, content, log, who)


@rule
def move(state: State, content: Content, log: Log, step: Step, place: int) -> None:
    """W8: roll exposure on arrival, unless a card such as fuel made the move."""
    state.turn.moved |= 1 << step.who
    note(state, Trigger.MOVE, step.who, place)
    travel(state, content, log, step.who, place, step.power != BASIC_MOVE)


@rule
def injured(state: State, survivors: int) -> int:
    """Those of a set who have a wound or frostbite."""
    found = 0
    while survivors:
        who = lowest_bit(survivors)
        survivors &= survivors - 1
        if injuries(state, who) > 0:
            found |= 1 << who
    return found


@rule
def tokens_healed(content: Content, power: Power) -> int:
    """W12: how many tokens of one kind a cure removes at most."""
    whole = power.does == Ability.HEAL and content.profile.medicine_heals_all
    return MAX_COUNT if whole else power.amount


@rule
def choose_cure(state: State, content: Content, step: Step, patient: int) -> None:
    """W12: the player picks wounds or frostbite, if the patient has both."""
    survivor, power = state.survivors[patient], content.powers[step.power]
    options = (1 if survivor.wounds else 0) | (2 if survivor.frostbite else 0)
    tokens = min(tokens_healed(content, power), injuries(state, patient))
    push(state, Do.HEAL_FROSTBITE, step.seat, options, patient).count = tokens
    note(state, Trigger.HEAL, NONE, survivor.place)


@rule
def heal(state: State, log: Log, who: int, tokens: int, frostbite: bool) -> None:
    survivor = state.survivors[who]
    if frostbite:
        survivor.frostbite = tally(survivor.frostbite, -tokens)
    else:
        survivor.wounds = tally(survivor.wounds, -tokens)
    emit(log, Saw.HEALED, survivor.owner, who, survivor.wounds, survivor.frostbite)
