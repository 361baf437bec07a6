"""The compiled arithmetic of networks, held against NumPy's and torch's plain forms."""

import itertools

import numpy as np
import pytest
import torch

from turncoat.agents.networks.export import exported, imported
from turncoat.agents.networks.mlp import Tower, draw, pick
from turncoat.agents.networks.sparse import OutputIndex, Sparse
from turncoat.agents.networks.stack import Layer
from turncoat.compiler.language import entry
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, f32, i32, i64
from turncoat.core.cores import Cores
from turncoat.training.experience import MASKED, Choices, Inputs
from turncoat.training.models import Mlp
from turncoat.training.sparse.mlp import SparseMlp
from turncoat.training.sparse.weights import Weights
from turncoat.training.trainable import Trainable


def sparse_rows(rows, width, based=False):
    random = np.random.default_rng(0)
    counts = random.integers(0, 9, (rows, width), "u1") * (random.random((rows, width)) < 0.3)
    counts[0], counts[-1] = 0, 255
    scale = (1 / random.integers(1, 7, width)).astype(np.float32)
    observations = Sparse.of_counts(counts, scale, counts[1] if based else None)
    return observations, np.minimum(counts * scale, 1)


def layers_of(*sizes):
    random = np.random.default_rng(1)
    drawn = (random.normal(0, a**-0.5, (a + 1, b)) for a, b in itertools.pairwise(sizes))
    return [Layer(both[:-1].astype("f4"), both[-1].astype("f4")) for both in drawn]


def wanted_of(masks):
    bounds, columns = np.r_[0, masks.sum(axis=1).cumsum()], masks.nonzero()[1].astype(np.int32)
    return Choices(OutputIndex(bounds, columns))


def both_back_ends(*sizes):
    mean, gain = np.random.default_rng(2).random((2, sizes[0]), np.float32) + np.float32([[0], [1]])
    networks = [
        kind(Mlp(sizes[0], sizes[1:]), torch.device("cpu")) for kind in (SparseMlp, Trainable)
    ]
    state = {"mean": mean / 4, "gain": gain}
    for depth, layer in enumerate(layers_of(*sizes)):
        state[f"weights.{depth}"], state[f"biases.{depth}"] = layer
    for network in networks:
        network.restore(state)
    return networks


def outputs_of(network, observations, columns):
    inputs = Inputs(observations)
    return network.outputs(network.weights(inputs), inputs, Choices(OutputIndex.of_table(columns)))


@pytest.mark.parametrize("based", [False, True])
def test_sparse_rows_hold_the_observations_and_give_their_moments(based):
    observations, expected = sparse_rows(20, 70, based)
    observations, order = (
        Sparse.stacked([observations, observations.rows(np.array([3, 1]))]),
        [*range(20), 3, 1],
    )
    assert observations.dense() == pytest.approx(expected[order], abs=1e-7)
    weights = np.linspace(-1, 1, 70, dtype=np.float32)
    assert observations.dot(weights) == pytest.approx(expected[order] @ weights, abs=1e-5)
    mean, variance = observations.column_moments()
    assert mean == pytest.approx(expected[order].mean(0), abs=1e-6)
    assert variance == pytest.approx(expected[order].var(0), abs=1e-6)


@pytest.mark.parametrize("outgrown", [False, True])
def test_rows_whose_terms_lie_in_one_array_are_stacked_without_a_copy(outgrown):
    observations, expected = sparse_rows(20, 70)
    count = len(observations.terms)
    whole = np.zeros(3 * count, observations.terms.dtype)
    rooms = [whole[2 * count :], whole[:count].copy() if outgrown else whole[5 : count + 5]]
    for room in rooms:
        room[:] = observations.terms
    stacked = Sparse.stacked([observations._replace(terms=room) for room in rooms])
    assert stacked.dense() == pytest.approx(np.vstack([expected, expected]), abs=1e-7)
    assert np.shares_memory(stacked.terms, whole) != outgrown


@pytest.mark.parametrize("sizes", [(70, 3), (70, 128, 64, 101)])
def test_a_tower_in_play_adds_its_terms_one_by_one_in_the_order_of_its_inputs(sizes):
    """Stored policies play as they did only while every rounding stays the same."""
    layers, (observations, values) = layers_of(*sizes), sparse_rows(70, sizes[0])
    tower, alone = Tower(layers), Sparse.of_row(values[66])
    for weights, bias in layers:
        inputs, values = np.maximum(values, 0), np.tile(bias, (len(values), 1))
        for column, line in zip(inputs.T, weights, strict=True):
            values += column[:, None] * line
    assert (tower(observations) == values).all()
    assert (tower(alone) == values[66]).all()


@pytest.mark.parametrize(
    ("rows", "sizes"), [(2, (5, 64, 3)), (64, (70, 64, 128, 12)), (150, (128, 128, 192, 64, 70))]
)
def test_the_sparse_back_end_has_the_outputs_and_gradients_of_plain_torch(rows, sizes):
    (observations, values), towers = sparse_rows(rows, sizes[0], based=True), both_back_ends(*sizes)
    masks = np.random.default_rng(2).random((rows, sizes[-1])) < 0.4
    masks[:, -1] = True
    inputs, every = Inputs(observations), towers[1].module(torch.from_numpy(values)).detach()
    for tower, shards in zip(towers, (2, 1), strict=True):

        def loss(weights, some, tower=tower):
            table = tower.outputs(weights, inputs.rows(some), wanted_of(masks[some]))
            expected = every[some][torch.from_numpy(masks[some])]
            torch.testing.assert_close(table[table != MASKED], expected, atol=1e-4, rtol=1e-4)
            assert (table[:, -1] != MASKED).all()
            return {"loss": table.logsumexp(dim=1).square().mean()}

        tower.backward(
            inputs, loss, np.split(np.arange(rows), shards), [1 / shards] * shards, Cores(2)
        )
        played = exported(tower.tensors())(sparse_rows(rows, sizes[0])[0])
        assert played == pytest.approx(every.numpy(), abs=1e-4)
    gradients = ([each.grad for each in tower.module.parameters()] for tower in towers)
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=2e-3)


def test_importing_undoes_exporting():
    weights = both_back_ends(70, 128, 64, 5)[0].tensors()
    again = imported(exported(weights), weights["mean"], weights["gain"])
    assert again.keys() == weights.keys()
    for name in weights:
        np.testing.assert_allclose(again[name], weights[name], atol=1e-5)


def test_a_wrong_shape_never_reaches_compiled_code():
    observations, tower = sparse_rows(2, 70)[0], both_back_ends(70, 64, 3)[0]
    for attempt in (
        lambda: Tower(layers_of(69, 64, 3))(observations),
        lambda: Tower(layers_of(70, 65, 3))(observations),
        lambda: Tower([*layers_of(70, 64), *layers_of(128, 3)])(observations),
        lambda: Tower(layers_of(70, 3))(sparse_rows(3, 70, based=True)[0]),
        lambda: Weights.of(layers_of(70, 3)),
        lambda: outputs_of(tower, observations, np.array([[0], [3]])),
        lambda: outputs_of(tower, observations, np.array([[0], [-1]])),
        lambda: outputs_of(tower, observations, np.array([[0]])),
    ):
        with pytest.raises(ValueError, match="expected"):
            attempt()


def test_a_table_of_choices_says_which_column_each_action_is_in():
    choices = wanted_of(np.array([[0, 1, 0, 1], [1, 1, 1, 1], [0, 0, 1, 1]], bool))
    table = choices.padded(choices.index.columns, -1)
    assert table.tolist() == [[-1, -1, 1, 3], [0, 1, 2, 3], [-1, -1, 2, 3]]
    assert choices.places(np.array([1, 0, 3])).tolist() == [2, 0, 3]
    assert (choices.unpadded(table) == choices.index.columns).all()
    with pytest.raises(ValueError, match="expected"):
        choices.places(np.array([0, 0, 3]))


def test_pick_draws_from_the_softmax_of_the_legal_scores():
    count, odds = 20_000, np.array([0.1, 0, 0.6, 0.3])
    scores = np.tile(np.log([0.1, 5, 0.6, 0.3], dtype=np.float32), (count, 1))
    masks = np.tile((odds > 0).astype(np.int8), (count, 1))
    when = np.column_stack([np.arange(count) // 50, np.zeros(count, int), np.arange(count) % 50])
    actions = pick(scores, masks, when, sample=True)
    assert np.bincount(actions) / count == pytest.approx(odds, abs=0.012)
    assert set(pick(scores, masks, when, sample=False)) == {2}


@entry
def drawn(scores: Array[f32], legal: Array[i32], moment: Array[i64], log_prob: Array[f32]) -> int:
    action, log_prob[0] = draw(scores, legal, moment, True)
    return action


def test_a_draw_gives_the_log_probability_of_its_action():
    odds, log_prob, found = {0: 0.1, 2: 0.6, 3: 0.3}, np.zeros(1, np.float32), set()
    scores, legal = np.log(list(odds.values()), dtype=np.float32) + 3, np.array(list(odds), "i4")
    for seed in range(100):
        found.add(action := call(drawn, scores, legal, np.array([seed, 0, 0]), log_prob))
        assert np.exp(log_prob[0]) == pytest.approx(odds[action], rel=1e-5)
    assert found == set(odds)


@pytest.mark.parametrize("score", [np.nan, np.inf, -np.inf])
def test_pick_is_legal_even_if_the_scores_overflowed(score):
    scores, masks = np.full((1, 3), score, np.float32), np.array([[0, 1, 1]], np.int8)
    assert pick(scores, masks, np.zeros((1, 3), np.int64), sample=True)[0] in (1, 2)
