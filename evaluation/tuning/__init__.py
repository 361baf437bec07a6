"""Tuning a style of Dead of Winter's `veteran`: `python -m turncoat.evaluation.tuning --help`."""
