"""Settings, schedule, play, workers and the store."""
