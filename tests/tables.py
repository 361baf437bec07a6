"""The tables at which tests of the shared code are run."""

import functools

import pytest

import turncoat
from tests import kuhn

TABLES = {
    "dorasure": ("dorasure", {}),
    "dorasure-2-easy": ("dorasure", {"players": 2, "difficulty": "easy"}),
    "dorasure-5": ("dorasure", {"players": 5}),
    "winter": ("dead-of-winter", {}),
    "winter-2": ("dead-of-winter", {"players": 2}),
    "winter-3-rulebook": ("dead-of-winter", {"players": 3, "rules": "rulebook"}),
    "winter-5-betrayed": (
        "dead-of-winter",
        {"players": 5, "betrayer": "always", "objective": "random"},
    ),
    "kuhn": (kuhn.ENGINE, {}),
}

every_table = pytest.mark.parametrize("table", TABLES)
both_games = pytest.mark.parametrize("name", ["dorasure", "dead-of-winter"])


@functools.cache
def game_at(table):
    name, options = TABLES[table]
    return turncoat.Game(name, **options)
