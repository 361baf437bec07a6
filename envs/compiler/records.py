"""Records: annotated classes with a fixed memory layout, shared by Python, NumPy and compiled code.

    class Hero(Record):
        life: i8
        dice: Annotated[Array[i8], 6]

Reading a field gives a plain `int`, `bool` or `float`, compiled or not, whatever its size.
A store wraps to fit its field, compiled or not, which `NUMBA_BOUNDSCHECK=1` reports.
"""

import ctypes
import functools
import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, get_args, get_origin

import numpy as np

CACHE_LINE = 64

T = TypeVar("T")
R = TypeVar("R", bound="Record")

flag = Annotated[bool, ctypes.c_bool]
i8 = Annotated[int, ctypes.c_int8]
u8 = Annotated[int, ctypes.c_uint8]
i16 = Annotated[int, ctypes.c_int16]
i32 = Annotated[int, ctypes.c_int32]
i64 = Annotated[int, ctypes.c_int64]
f32 = Annotated[float, ctypes.c_float]
f64 = Annotated[float, ctypes.c_double]


class Array(Protocol[T]):
    """A run of items. A field states its length, as in `Annotated[Array[i8], 6]`.

    Rules may index it, loop over it and take its `len`. There are no slices.
    """

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...
    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


def storage(hint: Any, bound: Mapping[Any, Any] | None = None) -> Any:
    """The ctypes type that holds a field with this annotation. `bound` fills in type variables."""
    if bound and isinstance(hint, TypeVar):
        return storage(bound[hint])
    if isinstance(hint, type) and issubclass(hint, ctypes.Structure):
        return hint
    if get_origin(hint) is Annotated:
        base, detail, *_ = get_args(hint)
        if get_origin(base) is Array and isinstance(detail, int):
            return storage(get_args(base)[0], bound) * detail
        if isinstance(detail, type):
            return detail
    raise TypeError(f"{hint!r} has no fixed size: use flag, i8, f32, a Record or a sized Array")


if TYPE_CHECKING:

    class Record:
        """Base of all records. mypy sees a plain class, so it catches a misspelt field."""

else:

    class _Layout(type(ctypes.Structure)):
        def __new__(cls, name, bases, namespace):
            return super().__new__(cls, name, bases, {**namespace, "__slots__": ()})

        def __init__(cls, name, bases, namespace):
            super().__init__(name, bases, namespace)
            hints = inspect.get_annotations(cls, eval_str=True)
            if hints:
                cls._fields_ = [(field, storage(hint)) for field, hint in hints.items()]

    class Record(ctypes.Structure, metaclass=_Layout):
        """Base of all records. A new one is all zeros; a subclass's fields follow its base's."""


def _once_per_class(function: Callable[[Any], T]) -> Callable[[Any], T]:
    """`functools.cache`, typed so that mypy accepts a class as the argument."""
    return functools.cache(function)


@_once_per_class
def fields(cls: Any) -> dict[str, tuple[int, Any]]:
    """Each field's byte offset and ctypes type, in order."""
    return {
        name: (getattr(cls, name).offset, kind)
        for base in reversed(cls.__mro__)
        for name, kind in vars(base).get("_fields_", ())
    }


@_once_per_class
def dtype(kind: Any) -> np.dtype[Any]:
    """The NumPy dtype with the same layout as a record class or other ctypes type."""
    if issubclass(kind, ctypes.Array):
        return np.dtype((dtype(kind._type_), kind._length_))
    if not issubclass(kind, ctypes.Structure):
        return np.dtype(kind)
    layout = fields(kind)
    return np.dtype(
        {
            "names": list(layout),
            "formats": [dtype(field) for _, field in layout.values()],
            "offsets": [offset for offset, _ in layout.values()],
            "itemsize": ctypes.sizeof(kind),
        }
    )


def from_bytes(cls: type[R], data: Any) -> R:
    """A new record copied from any buffer, such as bytes or another record."""
    return cls.from_buffer_copy(data)  # type: ignore[attr-defined]


def record_at(cls: type[R], rows: np.ndarray, index: int) -> R:
    """One row of a NumPy array of records, sharing its memory."""
    return cls.from_buffer(rows, index * rows.itemsize)  # type: ignore[attr-defined]


def aligned(shape: tuple[int, ...], kind: Any) -> np.ndarray:
    """An unset array that starts on a cache line. NumPy's own do not, which slows vector code."""
    space = np.empty(math.prod(shape) * np.dtype(kind).itemsize + CACHE_LINE, np.uint8)
    skip = -ctypes.addressof(ctypes.c_char.from_buffer(space.data)) % CACHE_LINE
    return np.ndarray(shape, kind, space, skip)
