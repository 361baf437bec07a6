"""Who plays whom: the odds of each opponent, the seating, and the agents that do not learn."""
