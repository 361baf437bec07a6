"""Setting up: the board, the deal and the draft."""

from turncoat.compiler.language import clear, count_bits, nth_bit, rule
from turncoat.core.dice import below, shuffle
from turncoat.core.events import NOBODY, Log, emit
from turncoat.dead_of_winter.content import BETRAYAL_GOALS, LOYAL_GOALS, Betrayer, Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import change_helpless, has, most_influential
from turncoat.dead_of_winter.rules.cards import draw, put, put_under
from turncoat.dead_of_winter.rules.steps import push, schedule
from turncoat.dead_of_winter.rules.survivors import join
from turncoat.dead_of_winter.rules.zombies import entrance_in_turn, free_spaces
from turncoat.dead_of_winter.state import DRAFT_OFFER, NONE, Do, Secrets, State, Stream
from turncoat.dead_of_winter.vocabulary import COLONY, PLACES


@rule
def pick(state: State, stream: int, among: int) -> int:
    """Any member of a set."""
    return nth_bit(among, below(state.dice, stream, count_bits(among)))


@rule
def lay_out_board(state: State, content: Content, log: Log) -> None:
    """W1: the main objective fixes morale, rounds and zombies."""
    state.objective = content.objective
    if content.objective == NONE:
        state.objective = below(state.dice, Stream.DEAL, content.objective_count)
    objective = content.objectives[state.objective]
    state.morale, state.rounds_left = objective.morale, objective.rounds
    for place in range(PLACES):
        count = objective.colony_zombies if place == COLONY else objective.location_zombies
        for arrival in range(count):
            if free_spaces(state, content, entrance_in_turn(place, arrival)) > 0:
                state.zombies[entrance_in_turn(place, arrival)] += 1
    emit(log, Saw.OBJECTIVE, NOBODY, state.objective)


@rule
def shuffle_decks(state: State, content: Content) -> None:
    for card in range(1, content.card_count + 1):
        for _ in range(content.cards[card].copies):
            put_under(state.decks[content.cards[card].deck], card, 0)
    for place in range(PLACES):
        shuffle(state.dice, Stream.DEAL, state.decks[place].cards, state.decks[place].count)
    for crisis in range(1, content.crisis_count + 1):
        put_under(state.crises, crisis, 0)
    shuffle(state.dice, Stream.CRISES, state.crises.cards, state.crises.count)
    state.crossroads.count = content.crossroads_count
    for index in range(content.crossroads_count):
        state.crossroads.cards[index] = index + 1
    shuffle(state.dice, Stream.CROSSROADS, state.crossroads.cards, state.crossroads.count)


@rule
def undealt_objectives(state: State, content: Content) -> int:
    """W3: the cards left over from one betrayal and two loyal objectives a player. W35: or one."""
    if content.betrayer == Betrayer.ALWAYS:
        return 0
    return 1 if content.betrayer == Betrayer.LIKELY else state.players + 1


@rule
def choose_betrayer(state: State, content: Content, unknown: int) -> int:
    """W3: the betrayer among the `unknown` seats, or `NONE`, given that the others are loyal."""
    seats = count_bits(unknown)
    if content.betrayer == Betrayer.NEVER or seats == 0:
        return NONE
    position = below(state.dice, Stream.ROLES, seats + undealt_objectives(state, content))
    return nth_bit(unknown, position) if position < seats else NONE


@rule
def deal_objectives(state: State, content: Content) -> None:
    """W3: give a secret objective to each player who lacks one, and whose role is settled."""
    left = (1 << content.loyal_count) - 1
    for seat in range(state.players):
        secrets = state.seats[seat].secrets
        if secrets.objective and not secrets.betrayer:
            left &= ~(1 << (secrets.objective - LOYAL_GOALS))
    for seat in range(state.players):
        secrets = state.seats[seat].secrets
        if secrets.objective:
            continue
        if secrets.betrayer:
            secrets.objective = BETRAYAL_GOALS + below(
                state.dice, Stream.ROLES, content.betrayal_count
            )
        else:
            card = pick(state, Stream.ROLES, left)
            left &= ~(1 << card)
            secrets.objective = LOYAL_GOALS + card


@rule
def offer_survivors(state: State, seat: int, left: int) -> int:
    """W2: deal a player four of the survivors `left`, and give back the rest."""
    offered = 0
    for _ in range(DRAFT_OFFER):
        offered |= 1 << pick(state, Stream.SURVIVORS, left & ~offered)
    for slot in range(DRAFT_OFFER):
        state.seats[seat].secrets.offered[slot] = nth_bit(offered, slot)
    return left & ~offered


@rule
def deal(state: State, content: Content, log: Log) -> None:
    """W2, W3, W32, W33."""
    if not content.cooperative:
        betrayer = choose_betrayer(state, content, (1 << state.players) - 1)
        if betrayer != NONE:
            state.seats[betrayer].secrets.betrayer = True
        deal_objectives(state, content)
    left = content.cast
    for seat in range(state.players):
        player = state.seats[seat]
        player.conduct.suspect, player.conduct.drawn[COLONY] = NONE, content.hand_size
        left = offer_survivors(state, seat, left)
        if not content.cooperative:
            emit(log, Saw.SECRET_OBJECTIVE, seat, player.secrets.objective, 0, 0, 0, 1 << seat)
        for _ in range(content.hand_size):
            card = draw(state.decks[COLONY], 0)
            put(player.hand, card)
            emit(log, Saw.DEALT, seat, card, 0, 0, 0, 1 << seat)
        for slot in range(DRAFT_OFFER):
            emit(log, Saw.OFFERED, seat, player.secrets.offered[slot], 0, 0, 0, 1 << seat)


@rule
def set_up(state: State, content: Content, log: Log) -> None:
    state.unmet = content.cast
    state.accused = state.turn.subject = state.turn.place = NONE
    lay_out_board(state, content, log)
    shuffle_decks(state, content)
    deal(state, content, log)
    push(state, Do.DRAFT, 0, 0, NONE)


@rule
def end_draft(state: State, content: Content, log: Log) -> None:
    """The picks are shown together. W4: the most influential leader's player goes first."""
    leaders = 0
    for seat in range(state.players):
        secrets = state.seats[seat].secrets
        for slot in range(DRAFT_OFFER):
            if has(secrets.kept, slot):
                join(state, log, seat, secrets.offered[slot], COLONY)
        if content.profile.leaders:
            leaders |= 1 << secrets.offered[secrets.leader]
            emit(log, Saw.LEADER, seat, secrets.offered[secrets.leader])
        else:
            leaders |= state.seats[seat].party
        clear(secrets.offered)
        secrets.kept = secrets.leader = 0
    change_helpless(state, content, log, content.objectives[state.objective].helpless)
    state.first_player = state.survivors[most_influential(leaders)].owner
    schedule(state, Do.BEGIN_ROUND, state.first_player)


@rule
def keep_survivor(secrets: Secrets, slot: int) -> None:
    """W4: where there are leaders, a player's first pick is its leader."""
    if secrets.kept == 0:
        secrets.leader = slot
    secrets.kept |= 1 << slot


@rule
def draft(state: State, content: Content, log: Log, seat: int, slot: int) -> None:
    """W2: keep one of the survivors dealt. The step counts the picks that the player has made."""
    secrets = state.seats[seat].secrets
    keep_survivor(secrets, slot)
    if count_bits(secrets.kept) < content.party_size:
        push(state, Do.DRAFT, seat, 0, NONE).count = count_bits(secrets.kept)
    elif seat + 1 < state.players:
        push(state, Do.DRAFT, seat + 1, 0, NONE)
    else:
        end_draft(state, content, log)
