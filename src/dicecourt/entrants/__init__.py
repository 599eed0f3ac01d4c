"""From what an entrant hands in to a bot that can be asked for its choices."""
