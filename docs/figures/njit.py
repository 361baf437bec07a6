"""Our compiler beside plain `numba.njit`, on the same rules: `python -m docs.figures.njit GAME`.

Each builds one loop of random play from an empty cache. `njit` is lent our records and primitives,
which it lacks, and each rule's signature, so that it compiles a rule once.
"""

import builtins
import ctypes
import functools
import os
import sys
import tempfile
import time
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba

import turncoat
from turncoat.compiler import build, native, sources
from turncoat.compiler.language import clear, entry, local, splitmix
from turncoat.core.engine import C
from turncoat.core.events import Log
from turncoat.core.kernels import specialiser, steps

GAMES, TURNS = 500, 20


def random_play(game: turncoat.Game) -> Any:
    engine, players = game.engine, game.players
    start, fill_mask, masks = (
        steps(engine).start,
        steps(engine).fill_mask,
        steps(engine).mask_holder,
    )
    record, observation, observe, apply = (
        getattr(engine, name) for name in ("state", "observation", "observe", "apply")
    )

    @specialiser(engine)
    @entry
    def play(content: C, log: Log) -> int:
        state, mask, counts = local(record), local(masks).items, local(observation)
        decisions = 0
        for seed in range(GAMES):
            start(content, log, players, state, seed)
            while not state.done:
                clear(counts)
                observe(state, content, state.seat, counts)
                fill_mask(content, mask, state)
                action = splitmix(seed, decisions) % len(mask)
                while not mask[action]:
                    action = action + 1 if action + 1 < len(mask) else 0
                apply(state, content, log, action)
                decisions += 1
        return decisions

    return play


def for_njit(value: Any) -> Any:
    if sources.linkage(value) in ("rule", "entry"):
        return jitted(value)
    if isinstance(value, sources.Members):
        module = ModuleType(value.name)
        vars(module).update({name: for_njit(item) for name, item in value.values.items()})
        return module
    return build._translate(value)


@functools.cache
def jitted(function: Any) -> Any:
    scope = {name: for_njit(value) for name, value in sources.references(function).items()}
    cells = tuple(CellType(scope[name]) for name in function.__code__.co_freevars)
    scope |= {"__name__": function.__module__, "__builtins__": builtins}
    plain = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    dispatcher = numba.njit(**options)(plain)
    dispatcher.compile(build._signature(function).replace(pysig=None))
    return dispatcher


def with_njit(play: Any, *records: Any) -> Callable[[], int]:
    (compiled,) = jitted(play).overloads.values()
    address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    function = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 4)(address)
    result, raised = ctypes.c_int64(), ctypes.c_void_p()

    def run() -> int:
        function(*map(ctypes.addressof, (result, raised, *records)))
        return result.value

    return run


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    began = time.process_time()
    return work(), time.process_time() - began


def main(name: str) -> None:
    game = turncoat.Game(name)
    play, arguments = random_play(game), (game.content, Log())
    ways = {"ours": native.bind, "njit": with_njit}
    built = {way: timed(functools.partial(make, play, *arguments)) for way, make in ways.items()}
    turns = [{way: timed(run) for way, (run, _) in built.items()} for _ in range(TURNS)]
    assert len({decisions for turn in turns for decisions, _ in turn.values()}) == 1
    for way, (_, compiling) in built.items():
        decisions, seconds = sorted(turn[way] for turn in turns)[TURNS // 2]
        print(
            f"{way}: compiled in {compiling:.0f} s; {decisions / seconds:,.0f} decisions a second"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        main(sys.argv[1])
