"""The losses, the advantages, and the two back ends' agreement over whole updates."""

import numpy as np
import pytest
import torch

from tests.tables import game_at
from tests.training.test_memory import ALONE
from tests.training.tiny import tiny
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.training import SelfPlayPPO, losses
from turncoat.training.advantages import trajectories
from turncoat.training.networks.choices import MASKED
from turncoat.training.shaping import potential_weights
from turncoat.training.update import Stage, Update

WINTER = game_at("winter")


def test_the_loss_is_ppos_over_a_masked_categorical():
    generator = torch.Generator().manual_seed(0)
    scores, noise = torch.randn(2, 40, 6, generator=generator)
    masks, actions = noise > 0, noise.argmax(dim=1)
    masks[range(40), actions] = True
    old, advantages, weights = torch.rand(3, 40, generator=generator)
    batch = losses.Minibatch(actions, actions, -2 * old, advantages - 0.5, weights / weights.sum())
    logits = scores.requires_grad_().masked_fill(~masks, MASKED)

    expected = 0
    for row, mask in enumerate(masks):
        odds = torch.distributions.Categorical(logits=scores[row, mask])
        ratio = (odds.log_prob(mask[: actions[row]].sum()) - batch.log_probs[row]).exp()
        gain = min(ratio * batch.advantages[row], ratio.clamp(0.8, 1.2) * batch.advantages[row])
        expected -= batch.weights[row] * (gain + 0.3 * odds.entropy())
    found = losses.ppo_loss(logits, batch, 0.2, 0.3)["loss"]
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(each, scores) for each in (found, expected)))


@pytest.mark.parametrize(
    "settings", [{"central_critic": True}, {"guided": True, "cloning_steps": 1}]
)
def test_both_back_ends_make_the_same_updates(settings):
    game = game_at("winter-5-betrayed")
    recipe = tiny(games=3, league={"current": 1}, learning_rate=1e-4, critic_rate=1e-4, **settings)
    sparse, plain = (
        SelfPlayPPO(game, "both", recipe.changed({"backend": b})) for b in ("auto", "torch")
    )
    plain.collect = lambda _: sparse.experience
    before = sparse.tensors()
    for _ in range(2):
        for model in (sparse, plain):
            model.learn(1, reset_num_timesteps=False)
        assert sparse.figures == pytest.approx(plain.figures, abs=1e-4)
    assert type(sparse.learners[Role.LOYAL].actor) is not type(plain.learners[Role.LOYAL].actor)
    ours, theirs = sparse.tensors(), plain.tensors()
    for name in (name for name in before if "weights" in name):
        moved, apart = (np.linalg.norm(ours[name] - other[name]) for other in (before, theirs))
        assert apart < moved / 50, name


def test_a_loss_of_ones_own_is_the_one_trained_on():
    model = SelfPlayPPO(game_at("kuhn"), "loyal", tiny(learning_rate=0.01))
    model.actor_loss = lambda logits, *_: {"loss": -logits.log_softmax(1)[:, 0].mean()}
    policy = model.learn(1000).agent()
    assert policy.inspect(game_at("kuhn").new(0).view()).probabilities[0] > 0.95


def test_a_central_critic_sees_what_no_seat_does():
    """In Kuhn poker between players who always bet, the two cards decide the result."""
    explained = {}
    for central in (False, True):
        recipe = tiny(games=256, learning_rate=0.01, critic_rate=0.01, central_critic=central)
        model = SelfPlayPPO(game_at("kuhn"), "loyal", recipe, others="greedy")
        model.actor_loss = lambda logits, *_: {"loss": -logits.log_softmax(1)[:, 1].mean()}
        explained[central] = model.learn(6000).figures["loyal/explained_variance"]
    assert explained[False] < 0.8
    assert explained[True] > 0.95


def test_shaping_gives_the_advantages_of_paying_each_rise_of_the_potential():
    recipe = tiny(games=2, shaping={"colony.morale": 2, "seats.hand": -1}, shaping_scale=(1, 0))
    model = SelfPlayPPO(WINTER, "loyal", recipe).learn(1)
    stage = Stage(recipe, False, 0.5, potential_weights(WINTER, recipe.shaping), 0.5, None)
    update = Update(model.learners[Role.LOYAL], Role.LOYAL, model.experience, stage)
    found, returns = update._targets()

    seen, fields = update.inputs.observations.dense(), WINTER.observation_fields
    hands = sum(seen[:, fields[f"seats[{seat}].hand"].start] for seat in range(5))
    potential = 0.5 * (2 * seen[:, fields["colony.morale"].start] - hands)
    values = update.learner.critic.estimate(update.inputs, update.cases).sigmoid().numpy()
    expected, steps = np.zeros(len(seen)), trajectories(update.decisions)
    for rows in (np.flatnonzero(steps == number) for number in np.unique(steps)):
        rewards = np.diff(potential[rows], append=potential[rows[-1]])
        rewards[-1] += update.decisions["reward"][rows[-1]]
        errors, later = rewards + np.diff(values[rows], append=0), 0
        for row, error in zip(rows[::-1], errors[::-1], strict=True):
            expected[row] = later = error + recipe.gae_lambda * later
    assert found == pytest.approx((expected - expected.mean()) / expected.std(), abs=1e-3)
    assert 0 <= returns.min() <= returns.max() <= 1


def test_a_constant_potential_pays_nothing_for_ending_a_game():
    recipe = tiny(games=2, shaping={"colony.morale": 1})
    model = SelfPlayPPO(WINTER, "loyal", recipe).learn(1)
    weights = np.zeros((len(Role), WINTER.observation_size), np.float32)
    stage = Stage(recipe, False, 0, weights, 0.5, None)
    update = Update(model.learners[Role.LOYAL], Role.LOYAL, model.experience, stage)
    unshaped, _ = update._targets()

    seen = update.inputs.observations.dense()
    weights[:, (seen == 1).all(axis=0).argmax()] = -3
    assert (seen @ weights[Role.LOYAL] == -3).all()
    assert update._targets()[0] == pytest.approx(unshaped, abs=1e-3)


@pytest.mark.parametrize("role", list(Role))
def test_rivalry_pays_a_part_of_each_reward_for_the_other_roles_loss(role):
    recipe = tiny(games=40, rivalry=(0.5, 0), league={"current": 1})
    model = SelfPlayPPO(game_at("kuhn"), "both", recipe).learn(1)
    experience, stage = model.experience, Stage(recipe, False, 0.5, None, 0.5, None)
    experience.results["rivals_reward"] = experience.results["game"] / 40 * (1 + role) / 2
    experience.results["rivals_reward"][experience.results["role"] != role] = np.nan
    update = Update(model.learners[role], role, experience, stage)
    own, rivals = update.decisions["reward"], update.decisions["game"] / 40 * (1 + role) / 2
    assert update._rewards() == pytest.approx(0.75 * own + 0.25 * (1 - rivals))


def test_rivalry_is_not_the_exploiters_and_needs_two_sides():
    assert not any(tiny(rivalry=0.3).for_exploiter().rivalry)
    with pytest.raises(InputError, match="rivalry needs a game with two sides"):
        SelfPlayPPO(ALONE, recipe=tiny(rivalry=0.3))


def test_a_potential_names_fields_and_may_hold_for_one_role():
    weights = potential_weights(WINTER, {"colony.morale": 1, "traitor.colony.morale": -3})
    assert weights[:, WINTER.observation_fields["colony.morale"].start].tolist() == [1, -2]
    assert np.count_nonzero(weights) == 2
    with pytest.raises(
        InputError, match="shaping: recall has no field 'ruond'; did you mean 'round'"
    ):
        SelfPlayPPO(ALONE, recipe=tiny(shaping={"ruond": 1}))
