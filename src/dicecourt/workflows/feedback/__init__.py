"""A folder for each entrant of a stored run, with what is its own and nothing of a rival's."""
