"""What failed crises and crossroads options do. Exiles are spared what names everyone."""

from turncoat.compiler.language import count_bits, lowest_bit, rule
from turncoat.compiler.records import Array, i8
from turncoat.core.dice import roll
from turncoat.core.events import NOBODY, Log, emit
from turncoat.dead_of_winter.content import Content, Effect
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.action_dice import add_dice, dice_from, spend_die
from turncoat.dead_of_winter.rules.board import (
    change_food,
    change_helpless,
    change_morale,
    change_noise,
    clockwise,
    entrances_of,
    has,
    members,
    most_influential,
    next_among,
    survivors_of,
    tally,
)
from turncoat.dead_of_winter.rules.cards import (
    clean_waste,
    draw_into_hand,
    lose,
    random_card,
    show_random_card,
    spoil_food,
)
from turncoat.dead_of_winter.rules.steps import push, schedule
from turncoat.dead_of_winter.rules.survivors import die, expose_later, heal, hurt, is_alive, recruit
from turncoat.dead_of_winter.rules.zombies import add_zombies, free_spaces
from turncoat.dead_of_winter.state import ALL_OBSERVERS, NONE, Do, State, Step, Stream
from turncoat.dead_of_winter.vocabulary import COLONY, ENTRANCES, PLACES, Change, Whom


@rule
def set_off(
    state: State, content: Content, log: Log, outcome: int, seat: int, who: int, place: int
) -> None:
    """Start an outcome's effects, for a player, a subject and a place that is "here"."""
    state.fortune = 1
    if content.outcomes[outcome].rolls:
        state.fortune = roll(state.dice, Stream.FORTUNE, 6)
        emit(log, Saw.FORTUNE, seat, state.fortune)
    step = push(state, Do.EFFECTS, seat, 0, who)
    step.extra, step.place = outcome, place


@rule
def change_colony(state: State, content: Content, log: Log, seat: int, effect: Effect) -> None:
    does, amount = effect.does, effect.amount
    if does == Change.MORALE:
        change_morale(state, log, amount)
    elif does == Change.FOOD:
        change_food(state, log, amount)
    elif does == Change.STARVATION:
        state.starvation = tally(state.starvation, amount)
        emit(log, Saw.STARVATION, NOBODY, state.starvation)
    elif does == Change.HELPLESS:
        if amount < 0 or not state.seats[seat].exiled:
            change_helpless(state, content, log, amount)
    elif does == Change.CLEAN:
        clean_waste(state, log, seat, amount)
    elif does == Change.SPOIL:
        spoil_food(state, content, log, NOBODY)
    elif does == Change.NO_MOVES:
        state.no_moves = max(state.no_moves, amount)
        emit(log, Saw.NO_MOVES, NOBODY, state.no_moves)
    else:
        state.no_feeding = max(state.no_feeding, amount)
        emit(log, Saw.NO_FEEDING, NOBODY, state.no_feeding)


@rule
def fullest(counts: Array[i8], place: int) -> int:
    """The first of a place's entrances with the highest count."""
    entrances = entrances_of(1 << place)
    best = lowest_bit(entrances)
    for entrance in range(best, ENTRANCES):
        if has(entrances, entrance) and counts[entrance] > counts[best]:
            best = entrance
    return best


@rule
def roomiest(state: State, content: Content, place: int) -> int:
    """The first of a place's entrances with the most empty spaces."""
    entrances = entrances_of(1 << place)
    best = lowest_bit(entrances)
    for entrance in range(best, ENTRANCES):
        wider = free_spaces(state, content, entrance) > free_spaces(state, content, best)
        if has(entrances, entrance) and wider:
            best = entrance
    return best


@rule
def change_place(state: State, content: Content, log: Log, place: int, effect: Effect) -> None:
    """Pieces go from the fullest entrance, and barricades come to the emptiest."""
    if effect.does == Change.NOISE:
        change_noise(state, content, log, place, effect.amount)
    elif effect.does == Change.ZOMBIES and effect.amount > 0:
        add_zombies(state, content, log, place, effect.amount)
    elif effect.amount > 0:
        for _ in range(effect.amount):
            entrance = roomiest(state, content, place)
            if free_spaces(state, content, entrance) > 0:
                state.barricades[entrance] += 1
                emit(log, Saw.BARRICADE, NOBODY, 1, entrance)
    else:
        pieces = state.zombies if effect.does == Change.ZOMBIES else state.barricades
        for _ in range(-effect.amount):
            entrance = fullest(pieces, place)
            if pieces[entrance] == 0:
                break
            pieces[entrance] -= 1
            if effect.does == Change.ZOMBIES:
                emit(log, Saw.ZOMBIES, NOBODY, -1, place)
            else:
                emit(log, Saw.BARRICADE, NOBODY, -1, entrance)


@rule
def touched(state: State, step: Step, effect: Effect) -> int:
    """The survivors whom an effect names. By influence, its amount is how many."""
    if effect.whom == Whom.SUBJECT:
        return 1 << step.who if is_alive(state, step.who) else 0
    if effect.whom == Whom.OWN:
        return state.seats[step.seat].party
    if effect.whom == Whom.HERE:
        return state.present[step.place]
    survivors = survivors_of(state, members(state))
    while effect.whom != Whom.EVERYONE and count_bits(survivors) > effect.amount:
        if effect.whom == Whom.MOST_INFLUENTIAL:
            survivors &= survivors - 1
        else:
            survivors &= ~(1 << most_influential(survivors))
    return survivors


@rule
def change_survivors(state: State, content: Content, log: Log, step: Step, effect: Effect) -> None:
    survivors = touched(state, step, effect)
    tokens = 1 if effect.whom >= Whom.MOST_INFLUENTIAL else effect.amount
    while survivors:
        who = lowest_bit(survivors)
        survivors &= survivors - 1
        for _ in range(tokens):
            if state.done or not is_alive(state, who):
                break
            survivor = state.survivors[who]
            if effect.does == Change.KILL:
                die(state, content, log, who)
            elif effect.does != Change.HEAL:
                hurt(state, content, log, who, effect.does == Change.FROSTBITE)
            elif survivor.wounds + survivor.frostbite > 0:
                heal(state, log, who, 1, survivor.frostbite > 0)


@rule
def change_player(state: State, content: Content, log: Log, seat: int, effect: Effect) -> None:
    player = state.seats[seat]
    for _ in range(abs(effect.amount)):
        if effect.does == Change.SHOW_CARD:
            show_random_card(state, log, seat, ALL_OBSERVERS)
        elif effect.does == Change.LOSE_CARD:
            if player.hand.count > 0:
                lose(state, content, log, seat, random_card(state, seat))
        elif effect.amount > 0:
            add_dice(state, log, seat, 1)
        elif dice_from(player, 1) > 0:
            spend_die(state, log, seat, 1)


@rule
def draw_cards(state: State, content: Content, log: Log, seat: int, place: int, cards: int) -> None:
    cards = 0 if place == COLONY else min(cards, state.decks[place].count)
    if cards > 0:
        emit(log, Saw.TOOK, seat, cards, place)
    for _ in range(cards):
        draw_into_hand(state, content, log, seat, place, 0)


@rule
def ask_discard(state: State, seat: int, symbols: int, cards: int) -> None:
    if cards > 0 and state.seats[seat].hand.count > 0:
        push(state, Do.DISCARD, seat, symbols, NONE).count = cards


@rule
def apply_effect(state: State, content: Content, log: Log, step: Step, effect: Effect) -> None:
    does, seat = effect.does, step.seat
    places = effect.places if effect.places else 1 << step.place
    if does == Change.DRAW or Change.ZOMBIES <= does <= Change.NOISE:
        for place in range(PLACES):
            if has(places, place) and not state.done:
                if does == Change.DRAW:
                    draw_cards(state, content, log, seat, place, effect.amount)
                else:
                    change_place(state, content, log, place, effect)
    elif does < Change.WOUND:
        change_colony(state, content, log, seat, effect)
    elif does < Change.EXPOSE:
        change_survivors(state, content, log, step, effect)
    elif does == Change.EXPOSE:
        if is_alive(state, step.who):
            expose_later(state, step.who, effect.amount)
    elif does == Change.RECRUIT:
        recruit(state, content, seat, effect.amount - 1)
    elif does == Change.DISCARD:
        ask_discard(state, seat, effect.symbols, effect.amount)
    elif does == Change.PASS_SURVIVOR:
        schedule(state, Do.PASS_ROUND, seat)
    elif does == Change.CHILL:
        schedule(state, Do.CHILL_ROUND, seat).extra = effect.amount
    else:
        seats = members(state) if effect.whom == Whom.EVERYONE else 1 << seat
        for other in range(state.players):
            if has(seats, other):
                change_player(state, content, log, other, effect)


@rule
def next_effect(state: State, content: Content, log: Log, step: Step) -> None:
    outcome = content.outcomes[step.extra]
    if step.count == outcome.count:
        state.dilemma = state.fortune = 0
        return
    rest = push(state, Do.EFFECTS, step.seat, 0, step.who)
    rest.extra, rest.place, rest.count = step.extra, step.place, step.count + 1
    if has(outcome.effects[step.count].faces, state.fortune):
        apply_effect(state, content, log, step, outcome.effects[step.count])


@rule
def chill_next(state: State, log: Log, step: Step) -> None:
    """Each player in turn rolls, and up to the amount puts frostbite on an own survivor."""
    if step.count < state.players:
        rest = schedule(state, Do.CHILL_ROUND, step.seat)
        rest.count, rest.extra = step.count + 1, step.extra
        seat = clockwise(state, state.first_player, step.count)
        if not state.seats[seat].exiled:
            face = roll(state.dice, Stream.FORTUNE, 6)
            emit(log, Saw.FORTUNE, seat, face)
            if face <= step.extra:
                push(state, Do.CHILLED, seat, state.seats[seat].party, NONE)


@rule
def pass_next(state: State, log: Log, step: Step) -> None:
    """Each player in turn picks a survivor; then all pass theirs to the left at once."""
    if step.count < state.players:
        schedule(state, Do.PASS_ROUND, step.seat).count = step.count + 1
        seat = clockwise(state, state.first_player, step.count)
        if not state.seats[seat].exiled:
            push(state, Do.PASSED, seat, state.seats[seat].party, NONE)
        return
    seats = 0
    for seat in range(state.players):
        if state.seats[seat].party & state.passing:
            seats |= 1 << seat
    while state.passing:
        who = lowest_bit(state.passing)
        state.passing &= state.passing - 1
        giver = state.survivors[who].owner
        taker = next_among(state, seats, clockwise(state, giver, 1))
        state.seats[giver].party &= ~(1 << who)
        state.seats[taker].party |= 1 << who
        state.survivors[who].owner = taker
        emit(log, Saw.SURVIVOR_PASSED, taker, who)
