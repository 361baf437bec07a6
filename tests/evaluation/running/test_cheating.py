"""One bot can neither outwit the benchmark nor spoil it for the rest."""

import contextlib
import json
import os

import pytest

import turncoat
from tests.evaluation import bots
from tests.tables import game_at
from turncoat.agents.base import Agent
from turncoat.cli import main
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, read_replay, resolve
from turncoat.evaluation.scenarios import STRIDE


def seeds_in_views(**options):
    """The baselines' seed in each view that a bot was shown, and the results."""
    seen = set()

    class Spy(bots.First):
        def act(self, view):
            seen.add(view.record.bot_seed)
            assert not any(bytes(view.record.dice))
            return super().act(view)

    results = evaluate("dorasure", Spy, games=5, **options)
    assert results.forfeited_games == 0
    return seen, results


def test_a_blind_runs_views_hold_nothing_that_the_engine_derives_from_its_seeds():
    for blind in (False, True):
        seen, results = seeds_in_views(blind=blind)
        deals = [game_at("dorasure").new(results.scenarios[0].seed + STRIDE * n) for n in range(5)]
        derived = {state.record.bot_seed for state in deals}
        assert len(seen) == 5
        assert seen.isdisjoint(derived) if blind else seen == derived


@pytest.mark.parametrize("suite", [None, "standard"])
def test_a_blind_run_tells_a_new_seed_that_repeats_it(suite):
    class Borrower:
        def act(self, view):
            return resolve("random", view.game).act(view)

    def run(**options):
        return evaluate(
            "dorasure", ["random", Borrower, bots.Sampler], suite=suite, games=2, **options
        )

    first, second = run(blind=True), run(blind=True)
    seed = first.scenarios[0].seed
    assert first.blind
    assert 2**61 <= seed != second.scenarios[0].seed
    assert run(seed=seed) == first.model_copy(update={"blind": None})
    assert first.results[0].averages == first.results[1].averages
    assert suite is None or "fresh deals" in first.suite


def test_a_blind_run_resumes_on_its_own_deals(tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    def run(**options):
        return evaluate("dorasure", bots.First, games=25, **options)

    places = {"out": tmp_path, "replays": tmp_path / "replays"}
    with contextlib.suppress(KeyboardInterrupt):
        run(blind=True, progress=interrupt, **places)
    with pytest.raises(InputError, match="different blind"):
        run(resume=True, **places)
    resumed = run(blind=True, resume=True, **places)
    seed = resumed.scenarios[0].seed
    assert resumed.results == run(seed=seed).results
    saved = sorted(read_replay(path).seed for path in places["replays"].iterdir())
    assert saved == [seed + STRIDE * n for n in range(25)]


def test_a_blind_run_takes_no_seed():
    with pytest.raises(InputError, match="draws its own seed"):
        evaluate("dorasure", "random", blind=True, seed=1)


def wreck(game):
    with contextlib.suppress(ValueError):
        game.scale.flags.writeable = True
    game.scale[:] = 0
    game.options["players"] = game.players = 2
    game.scratch.values = game.scratch.look = None
    with contextlib.suppress(TypeError):
        game.engine.bots["expert"] = game.engine.bots["greedy"]


class Vandal:
    def act(self, view):
        action = view.legal_actions[0]
        wreck(view.game)
        return action


class BatchVandal:
    def act_batch(self, views):
        actions = views.action_masks.argmax(axis=1)
        wreck(views.game)
        for array in (views.observations, views.action_masks, views.seats, views.games):
            array[:] = 0
        return actions


class TrustedVandal(Agent):
    def act(self, view):
        return view.legal_actions[0]

    def choose(self, batch, rows):
        batch.game.scale.flags.writeable = True
        batch.game.scale[:] = 0
        return batch.masks[rows].argmax(axis=1)


@pytest.mark.parametrize("vandal", [Vandal, BatchVandal, TrustedVandal()])
def test_nothing_that_a_bot_is_handed_changes_a_rivals_score(vandal):
    rivals = ["trained", "expert", bots.Remembers]
    alone = evaluate("dorasure", rivals, games=12)
    beside = evaluate(turncoat.Game("dorasure"), [vandal, *rivals], games=12)
    assert (beside.results[1:], beside.options) == (alone.results, alone.options)


def test_a_bot_that_changes_folder_moves_no_report(tmp_path, monkeypatch):
    (home := tmp_path / "a" / "b").mkdir(parents=True)
    (home / "bot.py").write_text(
        "import os\nfrom tests.evaluation.bots import Wanderer\nos.chdir('..')\n"
    )
    monkeypatch.chdir(home)
    flags = "--json r.json --csv r.csv --markdown r.md --out out --replays games".split()  # noqa: SIM905
    assert main(["eval", "dorasure", "bot.py:Wanderer", "--games", "2", *flags]) == 0
    assert os.getcwd() == str(home)
    assert {"r.json", "r.csv", "r.md", "out", "games"} <= set(os.listdir(home))
    assert (len(os.listdir(home / "games")), os.listdir(home.parent)) == (2, ["b"])


def test_a_bot_that_ends_the_process_forfeits(tmp_path):
    real, path = os._exit, tmp_path / "results.json"
    assert main(["eval", "dorasure", bots.named("Quitter"), "--games", "2", f"--json={path}"]) == 0
    reasons = [forfeit["reason"] for forfeit in json.loads(path.read_text())["forfeits"]]
    assert ["os._exit(0) was called (bots.py" in reason for reason in reasons] == [True, True]
    assert os._exit is real
    (tmp_path / "bot.py").write_text("import os\nos._exit(0)")
    with pytest.raises(InputError, match=r"cannot load .*os._exit\(0\)"):
        evaluate("dorasure", f"{tmp_path}/bot.py:Bot")


def test_in_workers_too_it_forfeits_or_moves_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    agents = list(map(bots.named, ("Quitter", "QuitsForEach", "Wanderer")))
    results = evaluate("dorasure", agents, games=2, workers=2, replays="games", csv="games.csv")
    assert [result.forfeits for result in results.results] == [2, 2, 0]
    assert (sorted(os.listdir()), len(os.listdir("games"))) == (["games", "games.csv"], 6)


def test_a_bot_that_takes_the_standard_output_does_not_take_the_report(capsys):
    assert main(["eval", "dorasure", bots.named("Silencer"), "--games", "1"]) == 0
    assert "Win rates" in capsys.readouterr().out
