"""Reasoning about the Town and Entry/Exit cards that a record does not show."""
