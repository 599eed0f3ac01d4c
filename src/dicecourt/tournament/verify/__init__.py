"""The `verify` command: checks a log against the results that were published with it."""
