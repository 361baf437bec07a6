"""A small network that estimates a seat's reward from its observation, with `expert` playing on.

The search uses it to stop its rollouts early. `turncoat.training.judge` fits each game's file.
"""

import functools
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import safetensors.numpy

from turncoat.compiler.language import copy, local, rule
from turncoat.compiler.records import Array, Record, dtype, f32, from_bytes, u8
from turncoat.core.engine import Engine

WIDE, NARROW = 64, 32
MAX_INPUTS = 1024
single: Any = np.float32


class WideLayer(Record):
    values: Annotated[Array[f32], WIDE]


class NarrowLayer(Record):
    values: Annotated[Array[f32], NARROW]


class ValueNetwork(Record):
    """Two hidden layers. The first reads the observation's raw counts."""

    first: Annotated[Array[WideLayer], MAX_INPUTS]
    first_bias: WideLayer
    second: Annotated[Array[NarrowLayer], WIDE]
    second_bias: NarrowLayer
    last: NarrowLayer
    last_bias: f32


@rule
def estimate(judge: ValueNetwork, counts: Array[u8]) -> float:
    wide, narrow = local(WideLayer), local(NarrowLayer)
    copy(wide, judge.first_bias)
    for index, count in enumerate(counts):
        if count:
            weights, active = judge.first[index].values, single(count)
            for unit in range(WIDE):
                wide.values[unit] = single(wide.values[unit]) + active * single(weights[unit])
    copy(narrow, judge.second_bias)
    for index, value in enumerate(wide.values):
        weights, active = judge.second[index].values, single(max(value, 0.0))
        for unit in range(NARROW):
            narrow.values[unit] = single(narrow.values[unit]) + active * single(weights[unit])
    odds = judge.last_bias
    for unit in range(NARROW):
        odds += max(narrow.values[unit], 0.0) * judge.last.values[unit]
    return 1 / (1 + math.exp(-odds))


def from_arrays(arrays: Mapping[str, np.ndarray]) -> ValueNetwork:
    """A judge from one array for each of its fields."""
    row = np.zeros((), dtype(ValueNetwork))
    row["first"]["values"][: len(arrays["first"])] = arrays["first"]
    for name in ("first_bias", "second", "second_bias", "last"):
        row[name]["values"] = arrays[name]
    row["last_bias"] = arrays["last_bias"].item()
    return from_bytes(ValueNetwork, row.tobytes())


def value_network_file(engine: Engine[Any, Any]) -> Path:
    return engine.pack_file.with_name("judge.safetensors")


@functools.cache
def shipped_value_network(engine: Engine[Any, Any]) -> ValueNetwork | None:
    path = value_network_file(engine)
    return from_arrays(safetensors.numpy.load_file(path)) if path.exists() else None
