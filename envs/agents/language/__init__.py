"""Language models as agents: what they are asked, and how their replies are read."""
