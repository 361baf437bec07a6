"""Scenes of plain shapes, and pictures of them."""
