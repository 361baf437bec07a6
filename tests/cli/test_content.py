"""Users' own packs, from `turncoat content` to a game."""

import re

import gymnasium
import pytest

from tests.tables import DORASURE, both_games
from turncoat import Game
from turncoat.cli import main


@pytest.fixture
def check(tmp_path, capsys):
    def run(text):
        (tmp_path / "mine.toml").write_text(text)
        status = main(["content", "check", str(tmp_path / "mine.toml")])
        return status, "".join(capsys.readouterr())

    return run


@both_games
def test_an_exported_pack_is_the_shipped_game(name, tmp_path, capsys):
    path = str(tmp_path / "pack.toml")
    assert main(["content", "export", name, path]) == main(["content", "check", path]) == 0
    assert "matches the shipped pack" in capsys.readouterr().out
    mine, shipped = Game(name, content=path), Game(name)
    assert (mine.content_hash, bytes(mine.content)) == (
        shipped.content_hash,
        bytes(shipped.content),
    )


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
