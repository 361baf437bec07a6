"""W17, W22: playing cards, and using equipment and abilities. All three are powers."""

from turncoat.compiler.language import lowest_bit, rule
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.content import (
    ATTACK_VALUE,
    BASIC_ATTACK,
    SURVIVOR_POWERS,
    Content,
    Power,
)
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.action_dice import (
    ABOVE_ONE,
    BELOW_SIX,
    ask_raise,
    ask_reroll,
    dice_from,
    die_to_spend,
    faces,
    has_die,
    lenders,
    spend_die,
)
from turncoat.dead_of_winter.rules.board import (
    change_food,
    change_morale,
    change_noise,
    has,
    may_help,
    places_of,
    survivors_at,
    tally,
)
from turncoat.dead_of_winter.rules.cards import clean_waste, count_cards, discard, show_random_card
from turncoat.dead_of_winter.rules.crisis import foresee
from turncoat.dead_of_winter.rules.search import call_out, stocked_locations
from turncoat.dead_of_winter.rules.steps import note, push
from turncoat.dead_of_winter.rules.survivors import (
    arrival_places,
    destinations,
    injured,
    leave_game,
    recruit,
)
from turncoat.dead_of_winter.rules.trade import equip, partners, steal, with_cards
from turncoat.dead_of_winter.rules.traits import any_die_lender, exhaust, fresh_models
from turncoat.dead_of_winter.rules.zombies import (
    ask_build,
    attack,
    attract,
    lures,
    reach,
    with_space,
    with_zombies,
)
from turncoat.dead_of_winter.state import NONE, Do, State, Step
from turncoat.dead_of_winter.vocabulary import COLONY, EVERYWHERE, Ability, Trigger

# For a card, it matters which survivor plays these; and for the next, only where that one stands.
PERSONAL = (1 << Ability.MOVE) | (1 << Ability.RETIRE)
LOCAL = sum(
    1 << does
    for does in (
        Ability.KILL,
        Ability.BARRICADE,
        Ability.ATTRACT,
        Ability.RESCUE,
        Ability.HEAL,
        Ability.TREAT,
    )
)


@rule
def die_needed(content: Content, who: int, power: Power) -> int:
    """The lowest face that pays for a power, or 0 if it takes no die."""
    return content.characters[who].attack if power.die == ATTACK_VALUE else power.die


@rule
def lowest_payment(state: State, content: Content, who: int, index: int) -> int:
    """`die_needed`, unless a knife or the like lets any die pay for a weapon's attack."""
    power = content.powers[index]
    combines = content.profile.any_die_combines & (index < BASIC_ATTACK)
    if combines and power.die == ATTACK_VALUE and any_die_lender(state, content, who) != NONE:
        return 1
    return die_needed(content, who, power)


@rule
def pay_die(state: State, content: Content, log: Log, who: int, index: int) -> None:
    """The knife is used up only if the die spent falls short without it."""
    seat, lowest = state.survivors[who].owner, lowest_payment(state, content, who, index)
    if die_to_spend(state, seat, lowest) < die_needed(content, who, content.powers[index]):
        lender = any_die_lender(state, content, who)
        exhaust(state, content, who, lender)
        emit(log, Saw.USED, seat, who, lender)
    spend_die(state, log, seat, lowest)


@rule
def patients(state: State, who: int, power: Power) -> int:
    """W12: the injured beside this survivor, or beside any of its player's."""
    healers = state.seats[state.survivors[who].owner].party if power.anywhere else 1 << who
    return injured(state, survivors_at(state, places_of(state, healers)))


@rule
def marks(state: State, content: Content, seat: int, does: int) -> int:
    """The other players at whom a power can be aimed."""
    if does == Ability.BORROW_PIP:
        return lenders(state, seat) if faces(state.seats[seat]) & BELOW_SIX else 0
    if does == Ability.STEAL:
        return with_cards(state, partners(state, content, seat))
    return with_cards(state, ((1 << state.players) - 1) & ~(1 << seat))


@rule
def has_use(state: State, content: Content, who: int, power: Power) -> bool:
    """Whether a power would do anything now."""
    does, seat, place = power.does, state.survivors[who].owner, state.survivors[who].place
    if does == Ability.KILL:
        return with_zombies(state, reach(state, who, power)) != 0
    if does == Ability.BARRICADE:
        return with_space(state, content, 1 << place) != 0
    if does == Ability.CLEAN:
        return state.waste_count > 0 and may_help(state, content, seat)
    if does == Ability.ATTRACT:
        return lures(state, content, 1 << place) != 0
    if does == Ability.MOVE:
        return destinations(state, content, who) != 0
    if does == Ability.HEAL or does == Ability.TREAT:
        return patients(state, who, power) != 0
    if does == Ability.RECRUIT:
        return arrival_places(state, content, seat) != 0
    if does == Ability.RAISE_DIE:
        return faces(state.seats[seat]) & BELOW_SIX != 0
    if does == Ability.REROLL or does == Ability.SET_DIE:
        return faces(state.seats[seat]) != 0
    if Ability.BORROW_PIP <= does <= Ability.SEE_HAND:
        return marks(state, content, seat, does) != 0
    if does == Ability.SEE_DECK:
        return stocked_locations(state) != 0
    if does == Ability.SEE_CRISES:
        return state.crises.count >= 2
    if does == Ability.RESCUE:
        return place != COLONY and state.decks[place].count > 0
    if does == Ability.RETIRE:
        return not state.turn.acted and may_help(state, content, seat)
    return does == Ability.FOOD and may_help(state, content, seat)


@rule
def can_use(state: State, content: Content, who: int, index: int) -> bool:
    """Whether a survivor who has a power can pay for it, and use it where it stands."""
    power, survivor = content.powers[index], state.survivors[who]
    player = state.seats[survivor.owner]
    able = (power.does <= Ability.RETIRE) & has(power.places, survivor.place)
    able &= (power.die == 0) | has_die(player, lowest_payment(state, content, who, index))
    able &= (not power.needs_helpless) | (state.helpless > 0)
    if not able or (power.second_die and dice_from(player, 1) < 2):
        return False
    if power.spends and count_cards(content, player.hand, power.spends, True) == 0:
        return False
    return has_use(state, content, who, power)


@rule
def players_of(state: State, content: Content, seat: int, index: int) -> int:
    """The survivors who can play a card or a basic action, less those for whom it is the same."""
    power, found = content.powers[index], 0
    personal = has(PERSONAL, power.does) or power.exposure > 0 or power.die == ATTACK_VALUE
    local = power.noise > 0 or (has(LOCAL, power.does) and not power.anywhere)
    party = state.seats[seat].party
    while party:
        who = lowest_bit(party)
        party &= party - 1
        if can_use(state, content, who, index):
            found |= 1 << who
            if not personal:
                party &= ~state.present[state.survivors[who].place] if local else 0
    return found


@rule
def wielders(state: State, content: Content, seat: int, item: int) -> int:
    """A player's survivors who have an item equipped and can use it now."""
    found = 0
    for index in range(state.gear_count):
        gear = state.gear[index]
        if content.cards[gear.card].item == item and can_wield(state, content, seat, index):
            found |= 1 << gear.bearer
    return found


@rule
def can_wield(state: State, content: Content, seat: int, index: int) -> bool:
    """Whether a player can use a piece of `State.gear`. Each works once a round."""
    gear = state.gear[index]
    if gear.used or not has(state.seats[seat].party, gear.bearer):
        return False
    return can_use(state, content, gear.bearer, content.cards[gear.card].item)


@rule
def usable_models(state: State, content: Content, who: int) -> int:
    """The survivors whose ability this one can use now: itself, or those whom it mimics."""
    sources, found = fresh_models(state, content, who), 0
    while sources:
        model = lowest_bit(sources)
        sources &= sources - 1
        if can_use(state, content, who, SURVIVOR_POWERS + model):
            found |= 1 << model
    return found


@rule
def can_equip(state: State, seat: int) -> bool:
    return state.seats[seat].party != 0


@rule
def can_play(state: State, content: Content, seat: int, card: int) -> bool:
    if content.cards[card].equips:
        return can_equip(state, seat)
    return players_of(state, content, seat, content.cards[card].item) != 0


@rule
def play(state: State, content: Content, log: Log, holder: int, seat: int, card: int) -> None:
    """W17: `seat` plays a card from `holder`'s hand."""
    if content.cards[card].equips:
        equip(state, content, log, holder, seat, card)
    else:
        item = content.cards[card].item
        push(state, Do.USER, seat, players_of(state, content, seat, item), NONE).power = item
        discard(state, content, log, holder, seat, card)


@rule
def perform(state: State, content: Content, log: Log, who: int, index: int) -> None:
    """Do what a power does, once it is paid for."""
    power, seat, place = (
        content.powers[index],
        state.survivors[who].owner,
        state.survivors[who].place,
    )
    does, conduct = power.does, state.seats[seat].conduct
    conduct.noise = tally(conduct.noise, change_noise(state, content, log, place, power.noise))
    if does == Ability.KILL:
        attack(state, content, who, index)
    elif does == Ability.BARRICADE:
        ask_build(state, content, seat, who, place, power.amount)
    elif does == Ability.CLEAN:
        conduct.cleanings = tally(conduct.cleanings, 1)
        note(state, Trigger.CLEAN, NONE if index >= BASIC_ATTACK else who, place)
        clean_waste(state, log, seat, power.amount)
    elif does == Ability.ATTRACT:
        attract(state, seat, index, place, EVERYWHERE, 0)
    elif does == Ability.MOVE:
        push(state, Do.DESTINATION, seat, destinations(state, content, who), who).power = index
    elif does == Ability.FOOD:
        conduct.food_added = tally(conduct.food_added, power.amount)
        change_food(state, log, power.amount)
    elif does == Ability.HEAL or does == Ability.TREAT:
        push(state, Do.PATIENT, seat, patients(state, who, power), who).power = index
    elif does == Ability.RECRUIT:
        note(state, Trigger.RECRUIT, NONE, NONE)
        recruit(state, content, seat, power.amount - 1)
    elif does == Ability.RAISE_DIE:
        ask_raise(state, seat, power.amount)
    elif does == Ability.REROLL:
        ask_reroll(state, seat, power.amount, 0)
    elif does == Ability.SET_DIE:
        push(state, Do.CHANGED_DIE, seat, faces(state.seats[seat]), NONE)
    elif does <= Ability.SEE_HAND:
        push(state, Do.MARK, seat, marks(state, content, seat, does), who).power = index
    elif does == Ability.SEE_DECK:
        push(state, Do.DECK, seat, stocked_locations(state), who)
    elif does == Ability.SEE_CRISES:
        foresee(state, log, seat)
    elif does == Ability.RESCUE:
        call_out(state, content, log, who, power.amount)
    else:
        emit(log, Saw.RETIRED, seat, who)
        leave_game(state, content, who)
        change_morale(state, log, power.amount)


@rule
def use(state: State, content: Content, log: Log, who: int, index: int) -> None:
    """Pay for a power and perform it. Equipment and abilities are then used up for the round."""
    power, seat = content.powers[index], state.survivors[who].owner
    if index < BASIC_ATTACK and exhaust(state, content, who, index):
        emit(log, Saw.USED, seat, who, index)
    if power.die > 0:
        pay_die(state, content, log, who, index)
    if power.second_die:
        spend_die(state, log, seat, 1)
    if power.spends:
        push(state, Do.SPEND, seat, power.spends, who).power = index
    else:
        perform(state, content, log, who, index)


@rule
def aim(state: State, content: Content, log: Log, step: Step, mark: int) -> None:
    """Use a power on another player."""
    does = content.powers[step.power].does
    if does == Ability.BORROW_PIP:
        lowered = push(state, Do.LOWERED_DIE, step.seat, faces(state.seats[mark]) & ABOVE_ONE, NONE)
        lowered.extra, lowered.count = mark, content.powers[step.power].amount
    elif does == Ability.STEAL:
        steal(state, content, log, step.seat, mark)
    else:
        emit(log, Saw.PEEKED, step.seat, mark)
        show_random_card(state, log, mark, (1 << step.seat) | (1 << mark))
