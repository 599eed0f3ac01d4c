"""Plumbing that knows nothing of games: text, files, TOML, processes and native primitives."""
