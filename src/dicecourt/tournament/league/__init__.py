"""A league: its field, its store, and the games that the store lacks."""
