"""Referees recorded games by playing their events on the engine."""
