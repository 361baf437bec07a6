"""The rules, one topic to a file. `flow.py` joins them into a game."""
