"""The board and the rules, in codes."""
