"""Calling entries from Python. Compiled calls release the GIL."""

import ctypes
import functools
import operator
import pickle
import sys
import threading
from collections.abc import Callable
from ctypes import addressof
from typing import Any, NoReturn

import llvmlite.binding as llvm

from turncoat.compiler import cache, settings, sources, verified
from turncoat.compiler.arguments import RAISED, RESULT, Frame, Setter, converter, layout
from turncoat.compiler.sources import Function

_loading = threading.RLock()
_addresses: dict[str, int] = {}
_RESULTS = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


class _Raised(ctypes.Structure):
    """How Numba describes an exception: a pickle in the compiled code's own constants."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


@functools.cache
def _machine_code() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), settings.target_machine())


@functools.cache
def _announce() -> None:
    print("turncoat: compiling the rules; later starts use the cached code", file=sys.stderr)


def _object_code(function: Function) -> bytes:
    checked = verified.needs_checks(function)
    name = sources.file_name(function, checked, "o")
    code = cache.read(name)
    if code is not None:
        return code

    def build() -> bytes:
        from turncoat.compiler.build import object_code

        return object_code(function, checked)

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
            _addresses[name] = engine.get_function_address(sources.trampoline(function))
        return _addresses[name]


def raise_from(frame: Frame) -> NoReturn:
    details = _Raised.from_address(frame.words[RAISED])
    error, arguments, _ = pickle.loads(ctypes.string_at(details.pickled, details.size))
    raise error(*(arguments or ()))


@functools.cache
def _plan(function: Function) -> tuple[Any, list[Setter], int]:
    """The C function, how to fill its frame, and the frame's length."""
    foreign: Any = ctypes.CFUNCTYPE(ctypes.c_int32)(_address(function))
    foreign.argtypes = None
    return foreign, *layout(sources.signature(function)[0])


def _interpreted(function: Function, *arguments: Any) -> Any:
    parameters = sources.signature(function)[0]
    if len(arguments) != len(parameters):
        raise TypeError(f"{function.__name__} takes {len(parameters)} arguments")
    return function(*map(operator.call, map(converter, parameters), arguments))


def prepared(function: Function, *leading: Any) -> tuple[Any, Frame, list[Setter]]:
    """An entry's C function, a frame that holds its first arguments, and setters for the rest."""
    foreign, setters, length = _plan(function)
    if len(leading) > len(setters):
        raise TypeError(f"{function.__name__} takes {len(setters)} arguments")
    frame = Frame(length)
    frame.kept = [put(frame, value) for put, value in zip(setters, leading, strict=False)]
    return foreign, frame, setters[len(leading) :]


def bind(function: Function, *leading: Any) -> Callable[..., Any]:
    """An entry with its first arguments fixed, for calling often and from one thread at a time."""
    if settings.INTERPRETED:
        return functools.partial(_interpreted, function, *leading)
    foreign, frame, rest = prepared(function, *leading)
    parameters, returned = sources.signature(function)
    result_type: Any = _RESULTS.get(returned, ctypes.c_void_p)
    result, address = result_type.from_buffer(frame.memory, 8 * RESULT), ctypes.byref(frame.memory)

    def bound(*trailing: Any) -> Any:
        if len(trailing) != len(rest):
            raise TypeError(f"{function.__name__} needs {len(rest)} more arguments")
        for place, put in enumerate(rest):
            put(frame, trailing[place])
        if foreign(address) > 0:
            raise_from(frame)
        return result.value

    kinds, words = parameters[len(leading) :], frame.words
    if not (len(kinds) == 2 and isinstance(kinds[0], type(ctypes.Structure)) and kinds[1] is int):
        return bound
    cls = kinds[0]

    def bound_pair(record: Any, number: int) -> Any:
        """A single game's step and observation take this form, and most of their time is here."""
        if type(record) is not cls:
            return bound(record, number)
        words[-2], words[-1] = addressof(record), number
        if foreign(address) > 0:
            raise_from(frame)
        return result.value

    return bound_pair


def call(function: Function, *arguments: Any) -> Any:
    """Run an entry as machine code. It may return a number or nothing."""
    return bind(function, *arguments)()
