"""What networks read at many decisions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from turncoat.agents.networks.sparse import Sparse


class Sequences(NamedTuple):
    """Row `r` had seen the events `tokens[starts[r]:ends[r]]`. One seat's rows share a start."""

    starts: np.ndarray
    ends: np.ndarray
    tokens: np.ndarray

    @classmethod
    def stacked(cls, parts: Sequence["Sequences"]) -> "Sequences":
        offsets = np.cumsum([0, *(len(each.tokens) for each in parts[:-1])])
        shifts = np.repeat(offsets, [len(each.starts) for each in parts])
        starts, ends, tokens = map(np.concatenate, zip(*parts, strict=True))
        return cls(starts + shifts, ends + shifts, tokens)

    def rows(self, chosen: np.ndarray | slice) -> "Sequences":
        return self._replace(starts=self.starts[chosen], ends=self.ends[chosen])

    def padded(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Tokens by time and sequence; and each row's sequence, and how much of it the row saw.

        Sequences come in the order of their first rows, so the order of `tokens` changes nothing.
        """
        seen = self.ends - self.starts
        _, firsts, numbers = np.unique(
            np.where(seen > 0, self.starts, -1), return_index=True, return_inverse=True
        )
        numbers = np.argsort(np.argsort(firsts))[numbers]
        lengths = np.zeros(len(firsts), np.int64)
        np.maximum.at(lengths, numbers, seen)
        times = np.arange(max(seen.max(), 1))[:, None]
        table = np.zeros((len(times), len(firsts), self.tokens.shape[1]), np.int32)
        within = times < lengths
        table[within] = self.tokens[(self.starts[np.sort(firsts)] + times)[within]]
        return table, numbers, seen


class Inputs(NamedTuple):
    """`events` are there only for a network that remembers."""

    observations: Sparse
    events: Sequences | None = None

    def rows(self, chosen: np.ndarray | slice) -> "Inputs":
        return Inputs(self.observations.rows(chosen), self.events and self.events.rows(chosen))
