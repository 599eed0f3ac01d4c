"""A quick reader for games exactly as `run` and `convert` write them. It declines anything else."""
