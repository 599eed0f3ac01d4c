"""Playing games: the match loop, jobs, and the workers that take them."""
