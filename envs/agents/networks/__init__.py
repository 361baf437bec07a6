"""Saved networks. All but a user's own run without torch."""
