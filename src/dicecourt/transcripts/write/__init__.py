"""From games to clean text and JSON Lines."""
