import numpy as np
import pytest
import torch

from tests.tables import game_at
from tests.training.tiny import scrambled
from turncoat.training.losses import Choices
from turncoat.training.network import pick
from turncoat.training.sparse import Sparse


def observations(rows, width):
    random = np.random.default_rng(0)
    counts = (random.integers(0, 9, (rows, width)) * (random.random((rows, width)) < 0.3)).astype(
        "u1"
    )
    counts[0], counts[-1] = 0, 255
    scale = (1 / random.integers(1, 7, width)).astype(np.float32)
    return Sparse.of_counts(counts, scale), np.minimum(counts * scale, 1)


def test_products_equal_dense_ones():
    seen, dense = observations(20, 70)
    seen, dense = Sparse.stacked([seen, seen.rows(np.array([3, 1]))]), dense[[*range(20), 3, 1]]
    random = np.random.default_rng(1)
    weights, bias, other = (random.normal(size=size) for size in ((70, 128), 128, (22, 128)))
    assert seen.times(weights, bias) == pytest.approx(dense @ weights + bias, abs=1e-4)
    assert seen.transposed_times(other) == pytest.approx(dense.T @ other, abs=1e-4)
    mean, variance = seen.column_moments()
    assert (mean, variance) == (
        pytest.approx(dense.mean(0), abs=1e-5),
        pytest.approx(dense.var(0), abs=1e-5),
    )


@pytest.mark.parametrize("shape", [(69, 64), (70, 65)])
def test_a_wrong_shape_never_reaches_compiled_code(shape):
    with pytest.raises(ValueError, match="expected"):
        observations(2, 70)[0].times(np.zeros(shape), np.zeros(shape[1]))


def test_a_tower_has_the_outputs_and_gradients_of_its_dense_form():
    game = game_at("dorasure")
    tower, (seen, dense) = scrambled(game).actor, observations(9, game.observation_size)
    expected = (torch.from_numpy(dense) - tower.mean) * tower.gain
    for depth, (weights, bias) in enumerate(zip(tower.weights, tower.biases, strict=True)):
        expected = (expected.relu() if depth else expected) @ weights + bias
    assert tower.frozen()(seen) == pytest.approx(expected.detach().numpy(), abs=1e-3)
    gradients = (
        torch.autograd.grad(out.square().mean(), list(tower.parameters()))
        for out in (tower(seen), expected)
    )
    for found, wanted in zip(*gradients, strict=True):
        torch.testing.assert_close(found, wanted, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("trust", [None, 1.5])
def test_the_softmax_over_legal_actions_equals_a_masked_categorical(trust):
    random = np.random.default_rng(2)
    outputs = torch.tensor(30 * random.normal(size=(40, 13)), dtype=torch.float32)
    masks = (random.random((40, 12)) < 0.3).astype(np.int8)
    actions, advice = random.integers(12, size=(2, 40))
    masks[range(40), actions] = masks[range(40), advice] = 1
    logits = outputs[:, :-1].clone()
    if trust:
        logits[range(40), advice] += trust + outputs[:, -1]
    expected = torch.distributions.Categorical(
        logits=logits.masked_fill(torch.tensor(masks == 0), -1e9)
    )
    choices = Choices(outputs, masks, advice, trust)
    torch.testing.assert_close(choices.log_prob(actions), expected.log_prob(torch.tensor(actions)))
    torch.testing.assert_close(choices.entropy(), expected.entropy())


def test_pick_draws_from_the_softmax_of_the_legal_scores():
    count, odds = 20_000, np.array([0.1, 0, 0.6, 0.3])
    scores = np.tile(np.log([0.1, 5, 0.6, 0.3], dtype=np.float32), (count, 1))
    masks = np.tile((odds > 0).astype(np.int8), (count, 1))
    when = np.column_stack([np.arange(count) // 50, np.zeros(count, int), np.arange(count) % 50])
    actions, log_probs = pick(scores, masks, when, sample=True)
    assert np.bincount(actions) / count == pytest.approx(odds, abs=0.012)
    assert np.exp(log_probs) == pytest.approx(odds[actions], rel=1e-5)
    assert set(pick(scores, masks, when, sample=False)[0]) == {2}


@pytest.mark.parametrize("score", [np.nan, np.inf, -np.inf])
def test_pick_is_legal_even_if_the_scores_overflowed(score):
    scores, masks = np.full((1, 3), score, np.float32), np.array([[0, 1, 1]], np.int8)
    assert pick(scores, masks, np.zeros((1, 3), np.int64), sample=True)[0][0] in (1, 2)
