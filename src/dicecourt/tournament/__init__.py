"""From settings to a prepared run, and from that to its results."""
