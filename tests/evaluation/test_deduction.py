import json
import re

import numpy as np
import pytest

from tests.tables import game_at
from turncoat import InputError
from turncoat.cli import main
from turncoat.evaluation import deduce
from turncoat.evaluation.scenarios import STRIDE
from turncoat.evaluation.statistics import clustered_mean


def test_scores_are_exact_for_an_oracle_and_for_one_who_trusts_everyone():
    game, shown = game_at("winter-5-betrayed"), []
    roles = {game.new(n * STRIDE).record.bot_seed: game.new(n * STRIDE).roles() for n in range(12)}

    class Oracle:
        def suspicion(self, view):
            shown.append(view)
            return roles[view.record.bot_seed]

    class Trusting:
        def suspicion(self, view):
            return [0] * 5

    found = deduce(game, [Oracle, Trusting], games=12)
    oracle, trusting = found.results
    assert (oracle.brier, oracle.accuracy, trusting.brier, trusting.accuracy) == (0, 1, 0.25, 0)
    assert (found.prior, found.uninformed.brier, found.uninformed.accuracy) == (0.25, 0.1875, 0.25)
    assert oracle.gain == 0.1875 and oracle.views == len(shown)
    for view in shown:
        assert not roles[view.record.bot_seed][view.seat]
        assert not any(player.secrets.betrayer for player in view.record.seats)
    for split in (found.by_round, found.by_traitor):
        assert sum(score.views for score in split if score.agent == "Oracle") == len(shown)
    assert found.by_round[0].round == 1 and len({s.traitor for s in found.by_traitor}) > 2


def test_veteran_and_the_policy_beat_the_uninformed_guess_against_a_saboteur(tmp_path, capsys):
    words = ["veteran", "trained-2", "--traitors=veteran:saboteur", "--games=60"]
    assert main(["deduce", "dead-of-winter", *words, f"--json={tmp_path / 'found.json'}"]) == 0
    found = json.loads((tmp_path / "found.json").read_text())
    assert [row["agent"] for row in found["results"]] == words[:2]
    assert all(row["brier"] < found["uninformed"]["brier"] for row in found["results"])
    assert {row["traitor"] for row in found["by_traitor"]} == {"none", "veteran:saboteur"}
    assert f"{found['results'][0]['brier']:.3f}" in capsys.readouterr().out


def test_a_language_model_is_asked_once_a_round_and_its_silences_are_told(
    endpoint, tmp_path, capsys
):
    def model(prompt):
        seats = re.findall(r'"(Player \d):"', prompt)
        return "No idea." if "\nRound 2;" in prompt else "\n".join(f"{s}: 0%" for s in seats)

    endpoint.model = model
    files = [f"--{flag}={tmp_path / flag}" for flag in ("json", "transcripts")]
    assert main(["deduce", "dead-of-winter", "llm:tiny,tries=1", "--games=5", *files]) == 0
    found = json.loads((tmp_path / "json").read_text())
    (score,), (guess, first) = found["results"], found["by_round"][:2]
    assert score["views"] == score["usage"]["calls"] == len(endpoint.asked)
    assert score["views"] == len((tmp_path / "transcripts").read_text().splitlines())
    assert (score["usage"]["fallbacks"], first["brier"]) == (first["views"], guess["brier"])
    assert f"answered {first['views']} of {score['views']} views" in capsys.readouterr().out


def test_a_game_with_two_traitors_needs_no_more_than_its_engine():
    class Wary:
        def suspicion(self, view):
            return [0.5] * view.game.players

    found = deduce(game_at("resistance"), Wary, games=10)
    assert (found.prior, found.results[0].brier, found.results[0].accuracy) == (0.5, 0.25, 0.5)


class Broken:
    def suspicion(self, view):
        return 1 / 0


@pytest.mark.parametrize(
    ("table", "agent", "message"),
    [
        ("dorasure", "expert", "no traitor role"),
        ("winter", "greedy", "greedy has no suspicion"),
        ("winter", Broken, "after round 1 of the game with seed \\d+: ZeroDivisionError"),
    ],
)
def test_what_cannot_be_scored_is_refused(table, agent, message):
    with pytest.raises(InputError, match=message):
        deduce(game_at(table), agent, games=2)


def test_the_interval_covers_the_mean_when_a_games_views_go_together():
    chance, covered = np.random.default_rng(0), 0
    for _ in range(400):
        games = np.repeat(np.arange(60), chance.integers(1, 7, 60))
        values = chance.uniform(0, 0.8, 60)[games] + chance.uniform(0, 0.2, len(games))
        low, high = clustered_mean(values, games, (0, 1))[1]
        covered += low <= 0.5 <= high
    assert 0.92 <= covered / 400 <= 0.98
