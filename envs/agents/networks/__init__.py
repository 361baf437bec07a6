"""Saved networks, run without torch."""
