import numpy as np
import pytest

from turncoat.compiler.language import entry
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, aligned
from turncoat.compiler.simd import LANES, Lanes, add_scaled, dot, keep_where_positive


@entry
def work(lines: Array[Lanes], factor: float) -> float:
    add_scaled(lines[0], factor, lines[1])
    keep_where_positive(lines[0], lines[2])
    return dot(lines[0], lines[3])


@pytest.mark.parametrize("seed", range(5))
def test_lanes_round_alike_compiled_or_not(seed):
    given = np.random.default_rng(seed).normal(size=(4, LANES)).astype(np.float32)
    given[2, :3] = 0, np.nan, np.inf
    compiled, plain = given.copy(), given.copy()
    result = call(work, compiled, 0.1)
    assert result == work(plain, 0.1)
    assert compiled.tobytes() == plain.tobytes()
    expected = np.where(given[2] > 0, given[0] + 0.1 * given[1].astype(float), 0) @ given[3]
    assert result == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("shape", [(0, 64), (1,), (3, 5)])
def test_an_aligned_array_starts_on_a_cache_line(shape):
    for array in [aligned(shape, np.float32) for _ in range(8)]:
        assert (array.shape, array.dtype, array.flags.carray) == (shape, np.float32, True)
        assert array.ctypes.data % 64 == 0
