# mypy: disable-error-code="misc, untyped-decorator"
"""Teaches Numba about records and arrays: a record is a pointer, an array a pointer and a length.

Every whole number is read as 64 bits, as Python would read it.
"""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
)

from turncoat.compiler import settings
from turncoat.compiler.checks import fail_if, is_checked
from turncoat.compiler.records import fields
from turncoat.compiler.sources import Run

POINTER = cgutils.voidptr_t
WORD = ir.IntType(64)
_STORED = {
    ctypes.c_bool: types.uint8,
    ctypes.c_int8: types.int8,
    ctypes.c_uint8: types.uint8,
    ctypes.c_int16: types.int16,
    ctypes.c_int32: types.int32,
    ctypes.c_int64: types.int64,
    ctypes.c_float: types.float32,
    ctypes.c_double: types.float64,
}
_PLAIN = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


class RecordType(types.Type):
    def __init__(self, cls: Any) -> None:
        self.cls = cls
        super().__init__(cls.__name__)

    @property
    def key(self) -> Any:
        return self.cls

    def can_convert_to(self, context: Any, other: Any) -> Any:
        is_base = isinstance(other, RecordType) and issubclass(self.cls, other.cls)
        return Conversion.safe if is_base else None


class ArrayType(types.IterableType):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Array[{item.__name__}]")

    @property
    def key(self) -> Any:
        return self.item

    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self)


class Cursor(types.SimpleIteratorType):
    def __init__(self, array: ArrayType) -> None:
        self.array = array
        super().__init__(f"Cursor[{array}]", numba_type(array.item))

    @property
    def key(self) -> Any:
        return self.array


def numba_type(kind: Any) -> Any:
    """The type of a parameter's kind, or of a value read from a field of this ctypes type."""
    if isinstance(kind, tuple):
        return types.Tuple([numba_type(part) for part in kind])
    if isinstance(kind, Run):
        return ArrayType(kind.item)
    if kind in _PLAIN:
        return _PLAIN[kind]
    if issubclass(kind, ctypes.Array):
        return ArrayType(kind._type_)
    if issubclass(kind, ctypes.Structure):
        return RecordType(kind)
    if kind is ctypes.c_bool:
        return types.boolean
    return types.float64 if isinstance(_STORED[kind], types.Float) else types.int64


@register_model(RecordType)
class _RecordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: RecordType) -> None:
        super().__init__(manager, kind, POINTER)


@register_model(ArrayType)
class _ArrayModel(models.StructModel):
    def __init__(self, manager: Any, kind: ArrayType) -> None:
        super().__init__(manager, kind, [("data", types.voidptr), ("length", types.int64)])


@register_model(Cursor)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Cursor) -> None:
        members = [("array", kind.array), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


def make_array(builder: Any, data: Any, length: int) -> Any:
    return cgutils.make_anonymous_struct(builder, [data, WORD(length)])


def extent(builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """The address of a record or an array, and its size in bytes."""
    if isinstance(kind, RecordType):
        return value, WORD(ctypes.sizeof(kind.cls))
    length = builder.extract_value(value, 1)
    return builder.extract_value(value, 0), builder.mul(length, WORD(ctypes.sizeof(kind.item)))


def _load(context: Any, builder: Any, kind: Any, address: Any) -> Any:
    if issubclass(kind, ctypes.Structure):
        return address
    if issubclass(kind, ctypes.Array):
        return make_array(builder, address, kind._length_)
    stored = _STORED[kind]
    value = builder.load(builder.bitcast(address, context.get_value_type(stored).as_pointer()))
    return context.cast(builder, value, stored, numba_type(kind))


def _store(context: Any, builder: Any, kind: Any, address: Any, value: Any, name: str) -> None:
    wide = numba_type(kind)
    if kind not in _STORED:
        source, size = extent(builder, wide, value)
        unlike = builder.icmp_signed("!=", size, WORD(ctypes.sizeof(kind)))
        fail_if(context, builder, unlike, TypeError, f"an array of another length is put in {name}")
        cgutils.raw_memmove(builder, address, source, WORD(ctypes.sizeof(kind)), 1)
        return
    narrow = context.cast(builder, value, wide, _STORED[kind])
    if settings.STRICT and wide == types.int64:
        lost = builder.icmp_signed("!=", context.cast(builder, narrow, _STORED[kind], wide), value)
        fail_if(context, builder, lost, OverflowError, f"a value does not fit {name}")
    builder.store(narrow, builder.bitcast(address, narrow.type.as_pointer()))


def _item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    """The address of an item. As in Python, a negative index counts from the end."""
    kind, array = call.args[0], values[0]
    index = context.cast(builder, values[1], call.args[1], types.int64)
    length = builder.extract_value(array, 1)
    if is_checked(context) and not settings.STRICT:
        negative = builder.icmp_signed("<", index, WORD(0))
        index = builder.select(negative, builder.add(index, length), index)
    outside = builder.icmp_unsigned(">=", index, length)
    fail_if(context, builder, outside, IndexError, f"an index is outside an {kind}")
    return _address(builder, kind, array, index)


def run_at(context: Any, builder: Any, kind: ArrayType, array: Any, first: Any, count: Any) -> Any:
    """The address of `count` items."""
    if is_checked(context):
        length = builder.extract_value(array, 1)
        beyond = builder.icmp_unsigned(">", count, builder.sub(length, first))
        outside = builder.or_(builder.icmp_unsigned(">", first, length), beyond)
        fail_if(context, builder, outside, IndexError, f"a run is outside an {kind}")
    return _address(builder, kind, array, first)


def _address(builder: Any, kind: ArrayType, array: Any, index: Any) -> Any:
    rows = ir.ArrayType(ir.IntType(8), ctypes.sizeof(kind.item)).as_pointer()
    first = builder.bitcast(builder.extract_value(array, 0), rows)
    return builder.bitcast(builder.gep(first, [index], inbounds=True), POINTER)


@infer_getattr
class _Fields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        field = fields(record.cls).get(name)
        return numba_type(field[1]) if field else None


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, value: Any, name: str) -> Any:
    offset, kind = fields(record.cls)[name]
    return _load(context, builder, kind, builder.gep(value, [WORD(offset)], inbounds=True))


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, call: Any, values: Any, name: str) -> None:
    offset, kind = fields(call.args[0].cls)[name]
    value = context.cast(builder, values[1], call.args[1], numba_type(kind))
    address = builder.gep(values[0], [WORD(offset)], inbounds=True)
    _store(context, builder, kind, address, value, f"{call.args[0]}.{name}")


@lower_cast(RecordType, RecordType)
def _to_base(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return value


def _indexes(array: Any, index: Any) -> bool:
    return isinstance(array, ArrayType) and isinstance(index, types.Integer | types.Boolean)


def fits(context: Any, given: Any, wanted: Any, stored: bool = False) -> bool:
    """Whether a value may be passed, returned or `stored`.

    Python would not make an integer of a float, and makes a bool of a number only to store it.
    """
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        pairs = zip(given, wanted, strict=False)
        return len(given) == len(wanted) and all(fits(context, *pair) for pair in pairs)
    rounds = isinstance(given, types.Float) and isinstance(wanted, types.Integer)
    tests = isinstance(given, types.Number) and isinstance(wanted, types.Boolean) and not stored
    return not (rounds or tests) and context.can_convert(given, wanted) is not None


@type_callable(operator.getitem)
def _type_get_item(context: Any) -> Any:
    return lambda array, index: numba_type(array.item) if _indexes(array, index) else None


@lower_builtin(operator.getitem, ArrayType, types.Any)
def _get_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return _load(context, builder, call.args[0].item, _item(context, builder, call, values))


@type_callable(operator.setitem)
def _type_set_item(context: Any) -> Any:
    def typer(array: Any, index: Any, value: Any) -> Any:
        allowed = _indexes(array, index) and fits(context, value, numba_type(array.item), True)
        return types.none if allowed else None

    return typer


@lower_builtin(operator.setitem, ArrayType, types.Any, types.Any)
def _set_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    array = call.args[0]
    value = context.cast(builder, values[2], call.args[2], numba_type(array.item))
    address = _item(context, builder, call, values)
    _store(context, builder, array.item, address, value, f"an {array}")
    return context.get_dummy_value()


@type_callable(len)
def _type_length(context: Any) -> Any:
    return lambda array: types.int64 if isinstance(array, ArrayType) else None


@lower_builtin(len, ArrayType)
def _length(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@lower_builtin("getiter", ArrayType)
def _start(context: Any, builder: Any, call: Any, values: Any) -> Any:
    index = cgutils.alloca_once_value(builder, WORD(0))
    return cgutils.make_anonymous_struct(builder, [values[0], index])


@lower_builtin("iternext", Cursor)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, builder: Any, call: Any, values: Any, result: Any) -> None:
    kind = call.args[0].array
    array, counter = builder.extract_value(values[0], 0), builder.extract_value(values[0], 1)
    index = builder.load(counter)
    more = builder.icmp_signed("<", index, builder.extract_value(array, 1))
    result.set_valid(more)
    with builder.if_then(more):
        address = _address(builder, kind, array, index)
        result.yield_(_load(context, builder, kind.item, address))
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), counter)
