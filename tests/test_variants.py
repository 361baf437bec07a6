"""Each variant can be chosen by every way into a game, and is stored with its results."""

import json

import gymnasium
import pytest

import turncoat
from tests.tables import DORASURE, WINTER
from turncoat.cli import main
from turncoat.evaluation import read_replay

every_variant = pytest.mark.parametrize(
    ("name", "option", "flags"),
    [
        ("dead-of-winter", {"hardcore": True}, ["--hardcore"]),
        ("dead-of-winter", {"betrayer": "likely"}, ["--betrayer", "likely"]),
        ("dead-of-winter", {"revision": 0}, ["--revision", "0"]),
        ("dorasure", {"rules": "errata"}, ["--rules", "errata"]),
    ],
    ids=["hardcore", "likely", "revision-0", "errata"],
)


@every_variant
def test_every_environment_plays_it(name, option, flags):
    env_id = DORASURE if name == "dorasure" else WINTER
    wanted = bytes(turncoat.Game(name, **option).content)
    assert wanted != bytes(turncoat.Game(name).content)
    for env in (
        gymnasium.make(env_id, **option),
        gymnasium.make_vec(env_id, num_envs=2, **option),
        turncoat.aec_env(name, **option),
        turncoat.parallel_env(name, **option),
    ):
        env.reset(seed=0)
        assert bytes(env.unwrapped.game.content) == wanted
        env.close()


@every_variant
def test_a_flag_chooses_it_and_results_and_replays_keep_it(name, option, flags, tmp_path):
    files = ["--json", str(tmp_path / "results.json"), "--replays", str(tmp_path / "replays")]
    assert main(["eval", name, "greedy", "--games", "2", *flags, *files]) == 0
    assert option.items() <= json.loads((tmp_path / "results.json").read_text())["options"].items()
    replay = read_replay(min((tmp_path / "replays").iterdir()))  # A traitor's forces its deal.
    assert bytes(replay.verify().game.content) == bytes(turncoat.Game(name, **option).content)
