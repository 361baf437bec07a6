"""The global random generators, seeded so that a user's code that draws from them is repeatable.

They are Python's, NumPy's, and torch's on the CPU and on CUDA. Nothing here loads torch or starts
CUDA: each is seeded as soon as it is used.
"""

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
    np.random.seed(seed % 2**32)
    if "torch" in sys.modules:
        _seed_torch(sys.modules["torch"])
    else:
        _seed_torch_when_imported()


def _seed_torch(torch: Any) -> None:
    if _last_seed is not None:
        torch.default_generator.manual_seed(_last_seed)
        _seed_cuda(torch, _last_seed)


def _seed_cuda(torch: Any, seed: int) -> None:
    if torch.backends.cuda.is_built():
        torch.cuda.manual_seed_all(seed)


@functools.cache
def _seed_torch_when_imported() -> None:
    """A bot's file may import torch and make a network in one go."""
    register_post_import_hook(_seed_torch, "torch")


@contextlib.contextmanager
def generators_kept(seed: int | None = None) -> Iterator[None]:
    """Give the caller's generators back as they were. Until then they run from `seed`, if given."""
    global _last_seed
    outer, torch = _last_seed, sys.modules.get("torch")
    with contextlib.ExitStack() as afterwards:
        afterwards.callback(random.setstate, random.getstate())
        afterwards.callback(np.random.set_state, np.random.get_state())
        if torch:
            afterwards.callback(torch.set_rng_state, torch.get_rng_state())
            if torch.cuda.is_initialized():
                afterwards.callback(torch.cuda.set_rng_state_all, torch.cuda.get_rng_state_all())
            else:
                # It has no state yet, only the seed that `torch.manual_seed` gave to every device.
                afterwards.callback(_seed_cuda, torch, torch.initial_seed())
        try:
            if seed is not None:
                seed_generators(seed)
            yield
        finally:
            _last_seed = outer


@contextlib.contextmanager
def repeatable(seed: int, threads: int) -> Iterator[None]:
    """Fix torch's threads and the global random numbers for a while. This loads no torch."""
    torch: Any = sys.modules.get("torch")
    with generators_kept(seed), contextlib.ExitStack() as afterwards:
        if torch:
            afterwards.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(threads)
        yield
