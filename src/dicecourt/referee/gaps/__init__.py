"""Fills a record's gaps with cards and dice that make it legal, or as much of it as any can."""
