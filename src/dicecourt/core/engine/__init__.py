"""The unchecked fast path that the match loop, the referee and the built-in games use. Bots never see it."""
