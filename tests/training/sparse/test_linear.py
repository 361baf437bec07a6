"""A user's network gives the same outputs and gradients, whether or not its input is sparse."""

import copy
import pickle

import pytest
import torch
from torch import nn
from torch.nn import functional

from tests.tables import game_at
from tests.training import extractors
from tests.training.sparse.test_mlp import sparse_rows
from tests.training.tiny import tiny
from turncoat.agents.networks.sparse import Sparse
from turncoat.training import SelfPlayPPO
from turncoat.training.sparse.linear import SparseInput

WIDTH = 70


def changed_through_numpy(layer, values):
    values.numpy()[:, 3] = 7
    return layer(values)


def changed_through_a_view(layer, values):
    before = layer(values).detach()
    values[:, :5].mul_(2)
    return before + layer(values)


def in_bfloat16(layer, values):
    with torch.autocast("cpu"):
        return layer(values).float()


SPARSE = {
    "linear": lambda layer, x: layer(x).tanh(),
    "flattened": lambda layer, x: layer(nn.Flatten()(x.float())),
    "twice": lambda layer, x: layer(x) * layer(x).relu_(),
    "no bias": lambda layer, x: functional.linear(x, layer.weight, None),
    "derived weights": lambda layer, x: functional.linear(x, layer.weight.sin(), -layer.bias),
    "asks its shape": lambda layer, x: layer(x) * len(x) / x.shape[1] / x.size(0) * x.dim(),
}
DENSE = {
    "skips ahead": lambda layer, x: torch.cat([layer(x), x], dim=1),
    "slices": lambda layer, x: x[:, :9] @ layer.weight[:, :9].T,
    "in place": lambda layer, x: layer(x.sub_(0.5)),
    "reshaped": lambda layer, x: layer(x.flatten().view(-1, 1, WIDTH))[:, 0],
    "by keyword": lambda layer, x: functional.linear(input=x, weight=layer.weight),
    "a vector of weights": lambda layer, x: functional.linear(x, layer.weight[0], None),
    "copied": lambda layer, x: layer(copy.deepcopy(x)),
    "as a list": lambda layer, x: layer(torch.tensor(x.tolist())),
    "doubles": lambda layer, x: functional.linear(x.double(), layer.weight.double(), None),
    "through numpy": changed_through_numpy,
    "through a view": changed_through_a_view,
    "autocast": in_bfloat16,
}


@pytest.mark.parametrize("outputs", [5, 128])
@pytest.mark.parametrize("name", SPARSE | DENSE)
def test_outputs_and_gradients_are_those_of_the_ordinary_tensor(name, outputs, monkeypatch):
    rows, _ = sparse_rows(150, WIDTH, based=True)
    ordinary, forward = torch.from_numpy(rows.dense()), (SPARSE | DENSE)[name]
    if name in SPARSE:
        monkeypatch.delattr(Sparse, "dense")
    found = []
    for values in (ordinary, SparseInput(rows)):
        torch.manual_seed(0)
        layer = nn.Linear(WIDTH, outputs)
        result = forward(layer, values)
        assert type(result) is torch.Tensor
        (result * torch.randn(result.shape)).sum().backward()
        found.append((result, layer.weight.grad, layer.bias.grad))
    torch.testing.assert_close(*found, atol=2e-4, rtol=1e-4)


@pytest.mark.filterwarnings("ignore:.*torch.jit.*")
def test_code_that_runs_outside_python_reads_it_too():
    rows, expected = sparse_rows(9, WIDTH, based=True)
    layer = nn.Linear(WIDTH, 64)
    found = torch.jit.script(layer)(SparseInput(rows))
    torch.testing.assert_close(found, layer(torch.tensor(expected)))


def test_a_layer_of_the_wrong_width_fails_as_it_would_in_torch():
    with pytest.raises(RuntimeError, match="shapes cannot be multiplied"):
        nn.Linear(WIDTH + 1, 64)(SparseInput(sparse_rows(9, WIDTH)[0]))


class Normalised(extractors.Plain):
    def __init__(self, observation_space):
        super().__init__(observation_space)
        self.layer = nn.utils.spectral_norm(self.layer)


@pytest.mark.parametrize("network", [extractors.Plain, Normalised])
def test_both_back_ends_train_a_users_network_alike_and_its_copy_plays_alike(network):
    game, models = game_at("dorasure"), []
    for backend in ("auto", "torch"):
        recipe = tiny(games=4, backend=backend)
        models.append(SelfPlayPPO(game, recipe=recipe, network=network).learn(1))
    sparse, plain = (model.learners[0].playing(model.phase()).actor for model in models)
    assert (pickle.loads(pickle.dumps(sparse))._reader is not None, plain._reader) == (True, None)

    based = models[0].experience.inputs.observations
    for rows in (based, based, Sparse.of_values(based.dense())):
        assert sparse(rows) == pytest.approx(plain(rows), abs=1e-6)
