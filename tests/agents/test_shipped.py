"""The policies that ship as `trained` and `trained-N`."""

import pytest

from turncoat import Game, InputError
from turncoat.agents.names import locate
from turncoat.agents.policy import NEWEST, SHIPPED, Policy, shipped_file
from turncoat.agents.policy_file import read_policy
from turncoat.evaluation import evaluate, resolve
from turncoat.evaluation.suite import STRANGERS
from turncoat.training import SelfPlayPPO
from turncoat.training.recipe import SHIPPED as RECIPES
from turncoat.training.recipe import Recipe, shipped_recipe

WINTER = "dead-of-winter"
ANY_OBJECTIVE = {"mode": "cooperative", "objective": "random"}
FROM_THE_POLICY = "network", "memory", "actor", "critic", "guided", "cloning_steps"
NEWER_THAN_THE_POLICIES = "shard_size", "eval_every", "eval_games"
ONLY_FOR_IMITATION = "teacher", "cloning_rate", "cloning_batch_size", "sharpness"
SHIPPED_ROLES = [
    ("dorasure", "cooperative"),
    *((WINTER, role) for role in ("cooperative", "loyal", "traitor")),
]


@pytest.mark.parametrize(
    ("name", "role", "options", "weaker", "others", "games"),
    [
        ("dorasure", "cooperative", {}, "expert", None, 3000),
        (WINTER, "cooperative", ANY_OBJECTIVE, "expert", None, 400),
        (WINTER, "loyal", {"betrayer": "never"}, "trained-1", None, 150),
        (WINTER, "loyal", {"betrayer": "always"}, "veteran", "veteran", 300),
        (WINTER, "traitor", {}, "veteran", "veteran", 400),
        (WINTER, "traitor", {"rules": "rulebook"}, "veteran", "veteran", 400),
    ],
)
def test_it_beats_its_rival(name, role, options, weaker, others, games):
    game = Game(name, **options)
    results = evaluate(game, ["trained", weaker], role=role, others=others, games=games)
    assert results.difference("trained", weaker).interval[0] > 0


def test_the_loyal_policy_seldom_exiles_anyone_when_there_is_no_betrayer():
    results = evaluate(Game(WINTER, betrayer="never"), "trained", role="loyal", games=2000)
    assert results.results[0].averages["wrong_exiles"] <= 0.05


@pytest.mark.parametrize(("name", "role"), [*SHIPPED_ROLES, (WINTER, "both")])
def test_it_is_the_whole_run_that_the_manual_lists_on_the_shipped_pack(name, role):
    made = read_policy(shipped_file(name, role), Game(name))[1].training
    recipe = shipped_recipe(name, made["role"])
    if name == WINTER:
        recipe = recipe.with_file(RECIPES / f"trained-{NEWEST}" / f"{made['role']}.toml")
        from_both = role in ("loyal", "traitor")
        assert made["start"] == (shipped_file(name, "both").name if from_both else "trained-2")
    recipe = recipe.changed({"seed": made["recipe"]["seed"]})
    settings = {key: value for key, value in made["recipe"].items() if key in Recipe.model_fields}
    used, unused = Recipe(**settings), set(FROM_THE_POLICY if made.get("start") else ())
    unused |= set(() if name == WINTER else NEWER_THAN_THE_POLICIES)
    unused |= set(() if any(each.imitates for each in used.each_stage()) else ONLY_FOR_IMITATION)
    own = {key: value for key, value in used.exploiter.items() if key not in FROM_THE_POLICY}
    used = used.model_copy(update={"exploiter": own})
    assert used.model_dump(exclude=unused) == recipe.model_dump(exclude=unused)
    trained_on = Game(name, **Game(name).settings.as_stored(made["options"]))
    assert made["content_hash"] == trained_on.content_hash
    assert made["steps"] >= recipe.steps
    assert not (made.get("start") or "").startswith("/")


@pytest.mark.parametrize("file", sorted(RECIPES.rglob("*.toml")), ids=lambda file: file.stem)
def test_no_shipped_recipe_meets_the_suites_strangers(file):
    for recipe in Recipe().with_file(file).each_stage():
        assert not {*recipe.league, *recipe.partners, recipe.teacher} & {*STRANGERS, "trained"}


@pytest.mark.parametrize("mode", ["standard", "cooperative"])
def test_trained_is_the_newest_that_can_play_the_revision(mode):
    for revision, version in ((0, 2), (1, 2), (2, 3)):
        game = Game(WINTER, mode=mode, revision=revision)
        assert locate("trained", game) == locate(f"trained-{version}", game)
    with pytest.raises(InputError, match="for this one, name trained-2"):
        resolve("trained-3", game.with_options(revision=1))


def test_in_dorasure_the_third_version_is_the_second():
    game = Game("dorasure")
    assert locate("trained", game) == locate("trained-2", game)
    values = {resolve(f"trained-{n}", game).inspect(game.new(0).view()).value for n in (2, 3)}
    assert len(values) == 1


def test_a_version_that_lacks_a_role_keeps_the_earlier_policy():
    assert shipped_file(WINTER, "loyal", NEWEST + 1) == shipped_file(WINTER, "loyal")
    assert shipped_file(WINTER, "loyal") != shipped_file(WINTER, "loyal", 1)


@pytest.mark.parametrize(("name", "role"), SHIPPED_ROLES)
def test_it_plays_with_no_guide(name, role):
    networks = read_policy(shipped_file(name, role), Game(name))[0]
    assert {network.guide for network in networks.values()} == {None}


def test_one_run_can_start_from_both_roles():
    started = SelfPlayPPO(WINTER, "both", start="trained").networks()
    assert [network.actor.widths[:-1] for network in started.values()] == [[256, 256]] * 2


def test_one_run_can_start_from_two_shapes():
    networks = SelfPlayPPO(WINTER, "loyal", Recipe(actor=(64,))).networks()
    networks |= SelfPlayPPO(WINTER, "traitor").networks()
    started = SelfPlayPPO(WINTER, "both", start=Policy(networks)).networks()
    assert [network.actor.widths[:-1] for network in started.values()] == [[64], [128, 128]]


def test_it_is_saved_as_one_file_that_plays_both_roles_alike(tmp_path):
    game = Game(WINTER, betrayer="always")
    resolve("trained", game).save(tmp_path / "both.safetensors")
    policies = [resolve(name, game) for name in ("trained", tmp_path / "both.safetensors")]
    for view in map(game.new(0).view, range(4)):
        assert len({(each.inspect(view).value, each.inspect(view).team) for each in policies}) == 1


def test_together_they_take_under_20_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.rglob("*.safetensors")) < 20_000_000
