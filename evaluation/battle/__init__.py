"""DORASURE's battle, solved exactly, and an agent's regret in it."""
