"""The options and the seeds that an evaluation is played with: its own, or a suite's."""

import secrets
from typing import Any

from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation.suite import Scenario, Suite

STRIDE = 1_000_003
"""The gap between the seeds of successive deals. Runs that start from different seeds below it
share no deal, and as it is prime, a seed modulo the number of seats visits each seat in turn."""

DEFAULT_GAMES = 1000
MOST_GAMES, MOST_SEED = 10**9, 2**62
LEAST_SECRET = 2**61
"""A blind run's seed is at least this. The seed alone says so, and so repeats the run exactly."""
SECRET_STEP = 64
"""It is a multiple of this, and a suite's scenarios count on from it."""


def secret_seed() -> int:
    room = MOST_SEED - LEAST_SECRET - (STRIDE + 1) * MOST_GAMES
    return LEAST_SECRET + SECRET_STEP * secrets.randbelow(room // SECRET_STEP)


def is_secret(seed: Any) -> bool:
    return seed is not None and int(seed) >= LEAST_SECRET


def custom(games: int | None, seed: int | None) -> Suite:
    """One scenario, under the game's own options."""
    return Suite("", games or DEFAULT_GAMES, (Scenario("custom", {}, seed or 0),))


def adapted(
    suite: Suite, game: Game, games: int | None, seed: int | None, given: list[str]
) -> Suite:
    """A suite, whose name says if it was resized or dealt from a blind run's seed.

    Args:
        given: The other settings that were given, none of which a suite allows.
    """
    plain, chosen = Game(game.engine, **suite.options), game.settings.model_fields_set
    clashes = [
        key for key in game.options if key in chosen and game.options[key] != plain.options[key]
    ]
    if game.changes and game.with_options(**suite.options).content_hash != plain.content_hash:
        clashes.append("content")
    if seed is not None and not is_secret(seed):
        clashes.append("seed")
    if clashes := clashes + given:
        raise InputError(f"{suite.name} fixes its own scenarios: leave out {' and '.join(clashes)}")
    if games not in (None, suite.games):
        suite = suite._replace(name=f"{suite.name} (resized: not comparable)", games=games or 0)
    if seed is not None:
        first = seed - seed % SECRET_STEP
        dealt = tuple(s._replace(seed=first + number) for number, s in enumerate(suite.scenarios))
        suite = suite._replace(name=f"{suite.name} (fresh deals)", scenarios=dealt)
    return suite
