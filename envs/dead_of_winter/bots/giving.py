"""The expert's cards for the colony: the crisis, the main objective and requests."""

from turncoat.compiler.language import local, rule
from turncoat.dead_of_winter.bots.danger import best_cure
from turncoat.dead_of_winter.bots.items import donation_worth, keeping, sparing
from turncoat.dead_of_winter.bots.prices import HOPELESS, Choice, Prices, begin, consider
from turncoat.dead_of_winter.bots.supplies import crisis_prospect
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.rules.board import has
from turncoat.dead_of_winter.rules.colony import food_needed
from turncoat.dead_of_winter.rules.crisis import current, worth
from turncoat.dead_of_winter.rules.hand import suits
from turncoat.dead_of_winter.rules.survivors import injured
from turncoat.dead_of_winter.state import NONE, State
from turncoat.dead_of_winter.vocabulary import Symbol


@rule
def contribution(view: State, content: Content, weights: Weights, prices: Prices) -> int:
    """The cheapest card for the crisis, if it pays to give some of the cheapest; or `NONE`."""
    hand, choice = view.seats[view.seat].hand, local(Choice)
    first, given, added, cost = NONE, 0, 0, 0.0
    before = crisis_prospect(content, weights, prices, 0, prices.supply)
    while added < prices.held:
        begin(choice, HOPELESS)
        for index in range(hand.count):
            value = worth(view, content, hand.cards[index])
            if value > 0 and not has(given, index):
                useful = min(value, max(prices.short + content.profile.surplus - added, 1))
                loss = keeping(view, content, weights, prices, hand.cards[index])
                consider(choice, index, -(loss + prices.work / 16) / useful)
        card = hand.cards[choice.option]
        first = card if first == NONE else first
        given, added = given | 1 << choice.option, added + worth(view, content, card)
        cost += keeping(view, content, weights, prices, card)
        if crisis_prospect(content, weights, prices, added, prices.supply) - before > cost:
            return first
    return NONE


@rule
def cheapest(
    view: State, content: Content, weights: Weights, prices: Prices, kind: int, symbols: int
) -> tuple[int, float]:
    """The card that answers such a question at the least loss, or `NONE`, and that loss."""
    hand, choice = view.seats[view.seat].hand, local(Choice)
    begin(choice, HOPELESS)
    for index in range(hand.count):
        card = hand.cards[index]
        if suits(view, content, kind, symbols, card):
            loss = sparing(view, content, weights, prices, card)
            consider(choice, card, max(donation_worth(view, content, prices, card), 0.0) - loss)
    return choice.option, -choice.worth


@rule
def request_worth(
    view: State, content: Content, weights: Weights, prices: Prices, symbol: int
) -> float:
    """What a card would do for the colony in the active player's hands, by what all can see."""
    best, last = 0.0, view.turns_taken == view.players
    matches = has(content.crisis_symbols[current(view).crisis], symbol)
    if last and matches and prices.short > 0 and not content.profile.gifts_played_at_once:
        best = prices.penalty / prices.short
    if last and symbol == Symbol.FOOD and view.food < food_needed(view):
        best = max(best, prices.meal, prices.forage)
    if symbol == Symbol.MEDICINE:
        patients = injured(view, view.seats[view.turn.seat].party)
        best = max(best, best_cure(view, content, weights, prices, patients, 1))
    return best
