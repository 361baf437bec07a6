"""Stored results and progress keep their meaning, whatever the defaults have become."""

import json
import shutil
from pathlib import Path

import pytest

from turncoat import Game, Pool
from turncoat.agents import names
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, read_results
from turncoat.evaluation.reports import html
from turncoat.evaluation.reports.tables import headline, tables
from turncoat.evaluation.running import folder as folders

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def begun(tmp_path, monkeypatch):
    """A copy of a sample folder. Only the libraries that began a run may finish it: these."""
    monkeypatch.setattr(html, "plots", lambda results: {})

    def begun(sample):
        folder = shutil.copytree(SAMPLES / sample, tmp_path / sample)
        progress = json.loads((folder / "progress.json").read_text())
        progress["plan"]["versions"] = evaluate("dead-of-winter", "random", games=1).versions
        if progress["version"] == 1:
            progress["plan"]["versions"]["turncoat"] = "0.0.1"
        (folder / "progress.json").write_text(json.dumps(progress))
        return folder

    return begun


def test_results_with_no_revision_are_of_revision_0():
    results = read_results(SAMPLES / "results-1.json")
    for options in (results.options, *(setting.options for setting in results.scenarios)):
        assert Game(results.game, **options).content_hash == results.content_hash
    assert "revision 0" in headline(results)


def test_results_of_the_second_format_open_whole():
    results = read_results(path := SAMPLES / "results-2.json")
    assert json.loads(results.to_json()) == json.loads(path.read_text())
    assert (results.blind, results.others.members[1].name) == (True, "greedy")
    assert "betrayer always" in " ".join(table.note for table in tables(results))


def test_a_run_begun_before_revisions_resumes_under_its_own_rules(begun):
    folder, same = begun("evaluation-1-winter"), {"role": "traitor", "games": 4}
    with pytest.raises(InputError, match="different options"):
        evaluate(Game("dead-of-winter", revision=1), "greedy", out=folder, resume=True, **same)
    resumed = evaluate("dead-of-winter", "greedy", out=folder, resume=True, **same)
    assert resumed == evaluate(Game("dead-of-winter", revision=0), "greedy", **same)


def test_a_suite_resumes_in_the_version_that_it_began_in(tmp_path, monkeypatch):
    monkeypatch.setattr(html, "plots", lambda results: {})
    first = evaluate("dorasure", "random", suite="standard-1", games=1, out=tmp_path)
    assert (
        evaluate("dorasure", "random", suite="standard", games=1, out=tmp_path, resume=True)
        == first
    )


def test_trained_resumes_as_the_policies_that_it_began_as(tmp_path, monkeypatch):
    monkeypatch.setattr(html, "plots", lambda results: {})
    same = {"games": 4, "out": tmp_path, "resume": True}
    with monkeypatch.context() as then:
        then.setattr(names, "shipped_versions", lambda _: {"trained": 1, "trained-1": 1})
        first = evaluate("dorasure", "trained", **same)
    later = {"trained": 99, "trained-1": 1}
    for module in (names, folders):
        monkeypatch.setattr(module, "shipped_versions", lambda _: later)
    assert evaluate("dorasure", "trained", **same) == first


def test_progress_of_the_second_format_opens(begun):
    game, partners = Game("dead-of-winter", revision=0), Pool(["random", "greedy"])
    same = {"role": "loyal", "games": 4, "partners": partners}
    folder = begun("evaluation-2")
    resumed = evaluate(game, "greedy", out=folder, blind=True, resume=True, **same)
    assert (
        resumed.results == evaluate(game, "greedy", seed=resumed.scenarios[0].seed, **same).results
    )


def test_a_suite_has_its_own_revision():
    for game in ("dead-of-winter", Game("dead-of-winter", revision=0)):
        results = evaluate(game, "random", suite="standard-1", games=1, role="cooperative")
        assert {setting.options["revision"] for setting in (results, *results.scenarios)} == {0}
    with pytest.raises(InputError, match="leave out revision"):
        evaluate(Game("dead-of-winter", revision=1), "random", suite="standard-1")
