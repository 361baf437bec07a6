"""Deals, seats and the figures made from them."""

import csv
import tracemalloc
from collections import Counter

import numpy as np
import pytest

import turncoat
from tests.tables import both_games, game_at
from turncoat.agents.baselines import baseline
from turncoat.agents.networks.mlp import CASES, Network, Tower
from turncoat.agents.networks.stack import Layer
from turncoat.agents.policy_file import About, write_policy
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.evaluation import evaluate
from turncoat.evaluation.statistics import paired, wilson


@pytest.fixture
def run(tmp_path):
    """Evaluate, and give the CSV's rows too."""

    def run(*arguments, **options):
        results = evaluate(*arguments, csv=tmp_path / "games.csv", **options)
        with open(tmp_path / "games.csv", newline="", encoding="utf-8") as file:
            return results, list(csv.DictReader(file))

    return run


def policy_file(folder, game, role):
    def tower(outputs):
        weights = np.zeros((game.observation_size, outputs), np.float32)
        return Tower([Layer(weights, weights[0])])

    path, name = folder / f"{role}.safetensors", role.name.lower()
    network = Network(tower(len(game.action_names) + 1), tower(2 * CASES), None)
    about = About(
        game=game.name,
        layout=game.layout_hash,
        roles=[name],
        guide=None,
        sample=False,
        training={},
    )
    write_policy(path, {role: network}, about)
    return path


def column(rows, name, **where):
    return np.array([row[name] for row in rows if where.items() <= row.items()])


@both_games
def test_each_row_is_the_game_that_its_seed_deals(name, run):
    others = None if name == "dorasure" else "random"
    results, rows = run(name, "greedy", others=others, games=6, seed=3)
    tables = {s.role: turncoat.Game(name, **s.options) for s in results.scenarios}
    for row in rows:
        state = tables[row["role"]].new(int(row["seed"]))
        ours = [s for s, role in enumerate(state.roles()) if role == (row["role"] == "traitor")]
        while not state.done:
            agent = baseline(state.game, "greedy" if state.seat in ours else "random")
            state.step(agent.act(state.view()))
        assert row["seats"].split() == [str(seat) for seat in ours]
        assert float(row["score"]) == pytest.approx(np.mean([state.rewards()[s] for s in ours]))
        assert int(row["decisions"]) == state.record.decisions


@both_games
def test_games_played_one_by_one_give_the_same_results(name, run, tmp_path):
    assert run(name, "greedy", games=4) == run(name, "greedy", games=4, replays=tmp_path / "kept")


def test_the_figures_follow_from_the_rows(run):
    results, rows = run("dorasure", ["greedy", "expert"], games=1100)
    seeds = [column(rows, "seed", agent=agent).tolist() for agent in ("greedy", "expert")]
    assert seeds[0] == seeds[1]
    assert len(set(seeds[0])) == 1100
    scores = {r.agent: column(rows, "score", agent=r.agent).astype(float) for r in results.results}
    for result in results.results:
        assert result.win_rate == pytest.approx(scores[result.agent].mean())
        assert result.interval == pytest.approx(wilson(scores[result.agent].sum(), 1100))
        lost = Counter(column(rows, "outcome", agent=result.agent, score="0.0"))
        assert result.losses == pytest.approx({how: n / 1100 for how, n in lost.items()})
        turns = column(rows, "turns", agent=result.agent).astype(int)
        assert result.averages["turns"] == pytest.approx(turns.mean())
        for how, examples in result.lost_seeds.items():
            first = column(rows, "seed", agent=result.agent, outcome=how)[:3]
            assert examples == first.astype(int).tolist()
    for agent, against in (("expert", "greedy"), ("greedy", "expert")):
        gaps, found = scores[agent] - scores[against], results.difference(agent, against)
        assert found.difference == pytest.approx(gaps.mean())
        assert found.interval == pytest.approx(paired(gaps.sum(), gaps @ gaps, 1100))


def test_neighbouring_seeds_share_no_deal(run):
    first, second = (run("dorasure", "random", games=50, seed=seed)[1] for seed in (0, 1))
    assert not set(column(first, "seed")) & set(column(second, "seed"))


def test_dead_of_winter_reports_the_colony_and_the_traitor(run):
    results, rows = run("dead-of-winter", "greedy", games=120)
    assert [result.role for result in results.results] == ["loyal", "traitor"]
    for result in results.results:
        met, present, won, sabotage = (
            column(rows, name, role=result.role).astype(int)
            for name in ("colony", "traitor_present", "traitor_won", "sabotage")
        )
        assert present.all() == (result.role == "traitor")
        assert result.colony_rate == pytest.approx(met.mean())
        assert result.averages["traitor_win_rate"] == pytest.approx(won[present > 0].mean())
        assert result.averages["sabotage"] == pytest.approx(sabotage[present > 0].mean())
        assert {"right_exiles", "wrong_exiles"} <= set(result.averages)
    assert set(column(rows, "seats", role="traitor")) == {"0", "1", "2", "3"}


@pytest.mark.parametrize(
    ("options", "role", "played"),
    [
        ({"players": 2}, None, ["cooperative"]),
        ({"mode": "cooperative"}, "loyal", ["cooperative"]),
        ({}, "cooperative", ["cooperative"]),
        ({"betrayer": "never"}, None, ["loyal"]),
        ({}, " Traitor", ["traitor"]),
        ({}, "both", ["loyal", "traitor"]),
    ],
)
def test_roles(options, role, played):
    results = evaluate(turncoat.Game("dead-of-winter", **options), "random", role=role, games=1)
    assert [result.role for result in results.results] == played


def test_a_stranger_takes_each_seat_in_turn(run):
    results, rows = run("dorasure", ["random", "expert"], games=200, cross_play=True)
    seats = column(rows, "seats", agent="random", partner="expert")
    assert Counter(seats) == dict.fromkeys("0123", 50)
    [matrix] = results.cross_play
    (alone, helped), (hindered, together) = ([c.win_rate for c in row] for row in matrix.cells)
    assert [alone, together] == [result.win_rate for result in results.results]
    assert alone < hindered < helped < together


@pytest.mark.parametrize("table", ["kuhn", "winter"])
def test_a_cell_of_cross_play_is_the_plain_evaluation_of_that_pair(table):
    game, agents = game_at(table).with_traitor(), ["random", "expert"]
    matrices = {m.name: m for m in evaluate(game, agents, games=20, cross_play=True).cross_play}
    assert list(matrices) == ["loyal", "traitor", "strangers"]
    for place, others in enumerate(agents):
        for result in evaluate(game, agents, others=others, games=20).results:
            cell = matrices[result.role].cells[agents.index(result.agent)][place]
            assert cell.win_rate == pytest.approx(result.win_rate)


def test_runs_that_agree_are_still_as_uncertain_as_their_deals():
    results = evaluate("dorasure", [], runs={"same": ["greedy"] * 3}, games=400)
    [method], result = results.methods, results.results[0]
    assert method.agents == ["greedy", "greedy (2)", "greedy (3)"]
    assert method.iqm == pytest.approx(result.win_rate)
    assert method.interval == pytest.approx(result.interval, abs=0.005)


@both_games
def test_a_suite_adds_up_over_scenarios_and_players(name):
    results = evaluate(name, "greedy", suite="standard", games=10)
    newest = {"dorasure": "standard-2", "dead-of-winter": "standard-3"}[name]
    assert results.suite == f"{newest} (resized: not comparable)"
    assert {result.players for result in results.by_players} == {2, 3, 4, 5}
    for whole in results.results:
        parts = [part for part in results.by_scenario if part.role == whole.role]
        assert sum(part.games for part in parts) == whole.games
        assert np.mean([part.win_rate for part in parts]) == pytest.approx(whole.win_rate)
    scenarios = {(r.role, r.scenario.removesuffix("-cooperative")): r for r in results.by_scenario}
    for result in results.by_players:
        assert result.averages == scenarios[result.role, f"{result.players}-players"].averages


def test_a_policy_for_one_role_plays_that_role_alone(tmp_path):
    game = game_at("kuhn")
    loyal, traitor = (policy_file(tmp_path, game, role) for role in Role)
    results = evaluate(game, {"L": loyal, "T": traitor, "E": "expert"}, games=9, cross_play=True)
    assert [r.agent + r.role for r in results.results] == [
        "Lloyal",
        "Eloyal",
        "Ttraitor",
        "Etraitor",
    ]
    assert ["".join(m.rows + m.columns) for m in results.cross_play] == ["LETE", "TELE", "LELE"]
    assert [r.role for r in evaluate(game, "expert", others=traitor, games=1).results] == ["loyal"]
    with pytest.raises(InputError, match="nothing to play: it plays traitor"):
        evaluate(game, ["expert", traitor], role="loyal")


def test_memory_does_not_grow_with_the_games(tmp_path):
    def peak(games):
        tracemalloc.start()
        try:
            evaluate(game_at("kuhn"), "random", role="loyal", games=games, csv=tmp_path / "a.csv")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(30_000) < peak(3000) + 8 * 27_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "games: should be greater"),
        ({"games": True}, "games: true and false"),
        ({"seed": -1}, "seed: should be greater"),
        ({"role": "spy"}, "role: should be"),
        ({"role": "traitor"}, "no traitor role"),
        ({"workers": 0}, "workers: should be greater"),
        ({"time_limit": float("nan")}, "time_limit"),
        ({"others": "nobody"}, "no agent or file 'nobody'"),
        ({"suite": "standrad"}, "did you mean 'standard'"),
        ({"suite": "standard", "seed": 1}, "leave out seed"),
        ({"suite": "standard", "role": "traitor"}, "no traitor role"),
        ({"runs": {"ppo": ["random", "random"]}}, "at least 3"),
        ({"resume": True}, "name it with --out"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(InputError, match=message):
        evaluate("dorasure", "random", **options)
