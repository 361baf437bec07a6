"""The expert betrayer's strike. Until then it plays as the others do, for its own prices."""

from turncoat.compiler.language import count_bits, local, lowest_bit, nth_bit, rule
from turncoat.core.engine import Mask
from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.bots.items import counts_for_own
from turncoat.dead_of_winter.bots.prices import HOPELESS, Choice, Prices, begin, consider, shrunk
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import BASIC_ATTRACT, Content
from turncoat.dead_of_winter.rules.action_dice import dice_from
from turncoat.dead_of_winter.rules.board import (
    entrances_of,
    has,
    members,
    most_influential,
    people,
    place_of,
    places_of,
    total,
)
from turncoat.dead_of_winter.rules.colony import food_needed, waste_penalty, zombies_due
from turncoat.dead_of_winter.rules.crisis import current, pile_worth, worth
from turncoat.dead_of_winter.rules.exile import count_exiles
from turncoat.dead_of_winter.rules.goals import needs_met, own_goals
from turncoat.dead_of_winter.rules.survivors import destinations, health
from turncoat.dead_of_winter.rules.trade import assailants, victims
from turncoat.dead_of_winter.rules.votes import tie_breaker
from turncoat.dead_of_winter.rules.zombies import arrivals_at, capacity, landings
from turncoat.dead_of_winter.state import NONE, State
from turncoat.dead_of_winter.vocabulary import COLONY, ENTRANCES, EVERYWHERE, PLACES, Change


@rule
def wants_collapse(view: State, content: Content) -> bool:
    return content.goals[own_goals(view, view.seat)[0]].collapse


@rule
def wins_by_exile(view: State, content: Content) -> bool:
    """W30: whether it needs only one more loyal player exiled."""
    decisive = content.profile.two_wrong_exiles_end_morale and count_exiles(view, False) == 1
    goal = content.goals[own_goals(view, view.seat)[0]]
    return decisive and goal.collapse and needs_met(view, content, view.seat, goal)


@rule
def can_force_exile(view: State, content: Content, mask: Mask) -> bool:
    """W20: with one other player left in the colony, whoever breaks the tie decides."""
    if not (mask[Act.CALL_VOTE] and wins_by_exile(view, content)):
        return False
    return count_bits(members(view)) == 2 and tie_breaker(view, content) == view.seat


@rule
def expendable(view: State, prices: Prices, place: int, newcomer: int) -> int:
    """How many can die at a place, least influential first, before one whom the betrayer needs."""
    party, present = view.seats[view.seat].party, view.present[place] | newcomer
    needed = present & (prices.wishes.precious | 1 << most_influential(party))
    if needed:
        present &= (1 << lowest_bit(needed)) - 1
    if view.seats[view.seat].exiled:
        present &= ~party
    return count_bits(present) + (view.helpless if place == COLONY and not needed else 0)


@rule
def kills_at_once(content: Content, place: int) -> bool:
    """W16: whether attracted zombies can be heaped on one entrance of a place until it falls."""
    profile = content.profile
    return profile.attract_overruns and not (profile.attract_fills_first and place == COLONY)


@rule
def pulls_to_kill(view: State, content: Content, entrance: int) -> int:
    """The zombies to draw to an entrance for one more death: at once, or as the round ends."""
    room = capacity(view, content, entrance)
    if kills_at_once(content, place_of(entrance)):
        return room + 1
    due = arrivals_at(entrance, zombies_due(view, place_of(entrance)))
    breachable = view.barricades[entrance] == 0 or content.profile.barricades_first
    return max(room - due, 0) + 1 if due > 0 and breachable else 99


@rule
def carnage(
    view: State, content: Content, prices: Prices, place: int, newcomer: int, dice: int
) -> int:
    """The deaths that these dice would cause by drawing zombies to a place."""
    pulls = dice * content.powers[BASIC_ATTRACT].amount
    pulls = min(pulls, total(view.zombies, entrances_of(EVERYWHERE & ~(1 << place))))
    entrances, deaths = landings(view, content, place), 0
    while entrances:
        best = lowest_bit(entrances)
        for entrance in range(best, ENTRANCES):
            cheaper = pulls_to_kill(view, content, entrance) < pulls_to_kill(view, content, best)
            best = entrance if has(entrances, entrance) and cheaper else best
        entrances &= ~(1 << best)
        pulls -= pulls_to_kill(view, content, best)
        if pulls < 0:
            break
        deaths += 1
        if kills_at_once(content, place):
            deaths += pulls
            break
    return min(deaths, expendable(view, prices, place, newcomer))


@rule
def killing_ground(
    view: State, content: Content, prices: Prices, dice: int
) -> tuple[int, int, int]:
    """The place for the most deaths, who must go there first or `NONE`, and those deaths."""
    party = view.seats[view.seat].party
    ground, mover, most = NONE, NONE, 0
    for place in range(PLACES):
        who = NONE
        if people(view, place) == 0:
            continue
        if not has(places_of(view, party), place):
            for slot in range(count_bits(party)):
                if has(destinations(view, content, nth_bit(party, slot)), place):
                    who = nth_bit(party, slot)
            if who == NONE:
                continue
        deaths = carnage(view, content, prices, place, 0 if who == NONE else 1 << who, dice)
        if deaths > most or (deaths == most > 0 and who == NONE):
            ground, mover, most = place, who, deaths
    return ground, mover, most


@rule
def bad_card(view: State, content: Content, prices: Prices) -> int:
    """A card that would harm the crisis and is not needed, or `NONE`. Starting cards come first."""
    hand = view.seats[view.seat].hand
    for index in range(hand.count):
        card = hand.cards[index]
        needed = prices.wishes.keep[content.cards[card].symbol] > 0
        if worth(view, content, card) < 0 and not (
            needed and counts_for_own(content, prices, card)
        ):
            return card
    return NONE


@rule
def can_starve(view: State) -> bool:
    """Whether raising dice could use up enough of the food."""
    player, pips = view.seats[view.seat], 0
    for face in range(1, 6):
        pips += (6 - face) * player.dice[face]
    return view.food - (0 if player.exiled or view.no_feeding else pips) < food_needed(view)


@rule
def round_end_harm(view: State, content: Content, prices: Prices) -> int:
    """The morale that the colony phase would cost after the betrayer's worst, attracting aside."""
    harm = waste_penalty(content, view.waste_count)
    harm += view.starvation + 1 if can_starve(view) else 0
    for entrance in range(ENTRANCES):
        due = arrivals_at(entrance, zombies_due(view, place_of(entrance)))
        harm += max(due - capacity(view, content, entrance), 0)
    if prices.short > 0 or bad_card(view, content, prices) != NONE:
        penalty = content.outcomes[current(view).crisis]
        for index in range(penalty.count):
            effect = penalty.effects[index]
            harm -= effect.amount if effect.does == Change.MORALE else 0
            harm += effect.amount if effect.does == Change.KILL else 0
    return harm


@rule
def is_striking(view: State, content: Content, weights: Weights, prices: Prices) -> bool:
    """It strikes once it is ready and can finish, or when no better chance will come."""
    player = view.seats[view.seat]
    if prices.wishes.steps > 0 or not wants_collapse(view, content):
        return False
    if view.rounds_left == 1 or prices.wishes.rounds < 1 or player.exiled:
        return True
    lasting = shrunk(min(weights.ambush, 1.0), count_bits(prices.later))
    ground, _, deaths = killing_ground(view, content, prices, dice_from(player, 1))
    harm = deaths * (1.0 if kills_at_once(content, ground) else lasting)
    harm += lasting * round_end_harm(view, content, prices)
    if prices.later == 0:  # W4: the last player of a round opens the next.
        dice = 1 + count_bits(player.party)
        harm += weights.encore * killing_ground(view, content, prices, dice)[2]
    return harm + weights.daring >= view.morale or player.conduct.attracted > 0


@rule
def undermines(view: State, content: Content, weights: Weights, prices: Prices) -> bool:
    """Whether to tip the crisis in secret: with one card, among other givers, when nearly ready."""
    if not wants_collapse(view, content) or view.seats[view.seat].given.count > 0:
        return False
    givers = 0
    for seat in range(view.players):
        givers += 1 if current(view).given[seat] > 0 else 0
    ready = prices.wishes.steps <= weights.undermining and view.morale > weights.footing
    return ready and givers >= weights.witnesses and prices.short == 0


@rule
def spoils_crisis(view: State, content: Content, prices: Prices) -> bool:
    """In a strike, bad cards go in until the crisis is past saving."""
    spoiled = pile_worth(view, content, view.seats[view.seat].given) < -count_bits(prices.later)
    return bad_card(view, content, prices) != NONE and not (prices.short > 0 and spoiled)


@rule
def weakest_victim(view: State, content: Content, who: int) -> tuple[int, float]:
    """Whom a survivor's assault would bring nearest to death, and less that one's health."""
    others, choice = victims(view, who), local(Choice)
    begin(choice, HOPELESS)
    while others:
        consider(choice, lowest_bit(others), -float(health(view, content, lowest_bit(others))))
        others &= others - 1
    return choice.option, choice.worth


@rule
def strike(view: State, content: Content, prices: Prices, mask: Mask) -> int:
    """The most harmful action, or `NONE` when only the end of the turn is left."""
    player = view.seats[view.seat]
    _, mover, deaths = killing_ground(view, content, prices, dice_from(player, 1))
    if mask[Act.FEED_DIE] and view.food >= food_needed(view) and can_starve(view):
        return Act.FEED_DIE
    if deaths > 0 and mover != NONE:
        return Act.MOVE + count_bits(player.party & ((1 << mover) - 1))
    if mask[Act.ATTRACT] and deaths > 0:
        return Act.ATTRACT
    attackers = assailants(view, content, view.seat)
    while attackers:
        if weakest_victim(view, content, lowest_bit(attackers))[1] >= -dice_from(player, 1):
            return Act.ASSAULT
        attackers &= attackers - 1
    if mask[Act.CONTRIBUTE] and spoils_crisis(view, content, prices):
        return Act.CONTRIBUTE
    return NONE
