"""Bytes in, games out, and back; the referee."""
