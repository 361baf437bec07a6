"""The language that rules are written in: annotated Python functions over records.

A `@rule` is an ordinary function when Python calls it, and machine code when an `@entry` that
reaches it is run through `turncoat.compiler`. Its annotations are its compiled signature:
`int`, `float`, `bool`, an `IntEnum`, a record class or `Array[...]`, and as a result also `None` or
a tuple of these.

A rule may use arithmetic, `if`, `for`, `while`, `raise`, `range`, `enumerate`, `len`, `min`, `max`,
`abs`, `round`, `divmod`, `int`, `float`, `bool`, the `MATH_FUNCTIONS`, other rules, the functions
below, and global numbers, tuples, `IntEnum` members and NumPy tables of `int64` or `float64`. It
may not allocate (no lists, strings or new NumPy arrays) or call itself.

Compiled, it gives Python's result or raises; `docs/compiler.md` has the details.
"""

import ctypes
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

from turncoat.compiler.records import Array, R, T

MATH_FUNCTIONS = (
    *("sqrt", "exp", "expm1", "log", "log1p", "log2", "log10", "erf", "erfc"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"),
    *("floor", "ceil", "trunc", "fabs", "copysign", "isnan", "isinf", "isfinite"),
)
"""The functions of `math` that a rule may call. Each gives the very bits that Python's does."""

F = TypeVar("F", bound=Callable[..., Any])
_counting = threading.Lock()


def rule(function: F) -> F:
    """Let compiled code call this function."""
    vars(function)["linkage"] = "rule"
    return function


def entry(function: F) -> F:
    """A rule that is compiled and cached by itself, so its callers do not compile it again.

    A record that it is given must not overlap another of its arguments.
    """
    vars(function)["linkage"] = "entry"
    return function


def primitive(function: F) -> F:
    """A function whose compiled form is written out in `compiler/primitives.py`."""
    vars(function)["linkage"] = "primitive"
    return function


@primitive
def local(cls: type[R]) -> R:
    """A zeroed scratch record. It lives on the stack, so never return it."""
    return cls()


@primitive
def local_ints(length: int) -> Array[int]:
    """Zeroed scratch integers, of type `Array[i64]`. The length must be a constant."""
    return cast("Array[int]", (ctypes.c_int64 * length)())


@primitive
def local_floats(length: int) -> Array[float]:
    """Zeroed scratch numbers, of type `Array[f64]`. The length must be a constant."""
    return cast("Array[float]", (ctypes.c_double * length)())


@primitive
def clear(target: Any) -> None:
    """Zero a record or an array."""
    ctypes.memset(ctypes.addressof(target), 0, ctypes.sizeof(target))


@primitive
def copy(target: Any, source: Any) -> None:
    """Overwrite a record or an array with another of the same type and length."""
    size = min(ctypes.sizeof(target), ctypes.sizeof(source))
    ctypes.memmove(ctypes.addressof(target), ctypes.addressof(source), size)


@primitive
def prefetch(target: Any) -> None:
    """Start loading a record or an array into the processor's cache. It changes nothing."""


@primitive
def as_bytes(record: Any) -> Array[int]:
    """A record's own memory, as an `Array[u8]`."""
    return cast("Array[int]", (ctypes.c_uint8 * ctypes.sizeof(record)).from_buffer(record))


@primitive
def part(items: Array[T], first: int, count: int) -> Array[T]:
    """Some of an array's items, sharing its memory."""
    kind = items._type_  # type: ignore[attr-defined]
    return cast("Array[T]", (kind * count).from_buffer(items, first * ctypes.sizeof(kind)))


@primitive
def nonzero_bits(items: Array[Any], first: int, count: int) -> int:
    """A bit for each of `count` items from `first` on, set if it is not 0.

    The count must be a constant, of at most 64. The 64th bit is the sign, so take a set that large
    apart only with `lowest_bit` and `without_lowest`.
    """
    return ctypes.c_int64(sum((items[first + n] != 0) << n for n in range(count))).value


@primitive
def spread_bits(items: Array[int], first: int, count: int, bits: int) -> None:
    """The inverse of `nonzero_bits`: set each of those bytes to 0 or 1."""
    for place in range(count):
        items[first + place] = bits >> place & 1


@primitive
def take_next(counter: Array[int]) -> int:
    """Give the first item of an `Array[i64]` and add 1 to it. No two threads get the same."""
    with _counting:
        counter[0] += 1
        return counter[0] - 1


@primitive
def swap_if(signal: Array[int], expected: int, new: int) -> bool:
    """Make the first item of an `Array[i64]` `new` if it is `expected`, and say whether it was.

    No other thread comes in between, and one that sees the change sees all that went before it.
    """
    with _counting:
        found = signal[0] == expected
        signal[0] = new if found else signal[0]
        return found


@primitive
def call_address(function: int, argument: int) -> int:
    """Call the C function at this address, which takes a pointer and gives an `int`."""
    return ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)(function)(argument)


@primitive
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit of a number that is not 0."""
    return (bits & -bits).bit_length() - 1


@primitive
def nth_bit(bits: int, rank: int) -> int:
    """The position of the set bit with `rank` lower ones, in a positive number that has one."""
    for _ in range(rank):
        bits &= bits - 1
    return lowest_bit(bits)


@primitive
def without_lowest(bits: int) -> int:
    return ctypes.c_int64(bits & (bits - 1)).value


@primitive
def count_bits(bits: int) -> int:
    """How many bits of a non-negative number are set."""
    return bits.bit_count()


@primitive
def splitmix(key: int, index: int) -> int:
    """Output number `index` of the SplitMix64 generator seeded with `key`, less its lowest bit."""
    word = (1 << 64) - 1
    z = (key + (index + 1) * 0x9E3779B97F4A7C15) & word
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & word
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & word
    return (z ^ (z >> 31)) >> 1
