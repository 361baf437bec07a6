import codecs
import pickle
import shutil
from pathlib import Path

import pytest

from tests.dead_of_winter.bots.tables import played
from tests.dead_of_winter.scene import game_of
from turncoat.dead_of_winter.bots.veteran.style import (
    DEFAULT,
    FOLDER,
    LEAST,
    MOST,
    NAMES,
    STYLES,
    read_style,
    settings,
)
from turncoat.dead_of_winter.bots.veteran.traits import Plan
from turncoat.dead_of_winter.vocabulary import Measure, Symbol
from turncoat.errors import InputError
from turncoat.evaluation import resolve

SAMPLE = Path(__file__).parents[2] / "samples" / "style-1.toml"
HEAD = 'format = "turncoat-style"\nversion = 1\n'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mine.toml"


@pytest.mark.parametrize("name", [DEFAULT, *STYLES])
def test_a_copy_of_a_shipped_style_is_valid_and_the_same(name, file):
    shutil.copy(FOLDER / f"{name}.toml", file)
    assert bytes(read_style(file)) == bytes(read_style(name))


def test_the_sample_changes_what_it_names_and_inherits_the_rest():
    style, parent = read_style(SAMPLE), read_style("saboteur")
    plan, given = Plan.WEEKS_OF_DARKNESS, settings(SAMPLE)
    assert (style.sabotages, style.trades) == (True, False)
    assert (style.loyal[plan].exile, style.betrayer[plan].daring) == (0.35, 2.5)
    assert given["weights.reserve.food"] == 2
    assert style.cooperative[plan].zeal[Measure.FOOD] == 3 * given["weights.zeal.food"]
    assert style.loyal[plan].reserve[Symbol.FUEL] == parent.loyal[plan].reserve[Symbol.FUEL]


def test_remove_drops_what_would_be_inherited(file):
    file.write_text(HEAD + 'remove = ["betrayer", "plans"]')
    style = read_style(file)
    assert len({bytes(traits) for traits in (*style.loyal, *style.betrayer)}) == 1


def test_a_file_is_an_agent_that_outlives_the_file(file):
    shutil.copy(SAMPLE, file)
    agent = resolve(f"veteran:{file}", game_of())
    file.unlink()
    assert bytes(pickle.loads(pickle.dumps(agent)).style) == bytes(read_style(SAMPLE))


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
def test_a_file_as_windows_saves_it_reads_the_same(mark, encoding, file):
    file.write_bytes(mark + SAMPLE.read_text().replace("\n", "\r\n").encode(encoding))
    assert bytes(read_style(file)) == bytes(read_style(SAMPLE))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("[weights]\ncalm = 1", "not a Turncoat style file"),
        (HEAD.replace("1", "2"), "upgrade Turncoat"),
        (HEAD + 'extends = "sleepr"', "extends: .*'sleeper'"),
        (HEAD + "[weights]\nexlie = 0.5", "unknown key 'exlie'.*exile"),
        (HEAD + "[weights]\nexile = 1.5", r"weights\.exile: .*less than or equal to 1"),
        (HEAD + "[weights]\npace = 0", r"weights\.pace: .*greater than or equal to 0\.05"),
        (HEAD + "[weights]\ncalm = nan", r"weights\.calm: .*finite"),
        (HEAD + "[weights]\ncalm = true", r"weights\.calm: true and false"),
        (HEAD + "[weights]\ncalm = 0,5", "not valid TOML.*line 4"),
        (HEAD + "[betrayer]\nreserve = 1", r"betrayer\.reserve: .*table"),
        (HEAD + "[switches]\ntrades = 2", r"switches\.trades"),
        (HEAD + "[plans.kill-all.standard]\ncalm = 1", "unknown key 'kill-all'.*kill-them"),
        (HEAD + "[plans.kill-them]\ncalm = 1", "unknown key 'calm'.*standard"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, message, file):
    file.write_text(text)
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        resolve(f"veteran:{file}", game_of())


@pytest.mark.parametrize("values", [LEAST, MOST], ids=["least", "most"])
def test_weights_at_their_limits_still_play_whole_games(values, file):
    lines = [f"{name} = {value}" for name, value in zip(NAMES, values, strict=True)]
    file.write_text(HEAD + 'remove = ["betrayer", "plans"]\n[weights]\n' + "\n".join(lines))
    assert played(f"veteran:{file}", f"veteran:{file}", 40, objective="random")["rounds"] >= 1
