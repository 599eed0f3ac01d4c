"""The judge of positions, and the bot that is built on it."""
