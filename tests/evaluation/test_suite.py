"""The fixed benchmarks, and their leaderboard."""

import csv
import json
from collections import Counter
from pathlib import Path

import pytest

from tests.evaluation import bots
from tests.evaluation.documents import resaved
from tests.tables import both_games
from turncoat import Game
from turncoat.agents.names import locate
from turncoat.cli import main
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, read_results
from turncoat.evaluation.reports.tables import tables

TESTS = Path(__file__).parents[1]
WINTER = "dead-of-winter"
STRANGERS = {"veteran:saboteur", "veteran:selfish", "trained-1"}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The results and the rows of `greedy` in a small `standard-3`."""
    path = tmp_path_factory.mktemp("suite") / "games.csv"
    results = evaluate(WINTER, "greedy", suite="standard", games=8, csv=path)
    with open(path, newline="") as file:
        return results, list(csv.DictReader(file))


def beside(row):
    return Counter(filter(None, f"{row['partner']} | {row['others']}".split(" | ")))


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("standard-1", "release/files/standard-1-dorasure.json"),
        ("standard-1", "release/files/standard-1-dead-of-winter.json"),
        ("standard-2", "samples/standard-2-dorasure.json"),
        ("standard-2", "samples/standard-2-dead-of-winter.json"),
        ("standard-3", "samples/standard-3-dead-of-winter.json"),
    ],
)
def test_a_suite_keeps_its_scenarios_seeds_and_tables(name, stored):
    then = read_results(TESTS / stored)
    now = evaluate(then.game, "random", suite=name, games=1)
    assert (now.scenarios, now.options, now.others) == (then.scenarios, then.options, then.others)


def test_the_newest_suite_has_every_objective_and_variant_of_revision_2(played):
    results, rows = played
    assert results.suite == "standard-3 (resized: not comparable)"
    assert len({row["objective"] for row in rows}) == len(Game(WINTER).pack.objectives) == 10

    def values(option):
        return {setting.options[option] for setting in results.scenarios}

    assert (values("revision"), values("hardcore")) == ({2}, {False, True})
    silent = {each.role for each in results.scenarios if not each.options["talk"]}
    assert silent == {"loyal", "traitor", "cooperative"}
    assert (values("players"), values("rules")) == ({2, 3, 4, 5}, {"wiki", "rulebook"})
    assert (results.others.name, results.partners) == ("veteran", None)


def test_each_scenario_seats_whom_it_names(played):
    _, rows = played

    def at(scenario):
        return [row for row in rows if row["scenario"] == scenario]

    assert {(r["role"], r["others"], r["traitor_present"]) for r in at("versus-saboteur")} == {
        ("loyal", "veteran:saboteur", "1")
    }
    assert all(beside(row) == Counter(STRANGERS) for row in at("among-strangers"))
    assert {name for row in at("mixed-table") for name in beside(row)} == {"expert", "veteran"}
    assert {len(row["seats"].split()) for row in at("among-selfish") + at("mixed-table")} == {1}
    assert {row["role"] for row in at("versus-trained-1")} == {"loyal", "traitor"}


def test_the_figure_with_strangers_counts_their_games_alone(played):
    results, rows = played
    assert [result.role for result in results.with_strangers] == ["loyal", "traitor", "cooperative"]
    for result in results.with_strangers:
        ours = [row for row in rows if row["role"] == result.role]
        scores = [float(row["score"]) for row in ours if STRANGERS & set(beside(row))]
        assert result.games == len(scores) < len(ours)
        assert result.win_rate == pytest.approx(sum(scores) / len(scores))


@both_games
def test_the_first_suite_has_no_strangers_and_no_leaderboard_table(name):
    results = evaluate(name, "random", suite="standard-1", games=1, others="expert")
    assert "strangers" not in results.to_json()
    assert tables(results)[0].key == "win_rates"


def test_opponents_that_a_suite_does_not_seat_are_refused():
    with pytest.raises(InputError, match=r"standard-3 fixes .* leave out others"):
        evaluate(WINTER, "random", suite="standard", others="expert")


def finding(path, agent="greedy", **changes):
    game = Game(WINTER, betrayer="always")
    document = {
        "format": "turncoat-exploit",
        "version": 1,
        "game": WINTER,
        "options": game.options,
        "content_hash": game.content_hash,
        "agent": agent,
        "fingerprint": locate(agent, game).fingerprint(),
        "role": "loyal",
        "seed": 0,
        "averages": {},
        "recipe": {},
        "steps": 10**7,
        "games": 5000,
        "exploiter_win_rate": 0.4,
        "interval": [0.386, 0.414],
    }
    path.write_text(json.dumps(document | changes))
    return path


def test_the_leaderboard_ranks_and_shows_each_agents_best_exploiter(tmp_path, capsys):
    files = [
        finding(tmp_path / "a.json"),
        finding(tmp_path / "b.json", "GREEDY", exploiter_win_rate=0.7, interval=[0.687, 0.713]),
        finding(tmp_path / "c.json", "expert"),
    ]
    words = f"eval {WINTER} greedy expert random --suite standard --role loyal --games 1".split()
    outputs = [f"--{kind}={tmp_path}/{kind}" for kind in ("json", "markdown", "latex")]
    assert main([*words, "--exploits", *map(str, files), *outputs]) == 0
    results = read_results(tmp_path / "json")
    assert [(e.agent, e.runs) for e in results.exploitability] == [("greedy", 2), ("expert", 1)]

    board = tables(results)[0]
    assert board.columns == ["role", "agent", "win rate", "with strangers", "exploiter wins"]
    assert {row[1]: row[4] for row in board.rows} == {
        "greedy": "70.0 (68.7 to 71.3)",
        "expert": "40.0 (38.6 to 41.4)",
        "random": "",
    }
    rates = [float(row[2].split()[0]) for row in board.rows]
    assert rates == sorted(rates, reverse=True)
    assert "Leaderboard" in capsys.readouterr().out
    assert " | ".join(board.rows[0]) in (tmp_path / "markdown").read_text()
    assert " & ".join(board.rows[0]) in (tmp_path / "latex").read_text()


def test_an_exploit_is_added_to_a_finished_run_however_its_file_was_saved(tmp_path, monkeypatch):
    monkeypatch.setattr("turncoat.evaluation.reports.html.plots", lambda results: {})
    same = {"role": "loyal", "games": 1, "out": tmp_path / "out", "resume": True}
    evaluate(WINTER, "greedy", **same)
    path = finding(tmp_path / "a.json")
    for data in list(resaved(path.read_text())):
        path.write_bytes(data)
        results = evaluate(WINTER, "greedy", exploits=path, progress=pytest.fail, **same)
        assert results.exploitability[0].exploiter_win_rate == 0.4
    assert "Exploitability" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"agent": "expert"}, "about expert, which is not among the agents"),
        ({"fingerprint": "0123456789abcdef"}, "has changed since"),
        ({"content_hash": "572923aed1ecf61b"}, "use one revision and pack"),
        ({"options": {"players": 3}}, "different options"),
        ({"exploiter_win_rate": 40}, "exploiter_win_rate"),
        ({"format": "turncoat-results"}, "not a Turncoat exploit file"),
    ],
)
def test_an_exploit_of_something_else_is_refused_before_any_game(changes, message, tmp_path):
    files = [finding(tmp_path / "a.json"), finding(tmp_path / "b.json", **changes)]
    with pytest.raises(InputError, match=message):
        evaluate(WINTER, ["greedy", bots.First], exploits=files, progress=pytest.fail)


def test_no_report_replaces_an_exploit(tmp_path, capsys):
    path = finding(tmp_path / "a.json")
    assert main(["eval", WINTER, "greedy", f"--exploits={path}", f"--json={path}"]) == 2
    assert "would replace" in capsys.readouterr().err
