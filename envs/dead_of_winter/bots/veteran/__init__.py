"""`veteran`: the expert's prices, with a plan for each objective, and styles that are data."""
