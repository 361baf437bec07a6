"""The Gymnasium ids of the built-in games, with the options that each fixes."""

from typing import Any

BUILT_IN_IDS: dict[str, dict[str, Any]] = {
    "turncoat/Dorasure-v0": {"game": "dorasure"},
    "turncoat/DeadOfWinter-v0": {"game": "dead-of-winter", "revision": 0},
    "turncoat/DeadOfWinter-v1": {"game": "dead-of-winter", "revision": 1},
    "turncoat/DeadOfWinter-v2": {"game": "dead-of-winter", "revision": 2},
}
