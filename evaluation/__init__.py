"""Benchmarking agents: matches, statistics, reports and replays."""

from turncoat.evaluation.agents import resolve
from turncoat.evaluation.replay import Replay, read_replay
from turncoat.evaluation.results import Results, read_results
from turncoat.evaluation.run import evaluate
from turncoat.evaluation.terminal import print_results

__all__ = [
    "Replay",
    "Results",
    "evaluate",
    "print_results",
    "read_replay",
    "read_results",
    "resolve",
]
