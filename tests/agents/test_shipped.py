"""The policies that ship as `trained`."""

import pytest

from turncoat import Game
from turncoat.agents.policy import SHIPPED
from turncoat.agents.policy_file import read_policy
from turncoat.evaluation import evaluate
from turncoat.training.recipe import Recipe, shipped_recipe

each_policy = pytest.mark.parametrize(
    ("name", "role", "options", "games"),
    [
        ("dorasure", "cooperative", {}, 3000),
        ("dead-of-winter", "cooperative", {"mode": "cooperative"}, 1500),
        ("dead-of-winter", "loyal", {"betrayer": "always"}, 300),
        ("dead-of-winter", "traitor", {}, 500),
    ],
)


@each_policy
def test_it_beats_expert(name, role, options, games):
    results = evaluate(Game(name, **options), ["trained", "expert"], role=role, games=games)
    assert results.difference("trained", "expert").interval[0] > 0


@each_policy
def test_it_is_a_whole_run_of_the_shipped_recipe_on_the_shipped_pack(name, role, options, games):
    game, recipe = Game(name, **options), shipped_recipe(name, role)
    made = read_policy(SHIPPED / f"{name}-{role}.safetensors", game)[1].training
    settings = {key: value for key, value in made["recipe"].items() if key in Recipe.model_fields}
    assert Recipe(**settings) == recipe
    trained_on = Game(name, **game.settings.as_stored(made["options"]))
    assert (made["role"], made["content_hash"]) == (role, trained_on.content_hash)
    assert made["steps"] >= recipe.steps


def test_together_they_take_under_20_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 20_000_000
