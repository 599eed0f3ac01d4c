"""What a game, state, view, action and bot are."""
