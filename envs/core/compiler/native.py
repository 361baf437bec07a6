"""Calling entries from Python. Compiled calls release the GIL."""

import ctypes
import functools
import operator
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from ctypes import byref
from typing import Any, NoReturn

import llvmlite.binding as llvm

from turncoat.core.compiler import cache, settings, sources
from turncoat.core.compiler.arguments import SCALARS, Converter, converter
from turncoat.core.compiler.sources import Function, Run

_loading = threading.RLock()
_addresses: dict[str, int] = {}


class _Raised(ctypes.Structure):
    """How Numba describes an exception: a pickle in the compiled code's own constants."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


_RaisedPointer = ctypes.POINTER(_Raised)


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

    def build() -> bytes:
        from turncoat.core.compiler.build import object_code

        return object_code(function)

    _announce()
    with cache.building(name):
        return cache.fetch(name, build)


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


def _raise(raised: Any) -> NoReturn:
    details = raised.contents
    error, arguments, _ = pickle.loads(ctypes.string_at(details.pickled, details.size))
    raise error(*(arguments or ()))


@functools.cache
def _foreign(function: Function) -> Any:
    """The entry as a C function of a result slot, an exception slot and then its arguments.

    It declares no argument types, since ctypes would convert each bound one again on every call.
    """
    foreign: Any = ctypes.CFUNCTYPE(ctypes.c_int32)(_address(function))
    foreign.argtypes = None
    return foreign


@functools.cache
def _plan(function: Function) -> tuple[list[Converter], int, Any]:
    """How to pass each argument, how many reach to the last array, and the result slot's type."""
    parameters, result = sources.signature(function)
    arrays = [place + 1 for place, kind in enumerate(parameters) if isinstance(kind, Run)]
    slot = SCALARS.get(result, ctypes.c_void_p)
    return [converter(kind) for kind in parameters], max(arrays, default=0), slot


def _converted(converters: Sequence[Converter], values: Sequence[Any]) -> list[Any]:
    passed: list[Any] = []
    for parts in map(operator.call, converters, values):
        passed += parts if type(parts) is tuple else (parts,)
    return passed


def bind(function: Function, *leading: Any) -> Callable[..., Any]:
    """An entry with its first arguments fixed, for calling often and from one thread at a time."""
    converters, last_array, slot_type = _plan(function)
    if len(leading) > len(converters):
        raise TypeError(f"{function.__name__} takes {len(converters)} arguments")
    fixed, rest = _converted(converters, leading), converters[len(leading) :]
    if settings.INTERPRETED:
        return lambda *trailing: function(*fixed, *_converted(rest, trailing))

    slot, raised = slot_type(), _RaisedPointer()
    foreign = functools.partial(_foreign(function), byref(slot), byref(raised), *fixed)
    if len(rest) == 2 and last_array <= len(leading):
        # A single game's step and observation take this form, and most of their time is the call.
        first, second = rest

        def bound_pair(one: Any, other: Any) -> Any:
            if foreign(first(one), second(other)) > 0:
                _raise(raised)
            return slot.value

        return bound_pair

    def bound(*trailing: Any) -> Any:
        if len(trailing) != len(rest):
            raise TypeError(f"{function.__name__} needs {len(rest)} more arguments")
        if foreign(*_converted(rest, trailing)) > 0:
            _raise(raised)
        return slot.value

    return bound


def call(function: Function, *arguments: Any) -> Any:
    """Run an entry as machine code. It may return a number or nothing."""
    return bind(function, *arguments)()
