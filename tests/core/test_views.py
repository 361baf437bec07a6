"""What a view tells its seat, and what it must not hold."""

import pickle
import random

import numpy as np
import pytest

from tests.tables import both_copies, every_table, game_at
from turncoat import InputError, View
from turncoat.agents.base import Agent, OwnGames, play_out
from turncoat.agents.baselines import baseline
from turncoat.core.batch import Batch
from turncoat.core.events import EVERYONE, LOG_LENGTH, Event


def plain(events):
    return [(e.kind, e.seat, e.a, e.b, e.c, e.d) for e in events]


@every_table
def test_a_seats_events_between_decisions_add_up_to_its_history(table):
    game, chooser = game_at(table), random.Random(0)
    state, told = game.new(0), [[] for _ in range(game.players)]
    decided = set()
    while not state.done:
        view = state.view()
        assert view.first == (view.seat not in decided)
        decided.add(view.seat)
        told[view.seat] += view.events
        before = len(state.events())
        state.step(chooser.choice(view.legal_actions))
        assert plain(state.latest_events()) == plain(state.events()[before:])
    for seat, events in enumerate(told):
        view = state.view(seat)
        assert events + view.events == view.all_events == plain(state.events(seat))
        assert view.history == [game.narrator.event(event) for event in state.events(seat)]
        assert view.history == [game.narrator.event(event) for event in view.all_events]
        assert np.array(view.all_events).shape == (len(view.history), 6)


@every_table
def test_a_view_holds_the_same_bytes_whatever_is_hidden(table):
    game, chooser = game_at(table), random.Random(1)
    state = game.new(1)
    while not state.done:
        for seat in {state.seat, chooser.randrange(game.players)}:
            view = state.view(seat)
            assert set(vars(view)) == {"game", "seat", "record", "_seen"}
            assert view.to_bytes() == state.resample(seat, 5).view(seat).to_bytes()
            assert set(view._seen[3::12]) <= {EVERYONE, 1 << seat}
        state.step(chooser.choice(state.legal_actions()))


@every_table
def test_a_batch_keeps_the_events_of_single_games_while_compiled_bots_play(table):
    game = game_at(table)
    bot, batch = baseline(game, "greedy"), Batch(game, 3, events=True)
    batch.reset([9, 9, 9])
    batch.reset([4, 5, 6])
    states = [game.new(seed) for seed in (4, 5, 6)]
    while True:
        bot.play(batch, np.full(3, 0b11110, np.uint8))
        (events, counts), firsts = batch.events(), batch.first()
        for row, state in enumerate(states):
            bot.play_alone(state, 0b11110)
            view = state.view()
            assert batch.view(row).to_bytes() == view.to_bytes()
            assert events[row, : counts[row]].tolist() == list(map(list, view.events))
            assert not events[row, counts[row] :].any()
            assert firsts[row] == view.first
            if not state.done:
                state.step(view.legal_actions[-1])
        if not len(rows := np.flatnonzero(~batch.done)):
            break
        batch.step([batch.view(row).legal_actions[-1] for row in rows], rows)
    events, counts = batch.events(seats=[1, 1, 1], whole=True)
    assert events[2, : counts[2]].tolist() == list(map(list, states[2].view(1).all_events))
    replayed = game.new(6)
    for action in batch.actions(2):
        replayed.step(action)
    assert replayed.history(0) == batch.state(2).history(0) == states[2].history(0)


def test_a_game_longer_than_any_log_loses_no_event():
    game = game_at("winter")
    state, batch = game.new(0), Batch(game, 2, events=True)
    batch.reset([0, 0])
    dealt = state.packed_events()
    batch.store.write(0, dealt * 200)
    while not batch.store.is_full():
        batch.store.lengths[1] += 1
    batch.store.lengths[1] -= 1
    bot = baseline(game, "expert")
    play_out(batch, bot)
    assert batch.done.all()
    first_events = state.view(0).all_events
    bot.play_alone(state, 0b1111)
    assert batch.view(0, 0).all_events == first_events * 199 + state.view(0).all_events
    assert len(batch.view(0, 0).all_events) > LOG_LENGTH
    assert batch.actions(1) == batch.actions(0)


@both_copies
def test_copies_of_views_and_batches_keep_their_events(clone):
    batch = Batch(game_at("winter"), 2, events=True)
    batch.reset([1, 2])
    baseline(batch.game, "random").play(batch, np.full(2, 0b0111, np.uint8))
    view = batch.view(1)
    for twin in (clone(view), clone(batch).view(1), View.from_bytes(view.game, view.to_bytes())):
        assert (twin.events, twin.history, twin.text) == (view.events, view.history, view.text)
    with pytest.raises(InputError, match="damaged"):
        pickle.loads(pickle.dumps(view).replace(view.to_bytes(), view.to_bytes()[:-1] + b"\x7f"))


def test_a_batch_without_events_says_so_and_is_never_silently_blind():
    batch = Batch(game_at("kuhn"), 1)
    batch.reset([0])
    view = batch.view(0)
    for ask in (batch.events, batch.first, lambda: view.events, lambda: view.history):
        with pytest.raises(InputError, match="events=True"):
            ask()
    assert Agent.needs_events
    assert not baseline(batch.game, "random").needs_events


@every_table
def test_fields_give_the_counts_behind_the_observation(table):
    game = game_at(table)
    state = game.new(0)
    baseline(game, "random").play_alone(state, 0b1)
    view = state.view()
    for name, field in game.observation_fields.items():
        counts = np.minimum(view.field(name), field.high)
        assert np.allclose(counts, view.observation[field.slice] * field.high, atol=1e-4)
        assert isinstance(view.field(name), int) == (field.size == 1)
        assert len(set(field.labels)) in (0, field.size)
        assert field.labels or "one-hot" not in field.meaning or table == "kuhn"
    with pytest.raises(InputError, match="did you mean"):
        view.field(name + "s")


def test_labels_name_what_is_hot():
    def hot(view, name):
        return view.game.observation_fields[name].labels[view.field(name).argmax()]

    winter, dorasure = game_at("winter").new(0).view(), game_at("dorasure").new(0).view()
    assert hot(winter, "question.kind") == "draft"
    assert hot(winter, "objective.which") == winter.game.options["objective"]
    assert hot(winter, "me.objective") in winter.game.pack.loyal | winter.game.pack.betrayal
    assert hot(dorasure, "question") == "move"
    assert hot(dorasure, "place") in dorasure.text


@every_table
def test_a_forfeit_loses_for_the_movers_role_alone(table):
    game = game_at(table)
    batch, state = Batch(game, 2), game.new(3)
    batch.reset([3, 3])
    batch.forfeit([1])
    state.forfeit()
    roles = state.roles()
    assert state.rewards() == [float(role != roles[state.seat]) for role in roles]
    assert batch.rewards().tolist() == [[0] * game.players, state.rewards()]
    assert batch.done.tolist() == batch.forfeited.tolist() == [False, True]
    assert not batch.masks[1].any()
    assert state.text().endswith(f"Seat {state.seat} forfeits.")
    for again in (state.forfeit, batch.forfeit):
        with pytest.raises(InputError, match="the game is over"):
            again()


@pytest.mark.parametrize("table", ["dorasure", "winter"])
def test_a_bots_own_game_shares_nothing_that_can_be_changed(table):
    def changeable(value, found):
        if id(value) in found or isinstance(value, str | bytes | int | float | type | type(None)):
            return found
        if not isinstance(value, tuple | frozenset):
            found[id(value)] = value
        if isinstance(value, dict):
            inner = value.values()
        elif isinstance(value, list | tuple):
            inner = value
        else:
            inner = getattr(value, "__dict__", {}).values()
        for each in inner:
            if each is not game.engine and each is not game.scratch._steps:
                changeable(each, found)
        return found

    game = game_at(table).clone()
    state, own = game.new(0), OwnGames()
    view = own.view(state.view())
    assert view.game is own.game(game) is own.game(view.game)
    assert (view.text, view.history) == (state.text(), state.history(state.seat))
    ours, theirs = changeable(game, {}), changeable(view.game, {})
    assert [ours[key] for key in ours.keys() & theirs.keys()] == []
    with pytest.raises(TypeError):
        view.game.engine.bots["expert"] = view.game.engine.bots["greedy"]


def test_an_event_prints_its_fields():
    event = Event(kind=3, seat=-1, seen_by=EVERYONE, a=7)
    assert str([event]) == "[Event(kind=3, seat=-1, seen_by=255, a=7, b=0, c=0, d=0)]"
