"""Learning cooperative and traitor policies."""
