"""The tables at which tests of the shared code are run."""

import copy
import functools
import pickle

import pytest

import turncoat
from resistance.engine import ENGINE as RESISTANCE
from tests import kuhn

TABLES = {
    "dorasure": ("dorasure", {}),
    "dorasure-2-easy": ("dorasure", {"players": 2, "difficulty": "easy"}),
    "dorasure-5": ("dorasure", {"players": 5, "rules": "errata"}),
    "winter": ("dead-of-winter", {}),
    "winter-2": ("dead-of-winter", {"players": 2}),
    "winter-3-rulebook": ("dead-of-winter", {"players": 3, "rules": "rulebook"}),
    "winter-5-betrayed": (
        "dead-of-winter",
        {"players": 5, "betrayer": "always", "objective": "random"},
    ),
    "winter-revision-0": (
        "dead-of-winter",
        {"revision": 0, "rules": "rulebook", "betrayer": "likely", "hardcore": True},
    ),
    "winter-revision-1": ("dead-of-winter", {"revision": 1, "players": 3, "betrayer": "likely"}),
    "kuhn": (kuhn.ENGINE, {}),
}
EXAMPLES = {
    "resistance": (RESISTANCE, {}),
    "resistance-4-open": (RESISTANCE, {"players": 4, "spies": 1, "open_votes": True}),
}

every_table = pytest.mark.parametrize("table", TABLES)
every_table_and_example = pytest.mark.parametrize("table", TABLES | EXAMPLES)
both_copies = pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))], ids=["deepcopy", "pickle"]
)
both_games = pytest.mark.parametrize("name", ["dorasure", "dead-of-winter"])


@functools.cache
def game_at(table):
    name, options = (TABLES | EXAMPLES)[table]
    return turncoat.Game(name, **options)


DORASURE, WINTER = "turncoat/Dorasure-v0", "turncoat/DeadOfWinter-v2"

every_seating = pytest.mark.parametrize(
    ("env_id", "options"),
    [
        pytest.param(DORASURE, {}, id="dorasure"),
        pytest.param(DORASURE, {"players": 3, "seat": 2, "others": "greedy"}, id="dorasure-seat"),
        pytest.param(WINTER, {}, id="winter"),
        pytest.param(WINTER, {"role": "traitor", "others": "random"}, id="winter-traitor"),
        pytest.param(WINTER, {"seat": "all", "players": 5}, id="winter-all"),
        pytest.param(WINTER, {"players": 2}, id="winter-two"),
    ],
)
