"""Reads and writes transcripts. Whether a game in one is legal is for the referee to say."""
