"""Which rule takes the answer to each question. `NONE` is the answer `pass`."""

from turncoat.compiler.language import rule
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.actions import Act, family
from turncoat.dead_of_winter.content import SURVIVOR_POWERS, Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.action_dice import ALL_FACES, ask_raise, reroll, turn_die
from turncoat.dead_of_winter.rules.board import place_of
from turncoat.dead_of_winter.rules.cards import discard
from turncoat.dead_of_winter.rules.colony import ask_tribute
from turncoat.dead_of_winter.rules.crisis import (
    ask_whose_gear,
    contribute,
    contribute_gear,
    swap_crises,
)
from turncoat.dead_of_winter.rules.crossroads import resolve_crossroads
from turncoat.dead_of_winter.rules.effects import ask_discard
from turncoat.dead_of_winter.rules.exile import call_vote, close_exile_vote, swap_places
from turncoat.dead_of_winter.rules.hand import card_of, donate, give
from turncoat.dead_of_winter.rules.powers import aim, perform, use
from turncoat.dead_of_winter.rules.search import keep, look, rescue
from turncoat.dead_of_winter.rules.setup import draft
from turncoat.dead_of_winter.rules.steps import push
from turncoat.dead_of_winter.rules.survivors import (
    arrive,
    choose_cure,
    face_bite,
    heal,
    hurt,
    move,
    travel,
)
from turncoat.dead_of_winter.rules.talk import end_speech
from turncoat.dead_of_winter.rules.trade import (
    ask_handed_item,
    ask_receiver,
    assault,
    bear,
    equip,
    hand_off,
    hand_over,
    receive,
    refuse,
    request,
    victims,
)
from turncoat.dead_of_winter.rules.votes import cast
from turncoat.dead_of_winter.rules.zombies import add_zombie, ask_build, build, kill_zombie, pull
from turncoat.dead_of_winter.state import NONE, Do, Purpose, State, Step


@rule
def answer_pass(state: State, content: Content, log: Log, step: Step) -> None:
    if step.kind == Do.GIVE or step.kind == Do.HAND_OVER:
        refuse(state, log, step.seat)
    elif step.kind == Do.SPEAK:
        end_speech(state, content, step.seat)
    elif step.kind == Do.TRIBUTE:
        emit(log, Saw.REFUSED, step.seat)
        ask_tribute(state, content, step.count)
    elif step.purpose == Purpose.CONSENT:
        emit(log, Saw.DECLINED, step.seat)
    elif step.kind == Do.RESCUE:
        rescue(state, content, log, step, NONE)
    elif step.kind == Do.REROLLED_DIE:
        reroll(state, log, step, 0)


@rule
def answer_card(state: State, content: Content, log: Log, step: Step, item: int) -> None:
    kind, seat = step.kind, step.seat
    card = card_of(state, content, seat, item, kind != Do.DONATE)
    if kind == Do.EQUIP:
        equip(state, content, log, seat, seat, card)
    elif kind == Do.CONTRIBUTE and card == NONE:
        ask_whose_gear(state, content, seat, item)
    elif kind == Do.CONTRIBUTE:
        contribute(state, content, log, seat, card)
    elif kind == Do.GIVE:
        give(state, content, log, seat, card)
    elif kind == Do.SPEND:
        discard(state, content, log, seat, seat, card)
        perform(state, content, log, step.who, step.power)
    elif kind == Do.DISCARD:
        discard(state, content, log, seat, seat, card)
        ask_discard(state, seat, step.options, step.count - 1)
    else:
        donate(state, content, log, seat, card)


@rule
def answer_survivor(state: State, content: Content, log: Log, step: Step, who: int) -> None:
    kind = step.kind
    if step.purpose == Purpose.CRISIS:
        contribute_gear(state, content, log, who, step.extra)
    elif step.purpose == Purpose.SWAP:
        swap_places(state, content, log, step, who)
    elif kind == Do.USER:
        use(state, content, log, who, step.power)
    elif kind == Do.MODEL:
        use(state, content, log, step.who, SURVIVOR_POWERS + who)
    elif kind == Do.BEARER:
        bear(state, log, step, who)
    elif kind == Do.GIVER:
        ask_handed_item(state, content, step.seat, who)
    elif kind == Do.RECEIVER:
        hand_off(state, content, log, step, who)
    elif kind == Do.ASSAILANT:
        push(state, Do.VICTIM, step.seat, victims(state, who), who)
    elif kind == Do.VICTIM:
        assault(state, content, log, step, who)
    elif kind == Do.PATIENT:
        choose_cure(state, content, step, who)
    elif kind == Do.PASSED:
        state.passing |= 1 << who
    else:
        hurt(state, content, log, who, True)


@rule
def answer_place(state: State, content: Content, log: Log, step: Step, place: int) -> None:
    if step.kind == Do.DESTINATION:
        move(state, content, log, step, place)
    elif step.kind == Do.REFUGE:
        travel(state, content, log, step.who, place, False)
    elif step.kind == Do.ARRIVAL:
        arrive(state, content, log, step, place)
    else:
        emit(log, Saw.PEEKED_AT_DECK, step.seat, place)
        look(state, log, step.seat, place, 0, 1 << step.seat)


@rule
def answer_entrance(state: State, content: Content, log: Log, step: Step, entrance: int) -> None:
    if step.kind == Do.KILL:
        kill_zombie(state, content, log, step, entrance)
    elif step.kind == Do.BUILD:
        build(state, log, step.seat, step.who, entrance)
        ask_build(state, content, step.seat, step.who, place_of(entrance), step.count - 1)
    elif step.kind == Do.PULL:
        pull(state, content, log, step, entrance)
    else:
        add_zombie(state, content, log, entrance)


@rule
def answer_die(state: State, log: Log, step: Step, face: int) -> None:
    if step.kind == Do.RAISED_DIE:
        turn_die(state, log, step.seat, face, face + step.count)
    elif step.kind == Do.REROLLED_DIE:
        reroll(state, log, step, face)
    elif step.kind == Do.CHANGED_DIE:
        push(state, Do.NEW_FACE, step.seat, ALL_FACES & ~(1 << (face - 1)), NONE).extra = face
    elif step.kind == Do.NEW_FACE:
        turn_die(state, log, step.seat, step.extra, face)
    else:
        turn_die(state, log, step.extra, face, face - step.count)
        ask_raise(state, step.seat, step.count)


@rule
def answer_player(state: State, content: Content, log: Log, step: Step, seat: int) -> None:
    if step.kind == Do.ASKED:
        request(state, log, step, seat)
    elif step.kind == Do.ACCUSED:
        call_vote(state, content, log, step.seat, seat)
    else:
        aim(state, content, log, step, seat)


@rule
def answer_yes_or_no(state: State, content: Content, log: Log, step: Step, choice: int) -> None:
    kind, yes = step.kind, choice == 1
    if kind == Do.RISK_BITE:
        face_bite(state, content, log, step.who, yes)
    elif kind == Do.HEAL_FROSTBITE:
        heal(state, log, step.who, step.count, yes)
    elif kind == Do.SWAP_CRISES:
        if yes:
            swap_crises(state, log, step.seat)
    else:
        if kind == Do.VOTE:
            choice = cast(state, content, log, step.seat, yes)
        elif kind == Do.BREAK_TIE:
            emit(log, Saw.BROKE_TIE, step.seat, choice)
        if choice != NONE and state.accused != NONE:
            close_exile_vote(state, content, log, choice == 1)
        elif choice != NONE:
            resolve_crossroads(state, content, log, choice)


@rule
def answer(state: State, content: Content, log: Log, step: Step, choice: int) -> None:
    """`choice` is a bit of the step's options: a survivor or a seat goes by its own number."""
    kind, first = step.kind, family(step.kind)
    if choice == NONE:
        answer_pass(state, content, log, step)
    elif kind == Do.SEARCH:
        keep(state, content, log, step, choice)
    elif kind == Do.DRAFT:
        draft(state, content, log, step.seat, choice)
    elif kind == Do.HANDED_ITEM:
        ask_receiver(state, content, step, choice)
    elif kind == Do.HAND_OVER:
        hand_over(state, log, step)
    elif step.purpose == Purpose.CONSENT:
        receive(state, log, step.extra, step.who)
    elif kind == Do.RESCUE:
        rescue(state, content, log, step, choice)
    elif first == Act.ITEM:
        answer_card(state, content, log, step, choice)
    elif first == Act.SURVIVOR:
        answer_survivor(state, content, log, step, choice)
    elif first == Act.PLACE:
        answer_place(state, content, log, step, choice)
    elif first == Act.ENTRANCE:
        answer_entrance(state, content, log, step, choice)
    elif first == Act.DIE:
        answer_die(state, log, step, choice + 1)
    elif first == Act.PLAYER:
        answer_player(state, content, log, step, choice)
    else:
        answer_yes_or_no(state, content, log, step, choice)
