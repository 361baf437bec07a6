"""The rules, one file to a topic. `flow.py` runs them in order."""
