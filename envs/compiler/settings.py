"""Numba's own switches, which the compiler honours, and the processor that it compiles for."""

import functools
import os
from typing import Any

import llvmlite.binding as llvm


def _switch(name: str) -> bool:
    return os.environ.get(name, "0").strip() not in ("", "0")


INTERPRETED = _switch("NUMBA_DISABLE_JIT")
STRICT = _switch("NUMBA_BOUNDSCHECK")
"""Check all code, and also refuse what Python allows but unchecked code would get wrong."""
UNCHECKED = _switch("TURNCOAT_UNCHECKED")


@functools.cache
def processor() -> tuple[str, str]:
    """The host's processor model and feature list."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    model, features = processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(model, features, opt=2, reloc=relocation, jit=True)
