"""The whole truth of a game as a flat `float32` vector, for a critic. No agent may see it."""

import ctypes
import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from turncoat.compiler.language import as_bytes, entry, local, part
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, Record, dtype, f32, fields, i64
from turncoat.core import observations
from turncoat.core.engine import C, Engine, S
from turncoat.core.kernels import ONE, single, specialiser
from turncoat.core.observations import Field

_BOOKKEEPING = ("dice", "bot_seed", "decisions", "forfeited")
_WORD_BITS = 64


class GivenLayout:
    """The vector of a game whose engine has a `true_state`, scaled as observations are."""

    def __init__(self, engine: Engine[Any, Any], pack: Any, content: Any) -> None:
        assert engine.true_state is not None
        self.fields = observations.layout(engine.true_state.record, pack)
        self.scale = observations.scales(engine.true_state.record)
        self.low, self.high = np.zeros_like(self.scale), np.ones_like(self.scale)
        self._kernel, self._content = _kernel(engine), content

    def fill(self, states: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
        call(self._kernel, self._content, self.scale, states, rows, out.reshape(-1))


@functools.cache
def vector_writer(engine: Engine[Any, Any]) -> Any:
    """The entry that writes one game's vector. It does nothing if there is no `true_state`."""
    here = specialiser(engine)
    if engine.true_state is None:

        @here
        @entry
        def write_nothing(content: C, scale: Array[f32], out: Array[f32], state: S) -> None:
            pass

        return write_nothing
    record: Any = engine.true_state.record
    write, size = engine.true_state.write, ctypes.sizeof(record)

    @here
    @entry
    def write_vector(content: C, scale: Array[f32], out: Array[f32], state: S) -> None:
        truth = local(record)
        write(state, content, truth)
        counts = as_bytes(truth)
        for index in range(size):
            out[index] = min(single(counts[index]) * single(scale[index]), ONE)

    return write_vector


@functools.cache
def _kernel(engine: Engine[Any, Any]) -> Any:
    write_vector = vector_writer(engine)

    @specialiser(engine)
    @entry
    def vectors(
        content: C, scale: Array[f32], states: Array[S], rows: Array[i64], out: Array[f32]
    ) -> None:
        for place, row in enumerate(rows):
            write_vector(content, scale, part(out, place * len(scale), len(scale)), states[row])

    return vectors


class RecordLayout:
    """The vector of any other game: its state's own numbers, unscaled.

    A 64-bit whole number, which `float32` cannot hold, gives its bits.
    """

    def __init__(self, engine: Engine[Any, Any]) -> None:
        self.fields: dict[str, Field] = {}
        self._sources: dict[np.dtype[Any], tuple[list[int], list[int]]] = {}
        bounds: list[tuple[float, float]] = []
        for name, offset, kind in _leaves(engine.state, "", 0):
            if name.partition(".")[0] in _BOOKKEEPING:
                continue
            item, count = kind.base, kind.itemsize // kind.base.itemsize
            size = count * _WORD_BITS if item == np.int64 else count
            meaning = "Bits, lowest first" if item == np.int64 else "As the state holds it"
            self.fields[name] = Field(name, len(bounds), size, 1, meaning)
            items, columns = self._sources.setdefault(item, ([], []))
            items += range(offset // item.itemsize, offset // item.itemsize + count)
            columns += range(len(bounds), len(bounds) + size)
            bounds += [_bounds(item)] * size
        self.low, self.high = np.array(bounds, np.float32).T.copy()

    def fill(self, states: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
        memory = states.view(np.uint8).reshape(len(states), -1)[rows]
        for item, (items, columns) in self._sources.items():
            values = memory.view(item)[:, items]
            if item == np.int64:
                values = values[..., None] >> np.arange(_WORD_BITS) & 1
            out[:, columns] = values.reshape(len(rows), len(columns))


def _leaves(kind: Any, name: str, offset: int) -> Iterator[tuple[str, int, np.dtype[Any]]]:
    """Each number or array of numbers in a record, with its place in bytes."""
    if issubclass(kind, Record):
        for field, (start, inner) in fields(kind).items():
            yield from _leaves(inner, f"{name}.{field}".lstrip("."), offset + start)
    elif dtype(kind).subdtype and (dtype(kind._type_).names or dtype(kind._type_).subdtype):
        for index in range(kind._length_):
            place = offset + index * ctypes.sizeof(kind._type_)
            yield from _leaves(kind._type_, f"{name}[{index}]", place)
    else:
        yield name, offset, dtype(kind)


def _bounds(item: np.dtype[Any]) -> tuple[float, float]:
    if item.kind == "f":
        return -np.inf, np.inf
    return (0, 1) if item in (np.bool_, np.int64) else (np.iinfo(item).min, np.iinfo(item).max)
