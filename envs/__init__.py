"""Turncoat."""
