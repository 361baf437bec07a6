import numpy as np
import pytest

from tests.tables import game_at
from turncoat import InputError
from turncoat.agents.suspicion import suspicion_of
from turncoat.dead_of_winter.events import Saw
from turncoat.evaluation import resolve


@pytest.mark.parametrize("name", ["expert", "veteran"])
def test_a_bot_accuses_whom_it_suspects_most_and_sees_no_secret(name):
    game = game_at("winter-5-betrayed")
    bot, saboteur, accusations = resolve(name, game), resolve("veteran:saboteur", game), 0
    for seed in range(8):
        state = game.new(seed)
        traitor = state.roles().index(1)
        while not state.done:
            view = state.view()
            state.step((saboteur if view.seat == traitor else bot).act(view))
            for event in state.latest_events():
                if event.kind == Saw.ACCUSED and view.seat != traitor:
                    accusations += 1
                    chances = suspicion_of(bot, view)
                    assert chances[event.a] == chances.max() > 0.3
                    assert chances[view.seat] == 0 and chances.sum() == pytest.approx(1)
                if event.kind == Saw.ROUND:
                    for seat in range(5):
                        chances = suspicion_of(bot, state.view(seat))
                        twin = state.resample(seat, 1).view(seat)
                        assert chances.tolist() == suspicion_of(bot, twin).tolist()
                        assert chances[seat] == (seat == traitor)
    assert accusations


def test_a_bot_without_a_belief_has_none():
    class Plain:
        def act(self, view):
            return 0

    game = game_at("winter")
    for agent in ("random", "greedy", Plain):
        assert suspicion_of(resolve(agent, game), game.new(0).view()) is None


@pytest.mark.parametrize("given", [[0.5], [0, 0, 0, 1.1], [np.nan] * 4, "high", {1: 0.5}, 0.5])
def test_a_suspicion_that_is_no_chance_for_each_seat_is_refused(given):
    class Bot:
        def act_batch(self, views):
            return []

        def suspicion(self, view):
            return given

    game = game_at("winter")
    with pytest.raises(InputError, match="a chance from 0 to 1 for each of 4 seats"):
        suspicion_of(resolve(Bot, game), game.new(0).view())
