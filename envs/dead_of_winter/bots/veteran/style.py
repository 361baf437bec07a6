"""Style files: the veteran's weights and switches in TOML, as differences from a shipped style."""

import ctypes
import functools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, create_model

from turncoat.compiler.records import dtype, fields, from_bytes
from turncoat.dead_of_winter.bots.veteran.traits import Plan, Style, Traits
from turncoat.dead_of_winter.vocabulary import Ability, Measure, Symbol, word
from turncoat.files.dotted import flattened
from turncoat.files.formats import check_format
from turncoat.files.reading import read_toml
from turncoat.files.schema import Schema, Text, validate

VERSION = 1
FOLDER = Path(__file__).with_name("styles")
DEFAULT = "veteran"
STYLES = ("sleeper", "saboteur", "framer", "trusting", "wary", "selfish")
SWITCHES = ("sabotages", "frames", "accuses", "trades")
PLANS = tuple(map(word, Plan))
MODES = ("standard", "cooperative")

TABLES = {
    "effort": Measure,
    "zeal": Measure,
    "desire": Measure,
    "reserve": Symbol,
    "talent": Ability,
}
EXPERT_ONLY = ("stall", "undermining")
DIVISORS = ("spread", "slip", "pace", "doubt", "suspense", "fading")
SHARES = (
    *("fading", "frailty", "shared", "sharing", "fleeting", "siphon", "ambush"),
    *("finale", "stock", "pretence", "persuasion"),
    *("naming", "exile", "assent", "wariness", "grounds", "distrust", "caution"),
)
LEAST_DIVISOR, MOST_WEIGHT, MOST_FACTOR = 0.05, 20.0, 100.0


def _slots() -> Iterator[tuple[str, int]]:
    for name, (offset, _) in fields(Traits).items():
        first = offset // ctypes.sizeof(ctypes.c_double)
        if name in TABLES:
            yield from ((f"{name}.{word(member)}", first + member) for member in TABLES[name])
        elif name not in EXPERT_ONLY:
            yield name.replace("_", "-"), first


SLOTS = dict(_slots())
"""Each weight's name in a file, and its place in `Traits` as an array of numbers."""
NAMES = tuple(SLOTS)
LEAST = np.array([LEAST_DIVISOR if name in DIVISORS else 0.0 for name in NAMES])
MOST = np.array([1.0 if name in SHARES else MOST_WEIGHT for name in NAMES])


def _model(keys: Mapping[str, Any]) -> Any:
    """A schema of optional keys, in which `a.b` is the key `b` of the table `a`."""
    kinds: dict[str, Any] = {key: kind for key, kind in keys.items() if "." not in key}
    for table in dict.fromkeys(key.partition(".")[0] for key in keys if "." in key):
        inner = {k.partition(".")[2]: v for k, v in keys.items() if k.startswith(f"{table}.")}
        kinds[table] = _model(inner)
    optional: dict[str, Any] = {
        f"key_{number}": (kind, Field(None, alias=key))
        for number, (key, kind) in enumerate(kinds.items())
    }
    return create_model("table", __base__=Schema, **optional)


@functools.cache
def _schema() -> Any:
    ranges = zip(NAMES, LEAST.tolist(), MOST.tolist(), strict=True)
    weights = _model({n: Annotated[float, Field(ge=a, le=b)] for n, a, b in ranges})
    factors = _model(dict.fromkeys(NAMES, Annotated[float, Field(ge=0, le=MOST_FACTOR)]))
    keys = {
        "format": Literal["turncoat-style"],
        "version": int,
        "description": Text,
        "extends": Literal[(DEFAULT, *STYLES)],
        "remove": list[Literal["betrayer", "plans"]],
        "weights": weights,
        "betrayer": weights,
        **{f"switches.{name}": bool for name in SWITCHES},
        **{f"plans.{plan}.{mode}": factors for plan in PLANS for mode in MODES},
    }
    return _model(keys)


def check_settings(document: Mapping[str, Any], origin: str) -> dict[str, Any]:
    """What one document says, checked and flattened."""
    check_format(document, origin, "style", VERSION)
    checked = validate(_schema(), document, origin)
    return flattened(checked.model_dump(by_alias=True, exclude_unset=True))


def own_settings(path: Path) -> dict[str, Any]:
    return check_settings(read_toml(path), str(path))


@functools.cache
def _shipped(name: str) -> dict[str, Any]:
    # Checking these is the tests' job, which spares every start the making of the schema.
    own = flattened(read_toml(FOLDER / f"{name}.toml"))
    return own if name == DEFAULT else completed(own)


def completed(own: Mapping[str, Any]) -> dict[str, Any]:
    """A file's settings, over those that it inherits."""
    parent, removed = _shipped(own.get("extends", DEFAULT)), own.get("remove", ())
    inherited = {key: value for key, value in parent.items() if key.split(".")[0] not in removed}
    return inherited | dict(own)


def settings(style: str | Path | None) -> dict[str, Any]:
    """All the settings of a shipped style or a file, with those that it inherits."""
    if isinstance(style, Path):
        return completed(own_settings(style))
    return dict(_shipped(style or DEFAULT))


@dataclass
class Numbers:
    """A style's settings as arrays whose last axis follows `NAMES`.

    Attributes:
        betrayer: Where a betrayer's weights differ, and NaN elsewhere.
        factors: What each plan multiplies the weights by, by mode and plan.
    """

    switches: dict[str, bool]
    weights: np.ndarray
    betrayer: np.ndarray
    factors: np.ndarray

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Numbers":
        def row(table: str, default: float) -> list[float]:
            return [given.get(f"{table}.{name}", default) for name in NAMES]

        return cls(
            {name: given[f"switches.{name}"] for name in SWITCHES},
            np.array(row("weights", 0.0), float),
            np.array(row("betrayer", np.nan), float),
            np.array([[row(f"plans.{p}.{mode}", 1.0) for p in PLANS] for mode in MODES], float),
        )

    def flat(self) -> dict[str, float]:
        """The inverse of `of`, without the switches."""
        rows = {"weights": self.weights, "betrayer": self.betrayer}
        for mode, plans in zip(MODES, self.factors, strict=True):
            rows |= {f"plans.{plan}.{mode}": row for plan, row in zip(PLANS, plans, strict=True)}
        return {
            f"{table}.{name}": value
            for table, row in rows.items()
            for name, value in zip(NAMES, row.tolist(), strict=True)
            if not math.isnan(value)
        }

    def record(self) -> Style:
        """A product of a weight and a factor is cut to the weight's range."""
        standard, cooperative = self.factors
        betrayer = np.where(np.isnan(self.betrayer), self.weights, self.betrayer)
        style = np.zeros((), dtype(Style))
        for name, value in self.switches.items():
            style[name] = value
        for part, values in (
            ("loyal", self.weights * standard),
            ("cooperative", self.weights * cooperative),
            ("betrayer", betrayer * standard),
        ):
            table = style[part].view(float).reshape(len(PLANS), -1)
            table[:, _PLACES] = values.clip(LEAST, MOST)
        return from_bytes(Style, style.tobytes())


_PLACES = np.array(list(SLOTS.values()))


@functools.cache
def _shipped_bytes(name: str | None) -> bytes:
    """A guided policy asks for its guide at every move."""
    return bytes(Numbers.of(settings(name)).record())  # type: ignore[call-overload]


def read_style(style: str | Path | None) -> Style:
    if isinstance(style, Path):
        return Numbers.of(settings(style)).record()
    return from_bytes(Style, _shipped_bytes(style))
