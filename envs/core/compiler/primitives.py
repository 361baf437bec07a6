# mypy: disable-error-code="misc, untyped-decorator"
"""The compiled forms of the primitives in `core/rules.py`. Tests hold each pair equal."""

import ctypes
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from turncoat.core.compiler.numba_types import POINTER, WORD, ArrayType, extent, item_at, make_array

CACHE_LINE = 64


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


def _is_byte_run(items: Any, count: Any) -> bool:
    constant = isinstance(count, types.IntegerLiteral) and 0 < count.literal_value < 64
    return constant and isinstance(items, ArrayType) and ctypes.sizeof(items.item) == 1


def _byte_run(context: Any, builder: Any, call: Any, values: Any) -> tuple[Any, Any]:
    """The vector type of the bytes that the first three arguments name, and a pointer to them."""
    kind, count = call.args[0], call.args[2].literal_value
    item_at(context, builder, kind, values[0], builder.add(values[1], WORD(count - 1)))
    vector = ir.VectorType(ir.IntType(8), count)
    first = item_at(context, builder, kind, values[0], values[1])
    return vector, builder.bitcast(first, vector.as_pointer())


def _resized(builder: Any, vector: Any, count: int) -> Any:
    """A vector cut short, or filled up with zeros."""
    lanes = [min(lane, vector.type.count) for lane in range(count)]
    return builder.shuffle_vector(
        vector, vector.type(None), ir.VectorType(cgutils.int32_t, count)(lanes)
    )


def _register(count: int) -> int:
    """The lanes that hold `count` bytes. LLVM makes slow code for other sizes."""
    return max(16, 1 << (count - 1).bit_length())


@intrinsic(prefer_literal=True)
def nonzero_bits(typing: Any, items: Any, first: Any, count: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        vector, address = _byte_run(context, builder, call, values)
        wide = _resized(builder, builder.load(address, align=1), _register(vector.count))
        flags = builder.icmp_unsigned("!=", wide, wide.type(None))
        return builder.zext(builder.bitcast(flags, ir.IntType(wide.type.count)), WORD)

    return (types.int64(items, types.int64, count), lower) if _is_byte_run(items, count) else None


@intrinsic(prefer_literal=True)
def spread_bits(typing: Any, items: Any, first: Any, count: Any, bits: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        vector, address = _byte_run(context, builder, call, values)
        lanes = _register(vector.count)
        narrow = builder.trunc(values[3], ir.IntType(lanes))
        flags = builder.bitcast(narrow, ir.VectorType(ir.IntType(1), lanes))
        wide = builder.zext(flags, ir.VectorType(vector.element, lanes))
        builder.store(_resized(builder, wide, vector.count), address, align=1)
        return context.get_dummy_value()

    typed = types.none(items, types.int64, count, types.int64)
    return (typed, lower) if _is_byte_run(items, count) else None


@intrinsic
def take_next(typing: Any, counter: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        first = item_at(context, builder, counter, values[0], WORD(0))
        return builder.atomic_rmw(
            "add", builder.bitcast(first, WORD.as_pointer()), WORD(1), "seq_cst"
        )

    return (types.int64(counter), lower) if counter == ArrayType(ctypes.c_int64) else None


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _c, b, _s, v: b.cttz(v[0], cgutils.false_bit)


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
