"""The expert's answers to every question but the turn's own."""

from turncoat.compiler.language import count_bits, entry, local, lowest_bit, rule
from turncoat.core.engine import Mask
from turncoat.dead_of_winter.actions import ACTIONS, Act, family
from turncoat.dead_of_winter.bots.betrayal import (
    bad_card,
    killing_ground,
    pulls_to_kill,
    undermines,
    wants_collapse,
    weakest_victim,
    wins_by_exile,
)
from turncoat.dead_of_winter.bots.danger import (
    best_cure,
    cure_worth,
    death_cost,
    riddance,
    wall_worth,
    wound_cost,
)
from turncoat.dead_of_winter.bots.deeds import deed_worth, landing_cost, lure_worth, wanted_face
from turncoat.dead_of_winter.bots.dilemmas import outcome_worth, recruit_worth
from turncoat.dead_of_winter.bots.giving import cheapest, contribution, request_worth
from turncoat.dead_of_winter.bots.greedy import first_legal
from turncoat.dead_of_winter.bots.items import finding, next_card_gain, noise_cost, survey_decks
from turncoat.dead_of_winter.bots.prices import HOPELESS, Choice, Prices, begin, consider
from turncoat.dead_of_winter.bots.stations import best_move
from turncoat.dead_of_winter.bots.suspicion import deserves_exile, evidence, guilt
from turncoat.dead_of_winter.bots.turns import best_equipment
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import BASIC_MOVE, SURVIVOR_POWERS, Content
from turncoat.dead_of_winter.rules.action_dice import dice_from
from turncoat.dead_of_winter.rules.board import has, people, place_of
from turncoat.dead_of_winter.rules.cards import count_cards
from turncoat.dead_of_winter.rules.crossroads import outcome_of
from turncoat.dead_of_winter.rules.flow import naming
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.survivors import health, tokens_healed
from turncoat.dead_of_winter.rules.trade import assault_exposure
from turncoat.dead_of_winter.rules.traits import count_equipped
from turncoat.dead_of_winter.state import NONE, Do, State, Step
from turncoat.dead_of_winter.vocabulary import ANY_SYMBOL, COLONY, Ability


@rule
def search_on(
    view: State, content: Content, weights: Weights, prices: Prices, step: Step, mask: Mask
) -> int:
    """Keep the best card seen, unless one more is worth its noise."""
    deck, choice = view.decks[step.place], local(Choice)
    if mask[Act.RUMMAGE]:
        return Act.RUMMAGE
    begin(choice, HOPELESS)
    for index in range(step.extra):
        card = deck.cards[index]
        consider(choice, content.cards[card].item, finding(view, content, weights, prices, card))
        prices.unseen[card] -= 1
    if mask[Act.NOISE]:
        gain = next_card_gain(view, content, weights, prices, step.place, choice.worth)
        gain *= 2 if mask[Act.FLOODLIGHT] else 1
        if gain > noise_cost(view, content, weights, prices, step.place, 1):
            return Act.FLOODLIGHT if mask[Act.FLOODLIGHT] else Act.NOISE
    return Act.ITEM + choice.option


@rule
def pick_card(view: State, content: Content, weights: Weights, prices: Prices, step: Step) -> int:
    """A card from the hand, or `NONE` to refuse."""
    if step.kind == Do.EQUIP:
        return best_equipment(view, content, weights, prices)[0]
    if step.kind == Do.CONTRIBUTE:
        card = contribution(view, content, weights, prices)
        if prices.striking or undermines(view, content, weights, prices):
            bad = bad_card(view, content, prices)
            card = card if bad == NONE else bad
        if card != NONE:
            return card
    symbols = 1 << step.extra if step.kind == Do.GIVE else step.options
    card, loss = cheapest(view, content, weights, prices, step.kind, symbols)
    if step.kind == Do.GIVE:
        asker = view.turn.seat
        doubted = (
            guilt(view, content, weights, asker) > weights.wariness or view.seats[asker].exiled
        )
        worth = weights.generosity * request_worth(view, content, weights, prices, step.extra)
        return NONE if doubted or worth <= loss else card
    if step.kind == Do.TRIBUTE and wants_collapse(view, content) and step.count < view.players:
        return NONE
    return card


@rule
def hands_over(view: State, content: Content, weights: Weights, prices: Prices, step: Step) -> bool:
    """Equipment that no objective wants goes to a trusted player with two fewer of its kind."""
    gear, asker, wishes = view.gear[step.extra], view.turn.seat, prices.wishes
    symbol = content.cards[gear.card].symbol
    lead = count_equipped(view, content, view.seats[view.seat].party, 1 << symbol)
    lead -= count_equipped(view, content, view.seats[asker].party, 1 << symbol)
    wanted = has(wishes.precious, gear.bearer) or wishes.equip[symbol] > 0 or wishes.spread_gear
    return lead >= 2 and not wanted and guilt(view, content, weights, asker) <= weights.wariness


@rule
def bearer_merit(view: State, content: Content, prices: Prices, step: Step, who: int) -> float:
    """Equipment goes where it works, to a survivor who is fit, able and not to be lost."""
    power = content.powers[content.cards[view.gear[step.extra].card].item]
    place, character = view.survivors[who].place, content.characters[who]
    merit = health(view, content, who) / 4 + (4.0 if has(power.places, place) else 0.0)
    if power.does == Ability.KILL:
        safe = content.powers[SURVIVOR_POWERS + who].does == Ability.SAFE_ATTACKS
        merit -= character.attack + (3.0 if safe else 0.0)
    elif power.does == Ability.FLOODLIGHT or power.does == Ability.WARM:
        merit += 2.0 if place != COLONY else 0.0
    laden = count_equipped(view, content, 1 << who, ANY_SYMBOL)
    if prices.wishes.spread_gear:
        return merit - 20 * laden
    if has(prices.wishes.precious, who):
        merit += 2.0
    return merit - (20.0 if has(prices.wishes.spare, who) else 0.0)


@rule
def survivor_merit(
    view: State, content: Content, weights: Weights, prices: Prices, step: Step, who: int
) -> float:
    kind = step.kind
    if kind == Do.USER:
        if wants_collapse(view, content) and content.powers[step.power].does == Ability.ATTRACT:
            dice = dice_from(view.seats[view.seat], 1)
            ground = killing_ground(view, content, prices, dice)[0]
            return 1.0 if view.survivors[who].place == ground else 0.0
        return deed_worth(view, content, weights, prices, who, step.power)
    if kind == Do.MODEL:
        return deed_worth(view, content, weights, prices, step.who, SURVIVOR_POWERS + who)
    if kind == Do.BEARER:
        return bearer_merit(view, content, prices, step, who)
    if kind == Do.PATIENT:
        tokens = tokens_healed(content, content.powers[step.power])
        return best_cure(view, content, weights, prices, 1 << who, tokens)
    if kind == Do.ASSAILANT:
        risk = assault_exposure(view, content, who) * (2 if has(prices.wishes.precious, who) else 1)
        return weakest_victim(view, content, who)[1] - risk / 4
    if kind == Do.VICTIM:
        return -float(health(view, content, who))
    if kind == Do.CHILLED:
        return -wound_cost(view, content, weights, prices, who, 1, True)
    laden = count_equipped(view, content, 1 << who, ANY_SYMBOL)
    return -death_cost(view, weights, prices, who) - laden - health(view, content, who) / 8


@rule
def entrance_merit(
    view: State, content: Content, weights: Weights, prices: Prices, step: Step, entrance: int
) -> float:
    if step.kind == Do.KILL:
        return riddance(weights, prices, entrance)
    if step.kind == Do.BUILD:
        return wall_worth(prices, entrance)
    if wants_collapse(view, content):
        if step.kind == Do.PULL:
            return 1 / (1 + people(view, place_of(entrance)))
        return -float(pulls_to_kill(view, content, entrance))
    if step.kind == Do.PULL:
        return riddance(weights, prices, entrance) + lure_worth(
            view, content, weights, prices, step.place
        )
    return -landing_cost(view, content, weights, prices, entrance)


@rule
def die_merit(
    view: State, content: Content, weights: Weights, prices: Prices, step: Step, face: int
) -> float:
    """Raise the die that is nearest below the wanted face, and change those that fall short."""
    if step.kind == Do.NEW_FACE or step.kind == Do.LOWERED_DIE:
        return float(face)
    wanted = wanted_face(view, content, weights, prices)[0]
    if face >= wanted:
        return -float(face)
    return float(face if step.kind == Do.RAISED_DIE else 7 - face)


@rule
def vote_merit(view: State, content: Content, weights: Weights, prices: Prices) -> float:
    """How much better yes is than no, in a vote or on a crossroads card."""
    if view.accused != NONE and wins_by_exile(view, content):
        return -1.0 if view.accused == view.seat else 1.0
    if view.accused != NONE:
        vendetta = prices.wishes.vendetta
        guilty = deserves_exile(view, content, weights, view.accused, weights.assent, vendetta)
        return 1.0 if guilty else -1.0
    who, place = view.turn.subject, view.turn.place
    yes = outcome_worth(view, content, weights, prices, outcome_of(view.dilemma, 1), who, place)
    no = outcome_worth(view, content, weights, prices, outcome_of(view.dilemma, 0), who, place)
    return no - yes if prices.striking else yes - no


@rule
def crisis_merit(
    view: State, content: Content, weights: Weights, prices: Prices, index: int
) -> float:
    """How welcome one of the next two crises is."""
    crisis = view.crises.cards[index]
    held = count_cards(content, view.seats[view.seat].hand, content.crisis_symbols[crisis], True)
    return outcome_worth(view, content, weights, prices, crisis, NONE, COLONY) / (1 + held)


@rule
def yes_merit(view: State, content: Content, weights: Weights, prices: Prices, step: Step) -> float:
    if step.kind == Do.RISK_BITE:
        hasten = prices.striking and view.morale == 1
        return -1.0 if hasten or has(prices.wishes.spare, step.who) else 1.0
    if step.kind == Do.HEAL_FROSTBITE:
        frost = cure_worth(view, content, weights, prices, step.who, step.count, True)
        return frost - cure_worth(view, content, weights, prices, step.who, step.count, False)
    if step.kind == Do.SWAP_CRISES:
        second = crisis_merit(view, content, weights, prices, 1)
        return second - crisis_merit(view, content, weights, prices, 0)
    return vote_merit(view, content, weights, prices)


@rule
def merit(
    view: State, content: Content, weights: Weights, prices: Prices, step: Step, option: int
) -> float:
    """How good one of a step's options is. If passing is allowed, that is 0."""
    first = family(step.kind)
    if first == Act.SURVIVOR:
        return survivor_merit(view, content, weights, prices, step, option)
    if first == Act.ENTRANCE:
        return entrance_merit(view, content, weights, prices, step, option)
    if first == Act.DIE:
        return die_merit(view, content, weights, prices, step, option + 1)
    if first == Act.PLACE:
        survey_decks(view, content, weights, prices)
        return prices.searches_later[option] - people(view, option) * prices.work
    if first == Act.ITEM:
        return recruit_worth(weights, prices, content.powers[option].amount - 1)
    if step.kind == Do.ACCUSED:
        return evidence(view, weights, option)
    return float(view.seats[option].hand.count + count_bits(view.seats[option].party) / 8)


@rule
def pick_place(view: State, content: Content, weights: Weights, prices: Prices, step: Step) -> int:
    if prices.striking:
        ground = killing_ground(view, content, prices, dice_from(view.seats[view.seat], 1))[0]
        if ground != NONE and has(step.options, ground):
            return ground
    safe = step.power != BASIC_MOVE
    return best_move(view, content, weights, prices, step.who, step.options, safe)[0]


@entry
def reply(view: State, content: Content, weights: Weights, prices: Prices, mask: Mask) -> int:
    step = top(view)
    if step.kind == Do.SEARCH:
        return search_on(view, content, weights, prices, step, mask)
    if step.kind < Do.HANDED_ITEM:
        card = pick_card(view, content, weights, prices, step)
        if card != NONE:
            return Act.ITEM + content.cards[card].item
        return first_legal(mask, 0, ACTIONS)  # A pass, unless only equipment is left to give.
    if step.kind == Do.HAND_OVER:
        gives = hands_over(view, content, weights, prices, step)
        return naming(view, step, lowest_bit(step.options) if gives else NONE)
    if family(step.kind) == Act.NO:
        yes = mask[Act.YES] and yes_merit(view, content, weights, prices, step) > 0
        return Act.YES if yes else Act.NO
    if step.kind == Do.DESTINATION or step.kind == Do.REFUGE:
        return Act.PLACE + pick_place(view, content, weights, prices, step)
    options, choice = step.options, local(Choice)
    begin(choice, 0.0 if step.optional else 2 * HOPELESS)
    while options:
        option = lowest_bit(options)
        options &= options - 1
        consider(choice, option, merit(view, content, weights, prices, step, option))
    return naming(view, step, choice.option)
