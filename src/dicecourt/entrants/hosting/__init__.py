"""Where a bot's code runs: in the worker, in a process of its own, or in a sandbox."""
