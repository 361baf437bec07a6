"""Benchmarking agents: matches, statistics, reports and replays."""

from turncoat.agents.names import resolve
from turncoat.evaluation.best_response import exploit
from turncoat.evaluation.deduction.run import deduce
from turncoat.evaluation.deeds import conduct
from turncoat.evaluation.replay import Replay, read_replay
from turncoat.evaluation.reports.terminal import print_results
from turncoat.evaluation.results import Results, read_results
from turncoat.evaluation.running.run import evaluate

__all__ = [
    "Replay",
    "Results",
    "conduct",
    "deduce",
    "evaluate",
    "exploit",
    "print_results",
    "read_replay",
    "read_results",
    "resolve",
]
