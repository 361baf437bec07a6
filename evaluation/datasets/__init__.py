"""Games recorded as Minari datasets. This package needs the `data` extra."""

from turncoat.evaluation.datasets.recording import record
from turncoat.evaluation.datasets.storage import read_dataset

__all__ = ["read_dataset", "record"]
