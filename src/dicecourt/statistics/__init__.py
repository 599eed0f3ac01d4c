"""Intervals, ratings and the sequential test: numbers in, numbers out."""
