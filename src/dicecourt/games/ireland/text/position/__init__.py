"""A Discovering Ireland position as fields of text, and back."""
