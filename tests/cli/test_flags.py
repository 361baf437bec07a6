import argparse

import pytest

from turncoat.cli.flags import _GAME_OPTIONS, whole_number
from turncoat.core.registry import GAMES, find_engine


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1_000_000_000_000_000_001", 10**18 + 1),
        ("1.000000000000000001e18", 10**18 + 1),
        ("+9007199254740993", 2**53 + 1),
        (" 2.5e3 ", 2500),
    ],
)
def test_a_whole_number_is_read_exactly(text, number):
    assert whole_number(0, 2**63)(text) == number


@pytest.mark.parametrize(
    "text", ["", "nan", "inf", "-1", "1e999999999", "1,000", "9007199254740992.5"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(argparse.ArgumentTypeError, match="whole number"):
        whole_number(0, 2**63)(text)


def test_help_lists_every_option_of_our_games():
    options = {name for game in GAMES for name in find_engine(game).options.model_fields}
    assert options <= set(_GAME_OPTIONS)
