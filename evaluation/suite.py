"""Fixed benchmarks. Any change to a suite's scenarios, seeds or sizes needs a new version."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from turncoat.agents.lineup import Pool
from turncoat.errors import InputError, suggestion
from turncoat.files.schema import tidy

STRANGERS = SABOTEUR, SELFISH, TRAINED_1 = ("veteran:saboteur", "veteran:selfish", "trained-1")
"""Held out: no later shipped policy trains with these."""


class Scenario(NamedTuple):
    """Some deals, and who else sits at them.

    Attributes:
        others: Who plays the other role, if not the suite's usual agent.
        partners: If any, the agent takes one seat of its role, and they take the rest of them.
        role: The only role that is measured, if not each that the game has.
    """

    name: str
    options: dict[str, Any]
    seed: int
    others: Any = None
    partners: Any = None
    role: str | None = None


class Suite(NamedTuple):
    """`options` hold in every scenario, and choose the content that the suite is played with."""

    name: str
    games: int
    scenarios: tuple[Scenario, ...]
    options: Mapping[str, Any] = MappingProxyType({})
    others: str = "expert"


_DORASURE_1 = (
    Scenario("2-players", {"players": 2}, 900_001),
    Scenario("3-players", {"players": 3}, 900_002),
    Scenario("4-players", {"players": 4}, 900_003),
    Scenario("5-players", {"players": 5}, 900_004),
    Scenario("4-players-easy", {"players": 4, "difficulty": "easy"}, 900_005),
)
_WINTER_1 = (
    Scenario("3-players", {"players": 3}, 900_001),
    Scenario("4-players", {"players": 4}, 900_002),
    Scenario("5-players", {"players": 5}, 900_003),
    Scenario("4-players-rulebook", {"players": 4, "rules": "rulebook"}, 900_004),
    Scenario("4-players-any-objective", {"players": 4, "objective": "random"}, 900_005),
    Scenario("2-players-cooperative", {"players": 2, "mode": "cooperative"}, 900_006),
    Scenario("4-players-cooperative", {"players": 4, "mode": "cooperative"}, 900_007),
)

_FOUR = {"players": 4}
_BETRAYED, _COOPERATIVE = _FOUR | {"betrayer": "always"}, _FOUR | {"mode": "cooperative"}
_SCRIPTED = Pool(["expert", "veteran"])
_DORASURE_2 = (
    Scenario("2-players", {"players": 2}, 920_001),
    Scenario("3-players", {"players": 3}, 920_002),
    Scenario("4-players", _FOUR, 920_003),
    Scenario("5-players", {"players": 5}, 920_004),
    Scenario("easy", _FOUR | {"difficulty": "easy"}, 920_005),
    Scenario("errata", _FOUR | {"rules": "errata"}, 920_006),
    Scenario("mixed-table", _FOUR, 920_007, partners=Pool(["greedy", "expert"])),
    Scenario("beside-trained-1", _FOUR, 920_008, partners=TRAINED_1),
)
_WINTER_2 = (
    Scenario("3-players", {"players": 3}, 920_001),
    Scenario("4-players", _FOUR, 920_002),
    Scenario("5-players", {"players": 5}, 920_003),
    Scenario("rulebook", _FOUR | {"rules": "rulebook"}, 920_004),
    Scenario("hardcore", _FOUR | {"hardcore": True}, 920_005),
    Scenario("mixed-table", _FOUR, 920_006, others=_SCRIPTED, partners=_SCRIPTED),
    Scenario("versus-saboteur", _BETRAYED, 920_007, others=SABOTEUR, role="loyal"),
    Scenario("versus-trained-1", _BETRAYED, 920_008, others=TRAINED_1),
    Scenario("among-selfish", _FOUR, 920_009, others=SELFISH, partners=SELFISH),
    Scenario("among-strangers", _FOUR, 920_010, others=STRANGERS, partners=STRANGERS),
    Scenario("2-players-cooperative", {"players": 2, "mode": "cooperative"}, 920_011),
    Scenario("4-players-cooperative", _COOPERATIVE, 920_012),
    Scenario("beside-trained-1", _COOPERATIVE, 920_013, partners=TRAINED_1),
)
_WINTER_3 = (
    *(each._replace(seed=each.seed + 10_000) for each in _WINTER_2),
    Scenario("no-talk", _FOUR | {"talk": False}, 930_014),
)

_SUITES = {
    "dorasure": (Suite("standard-1", 2000, _DORASURE_1), Suite("standard-2", 2000, _DORASURE_2)),
    "dead-of-winter": (
        Suite("standard-1", 500, _WINTER_1, {"revision": 0}),
        Suite("standard-2", 500, _WINTER_2, {"revision": 1, "objective": "random"}, "veteran"),
        Suite("standard-3", 500, _WINTER_3, {"revision": 2, "objective": "random"}, "veteran"),
    ),
}
"""By game, the oldest first."""


def find_suite(name: str, game: str) -> Suite:
    """A suite by its versioned name, or its newest version by its bare name."""
    versions = _SUITES.get(game, ())
    known = {suite.name.rpartition("-")[0]: suite for suite in versions}
    known |= {suite.name: suite for suite in versions}
    if not known:
        raise InputError(f"{game} has no suite; choose its deals with --games and --seed")
    if tidy(name) not in known:
        raise InputError(f"{game} has no suite {name!r}; {suggestion(tidy(name), known)}")
    suite = known[tidy(name)]
    fixed = (each._replace(options={**each.options, **suite.options}) for each in suite.scenarios)
    return suite._replace(scenarios=tuple(fixed))
