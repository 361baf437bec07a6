# mypy: disable-error-code="misc, untyped-decorator"
"""The compiled forms of the primitives in `language.py` and `simd.py`, tested to agree."""

import ctypes
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from turncoat.compiler.numba_types import POINTER, WORD, ArrayType, extent, make_array, run_at
from turncoat.compiler.records import CACHE_LINE
from turncoat.compiler.simd import LANES


def _zeroed(builder: Any, size: int) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(WORD, (size + 7) // 8))
    address = builder.bitcast(space, POINTER)
    cgutils.memset(builder, address, WORD(size), 0)
    return address


@intrinsic
def local(typing: Any, cls: Any) -> Any:
    record = cls.instance_type
    return record(cls), lambda _c, builder, _s, _v: _zeroed(builder, ctypes.sizeof(record.cls))


def _local_array(item: Any) -> Any:
    @intrinsic(prefer_literal=True)
    def make(typing: Any, length: Any) -> Any:
        if not isinstance(length, types.IntegerLiteral):
            return None
        count = length.literal_value

        def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
            return make_array(builder, _zeroed(builder, count * ctypes.sizeof(item)), count)

        return ArrayType(item)(length), lower

    return make


local_ints = _local_array(ctypes.c_int64)
local_floats = _local_array(ctypes.c_double)


@intrinsic
def clear(typing: Any, target: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        cgutils.memset(builder, *extent(builder, target, values[0]), 0)
        return context.get_dummy_value()

    return types.none(target), lower


@intrinsic
def copy(typing: Any, target: Any, source: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        to, room = extent(builder, target, values[0])
        origin, size = extent(builder, source, values[1])
        size = builder.select(builder.icmp_signed("<", room, size), room, size)
        cgutils.raw_memmove(builder, to, origin, size, 1)
        return context.get_dummy_value()

    return (types.none(target, source), lower) if target == source else None


@intrinsic
def prefetch(typing: Any, target: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        start, size = extent(builder, target, values[0])
        hints = [cgutils.int32_t(hint) for hint in (0, 2, 1)]  # To read, soon, as data.
        shape = ir.FunctionType(ir.VoidType(), [POINTER, *(hint.type for hint in hints)])
        fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        with cgutils.for_range_slice(builder, WORD(0), size, WORD(CACHE_LINE)) as (offset, _):
            builder.call(fetch, [builder.gep(start, [offset]), *hints])
        return context.get_dummy_value()

    return types.none(target), lower


@intrinsic
def as_bytes(typing: Any, record: Any) -> Any:
    size, result = ctypes.sizeof(record.cls), ArrayType(ctypes.c_uint8)
    return result(record), lambda _c, builder, _s, values: make_array(builder, values[0], size)


@intrinsic
def part(typing: Any, items: Any, first: Any, count: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        start = run_at(context, builder, items, *values)
        return cgutils.make_anonymous_struct(builder, [start, values[2]])

    return items(items, types.int64, types.int64), lower


_FLOATS = ArrayType(ctypes.c_float)
_ITEMS = {
    ctypes.c_int8: ir.IntType(8),
    ctypes.c_uint8: ir.IntType(8),
    ctypes.c_float: ir.FloatType(),
}


def _is_run(items: Any, count: Any) -> bool:
    constant = isinstance(count, types.IntegerLiteral) and 0 < count.literal_value <= 64
    return constant and isinstance(items, ArrayType) and items.item in _ITEMS


def _vector_at(context: Any, builder: Any, call: Any, values: Any) -> tuple[Any, Any]:
    """The vector type of the items that the first three arguments name, and a pointer to them."""
    kind, count = call.args[0], call.args[2].literal_value
    vector = ir.VectorType(_ITEMS[kind.item], count)
    first = run_at(context, builder, kind, values[0], values[1], WORD(count))
    return vector, builder.bitcast(first, vector.as_pointer())


def _resized(builder: Any, vector: Any, count: int) -> Any:
    """A vector cut short, or filled up with zeros."""
    return _lanes_at(builder, vector, [min(lane, vector.type.count) for lane in range(count)])


def _register(count: int) -> int:
    """The lanes that hold `count` items. LLVM makes slow code for other sizes."""
    return max(16, 1 << (count - 1).bit_length())


@intrinsic(prefer_literal=True)
def nonzero_bits(typing: Any, items: Any, first: Any, count: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        vector, address = _vector_at(context, builder, call, values)
        wide = _resized(builder, builder.load(address, align=1), _register(vector.count))
        whole = isinstance(vector.element, ir.IntType)
        compare = builder.icmp_unsigned if whole else builder.fcmp_unordered
        flags = compare("!=", wide, wide.type(None))
        return builder.zext(builder.bitcast(flags, ir.IntType(wide.type.count)), WORD)

    return (types.int64(items, types.int64, count), lower) if _is_run(items, count) else None


@intrinsic(prefer_literal=True)
def spread_bits(typing: Any, items: Any, first: Any, count: Any, bits: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        vector, address = _vector_at(context, builder, call, values)
        lanes = _register(vector.count)
        narrow = builder.trunc(values[3], ir.IntType(lanes))
        flags = builder.bitcast(narrow, ir.VectorType(ir.IntType(1), lanes))
        wide = builder.zext(flags, ir.VectorType(vector.element, lanes))
        builder.store(_resized(builder, wide, vector.count), address, align=1)
        return context.get_dummy_value()

    typed = types.none(items, types.int64, count, types.int64)
    return (typed, lower) if _is_run(items, count) and items != _FLOATS else None


_LINE = ir.VectorType(ir.FloatType(), LANES)


def _line(context: Any, builder: Any, array: Any) -> tuple[Any, Any]:
    """An array's first `LANES` numbers, and a pointer to them."""
    first = run_at(context, builder, _FLOATS, array, WORD(0), WORD(LANES))
    address = builder.bitcast(first, _LINE.as_pointer())
    return builder.load(address, align=4), address


def _lanes_at(builder: Any, vector: Any, places: Sequence[int]) -> Any:
    chosen = ir.VectorType(cgutils.int32_t, len(places))(list(places))
    return builder.shuffle_vector(vector, vector.type(None), chosen)


@intrinsic
def add_scaled(typing: Any, total: Any, factor: Any, line: Any) -> Any:
    def lower(context: Any, b: Any, call: Any, values: Any) -> Any:
        (before, address), (added, _) = _line(context, b, values[0]), _line(context, b, values[2])
        first = b.insert_element(_LINE(None), values[1], WORD(0))
        b.store(b.fadd(before, b.fmul(_lanes_at(b, first, [0] * LANES), added)), address, align=4)
        return context.get_dummy_value()

    return types.none(_FLOATS, types.float32, _FLOATS), lower


@intrinsic
def keep_where_positive(typing: Any, target: Any, gate: Any) -> Any:
    def lower(context: Any, b: Any, call: Any, values: Any) -> Any:
        (before, address), (gates, _) = (_line(context, b, value) for value in values)
        zeros = _LINE(None)
        b.store(b.select(b.fcmp_ordered(">", gates, zeros), before, zeros), address, align=4)
        return context.get_dummy_value()

    return types.none(_FLOATS, _FLOATS), lower


@intrinsic
def dot(typing: Any, left: Any, right: Any) -> Any:
    def lower(context: Any, b: Any, call: Any, values: Any) -> Any:
        terms = b.fmul(*(_line(context, b, value)[0] for value in values))
        while half := terms.type.count // 2:
            terms = b.fadd(*(_lanes_at(b, terms, range(at, at + half)) for at in (0, half)))
        return b.fpext(b.extract_element(terms, WORD(0)), ir.DoubleType())

    return types.float64(_FLOATS, _FLOATS), lower


_WORDS = ArrayType(ctypes.c_int64)


def _first_word(context: Any, builder: Any, array: Any) -> Any:
    first = run_at(context, builder, _WORDS, array, WORD(0), WORD(1))
    return builder.bitcast(first, WORD.as_pointer())


@intrinsic
def take_next(typing: Any, counter: Any) -> Any:
    def lower(context: Any, b: Any, call: Any, values: Any) -> Any:
        return b.atomic_rmw("add", _first_word(context, b, values[0]), WORD(1), "seq_cst")

    return (types.int64(counter), lower) if counter == _WORDS else None


@intrinsic
def swap_if(typing: Any, signal: Any, expected: Any, new: Any) -> Any:
    def lower(context: Any, b: Any, call: Any, values: Any) -> Any:
        swap = b.cmpxchg(_first_word(context, b, values[0]), *values[1:], "seq_cst", "seq_cst")
        return b.extract_value(swap, 1)

    return (types.boolean(signal, types.int64, types.int64), lower) if signal == _WORDS else None


@intrinsic
def call_address(typing: Any, function: Any, argument: Any) -> Any:
    def lower(context: Any, b: Any, call: Any, values: Any) -> Any:
        target = b.inttoptr(values[0], ir.FunctionType(cgutils.int32_t, [POINTER]).as_pointer())
        return b.sext(b.call(target, [b.inttoptr(values[1], POINTER)]), WORD)

    return types.int64(types.int64, types.int64), lower


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _c, b, _s, v: b.cttz(v[0], cgutils.false_bit)


@intrinsic
def nth_bit(typing: Any, bits: Any, rank: Any) -> Any:
    def lower(context: Any, b: Any, call: Any, values: Any) -> Any:
        place = WORD(0)
        for half in (32, 16, 8, 4, 2, 1):
            further = b.add(place, WORD(half))
            passed = b.ctpop(b.and_(values[0], b.sub(b.shl(WORD(1), further), WORD(1))))
            place = b.select(b.icmp_signed("<=", passed, values[1]), further, place)
        return place

    return types.int64(types.int64, types.int64), lower


@intrinsic
def without_lowest(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _c, b, _s, v: b.and_(v[0], b.sub(v[0], WORD(1)))


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, values: builder.ctpop(values[0])


@intrinsic
def splitmix(typing: Any, key: Any, index: Any) -> Any:
    def lower(context: Any, b: Any, call: Any, values: Any) -> Any:
        z = b.add(values[0], b.mul(b.add(values[1], WORD(1)), WORD(0x9E3779B97F4A7C15)))
        z = b.mul(b.xor(z, b.lshr(z, WORD(30))), WORD(0xBF58476D1CE4E5B9))
        z = b.mul(b.xor(z, b.lshr(z, WORD(27))), WORD(0x94D049BB133111EB))
        return b.lshr(b.xor(z, b.lshr(z, WORD(31))), WORD(1))

    return types.int64(types.int64, types.int64), lower
