import subprocess
import sys

import pytest

from turncoat.errors import InputError
from turncoat.training import Recipe

LEAGUE = Recipe().league


def test_a_recipe_loads_no_torch():
    code = "import sys; from turncoat.training import Recipe; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("lines", "league"),
    [
        (["league.expert=1", "league.greedy=3"], LEAGUE | {"expert": 1, "greedy": 3}),
        (["League.Search:50 = 2"], LEAGUE | {"search:50": 2}),
        (['league."trained-1"=2'], LEAGUE | {"trained-1": 2}),
        (["league={trained=1}"], {"trained": 1}),
        (["league={trained=1}", "league.past=2"], {"trained": 1, "past": 2}),
        (["league.past=2", "league={trained=1}"], {"trained": 1}),
        (["league.past=2", "league={trained=1}", "league.past=3"], {"trained": 1, "past": 3}),
    ],
)
def test_a_dotted_setting_changes_one_entry_and_a_whole_table_replaces_all(lines, league):
    assert Recipe().with_settings(lines).league == league


@pytest.mark.parametrize(
    ("text", "merges"),
    [
        ("league.greedy = 3", True),
        ("version = 2\n[league]\ngreedy = 3", True),
        ("version = 2\n League = { greedy = 3 }", False),
        ("league = { greedy = 3 }", False),
        ("version = 1\n[league]\ngreedy = 3", False),
        ("version = 3\nnetwork_args.note = '''\nleague = 1'''\n[league]\ngreedy = 3", True),
        ("version = 1\nleague.greedy = 3", False),
    ],
)
def test_a_files_table_merges_unless_it_is_whole_or_was_written_to_replace(tmp_path, text, merges):
    (tmp_path / "recipe.toml").write_text(text)
    expected = (LEAGUE if merges else {}) | {"greedy": 3}
    assert Recipe().with_file(tmp_path / "recipe.toml").league == expected


def test_shaping_takes_fields_names_however_their_dots_are_written(tmp_path):
    (tmp_path / "recipe.toml").write_text('shaping = { colony.morale = 1, "colony.food" = 2 }')
    recipe = Recipe().with_file(tmp_path / "recipe.toml")
    recipe = recipe.with_settings(["shaping.seats[0].hand=-3", "shaping.colony.food=4"])
    assert recipe.shaping == {"colony.morale": 1, "colony.food": 4, "seats[0].hand": -3}


@pytest.mark.parametrize("key", ["learning_rate", "critic_rate", "entropy", "shaping_scale"])
def test_one_number_is_a_constant_schedule(key):
    assert getattr(Recipe().with_settings([f"{key}=3e-4"]), key) == (3e-4, 3e-4)
    assert getattr(Recipe(**{key: 0.01}), key) == (0.01, 0.01)


def test_a_word_needs_no_quotes_and_a_seed_stays_exact():
    recipe = Recipe().with_settings(
        ["network=GRU", "guided=True", "seed=1_000_000_000_000_000_001"]
    )
    assert (recipe.network, recipe.guided, recipe.seed) == ("gru", True, 10**18 + 1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("leage.expert=1", "did you mean 'league'"),
        ("league.expert=many", "league.expert: should be a valid number"),
        ("league.expert=true", "league.expert: .*true"),
        ("learning_rate=[1e-3]", "learning_rate"),
        ("learning_rate=true", "true and false are not allowed"),
        ("network=lstm", "'mlp' or 'gru'"),
        ("shaping.colony.morale=nan", "finite"),
        ("mix.players=3", "mix: should be a valid list"),
    ],
)
def test_a_bad_setting_is_named(line, message):
    with pytest.raises(InputError, match=message):
        Recipe().with_settings([line])


def read(folder, text):
    (folder / "recipe.toml").write_text(text)
    return Recipe().with_file(folder / "recipe.toml")


def test_a_heading_with_no_version_is_refused_where_its_two_meanings_differ(tmp_path):
    with pytest.raises(InputError, match=r"\[league\] may change entries or replace them all"):
        read(tmp_path, "[league]\nexpert = 1")
    assert read(tmp_path, "[partners]\nexpert = 1").partners == {"expert": 1}


def test_an_earlier_file_opens_without_its_removed_settings_and_says_so(tmp_path, caplog):
    text = 'optimizer = "muon"\npriority = 0\ngames = 9\n[exploiter]\noptimizer = "muon"'
    assert read(tmp_path, f"version = 2\n{text}") == Recipe(games=9)
    assert [record.args[1] for record in caplog.records] == ["optimizer", "exploiter.optimizer"]
    with pytest.raises(InputError, match="is no longer a setting"):
        read(tmp_path, f"version = 3\n{text}")


STAGED = """
version = 3
games = 8
cloning_steps = 50

[[stages]]
steps = 100
league = { expert = 1 }

[[stages]]
steps = 300
games = 16
league.greedy = 2

[[stages]]
steps = 600
[stages.league]
past = 3
"""


def test_each_stage_changes_the_one_before_and_only_the_first_clones(tmp_path):
    recipe = read(tmp_path, STAGED)
    found = [
        (s.steps, s.games, s.cloning_steps, sum(s.league.values())) for s in recipe.each_stage()
    ]
    assert (recipe.steps, found) == (1000, [(100, 8, 50, 1), (300, 16, 0, 3), (600, 16, 0, 6)])
    assert Recipe(**recipe.model_dump(mode="json")) == recipe


def test_a_later_setting_holds_in_every_stage_and_steps_are_shared_out(tmp_path):
    stages = (
        read(tmp_path, STAGED).with_settings(["games=5", "league.past=9", "steps=50"]).each_stage()
    )
    found = [(each.steps, each.games, each.league["past"]) for each in stages]
    assert found == [(5, 5, 9), (15, 5, 9), (30, 5, 9)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[stages]]\ngames = 3", r"stages\[0\]: steps is missing"),
        ("[[stages]]\nsteps = 9\n[[stages]]\nsteps = 9\ngames = 0", r"stages\[1\]: games"),
        ("[[stages]]\nsteps = 9\ngamse = 3", "did you mean 'games'"),
        ("[[stages]]\nsteps = 9\nseed = 3", "seed holds for the whole run"),
        ("steps = 5\n[[stages]]\nsteps = 9", "the stages have 9 in all"),
        ("[stages]\nsteps = 9", "stages: should be a valid list"),
        ("stages = [3]", r"stages\[0\]: should be a valid dictionary"),
    ],
)
def test_a_bad_stage_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
