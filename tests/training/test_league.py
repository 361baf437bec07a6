"""Exploiters, priorities, partners, forced exploration, and the losses that steady a policy."""

import io

import numpy as np
import pytest
import torch

from tests.kuhn import BET, KING, PASS
from tests.tables import game_at
from tests.training.test_opponents import seating
from tests.training.test_promises import same
from tests.training.test_rollouts import match_of
from tests.training.test_self_play import JACK, betting
from tests.training.tiny import stop_after, tiny, untrained, weights
from turncoat.agents.policy import Policy, load_policy
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.training import Recipe, SelfPlayPPO, rollouts, train, update
from turncoat.training.actors import DECISION
from turncoat.training.exploration import needless
from turncoat.training.league import League
from turncoat.training.networks.muon import muon_step
from turncoat.training.rollouts import LEARNER, play

KUHN, WINTER = game_at("kuhn"), game_at("winter")
EVERYTHING = {
    "cloning_steps": 300,
    "exploiters": 3,
    "exploiter": {"actor": (64, 64), "cloning_steps": 150, "learning_rate": 2e-3},
    "priority": 2,
    "league": {"current": 2, "past": 1, "expert": 1, "greedy": 1},
    "explore": {"bet": 0.1},
    "anchor": (0.1, 0),
    "actor_belief": 0.1,
    "optimizer": "muon",
}


def test_exploiters_start_afresh_retire_into_the_league_and_are_not_in_the_policy(tmp_path):
    fresh, models = [], []

    def watch(scope, _):
        models.append(model := scope["self"])
        if model.learners[Role.TRAITOR] not in fresh:
            fresh.append(model.learners[Role.TRAITOR])
        return True

    recipe = tiny(**EVERYTHING)
    policy = load_policy(train(KUHN, tmp_path, "loyal", recipe, callback=watch, quiet=True), KUHN)
    assert len(fresh) == 3
    for retired, learner in zip(models[0].league.past, fresh[:2], strict=True):
        assert (list(retired), retired[Role.TRAITOR].guide) == ([Role.TRAITOR], "expert")
        view = KUHN.new(0).view(1)
        last = Policy({Role.TRAITOR: learner.playing()})
        assert Policy(retired).inspect(view).value == last.inspect(view).value
    assert (list(policy.networks), policy.networks[Role.LOYAL].guide) == ([Role.LOYAL], None)
    columns = (tmp_path / "progress.csv").read_text().splitlines()[0].split(",")
    assert [name for name in columns if name.startswith("traitor/reward")] == [
        "traitor/reward_against_current"
    ]


def test_an_exploiter_has_its_own_settings_in_a_run_that_starts_from_a_policy():
    recipe = Recipe(games=8, exploiters=1, teacher="veteran")
    recipe = recipe.with_settings(["exploiter.guided=true", "exploiter.actor=[64]"])
    model = SelfPlayPPO(WINTER, "loyal", recipe, start=SelfPlayPPO(WINTER, "loyal").agent())
    exploiter, own = model.exploiter()[Role.TRAITOR], model.networks()[Role.LOYAL]
    assert (exploiter.guide, exploiter.actor.widths[:-1]) == ("veteran", [64])
    assert (own.guide, own.actor.widths[:-1]) == (None, [128, 128])


def test_each_exploiter_clones_the_teacher_first_if_it_is_told_to():
    stages = []

    def watch(scope, _):
        if figures := scope["self"].figures:
            stage = "traitor/imitation_loss" in figures, "traitor/policy_loss" in figures
            stages.extend([stage] * (stages[-1:] != [stage]))
        return True

    recipe = tiny(steps=4000, exploiters=2, exploiter={"cloning_steps": 800})
    SelfPlayPPO(KUHN, "loyal", recipe).learn(recipe.steps, watch)
    assert stages == [(True, False), (False, True)] * 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"games": 8}, "exploiter: it cannot have its own 'games'"),
        ({"actr": [64]}, "did you mean 'actor'"),
        ({"learning_rate": 7}, "exploiter: learning_rate"),
    ],
)
def test_an_exploiters_settings_are_checked_with_the_recipe(settings, message):
    with pytest.raises(InputError, match=message):
        Recipe().changed({"exploiter": settings})


def test_a_policy_trained_against_exploiters_drops_the_bluff_that_beats_the_baseline(tmp_path):
    recipe = tiny(steps=40_000, games=256, learning_rate=3e-3, entropy=0.1, sample=True)
    bluffs = []
    for exploiters in (0, 2):
        league = {"exploiters": exploiters, "league": {"expert": 1, "current": 6, "past": 2}}
        run = train(KUHN, tmp_path / str(exploiters), "loyal", recipe.changed(league), quiet=True)
        bluffs.append(betting(load_policy(run, KUHN), 0, JACK))
    assert bluffs[0] > 0.9
    assert bluffs[1] < 0.6


def test_a_league_resumes_and_loads_exactly(tmp_path):
    given = {"role": "loyal", "recipe": tiny(**EVERYTHING), "quiet": True}
    train(KUHN, tmp_path / "whole", **given)
    train(KUHN, tmp_path / "parts", callback=stop_after(12), **given)
    assert any(name.startswith("past0:traitor") for name in weights(tmp_path / "parts"))
    train(KUHN, tmp_path / "parts", resume=True, quiet=True)
    assert weights(tmp_path / "parts") == weights(tmp_path / "whole")

    model, file = SelfPlayPPO(KUHN, "loyal", given["recipe"]).learn(1200), io.BytesIO()
    model.save(file)
    loaded = SelfPlayPPO.load(file, device="cpu")
    assert same(*(each.learn(600, reset_num_timesteps=False) for each in (loaded, model)))


def test_an_opponent_is_drawn_by_how_often_it_wins():
    league = League(KUHN, "loyal", tiny(games=3000, priority=2, league={"expert": 1, "random": 3}))
    learners = untrained(KUHN)
    assert league.chances(Role.LOYAL) == pytest.approx([0, 0, 0.25, 0.75])
    results = play(league.matches(learners, 0)[0]).results
    assert (results["rivals_reward"] == 1 - results["reward"]).all()
    results["rivals_reward"] = np.where(results["rival"] == league.names.index("expert"), 0.6, 0.2)
    for _ in range(10):
        league.note(results, 0)
    shares = np.bincount(league.matches(learners, 1)[0].seated[:, 1]) / 3000
    assert shares == pytest.approx([0, 0, 0.75, 0.25], abs=0.03)


def test_so_is_a_past_version():
    league = League(KUHN, "both", tiny(games=2, priority=1))
    league.past = [untrained(KUHN), untrained(KUHN)]
    for role in Role:
        league.priorities.note(role, "past0", np.zeros(10_000))
    met = [league.matches(league.past[0], number)[0].players[1] for number in range(100)]
    assert 0 < sum(each is league.past[0] for each in met) < 12


def test_a_recipes_partners_sit_beside_the_learner_unless_others_are_given():
    recipe = tiny(games=300, partners={"veteran:wary": 3, "greedy": 1}, league={"expert": 1})
    names, roles = seating(WINTER, "loyal", recipe)
    assert set(names[roles == Role.LOYAL]) == {"current", "veteran:wary", "greedy"}
    assert (names == "greedy").sum() < (names == "veteran:wary").sum() / 2
    names, roles = seating(WINTER, "loyal", recipe, partners="random")
    assert set(names[roles == Role.LOYAL]) == {"current", "random"}


def test_a_forced_action_comes_at_its_chance_with_the_networks_own_probability():
    plain, forced = (
        match_of(KUHN, "loyal", games=3000, league={"expert": 1}, explore=explore)
        for explore in ({}, {"pass": 0.4})
    )
    firsts = []
    for match in (plain, forced):
        decisions = play(match).decisions
        firsts.append(decisions[np.unique(decisions["game"], return_index=True)[1]])
    betted, changed = firsts[0]["action"] == BET, firsts[0]["action"] != firsts[1]["action"]
    assert betted[changed].all()
    assert changed[betted].mean() == pytest.approx(0.4, abs=0.04)
    odds = np.exp(firsts[0]["log_prob"]) + np.exp(firsts[1]["log_prob"])
    assert odds[changed] == pytest.approx(1, abs=1e-5)
    assert (plain.seated[:, 0] == LEARNER).all()


def test_forcing_finds_an_action_that_a_policy_never_takes_and_keeps_a_floor_under_bad_ones():
    recipe, learned = tiny(steps=15_000, games=256, learning_rate=0.01, entropy=0), []
    for explore in ({}, {"bet": 0.2}):
        model = SelfPlayPPO(KUHN, "loyal", recipe.changed({"explore": explore}), others="expert")
        never = {"policy": {"loyal:actor.biases.1": torch.tensor([20.0, 0, 0])}}
        model.set_parameters(never, exact_match=False)
        learned.append(model.learn(recipe.steps).agent())
    assert betting(learned[0], 0, JACK) < 0.01
    assert betting(learned[1], 0, JACK) > 0.9
    assert betting(learned[1], 0, JACK, PASS, BET) < 0.05
    rare = np.zeros(4, DECISION)
    rare["log_prob"], rare["action"] = np.log([1e-2, 1e-5, 1e-5, 1e-5]), [BET, BET, BET, PASS]
    dropped = needless(rare, np.array([-1, -1, 1, -1]), np.array([0, 0.2]))
    assert dropped.tolist() == [False, True, False, False]


def test_the_anchor_holds_a_policy_to_its_teacher():
    recipe = tiny(steps=10_000, games=256, learning_rate=5e-3, anchor=3, teacher="greedy")
    model = SelfPlayPPO(KUHN, "loyal", recipe, others="expert").learn(recipe.steps)
    assert betting(model.agent(), 0, JACK, PASS, BET) > 0.8
    assert model.figures["loyal/agreement_with_greedy"] > 0.9


def test_the_actors_belief_head_learns_and_leaves_a_policy_like_any_other(tmp_path):
    recipe, seen = tiny(actor_belief=1, learning_rate=0.01), []
    note = {"callback": lambda scope, _: seen.append(scope["self"]) or True, "quiet": True}
    policy = load_policy(train(KUHN, tmp_path, "loyal", recipe, **note), KUHN)
    assert seen[0].figures["loyal/actor_belief_loss"] < 0.1
    again = SelfPlayPPO(KUHN, "loyal", recipe, start=tmp_path).agent()
    for card in (JACK, KING):
        odds = [betting(each, 0, card) for each in (policy, again, seen[0].agent())]
        assert odds == pytest.approx([odds[0]] * 3, abs=0.01)


def test_sharpness_multiplies_the_logits_that_cloning_finds():
    gaps = []
    for sharpness in (1, 3):
        recipe = tiny(steps=10**6, cloning_steps=10**5, teacher="random", sharpness=sharpness)
        model = SelfPlayPPO(KUHN, "loyal", recipe).learn(1)
        leaning = {"policy": {"loyal:actor.biases.1": torch.tensor([3.0, 0, 0])}}
        model.set_parameters(leaning, exact_match=False)
        gaps.append(model.learn(1, reset_num_timesteps=False).figures["loyal/imitation_loss"])
    assert gaps == pytest.approx([1.55, 0.81], abs=0.25)


@pytest.mark.parametrize("shape", [(200, 64), (64, 128)])
def test_muons_step_keeps_the_directions_and_evens_out_their_sizes(shape):
    momentum = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    momentum *= torch.logspace(0, -1.3, shape[1])
    left, sizes, right = torch.linalg.svd(momentum, full_matrices=False)
    found = left.T @ muon_step(momentum) @ right.T / (0.2 * max(shape) ** 0.5)
    assert sizes.max() > 5 * sizes.min()
    assert 0.6 < found.diag().min() < found.diag().max() < 1.25
    assert (found - found.diag().diag()).abs().max() < 0.02
    assert not muon_step(torch.zeros(shape)).any()


def test_the_weights_are_the_same_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr(rollouts, "NUMBERS_FOR_A_THREAD", 1)
    monkeypatch.setattr(update, "ROWS_FOR_THREADS", 1)
    recipe = tiny(games=9, mix=[{}, {}, {"players": 3}], optimizer="muon", batch_size=512)
    models = [SelfPlayPPO(WINTER, "both", recipe) for _ in range(2)]
    for model, cores in zip(models, (1, 3), strict=True):
        monkeypatch.setattr(rollouts, "usable_cores", lambda cores=cores: cores)
        model.cores = cores
        model.learn(2000)
    assert same(*models)


@pytest.mark.parametrize(
    ("role", "changes", "message"),
    [
        ("both", {"exploiters": 2}, "against one role"),
        ("loyal", {"explore": {"call-voet": 0.1}}, "explore: .*did you mean 'call-vote'"),
        ("loyal", {"teacher": "vetran", "guided": True}, "teacher: .*did you mean 'veteran'"),
        (
            "loyal",
            {"teacher": "vetran", "exploiters": 1, "exploiter": {"guided": True}},
            "teacher: .*did you mean 'veteran'",
        ),
        ("loyal", {"partners": {"current": 1}}, "partners: unknown agent 'current'.*--partners"),
    ],
)
def test_a_league_that_does_not_fit_is_refused(role, changes, message):
    with pytest.raises(InputError, match=message):
        League(WINTER, role, tiny(**changes))
