"""Action dice. A set of faces has bit 0 for the face 1."""

from turncoat.compiler.language import clear, count_bits, lowest_bit, nonzero_bits, rule
from turncoat.core.dice import roll
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.content import BASIC_EAT, Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import change_food, tally
from turncoat.dead_of_winter.rules.cards import count_cards
from turncoat.dead_of_winter.rules.steps import push
from turncoat.dead_of_winter.rules.traits import bonus
from turncoat.dead_of_winter.state import NONE, Do, Player, State, Step, Stream
from turncoat.dead_of_winter.vocabulary import Ability

ALL_FACES = 0b111111
BELOW_SIX = 0b011111
ABOVE_ONE = 0b111110
MAX_DICE = 40


@rule
def faces(player: Player) -> int:
    """The faces that a player's unused dice show."""
    return nonzero_bits(player.dice, 1, 6)


@rule
def has_die(player: Player, lowest: int) -> bool:
    """Whether an unused die shows at least `lowest`."""
    return faces(player) << 1 >> lowest != 0


@rule
def dice_from(player: Player, lowest: int) -> int:
    """How many unused dice show at least `lowest`."""
    found = 0
    for face in range(1, 7):
        found += player.dice[face] * (face >= lowest)
    return found


@rule
def add_dice(state: State, log: Log, seat: int, count: int) -> None:
    player = state.seats[seat]
    for _ in range(min(count, MAX_DICE - dice_from(player, 1))):
        face = roll(state.dice, Stream.ACTION_DICE, 6)
        player.dice[face] += 1
        emit(log, Saw.ROLLED, seat, face)


@rule
def roll_action_dice(state: State, content: Content, log: Log, seat: int) -> None:
    """W5: one die, and one for each survivor."""
    party = state.seats[seat].party
    count = 1 + count_bits(party) if party else 0
    while party:
        count += bonus(state, content, lowest_bit(party), Ability.EXTRA_DIE)
        party &= party - 1
    clear(state.seats[seat].dice)
    add_dice(state, log, seat, count)


@rule
def lift(state: State, seat: int, face: int) -> None:
    """Take an unused die away."""
    state.seats[seat].dice[face] -= 1
    if seat == state.turn.seat and face == state.turn.held_die:
        state.turn.held_die = 0


@rule
def holdable_faces(state: State) -> int:
    """The dice that the active player may pick out to spend next, in place of the lowest."""
    shown = faces(state.seats[state.turn.seat])
    return 0 if state.turn.held_die else shown & (shown - 1)


@rule
def die_to_spend(state: State, seat: int, lowest: int) -> int:
    """The face that pays a cost: the die picked out if it will do, or else the lowest that will."""
    if seat == state.turn.seat and state.turn.held_die >= lowest:
        return state.turn.held_die
    return lowest + lowest_bit(faces(state.seats[seat]) >> (lowest - 1))


@rule
def spend_die(state: State, log: Log, seat: int, lowest: int) -> None:
    face = die_to_spend(state, seat, lowest)
    lift(state, seat, face)
    emit(log, Saw.SPENT_DIE, seat, face)


@rule
def turn_die(state: State, log: Log, seat: int, face: int, new_face: int) -> None:
    new_face = max(1, min(new_face, 6))
    lift(state, seat, face)
    state.seats[seat].dice[new_face] += 1
    emit(log, Saw.CHANGED_DIE, seat, face, new_face)


@rule
def ask_raise(state: State, seat: int, pips: int) -> None:
    push(state, Do.RAISED_DIE, seat, faces(state.seats[seat]) & BELOW_SIX, NONE).count = pips


@rule
def can_feed_die(state: State, content: Content, seat: int) -> bool:
    """W5: food from the supply raises a die by 1. W21: an exile may have food cards instead."""
    player = state.seats[seat]
    if player.exiled:
        cards = count_cards(content, player.hand, content.powers[BASIC_EAT].spends, True)
        allowed = content.profile.exiles_eat_cards and cards > 0 and player.party != 0
    else:
        allowed = state.food > 0 and state.no_feeding == 0
    return allowed and faces(player) & BELOW_SIX != 0


@rule
def feed_die(state: State, log: Log, seat: int) -> None:
    conduct = state.seats[seat].conduct
    conduct.food_spent = tally(conduct.food_spent, 1)
    change_food(state, log, -1)
    ask_raise(state, seat, 1)


@rule
def ask_reroll(state: State, seat: int, most: int, lifted: int) -> None:
    step = push(state, Do.REROLLED_DIE, seat, faces(state.seats[seat]), NONE)
    step.count, step.extra, step.optional = most, lifted, lifted > 0


@rule
def reroll(state: State, log: Log, step: Step, face: int) -> None:
    """Dice are picked up one by one, until the player passes (face 0), and are rolled together."""
    lifted = step.extra
    if face > 0:
        lift(state, step.seat, face)
        emit(log, Saw.SPENT_DIE, step.seat, face)
        lifted += 1
    if face > 0 and lifted < step.count and faces(state.seats[step.seat]):
        ask_reroll(state, step.seat, step.count, lifted)
    else:
        add_dice(state, log, step.seat, lifted)


@rule
def lenders(state: State, seat: int) -> int:
    """The other players with a die that can be lowered."""
    seats = 0
    for other in range(state.players):
        if other != seat and faces(state.seats[other]) & ABOVE_ONE:
            seats |= 1 << other
    return seats
