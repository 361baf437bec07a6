"""Playing an update's games on a Ray cluster."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence

import ray

from turncoat.adapters.cluster import connected
from turncoat.core.cores import Cores
from turncoat.training.experience import Experience
from turncoat.training.rollouts import Collector, Match, play

RETRIES = 5
FEWEST_GAMES = 16
"""Below this many games a task costs more to send than to play."""


@contextlib.contextmanager
def collector(address: str) -> Iterator[Collector]:
    """Spread matches over the cluster. Ray plays a lost task again, to the same end."""
    with connected(address):
        task = ray.remote(num_cpus=1, max_retries=RETRIES)(play)

        def collect(matches: Sequence[Match], cores: Cores) -> Experience:
            each = math.ceil(ray.cluster_resources().get("CPU", 1) / len(matches))
            counts = (max(min(each, len(match.seeds) // FEWEST_GAMES), 1) for match in matches)
            parts = itertools.chain(*map(Match.split, matches, counts))
            return Experience.joined(ray.get([task.remote(part) for part in parts]))

        yield collect
