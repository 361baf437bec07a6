"""A user's features extractor: it trains, resumes and plays, and its faults are found early."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from tests.examples import EXAMPLES
from tests.tables import game_at
from tests.training import extractors
from tests.training.test_self_play import JACK, betting
from tests.training.tiny import stop_after, tiny, weights
from turncoat import Game
from turncoat.agents.policy import load_policy
from turncoat.cli import main
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, read_results, resolve
from turncoat.training import SelfPlayPPO, train

KUHN = game_at("kuhn")
FILE = Path(extractors.__file__)
RECIPE = tiny(games_at_once=40, checkpoint_seconds=0)


def test_the_attention_example_trains_in_both_roles_and_is_evaluated(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    network = f"{EXAMPLES / 'attention_network.py'}:SeatAttention"
    quick = ["--steps", "2000", "--set", "games=6", "--set", "cloning_steps=500", "--quiet"]
    assert main(["train", "dead-of-winter", "--role", "both", "--network", network, *quick]) == 0
    suggested = capsys.readouterr().out.partition("turncoat ")[2].split()
    assert "torch:runs/dead-of-winter-both" in suggested
    assert main([*suggested, "--games", "4", "--workers", "1", "--json", "results.json"]) == 0
    ours = [each for each in read_results("results.json").results if each.agent != "expert"]
    assert [(each.role, each.forfeits) for each in ours] == [("loyal", 0), ("traitor", 0)]


def test_it_learns_and_its_run_plays_as_the_model_did_once_the_file_is_gone(tmp_path):
    file, models = shutil.copy(FILE, tmp_path / "mine.py"), []
    recipe = tiny(steps=20_000, games=256, learning_rate=5e-3, actor=[])
    keep = {"callback": lambda scope, _: models.append(scope["self"]) or True, "quiet": True}
    run = train(
        KUHN, tmp_path / "run", "loyal", recipe, network=f"{file}:Plain", others="expert", **keep
    )
    file.unlink()
    policy = resolve(f"torch:{run}", KUHN)
    assert betting(policy, 0, JACK) == betting(models[0].agent(), 0, JACK) > 0.9


@pytest.mark.parametrize("name", ["dorasure", "dead-of-winter"])
def test_it_trains_on_exactly_the_numbers_that_it_will_play_on(name):
    game = Game(name)
    model = SelfPlayPPO(game, recipe=tiny(games=4), network=extractors.Plain).learn(1)
    seen = model.experience.observations.dense()
    assert model.experience.observations.base.any()
    assert (seen == np.minimum((seen / game.scale).round() * game.scale, 1)).all()


def test_a_class_from_a_script_plays_in_another_process(tmp_path):
    class Local(extractors.Plain):
        pass

    run = train(KUHN, tmp_path / "run", recipe=tiny(steps=100), network=Local, quiet=True)
    expected = resolve(f"torch:{run}", KUHN).inspect(KUHN.new(0).view()).value
    code = f"""
import turncoat
from tests.kuhn import ENGINE
from turncoat.evaluation import resolve
game = turncoat.Game(ENGINE)
assert resolve({f"torch:{run}"!r}, game).inspect(game.new(0).view()).value == {expected!r}
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=FILE.parents[2])


def test_its_code_runs_only_with_the_users_consent(tmp_path):
    mark, file = tmp_path / "ran", tmp_path / "marks.py"
    file.write_text(f"{FILE.read_text()}\nopen({str(mark)!r}, 'w').close()\n")
    run = train(KUHN, tmp_path / "run", recipe=tiny(steps=100), network=f"{file}:Plain", quiet=True)
    mark.unlink()
    for attempt, message in (
        (lambda: load_policy(run, KUHN), "write torch:"),
        (lambda: evaluate(KUHN, [run], games=2), "write torch:"),
        (lambda: SelfPlayPPO(KUHN, start=run), "write torch:"),
        (lambda: train(KUHN, run, resume=True), r"add --network .*marks\.py:Plain"),
    ):
        with pytest.raises(InputError, match=message):
            attempt()
    assert not mark.exists()


@pytest.mark.parametrize(
    ("settings", "given"),
    [
        ({"backend": "torch", "central_critic": True}, {}),
        ({"network": "gru", "steps": 600, "snapshots": 2}, {}),
        ({}, {"network": f"{FILE}:Busy", "others": f"{FILE}:Dice"}),
    ],
    ids=["torch", "gru", "own"],
)
def test_a_resumed_run_ends_exactly_as_an_unbroken_one(tmp_path, settings, given):
    given |= {"recipe": RECIPE.changed(settings), "quiet": True}
    train(KUHN, tmp_path / "whole", **given)
    train(KUHN, tmp_path / "parts", callback=stop_after(3), **given)
    assert weights(tmp_path / "parts") != weights(tmp_path / "whole")
    train(KUHN, tmp_path / "parts", resume=True, **given)
    assert weights(tmp_path / "parts") == weights(tmp_path / "whole")


@pytest.mark.parametrize("backend", ["auto", "torch"])
def test_the_weights_are_the_same_for_any_number_of_threads(tmp_path, backend):
    game, before = game_at("dorasure"), torch.get_num_threads()
    recipe = tiny(steps=2000, games=16, batch_size=1024, actor=[128, 128], backend=backend)
    try:
        for folder, threads, how in (
            ("one", 1, {}),
            ("two", 2, {"callback": stop_after(1)}),
            ("two", 3, {"resume": True}),
        ):
            torch.set_num_threads(threads)
            train(game, tmp_path / folder, recipe=recipe, quiet=True, **how)
            assert torch.get_num_threads() == threads
    finally:
        torch.set_num_threads(before)
    assert weights(tmp_path / "one") == weights(tmp_path / "two")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"network": "TooWide"}, r"TooWide failed: .*shape \(7, 64\).*features_dim of 32"),
        ({"network": "Squeezes"}, r"shape \(32,\) for 1 observations"),
        ({"network": "Raises"}, r"KeyError: 'no such seat' \(extractors\.py, line \d+\)"),
        ({"network": "WrongInputs"}, r"cannot be multiplied.*extractors\.py"),
        ({"network": "NeedsMore"}, "NeedsMore failed: .*argument: 'width'"),
        ({"network": "NotANumber"}, "NaN"),
        ({"network": "MixesRows"}, "depend on the other rows"),
        ({"network": "BreaksBackward"}, "modified by an inplace operation"),
        ({"network": "Exits"}, r"os\._exit\(0\)"),
        ({"network": "NoExtractor"}, "should be a subclass of .*BaseFeaturesExtractor"),
        ({"network": "Plian"}, "did you mean 'Plain'"),
        ({"others": "ExitingBot"}, r"extractors\.py:exitingbot failed: .*os\._exit\(0\)"),
        ({"others": "IllegalBot"}, "illegalbot failed: .*not 99"),
    ],
)
def test_faulty_code_is_refused_before_there_is_a_run(tmp_path, given, message):
    given = {key: f"{FILE}:{name}" for key, name in given.items()}
    with pytest.raises(InputError, match=message):
        train(KUHN, tmp_path / "run", "loyal", RECIPE, **given)
    assert not (tmp_path / "run").exists()


def test_code_that_changes_the_working_folder_moves_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = {"network": f"{FILE}:Wanders", "others": f"{FILE}:WanderingBot"}
    assert train(KUHN, "run", "loyal", tiny(steps=200), quiet=True, **given) == Path("run")
    assert Path.cwd() == tmp_path
    assert load_policy("run", KUHN, run_code=True).networks


class OneDevice(TorchDispatchMode):
    """Lets `meta` stand in for a GPU. It has no numbers, so reading any gives a constant."""

    def __init__(self):
        super().__init__()
        self.products = 0

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        aten, keywords = torch.ops.aten, keywords or {}
        tensors = [t for t in tree_leaves((arguments, keywords)) if isinstance(t, torch.Tensor)]
        if tensors and tensors[0].is_meta:
            if function is aten._local_scalar_dense.default:
                return 0.5 if tensors[0].is_floating_point() else True
            if function is aten._to_copy.default and str(keywords.get("device")) == "cpu":
                return torch.ones(tensors[0].shape, dtype=tensors[0].dtype) / 100
            self.products += function is aten.addmm.default
        devices = {tensor.device for tensor in tensors if tensor.dim()}
        assert len(devices) < 2 or function is aten.copy_.default, f"{function} mixes devices"
        return function(*arguments, **keywords)


@pytest.mark.parametrize(
    ("settings", "network"),
    [({"central_critic": True, "guided": True}, None), ({}, "gru"), ({}, extractors.Plain)],
    ids=["mlp", "gru", "own"],
)
@pytest.mark.filterwarnings("ignore:.*(to a meta parameter|also reads)")
def test_no_tensor_is_left_on_the_cpu_when_training_elsewhere(settings, network):
    recipe = tiny(steps=40, games=8, cloning_steps=10, **settings)
    with OneDevice() as mode:
        model = SelfPlayPPO(KUHN, "both", recipe, network=network, device="meta").learn(40)
        model.set_parameters(model.get_parameters())
        assert model.predict(np.zeros(KUHN.observation_size), role="loyal")[0] in (0, 1)
        with pytest.raises(AssertionError, match="mixes devices"):
            torch.ones(2) + torch.ones(2, device="meta")
    assert {each.device.type for each in model.policy.parameters()} == {"meta"}
    assert mode.products > 10
