"""Calling entries from Python. Compiled calls release the GIL."""

import ctypes
import functools
import pickle
import sys
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

import llvmlite.binding as llvm
import numpy as np

from turncoat.core.compiler import cache, settings, sources
from turncoat.core.compiler.sources import Function, Run
from turncoat.core.records import dtype

_SCALARS = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}
_RETURNED_NONE = -2
_loading = threading.RLock()
_addresses: dict[str, int] = {}


class _Raised(ctypes.Structure):
    """How Numba describes an exception: a pickle in the compiled code's own constants."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


class _Span(NamedTuple):
    start: Any
    length: int


@functools.cache
def _machine_code() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), settings.target_machine())


@functools.cache
def _announce() -> None:
    print("turncoat: compiling the rules; later starts use the cached code", file=sys.stderr)


def _object_code(function: Function) -> bytes:
    name = f"{sources.symbol(function)}.o"
    code = cache.read(name)
    if code is not None:
        return code
    _announce()
    from turncoat.core.compiler.build import object_code

    with cache.building(name):
        return cache.fetch(name, lambda: object_code(function))


def _address(function: Function) -> int:
    with _loading:
        name = sources.symbol(function)
        if name not in _addresses:
            for callee in sources.reached(function)[1]:
                _address(callee)
            engine = _machine_code()
            engine.add_object_file(llvm.ObjectFileRef.from_data(_object_code(function)))
            engine.finalize_object()
            _addresses[name] = engine.get_function_address(name)
        return _addresses[name]


@functools.cache
def _foreign(function: Function) -> Any:
    """The entry as a C function: result slot, exception slot, then its arguments."""
    arguments: list[Any] = []
    for kind in sources.signature(function)[0]:
        if isinstance(kind, Run):
            arguments += [ctypes.c_void_p, ctypes.c_int64]
        else:
            arguments.append(_SCALARS.get(kind) or ctypes.POINTER(kind))
    prototype = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *arguments)
    return prototype(_address(function))


def _window(item: Any, rows: np.ndarray) -> Any:
    if settings.INTERPRETED:
        return (item * len(rows)).from_buffer(rows)
    # ctypes would make and keep a class for every length.
    return _Span((item * 0).from_buffer(rows), len(rows))


def _as_array(kind: Run, value: Any) -> Any:
    """A ctypes array over the value's own memory, once its items are known to be the right type."""
    if isinstance(value, np.ndarray):
        row = dtype(kind.item)
        if value.dtype != row.base or value.shape[1:] != row.shape:
            raise TypeError(f"expected an array of {row}, not {value.shape} of {value.dtype}")
        return _window(kind.item, value)
    if not isinstance(value, ctypes.Array) or value._type_ is not kind.item:
        raise TypeError(f"expected an array of {kind.item.__name__}, not {type(value).__name__}")
    return value


def _checked(kind: Any, value: Any) -> Any:
    if isinstance(kind, Run):
        return _as_array(kind, value)
    if kind in _SCALARS:
        return kind(value)
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, not {type(value).__name__}")
    return value


def _words(values: list[Any]) -> list[Any]:
    words: list[Any] = []
    for value in values:
        if isinstance(value, _Span):
            words += [ctypes.addressof(value.start), value.length]
        elif isinstance(value, ctypes.Array):
            words += [ctypes.addressof(value), len(value)]
        else:
            words.append(value)
    return words


def _raise(raised: Any) -> NoReturn:
    details = raised.contents
    error, arguments, _ = pickle.loads(ctypes.string_at(details.pickled, details.size))
    raise error(*(arguments or ()))


def bind(function: Function, *leading: Any) -> Callable[..., Any]:
    """An entry with its first arguments fixed, for calling often and from one thread at a time.

    Arrays, NumPy's included, must be among these: only numbers and records may follow.
    """
    parameters, result = sources.signature(function)
    values = [_checked(kind, value) for kind, value in zip(parameters, leading, strict=False)]
    if any(isinstance(kind, Run) for kind in parameters[len(values) :]):
        raise TypeError(f"{function.__name__} needs all its arrays bound")
    if settings.INTERPRETED:
        return functools.partial(function, *values)

    slot: Any = _SCALARS.get(result, ctypes.c_void_p)()
    raised = ctypes.pointer(_Raised())
    words = [ctypes.addressof(slot), ctypes.addressof(raised), *_words(values)]
    foreign = functools.partial(_foreign(function), *words)

    def bound(*trailing: Any, _kept: Any = values) -> Any:
        if foreign(*trailing) not in (0, _RETURNED_NONE):
            _raise(raised)
        return slot.value

    return bound


def call(function: Function, *arguments: Any) -> Any:
    """Run an entry as machine code. It may return a number or nothing."""
    return bind(function, *arguments)()
