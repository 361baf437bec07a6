"""W22: which powers a survivor has, from its own card, its equipment and those whom it mimics."""

from turncoat.compiler.language import lowest_bit, rule
from turncoat.dead_of_winter.content import SURVIVOR_POWERS, Content, Power
from turncoat.dead_of_winter.rules.board import has
from turncoat.dead_of_winter.state import NONE, State
from turncoat.dead_of_winter.vocabulary import Ability


@rule
def models(state: State, content: Content, who: int) -> int:
    """The survivors whose abilities this one has: itself, and for a mimic those beside it."""
    power, place = content.powers[SURVIVOR_POWERS + who], state.survivors[who].place
    if power.does == Ability.MIMIC and has(power.places, place):
        return state.present[place]
    for index in range(state.gear_count):
        if state.gear[index].bearer == who:
            power = content.powers[content.cards[state.gear[index].card].item]
            if power.does == Ability.MIMIC and has(power.places, place):
                return state.present[place]
    return 1 << who


@rule
def fresh_models(state: State, content: Content, who: int) -> int:
    """Those of `models` whose ability this survivor has not used this round."""
    itself = 1 << who
    return models(state, content, who) & ~((state.used & itself) | (state.copied & ~itself))


@rule
def applies(power: Power, does: int, place: int) -> bool:
    return power.does == does and has(power.places, place)


@rule
def bonus(state: State, content: Content, who: int, does: int) -> int:
    """The summed amounts of a survivor's powers of one kind, or 0 if it has none here."""
    place, found = state.survivors[who].place, 0
    sources = models(state, content, who)
    while sources:
        power = content.powers[SURVIVOR_POWERS + lowest_bit(sources)]
        sources &= sources - 1
        if applies(power, does, place):
            found += power.amount
    for index in range(state.gear_count):
        if state.gear[index].bearer == who:
            power = content.powers[content.cards[state.gear[index].card].item]
            if applies(power, does, place):
                found += power.amount
    return found


@rule
def fresh_power(state: State, content: Content, who: int, does: int) -> int:
    """A power of this kind that the survivor has here and has not used this round, or `NONE`."""
    place = state.survivors[who].place
    sources = fresh_models(state, content, who)
    while sources:
        power = SURVIVOR_POWERS + lowest_bit(sources)
        sources &= sources - 1
        if applies(content.powers[power], does, place):
            return power
    for index in range(state.gear_count):
        gear = state.gear[index]
        if gear.bearer == who and not gear.used:
            power = content.cards[gear.card].item
            if applies(content.powers[power], does, place):
                return power
    return NONE


@rule
def exhaust(state: State, content: Content, who: int, power: int) -> bool:
    """Mark an ability or a piece of equipment as used this round. A played card is neither."""
    if power == SURVIVOR_POWERS + who:
        state.used |= 1 << who
        return True
    if power >= SURVIVOR_POWERS:
        state.copied |= 1 << (power - SURVIVOR_POWERS)
        return True
    for index in range(state.gear_count):
        gear = state.gear[index]
        if gear.bearer == who and not gear.used and content.cards[gear.card].item == power:
            gear.used = True
            return True
    return False


@rule
def any_die_lender(state: State, content: Content, who: int) -> int:
    """The survivor's unused knife or the like, which lets any die pay; or `NONE`."""
    for index in range(state.gear_count):
        gear = state.gear[index]
        item = content.cards[gear.card].item
        if gear.bearer == who and not gear.used and content.powers[item].lends_any_die:
            return item
    return NONE


@rule
def count_equipped(state: State, content: Content, survivors: int, symbols: int) -> int:
    found = 0
    for index in range(state.gear_count):
        gear = state.gear[index]
        if gear.bearer != NONE and has(survivors, gear.bearer):
            found += 1 if has(symbols, content.cards[gear.card].symbol) else 0
    return found
