"""How an engine reaches another process: by name, by the module that holds it, or by value."""

import functools
import importlib
import inspect
import io
import pickle
import sys
import uuid
from typing import Any

from turncoat.compiler.records import Record
from turncoat.core import registry
from turncoat.core.engine import Engine

_sent_by_value: dict[str, Engine[Any, Any]] = {}
"""By a token, so that an engine is unpickled once in each process, and comes home as itself."""


class _Call:
    """Unpickles as the result of a call."""

    def __init__(self, function: Any, *arguments: Any) -> None:
        self._reduced = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced


def portable(engine: Engine[Any, Any]) -> object:
    """Something that unpickles as this engine or its name. It stays registered if it is here."""
    if engine.name in registry.GAMES and engine is registry.find_engine(engine.name):
        return engine.name
    call = _recipe(engine)
    return _Call(_registered, call) if registry.is_registered(engine) else call


@functools.cache
def _recipe(engine: Engine[Any, Any]) -> _Call:
    for name, module in list(sys.modules.items()):
        if not name.startswith("__") and inspect.ismodule(module) and _importable(name):
            for key, value in list(vars(module).items()):
                if value is engine:
                    return _Call(_imported, name, key)
    token = uuid.uuid4().hex
    _sent_by_value[token] = engine
    return _Call(_received, token, _by_value(engine))


def _importable(module: str) -> bool:
    """A script, a notebook and a bot's file are not, since they were run and not imported."""
    spec = inspect.getattr_static(sys.modules.get(module), "__spec__", None)
    return module != "__main__" and spec is not None


def _by_value(engine: Engine[Any, Any]) -> bytes:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            is_record = inspect.isclass(value) and issubclass(value, Record)
            if is_record and not _importable(value.__module__):
                hints = inspect.get_annotations(value, eval_str=True)
                return _record_class, (value.__name__, value.__bases__, hints)
            return super().reducer_override(value)

    Pickler(file := io.BytesIO()).dump(engine)
    return file.getvalue()


def _record_class(name: str, bases: tuple[type, ...], hints: dict[str, Any]) -> type:
    return type(name, bases, {"__annotations__": hints, "__module__": "__main__"})


def _imported(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


def _received(token: str, data: bytes) -> Engine[Any, Any]:
    if token not in _sent_by_value:
        _sent_by_value[token] = pickle.loads(data)
    return _sent_by_value[token]


def _registered(engine: Engine[Any, Any]) -> Engine[Any, Any]:
    registry.register(engine)
    return engine
