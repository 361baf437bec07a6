"""Whatever chooses actions: baselines, search, saved policies and users' bots."""
