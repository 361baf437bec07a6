"""Python's arithmetic in machine code: the same result, or else an exception.

Whole numbers have 64 bits, so one that outgrows them raises `OverflowError`. LLVM drops a check
wherever it can see that it never fails, as it does for most sums of small fields.
"""

import functools
import math
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from turncoat.compiler import settings
from turncoat.compiler.checks import fail_if

WORD, DOUBLE = ir.IntType(64), ir.DoubleType()
LEAST = WORD(-(2**63))


class Arithmetic:
    """Emits operations on 64-bit whole numbers and on doubles."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._builder = builder
        self._fail_if = functools.partial(fail_if, context, builder)

    def _too_large_if(self, failed: Any) -> None:
        self._fail_if(failed, OverflowError, "a whole number does not fit in 64 bits")

    def _fitting(self, pair: Any) -> Any:
        self._too_large_if(self._builder.extract_value(pair, 1))
        return self._builder.extract_value(pair, 0)

    def add(self, left: Any, right: Any) -> Any:
        return self._fitting(self._builder.sadd_with_overflow(left, right))

    def sub(self, left: Any, right: Any) -> Any:
        return self._fitting(self._builder.ssub_with_overflow(left, right))

    def mul(self, left: Any, right: Any) -> Any:
        return self._fitting(self._builder.smul_with_overflow(left, right))

    def check_negation(self, number: Any) -> None:
        self._too_large_if(self._builder.icmp_signed("==", number, LEAST))

    def check_quotient(self, left: Any, right: Any) -> None:
        b = self._builder
        self.check_negation(b.select(b.icmp_signed("==", right, WORD(-1)), left, WORD(0)))

    def _distance(self, count: Any) -> Any:
        """The processor would take a count modulo 64."""
        b = self._builder
        self._fail_if(b.icmp_signed("<", count, WORD(0)), ValueError, "negative shift count")
        if settings.STRICT:
            self._fail_if(b.icmp_signed(">", count, WORD(63)), ValueError, "a shift of 64 or more")
        return b.select(b.icmp_signed("<", count, WORD(63)), count, WORD(63))

    def rshift(self, bits: Any, count: Any) -> Any:
        return self._builder.ashr(bits, self._distance(count))

    def lshift(self, bits: Any, count: Any) -> Any:
        b, distance = self._builder, self._distance(count)
        shifted = b.shl(bits, distance)
        beyond = b.and_(b.icmp_signed(">", count, WORD(63)), b.icmp_signed("!=", bits, WORD(0)))
        self._too_large_if(b.or_(beyond, b.icmp_signed("!=", b.ashr(shifted, distance), bits)))
        return shifted

    def pow(self, base: Any, exponent: Any) -> Any:
        b = self._builder
        negative = b.icmp_signed("<", exponent, WORD(0))
        self._fail_if(negative, ValueError, "a negative power needs a float, as in 2.0 ** -1")
        # From 64 up, only 0, 1 and -1 have powers that fit, and those depend on parity alone.
        most = b.add(WORD(64), b.and_(exponent, WORD(1)))
        times = b.select(b.icmp_signed("<", exponent, most), exponent, most)
        power = cgutils.alloca_once_value(b, WORD(1))
        with cgutils.for_range(b, times):
            b.store(self.mul(b.load(power), base), power)
        return b.load(power)

    def float_pow(self, base: Any, exponent: Any) -> Any:
        b = self._builder
        power = b.call(b.module.declare_intrinsic("llvm.pow", [DOUBLE]), [base, exponent])
        at_zero = b.and_(b.fcmp_ordered("==", base, DOUBLE(0)), self._is_finite(exponent))
        pole = b.and_(at_zero, b.fcmp_ordered("<", exponent, DOUBLE(0)))
        self._fail_if(pole, ZeroDivisionError, "0.0 cannot be raised to a negative power")
        self.check_result(power, [base, exponent], overflows=True)
        return power

    def check_result(self, result: Any, arguments: Sequence[Any], overflows: bool) -> None:
        """As `math` does: NaN may come only from NaN, and infinity only from infinity."""
        b = self._builder
        with b.if_then(b.not_(self._is_finite(result)), likely=False):
            numbers = functools.reduce(b.and_, (b.fcmp_ordered("ord", x, x) for x in arguments))
            finite = functools.reduce(b.and_, map(self._is_finite, arguments))
            undefined = b.and_(b.fcmp_unordered("uno", result, result), numbers)
            self._fail_if(undefined, ValueError, "math domain error")
            if overflows:
                self._fail_if(finite, OverflowError, "math range error")
            else:
                self._fail_if(finite, ValueError, "math domain error")

    def check_whole(self, number: Any) -> None:
        """Before a float is rounded to a whole number."""
        b = self._builder
        self._fail_if(b.fcmp_unordered("uno", number, number), ValueError, "NaN is no whole number")
        self._too_large_if(b.fcmp_ordered(">=", self._size(number), DOUBLE(2.0**63)))

    def extreme(self, comparison: str, numbers: Sequence[Any]) -> Any:
        """`min` or `max`. As in Python, the first stays unless a later one beats it, NaN or not."""
        b = self._builder
        beats = b.icmp_signed if isinstance(numbers[0].type, ir.IntType) else b.fcmp_ordered
        return functools.reduce(
            lambda best, x: b.select(beats(comparison, x, best), x, best), numbers
        )

    def _size(self, number: Any) -> Any:
        b = self._builder
        return b.call(b.module.declare_intrinsic("llvm.fabs", [DOUBLE]), [number])

    def _is_finite(self, number: Any) -> Any:
        return self._builder.fcmp_ordered("<", self._size(number), DOUBLE(math.inf))
