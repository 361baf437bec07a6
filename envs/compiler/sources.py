"""What a rule is made of: its signature, the names that it reads, and a fingerprint of both."""

import builtins
import ctypes
import dis
import functools
import hashlib
import inspect
import sys
from collections import ChainMap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import EnumType
from importlib import metadata
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from turncoat.compiler import settings
from turncoat.compiler.records import Array, Record, fields, storage

Function = Callable[..., Any]
_LIBRARIES = ("builtins", "math", "numpy")


@dataclass(frozen=True)
class Run:
    """The type of an array argument, which may have any length."""

    item: Any


@dataclass(frozen=True)
class Members:
    """The attributes that a rule reads from a module or an enumeration."""

    name: str
    values: dict[str, Any]


def linkage(value: Any) -> str | None:
    return vars(value).get("linkage") if isinstance(value, FunctionType) else None


def _kind(hint: Any, bound: dict[Any, Any]) -> Any:
    if isinstance(hint, TypeVar):
        return _kind(bound[hint], bound)
    if get_origin(hint) is Annotated:
        return _kind(get_args(hint)[0], bound)
    if get_origin(hint) is Array:
        item = get_args(hint)[0]
        return Run({int: ctypes.c_int64, float: ctypes.c_double}.get(item) or storage(item, bound))
    if get_origin(hint) is tuple:
        return tuple(_kind(part, bound) for part in get_args(hint))
    if isinstance(hint, EnumType):
        return int
    if hint in (int, float, bool, type(None)) or (
        inspect.isclass(hint) and issubclass(hint, Record)
    ):
        return hint
    raise TypeError(f"a rule cannot take or return {hint!r}")


@functools.cache
def signature(function: Function) -> tuple[tuple[Any, ...], Any]:
    """The kinds of a rule's parameters and result: Python types, record classes and `Run`s."""
    hints = get_type_hints(function, include_extras=True)
    bound = vars(function).get("bound", {})
    try:
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        return tuple(_kind(hints[name], bound) for name in names), _kind(hints["return"], bound)
    except (KeyError, TypeError) as error:
        raise TypeError(f"{function.__qualname__}: missing or bad annotation: {error}") from None


def _paths(code: CodeType) -> dict[str, Any]:
    """The dotted names that code reads from outside itself, as a tree."""
    tree: dict[str, Any] = {name: {} for name in code.co_freevars}
    codes = [code]
    for body in codes:
        codes += [item for item in body.co_consts if isinstance(item, CodeType)]
        branch = None
        for step in dis.get_instructions(body):
            if step.opname == "LOAD_GLOBAL" or (
                step.opname == "LOAD_DEREF" and step.argval in tree
            ):
                branch = tree.setdefault(step.argval, {})
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and branch is not None:
                branch = branch.setdefault(step.argval, {})
            elif step.opname != "EXTENDED_ARG":
                branch = None
    return tree


def _narrow(value: Any, used: dict[str, Any]) -> Any:
    if isinstance(value, EnumType | ModuleType) and value.__name__ not in _LIBRARIES:
        members = {name: _narrow(getattr(value, name), inner) for name, inner in used.items()}
        return Members(value.__name__, members)
    return value


@functools.cache
def references(function: Function) -> dict[str, Any]:
    """The globals and closure variables that a rule reads."""
    code, cells = function.__code__, function.__closure__ or ()
    closure = {name: cell.cell_contents for name, cell in zip(code.co_freevars, cells, strict=True)}
    scope = ChainMap(closure, function.__globals__, vars(builtins))
    return {name: _narrow(scope[name], used) for name, used in _paths(code).items()}


def _flatten(values: dict[str, Any]) -> Iterator[Any]:
    for value in values.values():
        yield from _flatten(value.values) if isinstance(value, Members) else (value,)


def reached(root: Function) -> tuple[list[Function], list[Function]]:
    """The rules that are linked into an entry, itself first, and the other entries they call."""
    rules: list[Function] = [root]
    entries: list[Function] = []
    for function in rules:
        for value in _flatten(references(function)):
            group = {"rule": rules, "entry": entries}.get(linkage(value) or "")
            if group is not None and value not in group:
                group.append(value)
    return rules, entries


@functools.cache
def _describe_layout(kind: Any) -> str:
    if issubclass(kind, ctypes.Array):
        return f"{_describe_layout(kind._type_)}*{kind._length_}"
    if issubclass(kind, Record):
        parts = [f"{name}@{at}:{_describe_layout(t)}" for name, (at, t) in fields(kind).items()]
        return _digest(str(ctypes.sizeof(kind)), *parts)
    return str(kind.__name__)


def _describe(value: Any) -> str:
    """Text that changes whenever the value's effect on compiled code could."""
    if linkage(value) in ("rule", "entry"):
        return fingerprint(value)
    if value is None or isinstance(value, int | float | str | np.number | np.bool_):
        return repr(value)
    if isinstance(value, tuple):
        return f"{getattr(value, '_fields', '')}({','.join(map(_describe, value))})"
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, Members):
        return _describe(tuple(value.values.items()))
    if isinstance(value, Run):
        return f"{_describe_layout(value.item)}[]"
    if isinstance(value, type(ctypes.Structure)):
        return _describe_layout(value)
    if isinstance(value, CodeType):
        parts = (value.co_code.hex(), value.co_consts, value.co_names, value.co_varnames)
        return _describe((*parts, value.co_freevars))
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    if linkage(value) == "primitive" or (home in _LIBRARIES and hasattr(value, "__name__")):
        return f"{home}.{value.__name__}"
    raise TypeError(f"a rule cannot use {value!r}; if that is a function, mark it with @rule")


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


@functools.cache
def _toolchain() -> str:
    own = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    versions = [sys.version, metadata.version("numba"), metadata.version("llvmlite")]
    return _digest(*own, *versions, *settings.processor(), str(settings.STRICT))


@functools.cache
def fingerprint(function: Function) -> str:
    """A hash of a rule's code and of every rule, constant and layout that it reaches.

    It is taken from the loaded objects, not from files, so no edit can leave it unchanged.
    """
    parts = (function.__code__, function.__defaults__, signature(function))
    used = tuple(references(function).items())
    try:
        return _digest(_toolchain(), function.__qualname__, _describe(parts), _describe(used))
    except RecursionError:
        raise TypeError(f"{function.__qualname__} calls itself, which a rule may not") from None


def symbol(function: Function) -> str:
    return f"turncoat_{function.__name__}_{fingerprint(function)}"


def file_name(function: Function, checked: bool, suffix: str) -> str:
    return f"{symbol(function)}{'_checked' if checked else ''}.{suffix}"


def trampoline(function: Function) -> str:
    """The symbol by which Python calls an entry."""
    return f"{symbol(function)}_trampoline"
