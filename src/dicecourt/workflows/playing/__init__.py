"""Plays a tournament that has been set up."""
