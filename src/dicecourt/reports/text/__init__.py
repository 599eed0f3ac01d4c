"""Results for a terminal, and as Markdown, CSV and JSON."""
