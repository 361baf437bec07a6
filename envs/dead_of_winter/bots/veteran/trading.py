"""The veteran's requests and gifts. It takes claims at their word."""

from turncoat.compiler.language import local, lowest_bit, rule
from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.bots.danger import best_cure
from turncoat.dead_of_winter.bots.items import keeping
from turncoat.dead_of_winter.bots.prices import HOPELESS, Choice, begin, consider
from turncoat.dead_of_winter.bots.supplies import food_in_hand
from turncoat.dead_of_winter.bots.veteran.appraisal import Outlook
from turncoat.dead_of_winter.bots.veteran.evidence import guilt_of
from turncoat.dead_of_winter.bots.veteran.plans import measures_of
from turncoat.dead_of_winter.bots.veteran.traits import Traits
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.rules.board import has
from turncoat.dead_of_winter.rules.cards import count_cards
from turncoat.dead_of_winter.rules.colony import food_needed
from turncoat.dead_of_winter.rules.crisis import current
from turncoat.dead_of_winter.rules.hand import suits
from turncoat.dead_of_winter.rules.survivors import injured
from turncoat.dead_of_winter.rules.trade import askable
from turncoat.dead_of_winter.rules.traits import count_equipped
from turncoat.dead_of_winter.state import NONE, Do, State
from turncoat.dead_of_winter.vocabulary import MAX_COUNT, SYMBOLS, Measure, Symbol

COMMONEST_FIRST = tuple(
    int(Symbol[name]) for name in ("FOOD", "MEDICINE", "FUEL", "TOOL", "WEAPON", "EDUCATION")
)


@rule
def suits_crisis(view: State, content: Content, symbol: int) -> bool:
    return has(content.crisis_symbols[current(view).crisis], symbol)


@rule
def holders(view: State, content: Content, symbol: int) -> int:
    """The players who can be asked, less those who said that they hold nothing for the crisis."""
    seats = askable(view, content, view.seat)
    for seat in range(view.players if suits_crisis(view, content, symbol) else 0):
        seats &= ~(1 << seat) if current(view).claimed[seat] == 0 else seats
    return seats


@rule
def crisis_need(
    view: State, content: Content, traits: Traits, outlook: Outlook, held: int
) -> float:
    """One more point in the hand of the round's last player, who holds that much already."""
    if view.turns_taken < view.players or content.profile.gifts_played_at_once:
        return 0.0
    short = outlook.short - held
    if short > 0:
        return outlook.penalty / min(short, 2)
    within_reach = short + content.profile.surplus > 0 and not outlook.sated
    return traits.bonus * outlook.morale if within_reach else 0.0


@rule
def common_need(
    view: State, content: Content, traits: Traits, outlook: Outlook, symbol: int
) -> float:
    """What a card would do for the colony in the active player's hand.

    That player counts the cards that it holds, and a giver trusts it to.
    """
    asker, mine, need = view.seats[view.turn.seat], view.turn.seat == view.seat, 0.0
    if suits_crisis(view, content, symbol):
        need = crisis_need(view, content, traits, outlook, outlook.held if mine else 0)
    if symbol == Symbol.FOOD and view.turns_taken == view.players:
        short = food_needed(view) - view.food - (food_in_hand(view, content) if mine else 0)
        need = max(need, outlook.meal, outlook.forage) if short > 0 else need
    if mine and outlook.in_hand[symbol] > 0:
        return need
    if symbol == Symbol.MEDICINE:
        tokens = MAX_COUNT if content.profile.medicine_heals_all else 1
        patients = injured(view, asker.party)
        need = max(need, best_cure(view, content, traits, outlook, patients, tokens))
    arming = has(measures_of(content.objectives[view.objective].goal), Measure.UNARMED_PLAYERS)
    if (
        symbol == Symbol.WEAPON
        and arming
        and count_equipped(view, content, asker.party, 1 << symbol) == 0
    ):
        need = 2 * abs(outlook.effort) * traits.zeal[Measure.UNARMED_PLAYERS] + outlook.work
    return need


@rule
def ask_for_colony(view: State, content: Content, traits: Traits, outlook: Outlook) -> int:
    choice = local(Choice)
    begin(choice, traits.begging * outlook.work)
    for symbol in range(SYMBOLS):
        if symbol != Symbol.OUTSIDER and holders(view, content, symbol):
            need = common_need(view, content, traits, outlook, symbol)
            consider(
                choice,
                Act.REQUEST + symbol,
                need - traits.reserve[symbol] * outlook.work * min(outlook.future, 1.0),
            )
    return choice.option


@rule
def ask_for_self(view: State, content: Content, traits: Traits, outlook: Outlook) -> int:
    """Ask for what the own objective lacks."""
    choice, wishes = local(Choice), outlook.wishes
    begin(choice, traits.asking)
    for symbol in COMMONEST_FIRST:
        to_equip = wishes.equip[symbol] if outlook.in_hand[symbol] == 0 else 0.0
        if holders(view, content, symbol) and not (
            content.profile.gifts_played_at_once and to_equip <= 0
        ):
            consider(choice, Act.REQUEST + symbol, max(wishes.gain[symbol], to_equip))
    return choice.option


@rule
def whom_to_ask(view: State, content: Content, seats: int, symbol: int) -> int:
    """The player with the most cards, unless another is known to hold one of these."""
    likely, choice = holders(view, content, symbol), local(Choice)
    begin(choice, HOPELESS)
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        merit = float(view.seats[seat].hand.count if has(likely, seat) else -1)
        for card in view.knowledge[view.seat].hands[seat].cards:
            merit += 100.0 if card > 0 and content.cards[card].symbol == symbol else 0.0
        consider(choice, seat, merit)
    return choice.option


@rule
def could_give(view: State, content: Content, symbol: int) -> bool:
    crisis = content.crisis_symbols[current(view).crisis]
    symbols = crisis if has(crisis, symbol) else 1 << symbol
    return count_cards(content, view.seats[view.seat].hand, symbols, True) > 0


@rule
def gift(view: State, content: Content, traits: Traits, outlook: Outlook, symbol: int) -> int:
    """The card to give, or `NONE`. Any that suits the crisis will do for one that does."""
    asker, hand, choice = view.turn.seat, view.seats[view.seat].hand, local(Choice)
    if (
        view.seats[asker].exiled
        or guilt_of(view, content, traits, view.seat, asker) > traits.wariness
    ):
        return NONE
    need = traits.generosity * common_need(view, content, traits, outlook, symbol)
    favour = 0.0 if content.cooperative else traits.favour + traits.parting * outlook.closing
    symbols = 1 << symbol
    if suits_crisis(view, content, symbol) and crisis_need(view, content, traits, outlook, 0) > 0:
        symbols = content.crisis_symbols[current(view).crisis]
    begin(choice, 0.0)
    for index in range(hand.count):
        card = hand.cards[index]
        if suits(view, content, Do.GIVE, symbols, card):
            gain = max(need, favour) if content.cards[card].symbol == symbol else need
            consider(choice, card, gain - keeping(view, content, traits, outlook, card))
    return choice.option
