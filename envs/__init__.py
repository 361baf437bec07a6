"""Turncoat."""

from turncoat.core.game import Game as Game
