"""Playing the games of a plan, in this process or in many."""
