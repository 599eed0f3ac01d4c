"""What the author of a game fills in: its rules, notation, options and board file."""
