"""Fixed benchmarks. Any change to a suite's scenarios, seeds or sizes needs a new version."""

from typing import Any, NamedTuple

from turncoat.errors import InputError, suggestion
from turncoat.files.schema import tidy


class Scenario(NamedTuple):
    name: str
    options: dict[str, Any]
    seed: int


class Suite(NamedTuple):
    name: str
    games: int
    scenarios: tuple[Scenario, ...]


_SUITES: dict[str, dict[str, tuple[int, *tuple[Scenario, ...]]]] = {
    "standard-1": {
        "dorasure": (
            2000,
            Scenario("2-players", {"players": 2}, 900_001),
            Scenario("3-players", {"players": 3}, 900_002),
            Scenario("4-players", {"players": 4}, 900_003),
            Scenario("5-players", {"players": 5}, 900_004),
            Scenario("4-players-easy", {"players": 4, "difficulty": "easy"}, 900_005),
        ),
        "dead-of-winter": (
            500,
            Scenario("3-players", {"players": 3}, 900_001),
            Scenario("4-players", {"players": 4}, 900_002),
            Scenario("5-players", {"players": 5}, 900_003),
            Scenario("4-players-rulebook", {"players": 4, "rules": "rulebook"}, 900_004),
            Scenario("4-players-any-objective", {"players": 4, "objective": "random"}, 900_005),
            Scenario("2-players-cooperative", {"players": 2, "mode": "cooperative"}, 900_006),
            Scenario("4-players-cooperative", {"players": 4, "mode": "cooperative"}, 900_007),
        ),
    }
}
_NEWEST = {"standard": "standard-1"}


def find_suite(name: str, game: str) -> Suite:
    """A suite by its versioned name, or its newest version by its bare name."""
    key = _NEWEST.get(tidy(name), tidy(name))
    if game not in _SUITES.get(key, ()):
        raise InputError(f"{game} has no suite {name!r}; {suggestion(key, [*_NEWEST, *_SUITES])}")
    games, *scenarios = _SUITES[key][game]
    return Suite(key, games, tuple(scenarios))
