"""Plays jobs on a Dask cluster."""
