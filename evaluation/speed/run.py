"""Runs the whole benchmark and works out its ratios."""

import contextlib
import importlib.util
import platform
import statistics
from collections.abc import Iterator, Sequence
from importlib import metadata
from typing import Any

from turncoat.agents.names import built_in_names
from turncoat.compiler import settings, verified
from turncoat.core.cores import usable_cores
from turncoat.core.game import Game
from turncoat.core.kernels import rows_of
from turncoat.evaluation.speed import ours, peers, startup
from turncoat.evaluation.speed.bots import evaluation_ratios
from turncoat.evaluation.speed.remote import RemoteLoop
from turncoat.evaluation.speed.timing import Loop, race

FORMAT = 1
_PEER_MODULES = ("pyspiel", "pgx", "rlcard", "pygame")


def _our_loops(game: Game, with_peers: bool, full: bool) -> Iterator[Loop]:
    yield ours.vector(game, ours.VECTOR, ours.GAMES)
    if game.options.get("revision") and "revision" not in game.changes:
        earlier = game.with_options(revision=game.options["revision"] - 1)
        yield ours.vector(earlier, ours.EARLIER, ours.GAMES)
    yield ours.writing(game)
    yield ours.vector(game, ours.WITH_EXTRAS, ours.GAMES, extras=ours.EXTRAS)
    if set(ours.AMONG) <= set(built_in_names(game)):
        yield from (ours.among(game, others) for others in ours.AMONG)
    yield ours.single_gymnasium(game)
    yield ours.single_pettingzoo(game)
    if with_peers:
        yield RemoteLoop(ours.vector, game, ours.UNCOMPILED, 16, NUMBA_DISABLE_JIT="1")
    if full:
        yield ours.vector(game, ours.ONE_THREAD, ours.THREADED_GAMES)
        yield ours.vector(game, ours.TWO_THREADS, ours.THREADED_GAMES, threads=2)
        yield ours.vector(game, ours.LARGE, ours.MANY_GAMES)


def _peer_loops() -> Iterator[Loop]:
    yield from map(peers.open_spiel, ("hanabi", "backgammon"))
    yield from map(peers.pettingzoo, (*peers.CARD_GAMES, *peers.BOARD_GAMES))
    yield RemoteLoop(peers.pgx, "backgammon", JAX_PLATFORMS="cpu")


def _run_ratios(game: str, loops: Sequence[Loop], run: int) -> dict[str, float]:
    own, theirs = (
        {loop.name: loop.rates[run] for loop in loops if loop.group == group}
        for group in (game, peers.PEER)
    )
    ratios = {"vector to the writing limit": own[ours.VECTOR] / own[ours.WRITING]}
    if ours.EARLIER in own:
        ratios["vector to the revision before"] = own[ours.VECTOR] / own[ours.EARLIER]
    if ours.WITH_EXTRAS in own:
        ratios["vector with extras to without"] = own[ours.WITH_EXTRAS] / own[ours.VECTOR]
    if ours.AMONG["trained"] in own:
        trained, expert = (own[ours.AMONG[others]] for others in ("trained", "expert"))
        ratios["vector among trained to among expert"] = trained / expert
    if theirs:
        cards = max(theirs[f"PettingZoo {name}"] for name in peers.CARD_GAMES)
        ratios |= {
            "vector to OpenSpiel's Hanabi": own[ours.VECTOR] / theirs[peers.HANABI],
            "vector to the fastest peer": own[ours.VECTOR] / max(theirs.values()),
            "vector to itself with compilation off": own[ours.VECTOR] / own[ours.UNCOMPILED],
            "Gymnasium to PettingZoo's fastest card game": own[ours.GYMNASIUM] / cards,
            "PettingZoo to PettingZoo's fastest card game": own[ours.PETTINGZOO] / cards,
        }
    if ours.LARGE in own:
        ratios |= {
            "two threads to one": own[ours.TWO_THREADS] / own[ours.ONE_THREAD],
            "cost of a decision, 100,000 games to 1,024": own[ours.VECTOR] / own[ours.LARGE],
        }
    return ratios


def ratios(
    game: str, loops: Sequence[Loop], more: Sequence[dict[str, float]] = ()
) -> dict[str, dict[str, Any]]:
    """Each ratio is taken within a run, where both sides met the same load on the machine."""
    runs = [_run_ratios(game, loops, run) for run in range(len(loops[0].rates))]
    for run, others in zip(runs, more, strict=False):
        run.update(others)
    series = {name: [run[name] for run in runs] for name in runs[0]}
    return {
        "ratios": {name: statistics.median(found) for name, found in series.items()},
        "ratio_ranges": {name: [min(found), max(found)] for name, found in series.items()},
    }


def benchmark(
    games: Sequence[Game],
    with_peers: bool,
    full: bool,
    seconds: float,
    repeats: int,
    with_bots: bool = False,
) -> dict[str, Any]:
    """The document that `turncoat bench --json` writes."""
    for module in _PEER_MODULES if with_peers else ():
        if importlib.util.find_spec(module) is None:
            raise ModuleNotFoundError(name=module)

    with contextlib.ExitStack() as running:
        sources = [_our_loops(game, with_peers, full) for game in games]
        loops = []
        for source in (*sources, _peer_loops() if with_peers else ()):
            for loop in source:
                running.callback(loop.close)
                loops.append(loop)
        race(loops, seconds, repeats)

    libraries = ["turncoat", "numba", "numpy", "gymnasium", "pettingzoo"]
    libraries += ["open_spiel", "pgx", "jax"] if with_peers else []
    return {
        "format": FORMAT,
        "machine": {"processor": settings.processor()[0], "cores": usable_cores()},
        "versions": {"python": platform.python_version()}
        | {name: metadata.version(name) for name in libraries},
        "edited": [] if settings.UNCHECKED else verified.edited(),
        "seconds": seconds,
        "repeats": repeats,
        "results": [loop.result() for loop in loops],
        "games": {
            game.name: {
                "options": game.options,
                "content_hash": game.content_hash,
                "state_bytes": ours.state_bytes(game),
                "checked": verified.needs_checks(rows_of(game.engine).step),
                **ratios(game.name, loops, evaluation_ratios(game, repeats) if with_bots else ()),
                **(startup.start_seconds(game, repeats) if full else {}),
            }
            for game in games
        },
        **({"help_seconds": startup.help_seconds(repeats)} if full else {}),
    }
