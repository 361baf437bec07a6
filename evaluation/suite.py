"""Fixed benchmarks. Any change to a suite's scenarios, seeds or sizes needs a new version."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from turncoat.errors import InputError, suggestion
from turncoat.files.schema import tidy


class Scenario(NamedTuple):
    name: str
    options: dict[str, Any]
    seed: int


class Suite(NamedTuple):
    """`options` hold in every scenario, and choose the content that the suite is played with."""

    name: str
    games: int
    scenarios: tuple[Scenario, ...]
    options: Mapping[str, Any] = MappingProxyType({})


_DORASURE = (
    Scenario("2-players", {"players": 2}, 900_001),
    Scenario("3-players", {"players": 3}, 900_002),
    Scenario("4-players", {"players": 4}, 900_003),
    Scenario("5-players", {"players": 5}, 900_004),
    Scenario("4-players-easy", {"players": 4, "difficulty": "easy"}, 900_005),
)
_WINTER = (
    Scenario("3-players", {"players": 3}, 900_001),
    Scenario("4-players", {"players": 4}, 900_002),
    Scenario("5-players", {"players": 5}, 900_003),
    Scenario("4-players-rulebook", {"players": 4, "rules": "rulebook"}, 900_004),
    Scenario("4-players-any-objective", {"players": 4, "objective": "random"}, 900_005),
    Scenario("2-players-cooperative", {"players": 2, "mode": "cooperative"}, 900_006),
    Scenario("4-players-cooperative", {"players": 4, "mode": "cooperative"}, 900_007),
)
_SUITES: dict[str, dict[str, tuple[int, tuple[Scenario, ...], dict[str, Any]]]] = {
    "standard-1": {
        "dorasure": (2000, _DORASURE, {}),
        "dead-of-winter": (500, _WINTER, {"revision": 0}),
    },
    "standard-2": {
        "dorasure": (2000, _DORASURE, {}),
        "dead-of-winter": (500, _WINTER, {"revision": 1}),
    },
}
_NEWEST = {"standard": "standard-2"}


def find_suite(name: str, game: str) -> Suite:
    """A suite by its versioned name, or its newest version by its bare name."""
    key = _NEWEST.get(tidy(name), tidy(name))
    if game not in _SUITES.get(key, ()):
        raise InputError(f"{game} has no suite {name!r}; {suggestion(key, [*_NEWEST, *_SUITES])}")
    games, scenarios, options = _SUITES[key][game]
    fixed = tuple(each._replace(options=each.options | options) for each in scenarios)
    return Suite(key, games, fixed, dict(options))
