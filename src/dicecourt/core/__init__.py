"""What a game, state, view, action and bot are. Imports nothing else of the package."""
