"""The global random generators, seeded so that a user's bot that draws from them is repeatable."""

import contextlib
import functools
import hashlib
import random
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from wrapt import register_post_import_hook

_last_seed: int | None = None


def luck_of(seed: int) -> int:
    """32 bits that the deal's seed fixes, and from which it cannot be worked out."""
    return int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:4])


def seed_generators(seed: int) -> None:
    global _last_seed
    _last_seed = seed
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        _seed_torch(sys.modules["torch"])
    else:
        _seed_torch_when_imported()


def _seed_torch(torch: Any) -> None:
    if _last_seed is not None:
        torch.default_generator.manual_seed(_last_seed)


@functools.cache
def _seed_torch_when_imported() -> None:
    """A bot's file may import torch and make a network in one go."""
    register_post_import_hook(_seed_torch, "torch")


@contextlib.contextmanager
def generators_kept() -> Iterator[None]:
    """Give the caller's global random generators back as they were."""
    global _last_seed
    python, numpy, torch = random.getstate(), np.random.get_state(), sys.modules.get("torch")
    try:
        with torch.random.fork_rng(devices=[]) if torch else contextlib.nullcontext():
            yield
    finally:
        _last_seed = None
        random.setstate(python)
        np.random.set_state(numpy)
