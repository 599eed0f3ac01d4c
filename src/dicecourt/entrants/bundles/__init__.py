"""From what was handed in to a frozen set of files with a digest."""
