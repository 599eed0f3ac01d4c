"""What a game, a state, a view, an action and a bot are."""
