"""Where machine arithmetic is not Python's, a compiled rule gives Python's result or raises."""

import itertools
import math
import operator
from typing import Annotated

import numpy as np
import pytest

from turncoat.compiler import settings
from turncoat.compiler.language import MATH_FUNCTIONS, entry, rule
from turncoat.compiler.native import bind, call
from turncoat.compiler.records import Array, Record, i8

WHOLE = [0, 1, -1, 2, -2, 3, -7, 62, 63, 64, 65, 200, 2**31, 2**62, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 2.5, -3.5, 0.3, 7.0, 800.0, 1e19, -1e300, 5e-324]
FLOATS += [math.inf, -math.inf, math.nan]
SMALL_TABLE = np.array([100, 100], np.int8)
TABLE = np.array([5, 7, 11])


class Seat(Record):
    food: i8
    dice: Annotated[Array[i8], 3]
    cards: Annotated[Array[i8], 2]


not_strict = pytest.mark.skipif(settings.STRICT, reason="NUMBA_BOUNDSCHECK refuses these")


def choosing(expressions, given, result):
    """One entry that works out any of these expressions of `a` and `b`."""
    lines = [f"def chosen(which: int, a: {given}, b: {given}) -> {result}:"]
    lines += [f"    if which == {n}:\n        return {e}" for n, e in enumerate(expressions)]
    exec("\n".join([*lines, "    return 0"]), scope := {"math": math, "__name__": __name__})
    return entry(scope["chosen"])


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (ArithmeticError, ValueError, IndexError, UnboundLocalError) as error:
        return type(error)


def disagreements(expressions, given, result, values, allowed):
    plain = choosing(expressions, given, result)
    compiled = bind(plain)
    for (which, text), a, b in itertools.product(enumerate(expressions), values, values):
        if given == "int" and ("**" in text or "<<" in text) and b > 200:
            continue  # Python would fill the memory.
        expected, found = outcome(plain, which, a, b), outcome(compiled, which, a, b)
        if result == "float" and isinstance(expected, int):
            expected = float(expected)
        if repr(expected) != repr(found) and not allowed(expected, found):
            yield text, a, b, expected, found


def too_large(expected, found):
    return found is OverflowError and isinstance(expected, int) and not -(2**63) <= expected < 2**63


@not_strict
def test_whole_numbers_give_pythons_result_unless_it_outgrows_64_bits_or_is_no_whole_number():
    expressions = [
        f"a {sign} b" for sign in ["+", "-", "*", "//", "%", "**", "<<", ">>", "&", "|", "^"]
    ]
    expressions += ["-a", "~a", "abs(a)", "min(a, b)", "max(a, b, 2)", "divmod(a, b)[0]", "a**2"]
    expressions += ["(a > 0) + (b > 0)", "(a > 0) << b", "-(a > 0)", "round(a)", "math.floor(a)"]

    def allowed(expected, found):
        fraction = isinstance(expected, float) or expected is ZeroDivisionError
        return too_large(expected, found) or (fraction and found is ValueError)

    assert list(disagreements(expressions, "int", "int", WHOLE, allowed)) == []


def test_floats_give_pythons_very_bits_and_its_errors():
    two = ("atan2", "copysign")
    whole = ("floor", "ceil", "trunc")
    expressions = [f"a {sign} b" for sign in ["+", "-", "*", "/", "//", "%", "**"]]
    expressions += ["min(a, b)", "max(a, b)", "abs(a)", "a**3", "a**-1", "2.0**a", "a**0.5"]
    expressions += [f"math.{name}(a, b)" for name in two]
    expressions += [f"math.{name}(a)" for name in MATH_FUNCTIONS if name not in two + whole]

    def allowed(expected, found):
        overflown_complex = expected is OverflowError and found is ValueError
        return overflown_complex or (isinstance(expected, complex) and found is ValueError)

    assert list(disagreements(expressions, "float", "float", FLOATS, allowed)) == []


def test_a_float_becomes_pythons_whole_number():
    expressions = ["int(a)", "round(a)", "math.floor(a)", "math.ceil(a)", "math.trunc(a)"]
    assert list(disagreements(expressions, "float", "int", FLOATS, too_large)) == []


@entry
def lose_die(seat: Seat, place: int) -> int:
    lost = seat.dice[place] + TABLE[place]
    seat.dice[place] = 0
    seat.cards[-1] = 9
    return lost


@not_strict
@pytest.mark.parametrize("place", range(-5, 5))
def test_a_negative_index_counts_from_the_end_and_one_outside_raises(place):
    compiled, plain = (Seat(4, (1, 2, 3), (5, 6)) for _ in range(2))
    assert outcome(call, lose_die, compiled, place) == outcome(lose_die, plain, place)
    assert bytes(compiled) == bytes(plain)
    assert compiled.food == 4


@entry
def last_six(seat: Seat) -> int:
    for place in range(seat.food):
        if seat.dice[place] == 6:
            found = place
    return found


@pytest.mark.parametrize(("dice", "expected"), [((6, 6, 1), 1), ((1, 2, 3), UnboundLocalError)])
def test_a_variable_that_was_never_set_raises(dice, expected):
    assert outcome(call, last_six, Seat(3, dice)) == outcome(last_six, Seat(3, dice)) == expected


@entry
def mix_up(seat: Seat) -> None:
    seat.dice = seat.cards


@pytest.mark.parametrize("run", [call, operator.call])
def test_an_array_is_not_replaced_by_one_of_another_length(run):
    with pytest.raises(TypeError):
        run(mix_up, Seat())


@rule
def doubled_if(truth: bool) -> int:
    return 2 * truth


@pytest.mark.parametrize(
    ("body", "result", "cause"),
    [
        ("return seat.food / 2", "int", "gives float64 where int64"),
        ("return seat.food & 4", "bool", "gives int64 where bool"),
        ("seat.food = seat.food / 2", "None", "gives float64 where int64"),
        ("return doubled_if(seat.food)", "int", "doubled_if"),
        ("return ~(seat.food > 0)", "int", "write not"),
        ("return SMALL_TABLE[0] + SMALL_TABLE[seat.food]", "int", "int64 or float64, not int8"),
        ("return seat.food & 0xFFFFFFFFFFFFFFFF", "int", "64 bits"),
        ("return seat is seat", "bool", "no identity"),
        ("return round(seat.food / 3, 1)", "float", "digits"),
        ("return math.gamma(seat.food)", "float", "cannot use gamma"),
        ("return np.float32(seat.food) * 0.1", "float", "float32"),
    ],
)
def test_what_cannot_mean_the_same_is_refused(body, result, cause):
    exec(f"def odd(seat: Seat) -> {result}:\n    {body}", scope := dict(globals()))
    with pytest.raises(Exception, match=cause):
        call(entry(scope["odd"]), Seat())
