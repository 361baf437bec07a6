"""Benchmarking agents: matches, statistics, reports and replays."""
