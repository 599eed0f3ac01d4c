"""Holds a log to the results that were published with it."""
