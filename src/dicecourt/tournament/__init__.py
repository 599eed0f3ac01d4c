"""A run's settings, its entrants and plan, its store and its results."""
