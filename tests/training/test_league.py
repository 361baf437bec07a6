"""Exploiters, partners, and the losses that steady a policy."""

import io

import pytest
import torch

from tests.kuhn import BET, PASS
from tests.tables import game_at
from tests.training.test_opponents import seating
from tests.training.test_promises import same
from tests.training.test_self_play import JACK, betting
from tests.training.tiny import stop_after, tiny, weights
from turncoat.agents.policy import Policy, load_policy
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.training import Recipe, SelfPlayPPO, train

KUHN, WINTER = game_at("kuhn"), game_at("winter")
EVERYTHING = {
    "cloning_steps": 300,
    "exploiters": 3,
    "exploiter": {"actor": (64, 64), "cloning_steps": 150, "learning_rate": 2e-3},
    "league": {"current": 2, "past": 1, "expert": 1, "greedy": 1},
    "anchor": (0.1, 0),
}


def test_exploiters_retire_into_the_league_and_are_not_in_the_policy(tmp_path):
    fresh, models = [], []

    def watch(scope, _):
        models.append(model := scope["self"])
        if model.learners[Role.TRAITOR] not in fresh:
            fresh.append(model.learners[Role.TRAITOR])
        return True

    recipe = tiny(**EVERYTHING)
    policy = load_policy(train(KUHN, tmp_path, "loyal", recipe, callback=watch, quiet=True), KUHN)
    assert len(fresh) == 3
    for retired, learner in zip(models[0].past, fresh[:2], strict=True):
        assert (list(retired), retired[Role.TRAITOR].guide) == ([Role.TRAITOR], "expert")
        view = KUHN.new(0).view(1)
        last = Policy({Role.TRAITOR: learner.saved(models[0].phase(Role.TRAITOR))})
        assert Policy(retired).inspect(view).value == last.inspect(view).value
    assert (list(policy.networks), policy.networks[Role.LOYAL].guide) == ([Role.LOYAL], None)
    columns = (tmp_path / "progress.csv").read_text().splitlines()[0].split(",")
    assert [name for name in columns if name.startswith("traitor/reward")] == [
        "traitor/reward_against_current"
    ]


def opinion(network, role=Role.TRAITOR):
    return Policy({role: network}).inspect(KUHN.new(0).view(1)).value


def test_each_exploiter_begins_as_the_best_so_far():
    start = SelfPlayPPO(KUHN, "both", tiny(actor=[128], seed=5)).learn(600).agent()
    recipe = Recipe(steps=1500, games=64, exploiters=3, league={"current": 1})
    model, begun = SelfPlayPPO(KUHN, "loyal", recipe, start=start), []
    # The first exploiter will have been the best, and the second worse than their start.
    model._wins_as_exploiter = lambda each: [1, 2, 0][
        [past[Role.TRAITOR] for past in model.past].index(each)
    ]
    collect = model.collect

    def watch(matches, cores):
        if model.turn[1] == len(begun):
            begun.append(opinion(matches[0].players[0][Role.TRAITOR]))
        return collect(matches, cores)

    model.collect = watch
    model.learn(recipe.steps)
    first, best, worst = (opinion(each[Role.TRAITOR]) for each in model.past)
    assert first == opinion(start.networks[Role.TRAITOR])
    assert begun == pytest.approx([first, best, best], abs=1e-5)
    assert min(abs(best - first), abs(best - worst)) > 1e-4


def test_the_best_exploiter_is_the_one_that_wins_most_against_the_learner():
    recipe = tiny(steps=20_000, games=256, learning_rate=5e-3, league={"current": 1}, exploiters=1)
    model = SelfPlayPPO(KUHN, "loyal", recipe)
    untrained = model.learners[Role.TRAITOR].saved(model.phase(Role.TRAITOR))
    trained = SelfPlayPPO(KUHN, "traitor", recipe.changed({"exploiters": 0, "league.random": 1}))
    trained = trained.learn(recipe.steps).networks()[Role.TRAITOR]
    model.recipe = recipe.changed({"games": 4000})
    assert model._wins_as_exploiter(trained) > model._wins_as_exploiter(untrained)


def test_an_exploiter_has_its_own_settings_in_a_run_that_starts_from_a_policy():
    recipe = Recipe(games=8, exploiters=1, teacher="veteran")
    recipe = recipe.with_settings(["exploiter.guided=true", "exploiter.actor=[64]"])
    model = SelfPlayPPO(WINTER, "loyal", recipe, start=SelfPlayPPO(WINTER, "loyal").agent())
    own, exploiter = (model.learners[role].saved(model.phase(role)) for role in Role)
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


def test_a_recipes_partners_sit_beside_the_learner_unless_others_are_given():
    recipe = tiny(games=300, partners={"veteran:wary": 3, "greedy": 1}, league={"expert": 1})
    names, roles = seating(WINTER, "loyal", recipe)
    assert set(names[roles == Role.LOYAL]) == {"current", "veteran:wary", "greedy"}
    assert (names == "greedy").sum() < (names == "veteran:wary").sum() / 2
    names, roles = seating(WINTER, "loyal", recipe, partners="random")
    assert set(names[roles == Role.LOYAL]) == {"current", "random"}


def test_past_versions_of_the_learner_sit_beside_it():
    recipe = tiny(games=400, partners={"past": 3, "greedy": 1}, league={"expert": 1})
    names, roles = seating(WINTER, "loyal", recipe)
    assert set(names[roles == Role.LOYAL]) == {"current", "past", "greedy"}
    assert (names == "past").sum() / (names == "greedy").sum() == pytest.approx(3, abs=0.8)


def test_a_run_with_past_partners_and_exploiters_resumes_exactly(tmp_path):
    recipe = tiny(**EVERYTHING, partners={"past": 1}, snapshots=3, teacher_bonus=2)
    recipe = recipe.changed({"steps": 2400, "games": 2, "cloning_steps": 0, "exploiters": 6})
    given = {"role": "loyal", "recipe": recipe, "quiet": True}
    train(WINTER, tmp_path / "whole", **given)
    train(WINTER, tmp_path / "parts", callback=stop_after(6), **given)
    kept = {
        name.split(":")[1].split(".")[0] for name in weights(tmp_path / "parts") if "past" in name
    }
    assert kept == {"loyal", "traitor"}
    train(WINTER, tmp_path / "parts", resume=True, quiet=True)
    assert weights(tmp_path / "parts") == weights(tmp_path / "whole")


def test_the_anchor_holds_a_policy_to_its_teacher():
    recipe = tiny(steps=10_000, games=256, learning_rate=5e-3, anchor=3, teacher="greedy")
    model = SelfPlayPPO(KUHN, "loyal", recipe, others="expert").learn(recipe.steps)
    assert betting(model.agent(), 0, JACK, PASS, BET) > 0.8
    assert model.figures["loyal/agreement_with_greedy"] > 0.9


@pytest.mark.parametrize("bonus", [1, 2])
@pytest.mark.parametrize("backend", ["auto", "torch"])
def test_the_teachers_logit_rises_by_the_bonus_and_no_further(bonus, backend):
    recipe = tiny(steps=16_000, games=256, learning_rate=(1e-2, 1e-4), teacher="greedy")
    anchored = {"anchor": 100, "teacher_bonus": bonus, "partners": {"past": 1}, "backend": backend}
    model = SelfPlayPPO(KUHN, "loyal", recipe.changed(anchored), others="expert")
    before = betting(model.agent(), 0, JACK, PASS, BET)
    after = betting(model.learn(recipe.steps).agent(), 0, JACK, PASS, BET)
    moved = torch.tensor([before, after]).logit().diff().item()
    assert moved == pytest.approx(bonus, abs=0.15)


def test_a_bonus_with_no_anchor_is_refused():
    with pytest.raises(InputError, match="teacher_bonus changes the anchor, which is 0"):
        SelfPlayPPO(KUHN, "loyal", tiny(teacher_bonus=1))


def test_sharpness_multiplies_the_logits_that_cloning_finds():
    gaps = []
    for sharpness in (1, 3):
        recipe = tiny(steps=10**6, cloning_steps=10**5, teacher="random", sharpness=sharpness)
        model = SelfPlayPPO(KUHN, "loyal", recipe).learn(1)
        leaning = {"policy": {"loyal:actor.biases.1": torch.tensor([3.0, 0, 0])}}
        model.set_parameters(leaning, exact_match=False)
        gaps.append(model.learn(1, reset_num_timesteps=False).figures["loyal/imitation_loss"])
    assert gaps == pytest.approx([1.55, 0.81], abs=0.25)


@pytest.mark.parametrize(
    ("role", "changes", "message"),
    [
        ("both", {"exploiters": 2}, "against one role"),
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
        SelfPlayPPO(WINTER, role, tiny(**changes))
