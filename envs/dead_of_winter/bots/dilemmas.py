"""What a crisis's penalty, or a side of a crossroads card, is worth to the expert."""

from turncoat.compiler.language import count_bits, local, lowest_bit, rule
from turncoat.dead_of_winter.bots.danger import (
    best_cure,
    death_cost,
    exposure_cost,
    place_peril,
    wound_cost,
)
from turncoat.dead_of_winter.bots.prices import Prices
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import Content, Effect
from turncoat.dead_of_winter.rules.board import entrances_of, has, total
from turncoat.dead_of_winter.rules.effects import touched
from turncoat.dead_of_winter.state import State, Step
from turncoat.dead_of_winter.vocabulary import MAX_MORALE, PLACES, Change, Whom


@rule
def recruit_worth(weights: Weights, prices: Prices, helpless: int) -> float:
    """A new own survivor, who brings that many helpless ones."""
    mouths = (1 + helpless) * weights.mouth * prices.morale * (1 + prices.future)
    worth = weights.recruit * prices.work * prices.future + prices.wishes.recruit - mouths
    return worth + helpless * prices.wishes.helpless


@rule
def starvation_cost(view: State, weights: Weights, prices: Prices) -> float:
    return prices.morale * (view.starvation + 1 + weights.famine * min(prices.future, 2.0))


@rule
def places_worth(
    view: State, content: Content, weights: Weights, prices: Prices, places: int, effect: Effect
) -> float:
    worth = 0.0
    for place in range(PLACES):
        if has(places, place):
            zombies, noise = effect.amount, 0
            if effect.does == Change.NOISE:
                zombies, noise = 0, effect.amount
            elif effect.does == Change.BARRICADES:
                zombies = min(-effect.amount, total(view.barricades, entrances_of(1 << place)))
            worth += place_peril(view, content, weights, prices, place, 0, 0, 0)
            worth -= place_peril(view, content, weights, prices, place, 0, zombies, noise)
            worth -= zombies * (prices.wishes.zombie[place] + prices.work / 4)
    return worth


@rule
def survivors_worth(
    view: State, content: Content, weights: Weights, prices: Prices, step: Step, effect: Effect
) -> float:
    survivors, worth = touched(view, step, effect), 0.0
    tokens = 1 if effect.whom >= Whom.MOST_INFLUENTIAL else effect.amount
    while survivors:
        who = lowest_bit(survivors)
        survivors &= survivors - 1
        if effect.does == Change.HEAL:
            worth += best_cure(view, content, weights, prices, 1 << who, tokens)
        elif effect.does == Change.KILL:
            worth -= death_cost(view, weights, prices, who)
        elif effect.does == Change.EXPOSE:
            worth -= tokens * exposure_cost(view, content, weights, prices, who, step.place)
        else:
            chilled = effect.does == Change.FROSTBITE or view.survivors[who].frostbite > 0
            worth -= wound_cost(view, content, weights, prices, who, tokens, chilled)
    return worth


@rule
def effect_worth(
    view: State, content: Content, weights: Weights, prices: Prices, step: Step, effect: Effect
) -> float:
    does, amount = effect.does, effect.amount
    if does == Change.MORALE:
        fatal = 3 if amount <= -view.morale else 1
        return fatal * prices.morale * min(amount, MAX_MORALE - view.morale)
    if does == Change.FOOD:
        return max(amount, -view.food) * max(prices.meal, weights.pantry * prices.morale)
    if does == Change.STARVATION:
        return -amount * weights.famine * prices.morale * min(prices.future, 2.0)
    if does == Change.HELPLESS:
        mouth = weights.mouth * prices.morale * (1 + prices.future)
        return amount * (prices.wishes.helpless - mouth)
    if does == Change.CLEAN:
        return min(amount, view.waste_count) * prices.litter
    if Change.ZOMBIES <= does <= Change.NOISE:
        places = effect.places if effect.places else 1 << step.place
        return places_worth(view, content, weights, prices, places, effect)
    if Change.WOUND <= does <= Change.EXPOSE:
        return survivors_worth(view, content, weights, prices, step, effect)
    if does == Change.RECRUIT:
        return recruit_worth(weights, prices, amount - 1)
    if does == Change.CHILL:
        return -view.players * amount / 6 * weights.frost * prices.death * min(prices.future, 1.0)
    if does == Change.SHOW_CARD:
        return 0.0
    gained = does == Change.DRAW or does == Change.DICE
    times = view.players if effect.whom == Whom.EVERYONE else 1
    return prices.work * amount * times * (1 if gained else -1)


@rule
def outcome_worth(
    view: State,
    content: Content,
    weights: Weights,
    prices: Prices,
    number: int,
    who: int,
    place: int,
) -> float:
    """The mean worth of one of `Content.outcomes`, with a subject and a place that is "here"."""
    outcome, step, worth = content.outcomes[number], local(Step), 0.0
    step.seat, step.who, step.place = view.turn.seat, who, place
    for index in range(outcome.count):
        effect = outcome.effects[index]
        chance = count_bits(effect.faces) / 6
        worth += chance * effect_worth(view, content, weights, prices, step, effect)
    return worth
