"""Compiled rules mean what they mean in Python."""

import ctypes
import math
import operator
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from typing import Annotated

import numpy as np
import pytest

from turncoat.compiler.language import (
    call_address,
    clear,
    copy,
    count_bits,
    entry,
    local,
    local_floats,
    local_ints,
    lowest_bit,
    nonzero_bits,
    nth_bit,
    part,
    rule,
    splitmix,
    spread_bits,
    swap_if,
    take_next,
    without_lowest,
)
from turncoat.compiler.native import bind, call
from turncoat.compiler.records import Array, Record, dtype, f32, flag, i8, i16, i64, u8
from turncoat.core import dice as dice_module
from turncoat.core.dice import Dice


class Suit(IntEnum):
    CUPS = 1
    COINS = 2


class Piece(Record):
    life: i8
    alive: flag
    weight: f32
    marks: Annotated[Array[u8], 3]


class Base(Record):
    dice: Dice
    total: i64


class Board(Base):
    pieces: Annotated[Array[Piece], 4]
    grid: Annotated[Array[Annotated[Array[i16], 3]], 2]


TABLE = np.array([5, 7, 11])
ORDER = (Suit.COINS, Suit.CUPS)
WIDTH = 3


@rule
def add(base: Base, amount: int = 2, times: int = Suit.COINS) -> None:
    base.total += amount * times


@rule
def strongest(board: Board) -> tuple[Piece, int]:
    best = 0
    for index, piece in enumerate(board.pieces):
        if piece.life > board.pieces[best].life:
            best = index
    return board.pieces[best], best


@entry
def heal(piece: Piece, amount: int) -> bool:
    piece.life = min(piece.life + amount, 100)
    return piece.life > 10


@entry
def exercise(board: Board, seed: int) -> float:
    dice_module.reseed(board.dice, seed)
    for piece in board.pieces:
        piece.life = dice_module.roll(board.dice, 0, faces=20) - 8
        piece.alive = heal(piece, 3)
        piece.weight = math.sqrt(abs(piece.life)) / 3 + math.exp(piece.life / 9)
        piece.marks[piece.life % WIDTH] = 250
    piece, index = strongest(board)
    add(board, times=piece.marks[piece.life % WIDTH] * 100)
    add(board, TABLE[index % 3] // 2)
    spare = local(Piece)
    copy(spare, piece)
    clear(piece.marks)
    board.pieces[0] = spare
    for _ in range(2):
        counts, shares = local_ints(WIDTH), local_floats(2)
        counts[ORDER[index % 2]] += len(counts)
        shares[index in (Suit.CUPS, Suit.COINS)] += 0.5
        board.grid[1][2] += counts[1] + int(shares[1] * 4)
    board.grid[0][1] = lowest_bit(board.total) + count_bits(splitmix(seed, index))
    return max(spare.weight, 1.0)


@entry
def mix(key: int, index: int) -> int:
    return splitmix(key, index)


@entry
def total(numbers: Array[i16], limit: int) -> int:
    if limit < 0:
        raise ValueError("the limit is negative")
    result = 0
    for number in numbers:
        result += number
    return min(result, limit)


@pytest.mark.parametrize("seed", range(25))
def test_compiled_and_plain_runs_leave_the_same_bytes(seed):
    compiled, plain = Board(), Board()
    assert call(exercise, compiled, seed) == exercise(plain, seed)
    assert bytes(compiled) == bytes(plain) != bytes(Board())


def test_splitmix_matches_the_reference_generator():
    reference = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    for index, value in enumerate(reference):
        assert call(mix, 1234567, index) == splitmix(1234567, index) == value >> 1


def test_a_record_and_its_dtype_share_a_layout():
    board = Board()
    exercise(board, 1)
    row = np.frombuffer(bytes(board), dtype(Board))[0]
    assert row["total"] == board.total
    assert row["pieces"]["life"].tolist() == [piece.life for piece in board.pieces]
    assert row["grid"][1, 2] == board.grid[1][2]


def test_a_misspelt_field_is_an_error():
    with pytest.raises(AttributeError):
        Piece().lief = 3


def test_an_exception_in_a_rule_reaches_python():
    summed = bind(total, np.array([300, 400], np.int16))
    assert summed(1000) == 700
    with pytest.raises(ValueError, match="the limit is negative"):
        summed(-1)


def test_arguments_of_the_wrong_type_never_reach_compiled_code():
    with pytest.raises(TypeError, match="array of"):
        call(total, np.zeros(3, np.int8), 1)
    with pytest.raises(TypeError, match="contiguous"):
        call(total, np.zeros(6, np.int16)[::2], 1)
    with pytest.raises(TypeError, match="expected a Board"):
        call(exercise, Base(), 1)


@pytest.mark.parametrize("count", [1, 7, 16, 33, 63])
def test_runs_of_bytes_become_bits_and_back_and_their_neighbours_stay(count):
    @entry
    def squash(items: Array[i8], first: int) -> int:
        bits = nonzero_bits(items, first, count)
        spread_bits(items, first, count, bits | 1 << 62 if count < 63 else bits)
        return bits

    random = np.random.default_rng(count)
    for first in (0, 3, 70 - count):
        items = random.choice([0, 0, 1, 2, -128, 127], 70).astype(np.int8)
        expected, plain = items.copy(), items.tolist()
        expected[first : first + count] = flags = items[first : first + count] != 0
        bits = sum(1 << int(place) for place in np.flatnonzero(flags))
        assert call(squash, items, first) == squash(plain, first) == bits
        assert items.tolist() == plain == expected.tolist()


@entry
def weigh_places(items: Array[f32], first: int) -> int:
    bits, total = nonzero_bits(part(items, first, 64), 0, 64), 0
    while bits:
        total += 1 + lowest_bit(bits) ** 2
        bits = without_lowest(bits)
    return total


@pytest.mark.parametrize("places", [[], [63], [0, 5, 62, 63], list(range(64))])
def test_a_set_of_64_numbers_comes_apart_though_its_last_bit_is_the_sign(places):
    items = np.array([1, 1, 1, *[-0.0] * 64, 1], np.float32)
    items[3:][places] = np.resize([-1, 1e-30, np.nan], len(places))
    plain = (ctypes.c_float * len(items)).from_buffer(items)
    expected = sum(1 + place**2 for place in places)
    assert call(weigh_places, items, 3) == weigh_places(plain, 3) == expected


def test_the_nth_bit_is_found():
    @entry
    def found(bits: int, rank: int) -> int:
        return nth_bit(bits, rank)

    drawn = np.random.default_rng(0).integers([2**32] * 30 + [2**63 - 1] * 30).tolist()
    for bits in [1, 2**31, 2**32 - 1, 2**62, 2**63 - 1, *drawn]:
        for rank, place in enumerate(place for place in range(63) if bits >> place & 1):
            assert call(found, bits, rank) == found(bits, rank) == place


@entry
def call_once(signal: Array[i64], function: int, argument: int) -> int:
    return call_address(function, argument) if swap_if(signal, 3, 4) else 0


@pytest.mark.parametrize("run", [call, operator.call])
def test_a_swap_needs_the_expected_value_and_a_c_function_gets_its_argument(run):
    negate = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)(operator.neg)
    signal, address = np.array([3, 9]), ctypes.cast(negate, ctypes.c_void_p).value
    assert [run(call_once, signal, address, 7) for _ in range(2)] == [-7, 0]
    assert signal.tolist() == [4, 9]


@entry
def take_all(counter: Array[i64], taken: Array[i8]) -> None:
    while True:
        place = take_next(counter)
        if place >= len(taken):
            break
        taken[place] += 1


@pytest.mark.parametrize(("run", "count"), [(call, 3_000_000), (operator.call, 20_000)])
def test_threads_never_take_the_same_number(run, count):
    counter, taken = np.zeros(1, np.int64), np.zeros((3, count), np.int8)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda row: run(take_all, counter, row), taken))
    assert (taken.sum(axis=0) == 1).all()


@entry
def blend(piece: Piece, share: float, alive: bool, marks: Array[u8], life: int) -> float:
    return share * marks[len(marks) - 1] + piece.life * life if alive else -share


@pytest.mark.parametrize("fixed", range(6))
def test_each_kind_of_argument_arrives_whether_it_is_bound_or_not(fixed):
    def arguments():
        return Piece(life=3), 0.25, True, np.array([1, 200], np.uint8), np.int64(-(2**40))

    bound = bind(blend, *arguments()[:fixed])
    litter = [(Piece(life=9), np.full(2, 9, np.uint8)) for _ in range(50)]
    assert bound(*arguments()[fixed:]) == 50 - 3 * 2**40
    with pytest.raises(TypeError, match="arguments"):
        bound(*arguments()[fixed:], litter)
