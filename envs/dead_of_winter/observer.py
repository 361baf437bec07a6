"""Writing a seat's observation. Nothing here reads what `secrets.conceal` blanks."""

import numpy as np

from turncoat.compiler.language import count_bits, entry, lowest_bit, rule, spread_bits
from turncoat.compiler.records import Array, u8
from turncoat.core.engine import MAX_PLAYERS
from turncoat.dead_of_winter.content import (
    BASIC_MOVE,
    SURVIVOR_POWERS,
    Content,
    Goal,
    Outcome,
)
from turncoat.dead_of_winter.observation import (
    PAST_CRISES,
    ColonyView,
    CrisisView,
    ObjectiveView,
    Observation,
    OutcomeView,
    PlaceView,
    QuestionView,
    SeatView,
    SelfView,
    SurvivorView,
)
from turncoat.dead_of_winter.rules.action_dice import dice_from
from turncoat.dead_of_winter.rules.board import clockwise, has, members, people, rank_of, relative
from turncoat.dead_of_winter.rules.colony import food_needed, waste_penalty, zombies_due
from turncoat.dead_of_winter.rules.crisis import current, pile_worth, worth
from turncoat.dead_of_winter.rules.crossroads import outcome_of
from turncoat.dead_of_winter.rules.goals import (
    gap,
    measure,
    own_goals,
    shortfall,
    target,
    wanted_symbols,
)
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.survivors import health
from turncoat.dead_of_winter.rules.traits import bonus
from turncoat.dead_of_winter.rules.zombies import arrivals_at, capacity, entrance_in_turn
from turncoat.dead_of_winter.state import DRAFT_OFFER, MAX_SIGHTINGS, NONE, Do, State
from turncoat.dead_of_winter.vocabulary import (
    COLONY,
    COLONY_ENTRANCES,
    PLACES,
    SYMBOLS,
    Ability,
    Change,
    Measure,
    Symbol,
)

_A = Ability
_TALENTS = (
    (_A.KILL, _A.SAFE_ATTACKS),
    (_A.PLANS, _A.RUMMAGE, _A.FLOODLIGHT, _A.KEEN_EYES, _A.SEE_DECK, _A.RESCUE),
    (_A.FOOD, _A.BARRICADE, _A.CLEAN, _A.HEAL, _A.TREAT, _A.RETIRE),
    (_A.RAISE_DIE, _A.REROLL, _A.SET_DIE, _A.BORROW_PIP, _A.EXTRA_DIE),
    (_A.SAFE_MOVES, _A.MOVE, _A.TOUGH, _A.WARM, _A.BITE_PROOF, _A.UNAPPETISING),
)
TALENT = np.array(
    [next((i for i, kind in enumerate(_TALENTS) if does in kind), NONE) for does in Ability],
    np.int64,
)


@rule
def byte(count: int) -> int:
    return max(0, min(count, 255))


@rule
def bit(truth: bool) -> int:
    return 1 if truth else 0


@rule
def mark(row: Array[u8], symbols: int) -> None:
    spread_bits(row, 0, SYMBOLS, symbols)


@rule
def shown_kind(kind: int) -> int:
    """A question that `question.kind` has no place for goes as the one that is most like it."""
    return Do.TURN if kind == Do.SPEAK else Do.GIVE if kind == Do.HAND_OVER else kind


@rule
def see_question(state: State, content: Content, view: QuestionView) -> None:
    step = top(state)
    view.kind[shown_kind(step.kind)], view.left = 1, byte(step.count)
    if step.who != NONE:
        view.place[state.survivors[step.who].place] = 1
    if step.kind == Do.SEARCH:
        for index in range(step.extra):
            view.symbol[content.cards[state.decks[step.place].cards[index]].symbol] += 1
    elif step.kind == Do.GIVE or step.kind == Do.ASKED:
        view.symbol[step.extra] = 2
    elif step.kind == Do.HAND_OVER:
        view.symbol[content.cards[state.gear[step.extra].card].symbol] = 2
    elif step.kind == Do.DESTINATION:
        view.safe = bit(
            step.power != BASIC_MOVE or bonus(state, content, step.who, Ability.SAFE_MOVES) > 0
        )


@rule
def see_colony(state: State, content: Content, view: ColonyView) -> None:
    view.morale, view.round, view.rounds_left = state.morale, state.round, state.rounds_left
    view.last_morale[0], view.last_morale[1] = bit(state.morale <= 1), bit(state.morale <= 2)
    view.last_round, view.turns_left = (
        bit(state.rounds_left == 1),
        state.players - state.turns_taken,
    )
    view.food, view.food_needed = state.food, food_needed(state)
    view.food_short = byte(view.food_needed - state.food)
    view.starvation, view.helpless, view.dead = (
        state.starvation,
        state.helpless,
        count_bits(state.dead),
    )
    view.waste, view.waste_penalty = state.waste_count, waste_penalty(content, state.waste_count)
    view.no_moves, view.no_feeding = bit(state.no_moves > 0), bit(state.no_feeding > 0)
    view.rulebook = bit(not content.profile.crisis_counts_quantity)
    view.cooperative = bit(content.cooperative)


@rule
def see_objective(state: State, content: Content, seat: int, view: ObjectiveView) -> None:
    objective, lacking = content.objectives[state.objective], 0
    view.which[content.slots.objectives[state.objective]] = 1
    for index in range(objective.goal.count):
        view.short[index] = byte(
            shortfall(state, content, state.first_player, objective.goal, index)
        )
        lacking += view.short[index]
    view.nearly, view.met = byte(4 - lacking), bit(lacking == 0)
    mark(view.wants, wanted_symbols(state, content) | objective.tribute)


@rule
def see_outcome(outcome: Outcome, view: OutcomeView) -> None:
    view.chancy = bit(outcome.rolls)
    for index in range(outcome.count):
        does, amount = outcome.effects[index].does, outcome.effects[index].amount
        up, down = max(amount, 0), max(-amount, 0)
        if does == Change.STARVATION or does == Change.HELPLESS or does == Change.BARRICADES:
            up, down = down, up
        if does == Change.MORALE:
            view.morale_up, view.morale_down = view.morale_up + up, view.morale_down + down
        elif does <= Change.HELPLESS:
            view.food_up, view.food_down = view.food_up + up, view.food_down + down
        elif Change.ZOMBIES <= does <= Change.NOISE:
            view.danger, view.safer = view.danger + min(up, 12), view.safer + down
        elif does == Change.HEAL:
            view.healing += up
        elif Change.WOUND <= does <= Change.EXPOSE or does == Change.CHILL:
            view.injury += 3 * min(up, 2) if does == Change.KILL else up
        elif does == Change.RECRUIT:
            view.recruits, view.food_down = 1, view.food_down + up - 1
        elif does == Change.CLEAN or does == Change.DRAW or does == Change.DICE:
            view.gains, view.losses = view.gains + up, view.losses + down
        else:
            view.losses += up


@rule
def see_crisis(state: State, content: Content, seat: int, view: CrisisView) -> None:
    record, player = current(state), state.seats[seat]
    mark(view.symbols, content.crisis_symbols[record.crisis])
    see_outcome(content.outcomes[record.crisis], view.penalty)
    hoped = pile_worth(state, content, player.given)
    view.my_help, view.my_harm = byte(hoped), byte(-hoped)
    for other in range(state.players):
        view.cards += record.given[other]
        if other != seat:
            hoped += record.claimed[other] if record.claimed[other] > 0 else record.given[other]
    view.needed = count_bits(members(state))
    view.short, view.surplus = byte(view.needed - hoped), byte(hoped - view.needed)
    for index in range(player.hand.count):
        view.in_hand += max(worth(state, content, player.hand.cards[index]), 0)
    if has(state.crises.seen_by[0], seat):
        mark(view.next_symbols, content.crisis_symbols[state.crises.cards[0]])
    if has(state.crises.seen_by[1], seat):
        mark(view.later_symbols, content.crisis_symbols[state.crises.cards[1]])
    resolved = state.round if record.resolved else state.round - 1
    for age in range(min(resolved, PAST_CRISES)):
        past, shown = state.history[resolved - 1 - age], view.past[age]
        shown.help, shown.harm, shown.failed = byte(past.help), byte(past.harm), bit(past.failed)
        for steps in range(state.players):
            shown.given[steps] = past.given[clockwise(state, seat, steps)]


@rule
def see_goal(state: State, content: Content, seat: int, goal: Goal, view: SelfView) -> int:
    """Add a goal's needs to the view, and give the symbols of which it leaves none to spare."""
    keeps = 0
    for index in range(goal.count):
        need = goal.needs[index]
        count = measure(state, content, seat, need, not goal.no_starting_cards)
        lacking = gap(state, need, count)
        view.short[index] = byte(view.short[index] + lacking)
        view.total_short = byte(view.total_short + lacking)
        symbols = need.symbols * (need.measure <= Measure.EQUIPPED_LEAD and need.at_least > 0)
        keeps |= symbols * (need.measure <= Measure.CARDS_LEAD and count <= target(state, need))
        wanted = symbols * (lacking > 0)
        while wanted:
            view.wants[lowest_bit(wanted)] = byte(lacking)
            wanted &= wanted - 1
    return keeps


@rule
def see_self(state: State, content: Content, seat: int, view: SelfView) -> None:
    player = state.seats[seat]
    first, second = own_goals(state, seat)
    view.betrayer = bit(player.secrets.betrayer)
    if player.secrets.objective and (first == player.secrets.objective or second):
        view.objective[content.slots.goals[player.secrets.objective]] = 1
    view.needs_main, view.needs_collapse = (
        bit(content.goals[first].main),
        bit(content.goals[first].collapse),
    )
    keeps = see_goal(state, content, seat, content.goals[first], view)
    if second:
        keeps |= see_goal(state, content, seat, content.goals[second], view)
    mark(view.keeps, keeps)
    view.met = bit(view.total_short == 0)
    for index in range(player.hand.count):
        card = content.cards[player.hand.cards[index]]
        view.hand[card.item] += 1
        view.symbols[card.symbol] += 1
    dice = 0
    for face in range(6, 0, -1):
        dice += player.dice[face]
        view.dice[face - 1] = dice
    view.held_die = state.turn.held_die if state.turn.seat == seat else 0


@rule
def see_character(content: Content, who: int, view: SurvivorView) -> None:
    character, talent = content.characters[who], TALENT[content.powers[SURVIVOR_POWERS + who].does]
    view.attack, view.search, view.influence = (
        7 - character.attack,
        7 - character.search,
        character.influence,
    )
    if talent != NONE:
        view.talent[talent] = 1


@rule
def see_survivor(
    state: State, content: Content, who: int, there: PlaceView, view: SurvivorView
) -> None:
    survivor = state.survivors[who]
    see_character(content, who, view)
    view.place[survivor.place] = 1
    view.health, view.frostbite = max(health(state, content, who), 1), bit(survivor.frostbite > 0)
    view.safe_attacks = bit(bonus(state, content, who, Ability.SAFE_ATTACKS) > 0)
    view.moved, view.zombies = bit(has(state.turn.moved, who)), there.zombies
    view.doomed = bit(rank_of(state.present[survivor.place], who) < there.overruns)
    view.concerned = bit(state.depth > 0 and top(state).who == who)


@rule
def see_entrances(state: State, content: Content, colony: ColonyView, view: PlaceView) -> None:
    """The colony's entrances, one by one and all together."""
    zombies, barricades, overruns, margin = 0, 0, 0, 255
    due = zombies_due(state, COLONY)
    for entrance in range(COLONY_ENTRANCES):
        spare = capacity(state, content, entrance) - arrivals_at(entrance, due)
        colony.zombies[entrance] = state.zombies[entrance]
        colony.barricades[entrance] = state.barricades[entrance]
        colony.overruns[entrance] = max(-spare, 0)
        zombies += state.zombies[entrance]
        barricades += state.barricades[entrance]
        overruns += max(-spare, 0)
        margin = min(margin, spare)
    view.zombies, view.barricades = zombies, barricades
    view.overruns, view.margin = overruns, max(margin, 0)


@rule
def see_places(state: State, content: Content, seat: int, views: Array[PlaceView]) -> None:
    party = state.seats[seat].party
    for place in range(PLACES):
        view = views[place]
        view.people, view.noise = people(state, place), state.noise[place]
        view.mine = count_bits(state.present[place] & party)
    for place in range(1, PLACES):
        view, deck, entrance = views[place], state.decks[place], entrance_in_turn(place, 0)
        spare = capacity(state, content, entrance) - zombies_due(state, place)
        view.zombies, view.barricades = state.zombies[entrance], state.barricades[entrance]
        view.overruns, view.margin, view.deck = max(-spare, 0), max(spare, 0), deck.count
        view.top = (1 + content.cards[deck.cards[0]].symbol) * (deck.seen_by[0] >> seat & 1)


@rule
def see_seat(state: State, content: Content, seat: int, other: int, view: SeatView) -> None:
    player, claimed = state.seats[other], current(state).claimed[other]
    view.member, view.exiled = bit(not player.exiled), bit(player.exiled)
    view.unmasked = bit(player.exiled and player.secrets.betrayer)
    view.first, view.active = bit(other == state.first_player), bit(other == state.turn.seat)
    view.accused, view.hand = bit(other == state.accused), player.hand.count
    view.survivors, view.dice = count_bits(player.party), dice_from(player, 1)
    view.giving, view.claim = player.given.count, max(claimed, 0)
    view.claims_none = bit(claimed == 0 and state.round > 0)
    for index in range(MAX_SIGHTINGS):
        card = state.knowledge[seat].hands[other].cards[index]
        if card == 0:
            break
        view.known_help += bit(worth(state, content, abs(card)) > 0)


@rule
def see_conduct(state: State, seat: int, other: int, view: SeatView) -> None:
    conduct = state.seats[other].conduct
    view.given, view.tainted, view.blame = conduct.given, conduct.tainted, conduct.blame
    view.contradicted, view.refusals, view.losses = (
        conduct.contradicted,
        conduct.refusals,
        conduct.losses,
    )
    view.food_added, view.food_spent = conduct.food_added, conduct.food_spent
    for place in range(1, PLACES):
        view.searches[place - 1] = conduct.searches[place]
    votes = accusations = assaults = 0
    for third in range(MAX_PLAYERS):
        votes += state.seats[third].conduct.votes_against[other]
        accusations += conduct.accusations[third]
        assaults += conduct.assaults[third]
    view.votes, view.accusations = byte(votes), byte(accusations)
    view.my_suspect, view.violence = (
        bit(state.seats[seat].conduct.suspect == other),
        byte(assaults + conduct.thefts),
    )
    view.hostility = (
        bit(conduct.suspect == seat) + conduct.votes_against[seat] + conduct.assaults[seat]
    )
    work = conduct.kills + conduct.barricades + conduct.cleanings + conduct.gifts
    view.work = byte(work + conduct.donations)
    view.disturbance = conduct.noise + conduct.attracted


@rule
def see_gear(state: State, content: Content, seat: int, view: Observation) -> None:
    party = state.seats[seat].party
    for index in range(state.gear_count):
        gear = state.gear[index]
        if gear.bearer != NONE:
            card, owner = content.cards[gear.card], state.survivors[gear.bearer].owner
            view.seats[relative(state, seat, owner)].weapons += card.symbol == Symbol.WEAPON
            mine = has(party, gear.bearer)
            view.me.hand[card.item] += mine & (not gear.used)
            view.survivors[rank_of(party, gear.bearer) * mine].gear += mine


@entry
def observe(state: State, content: Content, seat: int, view: Observation) -> None:
    player = state.seats[seat]
    if not state.done and state.seat == seat:
        see_question(state, content, view.question)
    see_colony(state, content, view.colony)
    see_objective(state, content, seat, view.objective)
    see_self(state, content, seat, view.me)
    if state.dilemma:
        see_outcome(content.outcomes[outcome_of(state.dilemma, 0)], view.no)
        see_outcome(content.outcomes[outcome_of(state.dilemma, 1)], view.yes)
    see_places(state, content, seat, view.places)
    see_entrances(state, content, view.colony, view.places[COLONY])
    for steps in range(state.players):
        other = clockwise(state, seat, steps)
        see_seat(state, content, seat, other, view.seats[steps])
        see_conduct(state, seat, other, view.seats[steps])
        suspect = state.seats[other].conduct.suspect
        view.seats[relative(state, seat, max(suspect, 0))].suspected += suspect != NONE
    see_gear(state, content, seat, view)
    if state.round == 0:
        for slot in range(DRAFT_OFFER):
            see_character(content, player.secrets.offered[slot], view.survivors[slot])
            view.survivors[slot].place[COLONY] = bit(has(player.secrets.kept, slot))
        return
    see_crisis(state, content, seat, view.crisis)
    party = player.party
    for slot in range(count_bits(party)):
        who = lowest_bit(party)
        party &= party - 1
        see_survivor(
            state, content, who, view.places[state.survivors[who].place], view.survivors[slot]
        )
