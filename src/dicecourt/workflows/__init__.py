"""One module for each thing that a user does: settings in, results out, files written."""
