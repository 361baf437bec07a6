"""The game from decision to decision: what is legal, and what follows an action."""

from turncoat.compiler.language import copy, count_bits, entry, local, lowest_bit, nth_bit, rule
from turncoat.core.engine import Mask, Role
from turncoat.core.events import NOBODY, Log, emit
from turncoat.dead_of_winter.actions import Act, family
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.answers import answer
from turncoat.dead_of_winter.rules.board import clockwise, rank_of, relative
from turncoat.dead_of_winter.rules.colony import colony_stage
from turncoat.dead_of_winter.rules.crisis import contributable_gear
from turncoat.dead_of_winter.rules.crossroads import can_accept, check_crossroads
from turncoat.dead_of_winter.rules.effects import chill_next, next_effect, pass_next
from turncoat.dead_of_winter.rules.exile import banish_next
from turncoat.dead_of_winter.rules.goals import has_won
from turncoat.dead_of_winter.rules.hand import suitable_items
from turncoat.dead_of_winter.rules.search import (
    can_make_noise,
    can_rummage,
    look_further,
    make_noise,
    top_items,
    use_aid,
)
from turncoat.dead_of_winter.rules.setup import set_up
from turncoat.dead_of_winter.rules.steps import pop, top
from turncoat.dead_of_winter.rules.survivors import expose_next, replace_last_survivor
from turncoat.dead_of_winter.rules.talk import has_more_to_say, say
from turncoat.dead_of_winter.rules.traits import fresh_power
from turncoat.dead_of_winter.rules.turn import (
    allow,
    allow_if,
    allow_seats,
    begin_round,
    next_turn,
    offer_turn,
    offer_words,
    take_action,
)
from turncoat.dead_of_winter.rules.zombies import ask_pull
from turncoat.dead_of_winter.state import DRAFT_OFFER, NONE, Do, State, Step
from turncoat.dead_of_winter.vocabulary import Ability

OPEN = -2
"""From `forced_answer`: the player must be asked."""


@rule
def owners(state: State, survivors: int) -> int:
    seats = 0
    for seat in range(state.players):
        if state.seats[seat].party & survivors:
            seats |= 1 << seat
    return seats


@rule
def forced_answer(state: State, content: Content, step: Step) -> int:
    """A question's only answer, if everyone can see that it is the only one; or else `OPEN`."""
    kind = step.kind
    if kind == Do.TURN or kind == Do.DRAFT:
        return OPEN
    if kind == Do.SPEAK:
        return OPEN if has_more_to_say(state, content, step.seat) else NONE
    if kind == Do.SEARCH:
        further = can_make_noise(state, content, step) or can_rummage(state, content, step)
        if further or step.extra > step.count:
            return OPEN
        return content.cards[state.decks[step.place].cards[0]].item
    if kind < Do.HANDED_ITEM:
        hand = state.seats[step.seat].hand
        gear = contributable_gear(state, content, step.seat) if kind == Do.CONTRIBUTE else 0
        if kind <= Do.SPEND and hand.count == 1 and gear == 0:
            return content.cards[hand.cards[0]].item
        return lowest_bit(gear) if hand.count == 0 and count_bits(gear) == 1 else OPEN
    if step.options == 0:
        return NONE
    return OPEN if step.optional or count_bits(step.options) > 1 else lowest_bit(step.options)


@rule
def run_automatic(state: State, content: Content, log: Log, step: Step) -> None:
    kind = step.kind
    if kind == Do.CHECK_CROSSROADS:
        check_crossroads(state, content, log)
    elif kind == Do.NEXT_TURN:
        next_turn(state, content, log)
    elif kind == Do.COLONY_PHASE:
        colony_stage(state, content, log, step)
    elif kind == Do.BEGIN_ROUND:
        begin_round(state, content, log)
    elif kind == Do.EXPOSE:
        expose_next(state, content, log, step)
    elif kind == Do.KEEP_PULLING:
        ask_pull(state, content, step)
    elif kind == Do.BANISH:
        banish_next(state, content, log, step.seat)
    elif kind == Do.EFFECTS:
        next_effect(state, content, log, step)
    elif kind == Do.PASS_ROUND:
        pass_next(state, log, step)
    else:
        chill_next(state, log, step)


@rule
def finish(state: State, content: Content, log: Log) -> None:
    """W31: everyone shows their objective."""
    while state.depth > 0:
        pop(state)
    emit(log, Saw.ENDED, NOBODY, state.ending)
    for seat in range(state.players):
        player = state.seats[seat]
        player.won = has_won(state, content, seat)
        emit(log, Saw.RESULT, seat, 1 if player.won else 0, 1 if player.secrets.betrayer else 0)


@rule
def take_step(state: State, content: Content, log: Log, choice: int) -> None:
    """Give the pending question its answer, or run the automatic step that is next."""
    step = local(Step)
    copy(step, top(state))
    pop(state)
    if step.kind < Do.BEGIN_ROUND:
        answer(state, content, log, step, choice)
    else:
        run_automatic(state, content, log, step)


@rule
def advance(state: State, content: Content, log: Log, choice: int) -> None:
    """Answer the pending question, unless `choice` is `OPEN`, and run on to the next decision."""
    while not state.done:
        kind = top(state).kind
        if choice == OPEN:
            if state.bereft and kind >= Do.BEGIN_ROUND:
                replace_last_survivor(state, content, log)
                continue
            choice = forced_answer(state, content, top(state)) if kind < Do.BEGIN_ROUND else NONE
            if choice == OPEN:
                state.seat = top(state).seat
                return
        take_step(state, content, log, choice)
        choice = OPEN
    finish(state, content, log)


@entry
def reset(state: State, content: Content, log: Log) -> None:
    set_up(state, content, log)


@rule
def offer_search(state: State, content: Content, step: Step, mask: Mask) -> None:
    allow(mask, Act.ITEM, top_items(content, state.decks[step.place], step.extra))
    allow_if(mask, Act.RUMMAGE, can_rummage(state, content, step))
    if can_make_noise(state, content, step):
        mask[Act.NOISE] = 1
        allow_if(
            mask, Act.FLOODLIGHT, fresh_power(state, content, step.who, Ability.FLOODLIGHT) != NONE
        )


@rule
def offer_targets(state: State, survivors: int, mask: Mask) -> None:
    """Survivors of several players are narrowed to one player's first."""
    seats = owners(state, survivors)
    if count_bits(seats) > 1:
        allow_seats(state, mask, Act.PLAYER, seats)
        return
    party = state.seats[lowest_bit(seats)].party
    while survivors:
        mask[Act.SURVIVOR + rank_of(party, lowest_bit(survivors))] = 1
        survivors &= survivors - 1


@entry
def write_mask(state: State, content: Content, mask: Mask) -> None:
    step = top(state)
    kind, first = step.kind, family(step.kind)
    allow_if(mask, Act.PASS, step.optional)
    if kind == Do.TURN:
        offer_turn(state, content, step.seat, mask)
    elif kind == Do.SPEAK:
        offer_words(state, content, step.seat, mask)
    elif kind == Do.SEARCH:
        offer_search(state, content, step, mask)
    elif kind == Do.DRAFT:
        allow(mask, first, ((1 << DRAFT_OFFER) - 1) & ~state.seats[step.seat].secrets.kept)
    elif kind < Do.HANDED_ITEM:
        items = suitable_items(state, content, step.seat, kind, step.options)
        if kind == Do.CONTRIBUTE:
            items |= contributable_gear(state, content, step.seat)
        allow(mask, first, items)
        allow_if(mask, Act.PASS, step.optional or items == 0)
    elif kind == Do.CROSSROADS:
        mask[Act.NO] = 1
        allow_if(mask, Act.YES, can_accept(state, content))
    elif first == Act.SURVIVOR:
        offer_targets(state, step.options, mask)
    elif first == Act.PLAYER:
        allow_seats(state, mask, first, step.options)
    else:
        allow(mask, first, step.options)


@rule
def chosen(state: State, step: Step, action: int) -> int:
    """What an action names, as the answer to a question: a survivor, a seat, an item and so on."""
    first = family(step.kind)
    if action == Act.PASS:
        return NONE
    if first == Act.PLAYER:
        return clockwise(state, step.seat, action - first)
    if first == Act.SURVIVOR and step.kind != Do.DRAFT:
        return nth_bit(state.seats[lowest_bit(owners(state, step.options))].party, action - first)
    return action - first


@rule
def naming(state: State, step: Step, choice: int) -> int:
    """The inverse of `chosen`. A survivor is named by its player first, if there are several."""
    first = family(step.kind)
    if choice == NONE:
        return Act.PASS
    if first == Act.PLAYER:
        return first + relative(state, step.seat, choice)
    if first == Act.SURVIVOR and step.kind != Do.DRAFT:
        owner = state.survivors[choice].owner
        if count_bits(owners(state, step.options)) > 1:
            return Act.PLAYER + relative(state, step.seat, owner)
        return first + rank_of(state.seats[owner].party, choice)
    return first + choice


@rule
def decide(state: State, content: Content, log: Log, action: int) -> int:
    """Begin an action. Gives its answer to the pending question, or `OPEN` if it is none."""
    step, choice = top(state), OPEN
    if step.kind == Do.TURN:
        take_action(state, content, log, step.seat, action)
    elif step.kind == Do.SPEAK and action != Act.PASS:
        say(state, content, log, step.seat, action)
    elif action == Act.NOISE:
        make_noise(state, content, log, step, 1)
    elif action == Act.FLOODLIGHT:
        make_noise(
            state, content, log, step, use_aid(state, content, log, step.who, Ability.FLOODLIGHT)
        )
    elif action == Act.RUMMAGE:
        look_further(state, log, step, use_aid(state, content, log, step.who, Ability.RUMMAGE))
    elif family(step.kind) == Act.SURVIVOR and action >= Act.PLAYER:
        step.options &= state.seats[clockwise(state, step.seat, action - Act.PLAYER)].party
    else:
        choice = chosen(state, step, action)
    return choice


@entry
def apply(state: State, content: Content, log: Log, action: int) -> None:
    advance(state, content, log, decide(state, content, log, action))


@entry
def reward(state: State, content: Content, seat: int) -> float:
    return 1.0 if state.seats[seat].won else 0.0


@entry
def role(state: State, content: Content, seat: int) -> int:
    return Role.TRAITOR if state.seats[seat].secrets.betrayer else Role.LOYAL
