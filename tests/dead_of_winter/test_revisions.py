"""Which revision each way into the game plays."""

import pickle

import gymnasium
import pytest

from tests.dead_of_winter.scene import game_of
from turncoat.evaluation import Replay
from turncoat.evaluation.suite import find_suite


@pytest.mark.filterwarnings("ignore:.*out of date")
@pytest.mark.parametrize("revision", [0, 1, 2])
def test_a_gymnasium_ids_version_is_its_revision(revision):
    game = gymnasium.make(f"turncoat/DeadOfWinter-v{revision}").unwrapped.game
    assert (game.options["revision"], game.pack.revision) == (revision, revision)
    assert pickle.loads(pickle.dumps(game)).content_hash == game.content_hash


def test_the_default_is_revision_2_and_the_earlier_ones_keep_their_content_and_layout():
    first, second, new = game_of(revision=0), game_of(revision=1), game_of()
    assert (first.content_hash, second.content_hash) == ("572923aed1ecf61b", "2ff252ac94a2796a")
    assert (new.options["revision"], new.action_names) == (2, first.action_names)
    assert first.observation_fields == second.observation_fields


@pytest.mark.parametrize(
    ("name", "revision"), [("standard-1", 0), ("standard-2", 1), ("standard", 2)]
)
def test_a_suite_fixes_its_revision(name, revision):
    suite = find_suite(name, "dead-of-winter")
    assert {each.options["revision"] for each in (suite, *suite.scenarios)} == {revision}


def test_a_replay_keeps_its_revision_and_one_that_names_none_is_revision_0():
    assert Replay.record(game_of(), 0, []).make_game().options["revision"] == 2
    old = Replay.record(game_of(revision=0), 0, [])
    del old.options["revision"], old.options["hardcore"]
    assert old.make_game().options == game_of(revision=0).options


@pytest.mark.parametrize("revision", [3, -1, True, "newest"])
def test_an_unknown_revision_is_refused(revision):
    with pytest.raises(ValueError, match="revision"):
        game_of.__wrapped__(revision=revision)
