"""A user's network: it trains, resumes and plays, and its faults are found early."""

import base64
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
from tests.training.test_memory import FOUR
from tests.training.test_self_play import JACK, betting
from tests.training.tiny import stop_after, tiny, weights
from turncoat import Game
from turncoat.agents.policy import load_policy
from turncoat.agents.user_code import load_module
from turncoat.cli import main
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, read_results, resolve
from turncoat.files.tensors import read_tensors
from turncoat.training import Recipe, SelfPlayPPO, models, train

KUHN = game_at("kuhn")
FILE = Path(extractors.__file__)
RECIPE = tiny(games_at_once=40, checkpoint_seconds=0)


def test_the_attention_example_trains_in_both_roles_and_is_evaluated(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    network = f"{EXAMPLES / 'attention_network.py'}:SeatAttention"
    quick = ["--steps", "2000", "--set", "games=6", "--set", "cloning_steps=500", "--quiet"]
    quick += ["--set", "eval_games=2"]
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
    seen = model.experience.inputs.observations.dense()
    assert model.experience.inputs.observations.base.any()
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
        ({"backend": "torch"}, {}),
        ({"network": "gru", "steps": 600, "snapshots": 2}, {}),
        ({}, {"network": f"{FILE}:Busy", "others": f"{FILE}:Dice"}),
        ({"actor": [128, 128], "critic": [128, 64]}, {"network": f"{FILE}:Suspects"}),
    ],
    ids=["torch", "gru", "extractor", "whole"],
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
        ({"network": "TooWide"}, r"TooWide failed: .*features_dim is 32.*shape \(7, 64\)"),
        ({"network": "Squeezes"}, r"shape \(32,\), and should give .*\(1, 32\)"),
        ({"network": "Raises"}, r"KeyError: 'no such seat' \(extractors\.py, line \d+\)"),
        ({"network": "WrongInputs"}, r"cannot be multiplied.*extractors\.py"),
        ({"network": "NeedsMore"}, "NeedsMore failed: .*argument: 'width'.*network_args"),
        ({"network": "NotANumber"}, "NaN"),
        ({"network": "MixesRows"}, "depend on the other rows"),
        ({"network": "BreaksBackward"}, "modified by an inplace operation"),
        ({"network": "Exits"}, r"os\._exit\(0\)"),
        ({"network": "NoExtractor"}, "should be a subclass of .*BaseFeaturesExtractor"),
        ({"network": "Plian"}, "did you mean 'Plain'"),
        ({"network": "ValuesInAColumn"}, r"the values.*shape \(7, 1\), and should .*\(7,\)"),
        ({"network": "TooFewLogits"}, r"the logits.*shape \(7, 1\), and should .*\(7, 2\)"),
        ({"network": "OnlyLogits"}, r"not \(logits, values\)"),
        ({"network": "WholeMixesRows"}, "depend on the other rows"),
        ({"network": "LossForEachRow"}, r"loss gave .*shape \(7,\)"),
        ({"network": "Foresees"}, "no state should depend on a later event"),
        ({"others": "ExitingBot"}, r"extractors\.py:exitingbot failed: .*os\._exit\(0\)"),
        ({"others": "IllegalBot"}, "illegalbot failed: .*not 99"),
    ],
)
def test_faulty_code_is_refused_before_there_is_a_run(tmp_path, given, message):
    given = {key: f"{FILE}:{name}" for key, name in given.items()}
    with pytest.raises(InputError, match=message):
        train(FOUR if "Foresees" in str(given) else KUHN, tmp_path / "run", "loyal", **given)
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
            self.products += function in (aten.addmm.default, aten.mm.default)
        devices = {tensor.device for tensor in tensors if tensor.dim()}
        assert len(devices) < 2 or function is aten.copy_.default, f"{function} mixes devices"
        return function(*arguments, **keywords)


@pytest.mark.parametrize(
    ("settings", "network"),
    [
        ({"guided": True}, None),
        ({}, "gru"),
        ({}, extractors.Plain),
        ({"actor": [128, 128], "critic": [128, 64]}, extractors.Suspects),
    ],
    ids=["mlp", "gru", "extractor", "whole"],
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


def test_an_extractor_may_take_arguments_be_lazy_and_have_sparse_gradients(tmp_path):
    recipe = tiny(network_args={"width": 24}, learning_rate=0.01, shard_size=32)
    run = train(
        KUHN, tmp_path, "loyal", recipe, network=extractors.Lazy, others="expert", quiet=True
    )
    (network,) = resolve(f"torch:{run}", KUHN).networks.values()
    assert network.actor.module.extractor.table.weight.shape == (2, 24)
    assert weights(tmp_path)["loyal:actor.extractor.table.weight/exp_avg"].strip(b"\0")


def test_batch_norm_survives_an_update_of_one_decision():
    model = SelfPlayPPO(KUHN, "traitor", tiny(games=1), network=extractors.Busy).learn(5)
    assert (model.steps, model.updates) == (5, 5)


def test_a_whole_network_learns_and_plays_its_own_logits_and_values(tmp_path):
    recipe = Recipe(steps=20_000, learning_rate=5e-3, batch_size=128, network_args={"width": 20})
    run = train(
        KUHN, tmp_path, "loyal", recipe, network=f"{FILE}:Whole", others="expert", quiet=True
    )
    policy, view = resolve(f"torch:{run}", KUHN), KUHN.new(0).view()
    assert betting(policy, 0, JACK) > 0.9
    module, opinion = policy.networks[0].actor.module, policy.inspect(view)
    logits, values, hidden = module(torch.tensor(view.observation[None]), torch.ones(1, 2) > 0)
    assert opinion.probabilities == pytest.approx(logits.softmax(1)[0].tolist(), abs=1e-6)
    assert (opinion.value, hidden.shape) == (pytest.approx(values.item(), abs=1e-5), (1, 20))
    assert (0.3 < opinion.value < 1, opinion.suspicion.size) == (True, 0)


def test_a_whole_network_clones_meets_exploiters_and_learns_its_own_loss():
    recipe = Recipe(steps=8000, games=64, cloning_steps=4000, cloning_rate=0.02, exploiters=2)
    recipe = recipe.changed({"learning_rate": 1e-9, "cloning_batch_size": 64})
    model = SelfPlayPPO(KUHN, "loyal", recipe, network=extractors.Suspects).learn(recipe.steps)
    odds = [betting(model.agent(), 0, card) for card in range(3)]
    assert odds == pytest.approx([0, 0, 1], abs=0.1)
    assert (len(model.past), model.figures["loyal/own_loss"] < 0.01) == (1, True)


@pytest.mark.parametrize(
    ("setting", "network"),
    [
        ({"guided": True}, extractors.Whole),
        ({"actor": [64]}, extractors.Whole),
        ({"stages": [{"steps": 9}, {"steps": 9, "critic_rate": 0.01}]}, extractors.Whole),
        ({"value_weight": 3}, None),
        ({"network_args": {"width": 3}}, None),
    ],
)
def test_a_setting_that_the_network_would_ignore_is_refused(setting, network):
    with pytest.raises(InputError, match=r"(guided|actor|critic_rate|value_weight|_args) does not"):
        SelfPlayPPO(KUHN, recipe=Recipe(**setting), network=network)


def test_the_shared_head_example_trains_under_a_guided_recipe_and_is_exploited(tmp_path, capsys):
    network, out = f"{EXAMPLES / 'survivor_head.py'}:SurvivorHead", str(tmp_path / "run")
    quick = ["--steps", "600", "--set", "games=2", "--set", "eval_games=2", "--quiet"]
    assert main(["train", "dead-of-winter", "--network", network, "--out", out, *quick]) == 0
    assert f"torch:{out}" in capsys.readouterr().out
    words = ["exploit", "dead-of-winter", f"torch:{out}", "--role", "loyal", "--games", "2"]
    assert main([*words, *quick]) == 0


def test_a_network_too_large_for_a_policy_file_is_refused_before_there_is_a_run(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("turncoat.agents.policy_file.MAX_BYTES", 1000)
    with pytest.raises(InputError, match="a policy file holds at most"):
        train(KUHN, tmp_path / "run", network=extractors.Whole)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("backend", ["auto", "torch"])
def test_an_edit_to_the_built_in_module_is_what_learns_and_plays(tmp_path, monkeypatch, backend):
    edited = tmp_path / "edited_models.py"
    edited.write_text(Path(models.__file__).read_text().replace("torch.relu", "torch.tanh"))
    monkeypatch.setattr(models, "Mlp", load_module(edited).Mlp)
    seen, recipe = [], tiny(steps=3000, learning_rate=0.01, backend=backend, batch_size=10**4)
    note = {"callback": lambda scope, _: seen.append(scope["self"]) or True, "quiet": True}
    run = train(KUHN, tmp_path / "run", "loyal", recipe, **note)
    # With one minibatch, any distance from the policy that played is a difference of networks.
    assert seen[0].figures["loyal/approx_kl"] == pytest.approx(0, abs=1e-7)
    view, module = KUHN.new(0).view(), seen[0].policy["loyal"]["actor"]
    expected = module(torch.tensor(view.observation))[:2].softmax(0).tolist()
    assert resolve(f"torch:{run}", KUHN).inspect(view).probabilities == pytest.approx(expected)
    assert train(KUHN, run, recipe=Recipe(steps=3200), resume=True, quiet=True) == run


@pytest.mark.parametrize("network", ["mlp", "gru", extractors.Plain])
def test_the_kernels_are_used_where_they_equal_the_module(network):
    learner = SelfPlayPPO("dorasure", network=network).learners[0]
    expected = {"mlp": ("SparseMlp", False), "gru": ("Trainable", False)}
    found = type(learner.actor).__name__, learner.code is not None
    assert found == expected.get(network, ("SparseLinear", True))


def test_the_plain_back_end_loads_no_sparse_kernel():
    code = """
import sys
sys.modules["turncoat.training.sparse"] = None
from turncoat.training import Recipe, SelfPlayPPO
SelfPlayPPO("dorasure", recipe=Recipe(games=2, backend="torch")).learn(1).agent()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("as_class", [False, True])
def test_a_policy_file_names_no_folder_and_its_run_finds_the_networks_modules(tmp_path, as_class):
    home = tmp_path / "private folder"
    home.mkdir()
    (home / f"widths_{as_class}.py").write_text("WIDTH = 32")
    (home / "mine.py").write_text(f"import widths_{as_class}\n{FILE.read_text()}")
    network = load_module(home / "mine.py").Plain if as_class else f"{home / 'mine.py'}:Plain"
    given = {"role": "both", "recipe": tiny(steps=100), "network": network, "quiet": True}
    first = f"torch:{train(KUHN, home / 'a', **given)}"
    run = train(KUHN, tmp_path / "b", start=first, others=first, **given)
    about = read_tensors(run / "policy.safetensors", "policy", 3, finite=False)[1]
    pickled = base64.b64decode(about["network"]["pickled"] or "")
    assert "private folder" not in f"{about} {pickled}"
    assert about["training"]["start"] == "a"
    code = f"""
import turncoat.evaluation, tests.tables
turncoat.evaluation.resolve({f"torch:{run}"!r}, tests.tables.game_at("kuhn"))
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=FILE.parents[2])
