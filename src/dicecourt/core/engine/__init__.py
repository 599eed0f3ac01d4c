"""The unchecked fast path, for the match loop, the referee and the built-in games. No bot is handed any of it."""
