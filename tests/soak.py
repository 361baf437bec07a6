"""Play seeded games across all options and odd packs, checking invariants as they go.

NUMBA_BOUNDSCHECK=1 python -m tests.soak 10000000
"""

import itertools
import random
import sys
from collections import Counter

import numpy as np

from tests import invariants, odd_packs
from turncoat import Game
from turncoat.agents.baselines import baseline, baseline_names
from turncoat.compiler import settings
from turncoat.core.batch import Batch
from turncoat.errors import InputError

GAMES_AT_ONCE = 24
LONGEST = 20_000


def tables():
    """Every value of each option at each table size, with random parties and main objectives."""
    for players in range(2, 6):
        for difficulty, rules in itertools.product(("normal", "easy"), ("article", "errata")):
            yield "dorasure", {"players": players, "difficulty": difficulty, "rules": rules}
        modes = [{"mode": "cooperative", "talk": players > 3}]
        if players > 2:
            modes += [{"betrayer": word} for word in ("dealt", "always", "never")]
            modes += [{"betrayer": "likely", "talk": False}, {"hardcore": True}]
        for revision, rules, mode in itertools.product((0, 1, 2), ("wiki", "rulebook"), modes):
            table = {"players": players, "revision": revision, "rules": rules}
            yield "dead-of-winter", table | {"objective": "random"} | mode


def odd_game(name, options, chooser):
    """The game with as many of some arbitrary changes to its pack as are accepted."""
    game, kept, revision = Game(name, **options), [], options.get("revision", 0)
    for _ in range(12):
        change = odd_packs.odd_change(name, chooser, revision)
        try:
            game = Game(name, odd_packs.changed(name, [*kept, change], revision), **options)
            kept.append(change)
        except InputError:
            pass
    return game


def play(game, seed):
    """Games among a random mix of the baselines, some of them resampled as they go."""
    chooser, batch = np.random.default_rng(seed), Batch(game, GAMES_AT_ONCE)
    agents = [baseline(game, name) for name in baseline_names(game)]
    seated = chooser.integers(len(agents), size=(batch.size, game.players))
    seated[chooser.random(seated.shape) < 0.25] = 0  # `random` reaches the oddest positions.
    seated[::2] = seated[::2, :1]
    batch.reset(chooser.integers(2**62, size=batch.size))
    for step in range(LONGEST):
        if step % 4 == 0 or batch.done.all():
            invariants.check(batch)
        if not len(rows := np.flatnonzero(~batch.done)):
            assert np.isin(batch.rewards(), (0, 1)).all()
            batch.summaries()
            return int(batch.states["decisions"].sum())
        batch.counts(rows, chooser.integers(game.players, size=len(rows)))
        row, seat = chooser.choice(rows), int(chooser.integers(game.players))
        imagined = batch.state(row).resample(seat, step)
        assert bytes(imagined.view(seat).record) == bytes(batch.state(row).view(seat).record)
        batch.states[row] = np.frombuffer(imagined.record, batch.states.dtype)[0]
        batch.masks[row] = imagined.action_mask()
        deciders, actions = seated[rows, batch.seats[rows]], np.zeros_like(rows)
        for number in np.unique(deciders):
            actions[deciders == number] = agents[number].choose(batch, rows[deciders == number])
        batch.step(actions, rows)
    raise AssertionError("a game did not end")


def soak(decisions):
    """Go round the tables, with odd packs at every fifth, until enough has been played."""
    played, every = Counter(), list(tables())
    for seed, (name, options) in enumerate(itertools.cycle(every)):
        if seed >= len(every) and played.total() >= decisions:
            return played
        odd = seed % 5 == 4
        game = odd_game(name, options, random.Random(seed)) if odd else Game(name, **options)
        try:
            played[name] += play(game, seed)
        except Exception as error:
            error.add_note(f"in {game!r}, with seed {seed}{' and an odd pack' * odd}")
            raise


if __name__ == "__main__":
    if not settings.STRICT:
        sys.exit("set NUMBA_BOUNDSCHECK=1")
    for game_name, count in soak(int(float(sys.argv[1]))).items():
        print(f"{game_name}: {count:,} decisions, all well")
