"""Intervals, ratings and sequential tests. Nothing here knows about games or bots."""
