"""Writing the rest of the table. Nothing here reads what `secrets.conceal` blanks."""

from turncoat.compiler.language import (
    as_bytes,
    copy,
    count_bits,
    entry,
    local_ints,
    lowest_bit,
    nonzero_bits,
    rule,
    spread_bits,
)
from turncoat.compiler.records import Array, i64, u8
from turncoat.core.engine import MAX_PLAYERS
from turncoat.dead_of_winter.actions import Act, family
from turncoat.dead_of_winter.content import SURVIVOR_POWERS, Betrayer, Content
from turncoat.dead_of_winter.observation import PAST_CRISES, ColonyView
from turncoat.dead_of_winter.observer import bit, observe
from turncoat.dead_of_winter.rules.board import clockwise, has, rank_of, relative
from turncoat.dead_of_winter.rules.crisis import current
from turncoat.dead_of_winter.rules.search import top_items
from turncoat.dead_of_winter.rules.setup import undealt_objectives
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.survivors import health, injuries
from turncoat.dead_of_winter.state import DRAFT_OFFER, NONE, Do, Purpose, State, Step
from turncoat.dead_of_winter.table import (
    BY_PURPOSE,
    COLONY_HIGHS,
    GEAR_SHOWN,
    ITEMS_SHOWN,
    SEAT_HIGHS,
    Candidate,
    Figure,
    OptionsView,
    OwnView,
    PlayerView,
    RevealView,
    StoresView,
    StoriesView,
    SubjectView,
    WholeTable,
)
from turncoat.dead_of_winter.vocabulary import PLACES, SYMBOLS, Ability

SINCE = WholeTable.REVISION
SPEAK, HAND_OVER = BY_PURPOSE.index("speak"), BY_PURPOSE.index("hand-over")
WITH_POWER = sum(
    1 << kind for kind in (Do.SPEND, Do.USER, Do.PATIENT, Do.DESTINATION, Do.KILL, Do.PULL, Do.MARK)
)
HARDENING = 1 << Ability.TOUGH | 1 << Ability.MIMIC
"""The powers that can change `health`, which is too slow to ask of every survivor."""
COLONY_INDEX, COLONY_HIGH = zip(*COLONY_HIGHS.values(), strict=True)
SEAT_INDEX, SEAT_HIGH = zip(*SEAT_HIGHS.values(), strict=True)


@rule
def name_of(content: Content, who: int) -> int:
    return 0 if who == NONE else 1 + content.slots.survivors[who]


@rule
def see_card(content: Content, who: int, view: Figure) -> None:
    view.name, view.power = name_of(content, who), content.powers[SURVIVOR_POWERS + who].does


@rule
def see_values(content: Content, who: int, view: Candidate) -> None:
    character = content.characters[who]
    view.attack, view.search = 7 - character.attack, 7 - character.search
    view.influence = character.influence


@rule
def figure_of(state: State, seat: int, who: int, views: Array[PlayerView]) -> Figure:
    owner = state.survivors[who].owner
    return views[relative(state, seat, owner)].party[rank_of(state.seats[owner].party, who)]


@rule
def note_item(row: Array[u8], item: int) -> None:
    """Put an item in a row's first empty place, if there is one."""
    filled = count_bits(nonzero_bits(row, 0, ITEMS_SHOWN))
    if filled < ITEMS_SHOWN:
        row[filled] = 1 + item


@rule
def see_survivors(state: State, content: Content, seat: int, view: WholeTable) -> None:
    """One loop serves every party, since each mispredicted exit costs as much as a survivor."""
    left = content.cast & ~state.unmet & ~state.dead
    while left:
        who = lowest_bit(left)
        left &= left - 1
        survivor, figure = state.survivors[who], figure_of(state, seat, who, view.players)
        see_card(content, who, figure)
        figure.place, figure.frostbite = 1 + survivor.place, survivor.frostbite
        figure.health = max(content.profile.deadly_wounds - injuries(state, who), 1)
        if has(HARDENING, figure.power):
            figure.health = max(health(state, content, who), 1)
        view.own.party[figure.name - 1] = bit(survivor.owner == seat)


@rule
def see_equipment(state: State, content: Content, seat: int, view: WholeTable) -> None:
    for index in range(state.gear_count):
        who, item = state.gear[index].bearer, content.cards[state.gear[index].card].item
        if index < GEAR_SHOWN:
            view.equipment.items[index] = 1 + item
            view.equipment.bearers[index] = name_of(content, who)
        if has(HARDENING, content.powers[item].does) and who != NONE:
            figure_of(state, seat, who, view.players).health = max(health(state, content, who), 1)


@rule
def see_player(
    state: State, content: Content, order: Array[i64], other: int, view: PlayerView
) -> None:
    seat = order[0]
    player, conduct = state.seats[other], state.seats[other].conduct
    view.deciding = bit(other == state.seat) & bit(not state.done)
    view.held_die = state.turn.held_die * (state.turn.seat == other)
    view.suspect = (1 + relative(state, seat, conduct.suspect)) * (conduct.suspect != NONE)
    for face in range(6):
        view.dice[face] = player.dice[face + 1]
    spread_bits(view.drawn, 0, PLACES, nonzero_bits(conduct.drawn, 0, PLACES))
    for card in state.knowledge[seat].hands[other].cards:
        if card == 0:
            break
        view.seen[content.cards[abs(card)].symbol] += 1
    for steps in range(MAX_PLAYERS):
        third = order[steps]
        view.assaults[steps] = conduct.assaults[third]
        view.votes_against[steps] = conduct.votes_against[third]
        view.votes_for[steps] = conduct.votes_for[third]


@rule
def items_in_question(state: State, content: Content, step: Step) -> int:
    if step.kind == Do.SEARCH:
        return top_items(content, state.decks[step.place], step.extra)
    if step.kind >= Do.HANDED_ITEM and family(step.kind) == Act.ITEM:
        return step.options
    if step.kind == Do.BEARER or step.kind == Do.RECEIVER:
        return 1 << content.cards[state.gear[step.extra].card].item
    if step.purpose == Purpose.CRISIS:
        return 1 << step.extra
    return 1 << step.power if has(WITH_POWER, step.kind) and step.power < SURVIVOR_POWERS else 0


@rule
def see_power(content: Content, index: int, view: SubjectView) -> None:
    if content.powers[index].does != Ability.NOTHING:
        view.power[content.powers[index].does - 1] = 1


@rule
def see_subject(state: State, content: Content, step: Step, view: SubjectView) -> None:
    view.survivor, items = name_of(content, step.who), items_in_question(state, content, step)
    while items:
        note_item(view.items, lowest_bit(items))
        see_power(content, lowest_bit(items), view)
        items &= items - 1
    view.purpose[SPEAK] = bit(step.kind == Do.SPEAK)
    view.purpose[HAND_OVER] = bit(step.kind == Do.HAND_OVER)
    if step.purpose != Purpose.USUAL:
        view.purpose[step.purpose - 1] = 1
    if has(WITH_POWER, step.kind):
        see_power(content, step.power, view)
    view.place = 1 + step.place if step.kind == Do.PULL else 0
    view.looked = step.extra if step.kind == Do.SEARCH else 0


@rule
def see_candidates(state: State, content: Content, step: Step, view: WholeTable) -> None:
    """`answers` waits until the survivors have been narrowed to one player's."""
    survivors = step.options
    while survivors:
        who = lowest_bit(survivors)
        survivors &= survivors - 1
        owner = state.survivors[who].owner
        party, player = state.seats[owner].party, view.players[relative(state, step.seat, owner)]
        figure, answer = player.party[rank_of(party, who)], view.answers[rank_of(party, who)]
        player.weakest = min(player.weakest, figure.health) if player.concerned else figure.health
        player.concerned += 1
        if step.options & ~party == 0:
            copy(as_bytes(answer), as_bytes(figure))
            see_values(content, who, answer)
            for index in range(state.gear_count):
                if state.gear[index].bearer == who:
                    note_item(answer.gear, content.cards[state.gear[index].card].item)


@rule
def see_answers(state: State, content: Content, step: Step, view: WholeTable) -> None:
    if step.kind == Do.DRAFT:
        secrets = state.seats[step.seat].secrets
        for slot in range(DRAFT_OFFER):
            if not has(secrets.kept, slot):
                see_card(content, secrets.offered[slot], view.answers[slot])
                see_values(content, secrets.offered[slot], view.answers[slot])
    elif family(step.kind) == Act.SURVIVOR:
        see_candidates(state, content, step, view)
    elif step.kind == Do.LOWERED_DIE:
        view.players[relative(state, step.seat, step.extra)].concerned = count_bits(step.options)


@rule
def see_options(state: State, content: Content, view: OptionsView) -> None:
    view.talk, view.hardcore = bit(content.talk), bit(content.hardcore)
    if content.betrayer != Betrayer.NEVER:
        view.betrayer = 100 * state.players // (state.players + undealt_objectives(state, content))


@rule
def see_stories(state: State, content: Content, seat: int, view: StoriesView) -> None:
    slots = content.slots
    view.crisis[slots.crises[current(state).crisis]] = bit(state.round > 0)
    for index in range(len(view.next_crises)):
        if has(state.crises.seen_by[index], seat):
            view.next_crises[index] = 1 + slots.crises[state.crises.cards[index]]
    if state.crossroads.waiting and has(state.crossroads.seen_by[0], seat):
        view.held = 1 + slots.crossroads[state.crossroads.cards[0]]
    if state.dilemma:
        view.dilemma = 1 + slots.crossroads[state.dilemma]
        view.survivor, view.place = name_of(content, state.turn.subject), 1 + state.turn.place


@rule
def see_own(state: State, content: Content, seat: int, view: OwnView) -> None:
    player = state.seats[seat]
    for index in range(player.hand.count):
        view.decks[content.cards[player.hand.cards[index]].deck] += 1
    used = player.party & state.used
    while used:
        view.used[rank_of(player.party, lowest_bit(used))] = 1
        used &= used - 1
    view.lies = player.secrets.lies
    if player.secrets.exile_objective:
        view.exile_objective = 1 + content.slots.goals[player.secrets.exile_objective]


@rule
def see_reveals(
    state: State, content: Content, order: Array[i64], views: Array[RevealView]
) -> None:
    resolved = state.round if current(state).resolved else state.round - 1
    players = state.players
    for age in range(min(resolved, PAST_CRISES)):
        past, view = state.history[resolved - 1 - age], views[age]
        view.crisis = 1 + content.slots.crises[past.crisis]
        for steps in range(MAX_PLAYERS):
            view.claims[steps] = (1 + past.claimed[order[steps]]) * (steps < players)
        for deck in range(PLACES):
            view.bad[deck] = past.harmful_from[deck]


@rule
def see_stores(state: State, colony: ColonyView, view: StoresView) -> None:
    view.samples, counts = state.samples, as_bytes(colony)
    for symbol in range(SYMBOLS):
        view.donated[symbol] = state.donated[symbol]
    for place in range(len(COLONY_INDEX)):
        view.excess[place] = max(counts[COLONY_INDEX[place]] - COLONY_HIGH[place], 0)


@rule
def see_table(state: State, content: Content, seat: int, view: WholeTable) -> None:
    """`order` has the seats clockwise from this one, and then those that nobody sits in."""
    order = local_ints(MAX_PLAYERS)
    for steps in range(MAX_PLAYERS):
        order[steps] = clockwise(state, seat, steps) if steps < state.players else steps
    for steps in range(state.players):
        see_player(state, content, order, order[steps], view.players[steps])
        counts, excess = as_bytes(view.seats[steps]), view.players[steps].excess
        for place in range(len(SEAT_INDEX)):
            if counts[SEAT_INDEX[place]] > SEAT_HIGH[place]:
                excess[place] = counts[SEAT_INDEX[place]] - SEAT_HIGH[place]
    see_survivors(state, content, seat, view)
    see_equipment(state, content, seat, view)
    if not state.done and state.seat == seat and top(state).kind != Do.TURN:
        see_subject(state, content, top(state), view.subject)
        see_answers(state, content, top(state), view)
    see_options(state, content, view.options)
    see_stories(state, content, seat, view.stories)
    see_own(state, content, seat, view.own)
    see_reveals(state, content, order, view.reveals)
    see_stores(state, view.colony, view.stores)


@entry
def observe_table(state: State, content: Content, seat: int, view: WholeTable) -> None:
    observe(state, content, seat, view)
    if content.revision >= SINCE:
        see_table(state, content, seat, view)
