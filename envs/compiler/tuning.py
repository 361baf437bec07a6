"""How LLVM optimises rules. Nothing here changes a result.

LLVM expects long loops and branches that mostly go one way. A game's loops run over a few seats or
cards, and its branches follow the dice, so working out both sides often beats guessing.
"""

import ctypes
import functools
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from turncoat.compiler import settings, sources
from turncoat.compiler.sources import Function

_machine = functools.cache(settings.target_machine)


def add_hints(module: Any, rule: Function) -> None:
    """Say that branches are unpredictable, loops short, and records safe to read ahead of need.

    An entry's records also never overlap, so a store to one leaves what was read from another good.
    """
    names, kinds = rule.__code__.co_varnames, sources.signature(rule)[0]
    sizes = {
        f"arg.{name}": ctypes.sizeof(kind)
        for name, kind in zip(names, kinds, strict=False)
        if isinstance(kind, type(ctypes.Structure))
    }
    flag, short = module.add_metadata([]), module.add_metadata(["llvm.loop.unroll.runtime.disable"])
    loop = module.add_metadata([short])
    loop.operands = (loop, short)
    for function in module.functions:
        for argument in function.args:
            if argument.name in sizes:
                argument.attributes.dereferenceable = sizes[argument.name]
                if sources.linkage(rule) == "entry":
                    argument.attributes.add("noalias")
        order = {block: place for place, block in enumerate(function.blocks)}
        for block, place in order.items():
            jump = block.terminator
            if isinstance(jump, ir.ConditionalBranch) and "prof" not in jump.metadata:
                jump.set_metadata("unpredictable", flag)
            elif isinstance(jump, ir.Branch) and order[jump.operands[0]] <= place:
                jump.set_metadata("llvm.loop", loop)


def _run_passes(module: Any, level: int, vectorise: bool) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    options.loop_vectorization = options.slp_vectorization = vectorise
    options.loop_unrolling = level > 1
    passes = llvm.create_pass_builder(_machine(), options)
    passes.getModulePassManager().run(module, passes)


def tidy(module: Any) -> None:
    """The light pass that each rule gets by itself, before it is cached."""
    _run_passes(module, 1, vectorise=False)


def optimise(module: Any) -> None:
    """Vectorise only code that works on single-precision floats: observations and networks."""
    _run_passes(module, 3, vectorise=" float" in str(module))


def emit(module: Any) -> bytes:
    """Object code. On x86, LLVM would turn conditional moves back into branches."""
    if not _machine().triple.startswith("x86"):
        return bytes(_machine().emit_object(module))
    llvm.set_option("", "--x86-cmov-converter=false")
    try:
        return bytes(_machine().emit_object(module))
    finally:
        llvm.set_option("", "--x86-cmov-converter=true")
