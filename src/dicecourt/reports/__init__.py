"""Turns results into text for a terminal, Markdown, CSV, JSON and CI systems, and into pages."""
