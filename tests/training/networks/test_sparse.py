"""The compiled arithmetic of networks, held against NumPy's and torch's plain forms."""

import itertools

import numpy as np
import pytest
import torch

from tests.training.tiny import dense
from turncoat.agents.networks.mlp import CASES, Tower, draw, pick
from turncoat.agents.networks.sparse import OutputIndex, Sparse
from turncoat.agents.networks.stack import Layer
from turncoat.compiler.language import entry
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, f32, i32, i64
from turncoat.errors import InputError
from turncoat.training import losses
from turncoat.training.actors import DECISION
from turncoat.training.learner import TorchTower
from turncoat.training.networks.choices import choices
from turncoat.training.networks.weights import Weights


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
    return OutputIndex(np.r_[0, masks.sum(axis=1).cumsum()], masks.nonzero()[1].astype(np.int32))


@pytest.mark.parametrize("based", [False, True])
def test_sparse_rows_hold_the_observations_and_give_their_moments(based):
    observations, expected = sparse_rows(20, 70, based)
    observations, order = (
        Sparse.stacked([observations, observations.rows(np.array([3, 1]))]),
        [*range(20), 3, 1],
    )
    assert dense(observations) == pytest.approx(expected[order], abs=1e-7)
    mean, variance = observations.column_moments()
    assert mean == pytest.approx(expected[order].mean(0), abs=1e-6)
    assert variance == pytest.approx(expected[order].var(0), abs=1e-6)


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
def test_a_tower_in_training_has_the_outputs_and_gradients_of_its_dense_form(rows, sizes):
    layers, (observations, inputs) = layers_of(*sizes), sparse_rows(rows, sizes[0], based=True)
    tower, random = TorchTower(layers), np.random.default_rng(2)
    tower.standardise(*random.random((2, sizes[0])) / 4)
    masks = random.random((rows, sizes[-1])) < 0.4
    plain = [[torch.tensor(part, requires_grad=True) for part in layer] for layer in layers]
    every = torch.from_numpy((inputs - tower.mean) * tower.gain)
    for depth, (weights, bias) in enumerate(plain):
        every = (every.relu() if depth else every) @ weights + bias
    expected, found = every[torch.from_numpy(masks)], tower(observations, wanted_of(masks))
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
    assert torch.equal(tower.estimate(observations, wanted_of(masks)), found)
    played = tower.frozen()(sparse_rows(rows, sizes[0])[0])
    assert played == pytest.approx(every.detach().numpy(), abs=1e-4)

    (found.square().mean() + expected.square().mean()).backward()
    gradient = Weights(sizes, tower.numbers.grad.numpy()).layers()
    for ours, theirs in zip(itertools.chain(*gradient), itertools.chain(*plain), strict=True):
        torch.testing.assert_close(torch.from_numpy(ours), theirs.grad, atol=1e-5, rtol=1e-3)


def test_a_step_is_adams_after_clipping_and_a_loss_that_is_not_finite_is_refused():
    tower = TorchTower(layers_of(5, 64, 3))
    twin = tower.numbers.detach().clone().requires_grad_()
    optimiser = torch.optim.Adam([twin], 0.01, betas=(0.9, 0.99))
    for scale in (1e-3, 10, 1e-2):
        tower.descend(scale * tower.numbers.square().sum(), 0.01, 0.5)
        optimiser.zero_grad()
        (scale * twin.square().sum()).backward()
        torch.nn.utils.clip_grad_norm_(twin, 0.5)
        optimiser.step()
    with pytest.raises(InputError, match="diverged"):
        tower.descend(tower.numbers.sum() * np.nan, 0.01, 0.5)
    torch.testing.assert_close(tower.numbers, twin)


def test_a_wrong_shape_never_reaches_compiled_code():
    observations, tower = sparse_rows(2, 70)[0], TorchTower(layers_of(70, 64, 3))
    for attempt in (
        lambda: Tower(layers_of(69, 64, 3))(observations),
        lambda: Tower(layers_of(70, 65, 3))(observations),
        lambda: Tower([*layers_of(70, 64), *layers_of(128, 3)])(observations),
        lambda: Tower(layers_of(70, 3))(sparse_rows(3, 70, based=True)[0]),
        lambda: Weights.of(layers_of(70, 3)),
        lambda: tower(observations, OutputIndex.of_table(np.array([[0], [3]]))),
        lambda: tower(observations, OutputIndex.of_table(np.array([[0], [-1]]))),
        lambda: tower(observations, OutputIndex.of_table(np.array([[0]]))),
    ):
        with pytest.raises(ValueError, match="expected"):
            attempt()


@pytest.mark.parametrize("trust", [None, 1.5])
@pytest.mark.parametrize("spread", [1, 30])
def test_the_softmax_over_legal_actions_equals_a_masked_categorical(trust, spread):
    random, decisions = np.random.default_rng(2), np.zeros(40, DECISION)
    outputs = (spread * torch.tensor(random.normal(size=(40, 13)))).float().requires_grad_()
    masks = random.random((40, 13)) < 0.3
    decisions["action"], decisions["advice"] = actions, advice = random.integers(12, size=(2, 40))
    masks[range(40), actions] = masks[range(40), advice] = masks[:, -1] = True
    logits = outputs[:, :-1].clone()
    if trust:
        logits[range(40), advice] += trust + outputs[:, -1]
    odds = torch.distributions.Categorical(logits=logits.where(torch.tensor(masks[:, :-1]), -1e9))
    expected = (*odds.log_prob(torch.tensor(np.array([actions, advice]))), odds.entropy())
    found = choices(outputs[torch.tensor(masks)], wanted_of(masks), decisions, trust)
    for ours, theirs in zip(found, expected, strict=True):
        torch.testing.assert_close(ours, theirs)
        shares = torch.tensor(random.normal(size=40)).float()
        gradients = (torch.autograd.grad(each, outputs, shares, True) for each in (ours, theirs))
        torch.testing.assert_close(*gradients)


def test_the_critic_learns_the_value_of_the_true_case_and_a_belief_in_it():
    random = np.random.default_rng(3)
    every = torch.tensor(random.normal(size=(9, 2 * CASES))).float()
    cases, returns = random.integers(CASES, size=9, dtype="i1"), random.random(9, np.float32)
    columns = losses.critic_outputs(cases, beliefs=True).columns.reshape(9, -1)
    outputs, chosen = every.gather(1, torch.tensor(columns).long()), (range(9), cases.tolist())
    value, belief = every[chosen].sigmoid().numpy(), every[:, CASES:].softmax(1)[chosen].numpy()
    surprise = -(returns * np.log(value) + (1 - returns) * np.log(1 - value))
    assert losses.value_loss(outputs, returns).item() == pytest.approx(surprise.mean(), 1e-5)
    assert losses.belief_loss(outputs, cases).item() == pytest.approx(-np.log(belief).mean(), 1e-5)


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
