"""DORASURE: heroes race to prepare for a dragon, then fight it together."""
