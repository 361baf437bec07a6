"""A run: its folder, its progress and evaluations, resuming it, and playing its games on Ray."""
