"""The few outputs of a network that count at each decision, as the rows of one narrow table."""

import functools

import numpy as np

from turncoat.agents.networks.sparse import OutputIndex

MASKED = -1e9
"""The logit of a cell that holds no action. Minus infinity would make the entropy NaN."""

ABSENT = -1


class Choices:
    """A row for each decision, with its outputs at the right-hand end.

    Attributes:
        shape: The table's.
    """

    def __init__(self, index: OutputIndex) -> None:
        self.index, self._lengths = index, np.diff(index.bounds)
        self.shape = len(self._lengths), int(self._lengths.max())
        self._full = len(index.columns) == self.shape[0] * self.shape[1]

    @classmethod
    def of_table(cls, columns: np.ndarray) -> "Choices":
        return cls(OutputIndex.of_table(columns))

    @functools.cached_property
    def _cells(self) -> np.ndarray:
        """Where each of the index's outputs goes in the flattened table."""
        shifts = np.arange(1, self.shape[0] + 1) * self.shape[1] - self.index.bounds[1:]
        return np.arange(len(self.index.columns)) + np.repeat(shifts, self._lengths)

    def padded(self, values: np.ndarray, filler: float) -> np.ndarray:
        """The table of `values`, which has one for each of the index's outputs."""
        if self._full:
            return values.reshape(self.shape)
        table = np.full(self.shape, filler, values.dtype)
        table.reshape(-1)[self._cells] = values
        return table

    def unpadded(self, table: np.ndarray) -> np.ndarray:
        return table.reshape(-1) if self._full else table.take(self._cells)

    def places(self, outputs: np.ndarray) -> np.ndarray:
        """The table's column for one of each row's outputs."""
        found = np.flatnonzero(self.index.columns == np.repeat(outputs, self._lengths))
        if len(found) != len(outputs):
            raise ValueError("expected an output that each row has")
        return found + self.shape[1] - self.index.bounds[1:]
