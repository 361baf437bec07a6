"""The losses, the advantages, and the two back ends' agreement over whole updates."""

import copy

import numpy as np
import pytest
import torch

from tests.tables import game_at
from tests.training import extractors
from tests.training.test_memory import ALONE, FOUR
from tests.training.test_promises import same
from tests.training.tiny import tiny
from turncoat.core.cores import Cores
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.training import Recipe, SelfPlayPPO, losses, rollouts
from turncoat.training.advantages import trajectories
from turncoat.training.experience import MASKED
from turncoat.training.ppo import Update
from turncoat.training.recipe import Phase
from turncoat.training.shaping import potential_weights
from turncoat.training.trainable import Trainable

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


@pytest.mark.parametrize("settings", [{"shard_size": 40}, {"guided": True, "cloning_steps": 1}])
def test_both_back_ends_make_the_same_updates(settings):
    game = game_at("winter-5-betrayed")
    recipe = tiny(
        steps=10**5,
        games=3,
        league={"current": 1},
        learning_rate=1e-4,
        critic_rate=1e-4,
        **settings,
    )
    sparse, plain = (
        SelfPlayPPO(game, "both", recipe.changed({"backend": b})) for b in ("auto", "torch")
    )
    plain.collect = lambda *_: sparse.experience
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


def update_of(model, steps=0, **changes):
    phase = Phase(model.recipe.changed(changes), steps)
    return Update(model.learners[Role.LOYAL], model.experience, phase)


def test_shaping_gives_the_advantages_of_paying_each_rise_of_the_potential():
    recipe = tiny(games=2, shaping={"colony.morale": 2, "seats.hand": -1}, shaping_scale=(1, 0))
    model = SelfPlayPPO(WINTER, "loyal", recipe).learn(1)
    update = update_of(model, steps=recipe.steps // 2)
    found, returns = update.targets()

    seen, fields = update.inputs.observations.dense(), WINTER.observation_fields
    hands = sum(seen[:, fields[f"seats[{seat}].hand"].start] for seat in range(5))
    potential = 0.5 * (2 * seen[:, fields["colony.morale"].start] - hands)
    values = update.values()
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
    model = SelfPlayPPO(WINTER, "loyal", tiny(games=2)).learn(1)
    unshaped, seen = update_of(model).targets()[0], update_of(model).inputs.observations.dense()
    sums = {name: seen[:, each.slice].sum(1) for name, each in WINTER.observation_fields.items()}
    constant = next(name for name, total in sums.items() if (total == 1).all())
    shaped = update_of(model, shaping={constant: -3}).targets()[0]
    assert shaped == pytest.approx(unshaped, abs=1e-3)


def test_partial_credit_pays_a_loss_by_the_seats_last_observation_and_leaves_a_win():
    recipe = Recipe(steps=10**5, games=8, value_lambda=1, partial_credit={"colony.round": 0.8})
    model = SelfPlayPPO(WINTER, "loyal", recipe, start="trained").learn(1)
    update = update_of(model, steps=recipe.steps // 2)
    rounds = update.inputs.observations.dense()[:, WINTER.observation_fields["colony.round"].start]
    steps, won = trajectories(update.decisions), update.decisions["reward"] == 1
    last = np.array([rounds[steps == number][-1] for number in steps])
    assert 0 < won.mean() < 1
    assert update.targets()[1] == pytest.approx(np.where(won, 1, 0.4 * last), abs=0.01)


def test_team_reward_pays_each_seat_its_roles_mean():
    model = SelfPlayPPO(FOUR, "loyal", tiny(value_lambda=1), others="random").learn(1)
    decisions = update_of(model).decisions
    assert (decisions["reward"] != decisions["team_reward"]).any()
    for paid in ("reward", "team_reward"):
        returns = update_of(model, team_reward=paid == "team_reward").targets()[1]
        assert returns.tolist() == decisions[paid].tolist()


def test_team_credit_values_a_decision_by_the_next_one_of_any_seat():
    model = SelfPlayPPO("dorasure", recipe=tiny(games=2, value_lambda=0)).learn(1)
    values, decisions = update_of(model).values(), update_of(model).decisions
    for team in (False, True):
        returns = update_of(model, team_credit=team).targets()[1]
        for row, (game, seat, reward) in enumerate(decisions[["game", "seat", "reward"]].tolist()):
            later = (decisions["game"] == game) & (team | (decisions["seat"] == seat))
            later[: row + 1] = False
            assert returns[row] == (values[later.argmax()] if later.any() else reward)


def test_a_step_is_adams_on_the_clipped_gradient_of_the_whole_minibatch():
    recipe = tiny(batch_size=10**4, shard_size=16, actor_share=0.5, max_grad_norm=1e-3)
    model = SelfPlayPPO(game_at("kuhn"), "loyal", recipe.changed({"backend": "torch"})).learn(1)
    update, actor = update_of(model), model.learners[Role.LOYAL].actor
    twin, moments = copy.deepcopy(actor.module), copy.deepcopy(actor.optimizer.state_dict())
    update.run(np.random.default_rng(0))

    optimiser = torch.optim.Adam(twin.parameters())
    optimiser.load_state_dict(moments)
    update.learner.actor = Trainable(twin, actor.device)
    update.actor_terms([], np.arange(len(update.decisions)))["loss"].backward()
    assert torch.nn.utils.clip_grad_norm_(twin.parameters(), 1e-3) > 2e-3
    optimiser.step()
    torch.testing.assert_close(list(twin.parameters()), list(actor.module.parameters()))


def test_a_loss_that_is_not_finite_is_refused_and_takes_no_step():
    model = SelfPlayPPO(game_at("kuhn"), "loyal", tiny())
    model.actor_loss = lambda logits, *_: {"loss": logits.sum() * np.nan}
    with pytest.raises(InputError, match="diverged"):
        model.learn(1)
    assert all(each.isfinite().all() for each in model.policy.parameters())


def test_the_clip_fraction_is_the_share_of_ratios_beyond_the_range():
    log_probs, zeros = torch.tensor([0.5, 0.2, 0.45, 0.9]).log(), torch.zeros(4, dtype=torch.int64)
    batch = losses.Minibatch(zeros, zeros, log_probs, torch.ones(4), torch.ones(4) / 4)
    assert losses.ppo_loss(torch.zeros(4, 2), batch, 0.2, 0)["clip_fraction"] == 0.5


@pytest.mark.parametrize("network", [None, extractors.Suspects, extractors.Busy])
def test_the_weights_are_the_same_on_any_number_of_cores(monkeypatch, network):
    monkeypatch.setattr(rollouts, "NUMBERS_FOR_A_THREAD", 1)
    monkeypatch.setattr("turncoat.training.self_play.ROWS_FOR_THREADS", 1)
    recipe = Recipe(games=6, mix=[{}, {}, {"players": 3}], shard_size=100, batch_size=512)
    models = [SelfPlayPPO(WINTER, "both", recipe, network=network) for _ in range(2)]
    for model, cores in zip(models, (1, 3), strict=True):
        model.cores = Cores(cores)
        model.learn(1).learn(1)
    assert same(*models)
    assert models[0].learners[Role.LOYAL].shardable == (network is not extractors.Busy)


def test_a_potential_names_fields_and_may_hold_for_one_role():
    weights = potential_weights(WINTER, {"colony.morale": 1, "traitor.colony.morale": -3})
    assert weights[:, WINTER.observation_fields["colony.morale"].start].tolist() == [1, -2]
    assert np.count_nonzero(weights) == 2
    with pytest.raises(
        InputError, match="shaping: recall has no field 'ruond'; did you mean 'round'"
    ):
        SelfPlayPPO(ALONE, recipe=tiny(shaping={"ruond": 1}))
