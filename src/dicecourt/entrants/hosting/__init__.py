"""Where a bot's code runs: in the worker, isolated, as a program, or in a sandbox."""
