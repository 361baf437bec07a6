"""Users' own packs, from `turncoat content` to a game."""

import re

import gymnasium
import pytest

from tests import kuhn
from tests.tables import DORASURE, both_games
from turncoat import Game
from turncoat.cli import main
from turncoat.core import registry


@pytest.fixture
def check(tmp_path, capsys):
    def run(text, *flags):
        (tmp_path / "mine.toml").write_text(text)
        status = main(["content", "check", str(tmp_path / "mine.toml"), *flags])
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("name", "revision"),
    [("dorasure", None), *(("dead-of-winter", revision) for revision in (None, 0, 1, 2))],
)
def test_an_exported_pack_is_the_shipped_game(name, revision, tmp_path, capsys):
    path, flags = str(tmp_path / "pack.toml"), ["--revision", str(revision)]
    assert main(["content", "export", name, path, *flags * (revision is not None)]) == 0
    assert main(["content", "check", path]) == 0
    assert "matches the shipped pack" in capsys.readouterr().out
    mine, shipped = Game(name, content=path), Game(name, revision=revision)
    assert (mine.content_hash, mine.options) == (shipped.content_hash, shipped.options)
    assert (mine.pack, bytes(mine.content)) == (shipped.pack, bytes(shipped.content))


@pytest.mark.parametrize("revision", [0, 1])
def test_a_whole_pack_is_never_played_as_another_revision(revision, tmp_path):
    path = str(tmp_path / "pack.toml")
    main(["content", "export", "dead-of-winter", path, "--revision", str(revision)])
    with pytest.raises(ValueError, match=f"is a pack for revision {revision}, not {1 - revision}"):
        Game("dead-of-winter", path, revision=1 - revision)


@both_games
def test_export_refuses_a_revision_that_the_game_lacks(name, tmp_path, capsys):
    assert main(["content", "export", name, str(tmp_path / "pack.toml"), "--revision", "3"]) == 2
    assert "there is no revision 3" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_differences_lie_over_the_revision_in_play_or_the_one_that_they_name(check):
    text = 'game = "dead-of-winter"\nformat = 1\n'
    for flags, lines, revision in (
        ([], "", 2),
        (["--revision", "1"], "", 1),
        (["--revision", "0"], "", 0),
        ([], "revision=0", 0),
    ):
        output = check(text + lines, *flags)[1]
        shipped = Game("dead-of-winter", revision=revision).content_hash
        assert f"revision {revision}. Its content hash is {shipped}" in output
    for bad in ("3", "-1", "true", '"one"'):
        assert (
            "revision should be a whole number from 0 to 2" in check(f"{text}revision = {bad}")[1]
        )


def test_a_change_of_order_counts_only_by_position_and_is_then_reported(check, tmp_path):
    main(["content", "export", "dead-of-winter", str(tmp_path / "all.toml")])
    lines = "cards.pistol = 3\n", "cards.shotgun = 1\n"
    text = (tmp_path / "all.toml").read_text().replace("".join(lines), "".join(reversed(lines)))
    assert "It matches the shipped pack" in check(text)[1]
    status, output = check(f"by_position = true\n{text}")
    assert (status, "matches" in output) == (0, False)
    assert "locations.police-station.cards: the order differs" in output


def test_an_entry_called_source_is_content_like_any_other(check):
    status, output = check('game = "dorasure"\n[quests.source]\nskill = "lore"\ntarget = 2')
    assert (status, output.splitlines()[1:]) == (0, ["  quests.source: added"])
    assert Game("dorasure").content_hash not in output


def test_a_pack_that_needs_other_options_is_valid_with_a_note(check):
    status, output = check('game = "dead-of-winter"\nremove = ["objectives.we-need-more-samples"]')
    assert status == 0
    assert "It needs other options, such as --objective random" in output


def test_a_registered_game_is_checked_at_its_own_player_counts(check, monkeypatch):
    monkeypatch.setattr(registry, "_registered", {"kuhn": kuhn.ENGINE})
    status, output = check('game = "kuhn"')
    assert (status, output.splitlines()[1:]) == (0, ["  It matches the shipped pack."])


def test_export_does_not_overwrite_unasked(tmp_path, capsys):
    path = tmp_path / "pack.toml"
    path.write_text("mine")
    assert main(["content", "export", "dorasure", str(path)]) == 2
    assert ("--force" in capsys.readouterr().err, path.read_text()) == (True, "mine")
    assert main(["content", "export", "dorasure", str(path), "--force"]) == 0
    assert Game("dorasure", content=path).pack == Game("dorasure").pack


def test_a_pack_of_differences_changes_only_those(check, tmp_path):
    status, output = check('game = " Dorasure"\n[Heroes.Ninja]\nLife = 7\n')
    assert (status, output.splitlines()[1:]) == (0, ["  heroes.ninja.life: now 7"])
    env = gymnasium.make(DORASURE, content=tmp_path / "mine.toml", heroes=["ninja", "paladin"])
    observation, _ = env.reset(seed=0)
    field = env.unwrapped.game.observation_fields["heroes[0].life"]
    assert observation[field.slice] * field.high == pytest.approx(7)
    assert env.unwrapped.game.content_hash != Game("dorasure").content_hash


def test_an_entry_can_be_removed(check):
    status, output = check('game = "dorasure"\nremove = ["heroes.prince"]\n')
    assert status == 0
    assert "heroes.prince: removed" in output
    assert "cannot be played by 5" in output


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[heroes.ninja]\nlief = 9", r"heroes\.ninja: unknown key 'lief'; did you mean 'life'"),
        ("[heros.ninja]\nlife = 9", "did you mean 'heroes'"),
        ("[heroes.ninja]\nlife = 900", r"heroes\.ninja\.life: should be less .* \(found 900\)"),
        ("[heroes.ninja]\nlife = true", "true and false are not allowed"),
        ("[heroes.ninja]\nlife = 2.5", r"heroes\.ninja\.life: .*integer"),
        ("[heroes.ninjas]\nlife = 9", r"heroes\.ninjas\.\w+: is missing"),
        ('remove = ["heroes.ninjas"]', "did you mean 'ninja'"),
        ('remove = "heroes"', "should be a list"),
        ("format = 2", "upgrade Turncoat"),
        ('complete = "yes"', "true or false"),
        ("heroes = 3", "heroes: should be"),
    ],
)
def test_an_error_names_the_file_the_entry_and_the_fix(check, text, cause):
    status, output = check(f'game = "dorasure"\n{text}\n')
    assert status == 2
    assert re.search(rf"mine\.toml.*{cause}", output)


def test_a_pack_names_its_own_game(check, tmp_path):
    assert "does not name its game" in check("format = 1")[1]
    assert "did you mean 'dorasure'" in check('game = "dorasur"')[1]
    check('game = "dorasure"')
    with pytest.raises(ValueError, match="is a pack for 'dorasure', not for 'dead-of-winter'"):
        Game("dead-of-winter", content=tmp_path / "mine.toml")
