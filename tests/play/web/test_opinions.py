import itertools
import pickle

import pytest

from tests.play.sessions import finished, seated
from tests.tables import game_at
from tests.training.tiny import untrained
from turncoat import Game
from turncoat.agents.names import resolve
from turncoat.agents.policy import Policy
from turncoat.core.engine import Role
from turncoat.play.web.opinions import odds, trace


def traced(game, seat, seed=1, role=None):
    replay = finished(seated(game, seed, role=role)).replay()
    states = list(replay.states(game))
    return states, trace(states, replay.actions, seat, resolve("trained-1", game))


def choices(states, seat=None):
    own = (n for n, state in enumerate(states) if seat in (None, state.seat))
    return [step for step in own if len(states[step].legal_actions()) > 1]


def test_a_cooperative_game_has_one_curve_read_from_whoever_decides():
    game = game_at("dorasure")
    (states, found), policy = traced(game, 0), resolve("trained-1", game)
    assert all(traced(game, seat)[1] == found for seat in range(1, 4))
    [chart] = found["charts"]
    *read, last = chart["curves"][0]["points"]
    assert read == [(n, round(policy.inspect(states[n].view()).value, 3)) for n in choices(states)]
    assert last == (len(states) - 1, states[-1].rewards()[0])

    changes = {a: abs(y - x) for (a, x), (_, y) in itertools.pairwise([*read, last])}
    largest = sorted(changes, key=changes.get, reverse=True)[:5]
    assert [point["step"] for point in chart["turning_points"]][:4] == largest[:4]


@pytest.mark.parametrize("seed", range(3))
def test_turning_points_hold_the_largest_fall_and_name_their_suspect(seed):
    for chart in traced(Game("dead-of-winter", betrayer="always"), 0, seed, Role.LOYAL)[1][
        "charts"
    ]:
        points = chart["turning_points"]
        steps = (itertools.pairwise(curve["points"]) for curve in chart["curves"])
        changes = [y - x for pairs in steps for (_, x), (_, y) in pairs]
        extremes = {change for change in (min(changes), max(changes)) if abs(change) >= 0.02}
        assert extremes <= {point["after"] - point["before"] for point in points}
        for point in points:
            named = f"player {point['seat']}" if chart["kind"] == "suspicion" else ""
            assert named in point["events"][0].lower()


def test_a_loyal_seats_value_is_its_sides_and_ends_at_their_mean_result():
    game = Game("dead-of-winter", betrayer="always")
    for seed in itertools.count():
        states, found = traced(game, 0, seed, Role.LOYAL)
        loyal = [
            r for r, role in zip(states[-1].rewards(), states[0].roles(), strict=True) if not role
        ]
        if 0 < sum(loyal) < 3:
            break
    value, suspicion = found["charts"]
    assert value["title"] == "Share of loyal players to win, as player 0 expects"
    assert found["value"][-1] == pytest.approx(sum(loyal) / 3, abs=1e-3)
    for curve in (*suspicion["curves"], value["curves"][0]):
        assert [step for step, _ in curve["points"] if not states[step].done] == choices(states, 0)


def test_a_betrayers_charts_are_its_own_chance_and_what_the_others_think_of_it():
    states, found = traced(game_at("winter"), 0, role=Role.TRAITOR)
    value, suspicion = found["charts"]
    assert (value["title"], found["value"][-1]) == (
        "Player 0's chance of winning",
        states[-1].rewards()[0],
    )
    assert suspicion["title"] == "Who suspects player 0"
    policy = resolve("trained-1", states[0].game)
    for seat, curve in enumerate(suspicion["curves"], 1):
        step, share = curve["points"][-1]
        assert step == choices(states, seat)[-1]
        assert share == pytest.approx(policy.inspect(states[step].view()).suspicion[0], abs=1e-3)


def test_a_policy_with_a_memory_reads_a_step_alike_whatever_it_was_shown_before():
    game = game_at("winter")
    replay, networks = finished(seated(game, 1)).replay(), untrained(game, network="gru")
    states, unused = list(replay.states(game)), pickle.dumps(Policy(networks))
    policy, step = Policy(networks), choices(states, 0)[12]
    found, view = trace(states, replay.actions, 0, policy), states[step].view()
    assert found["value"][step] == round(pickle.loads(unused).inspect(view).value, 3)
    assert odds(policy, view) == odds(pickle.loads(unused), view)
