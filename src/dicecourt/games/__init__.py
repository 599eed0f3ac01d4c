"""The built-in games and bots, and the catalog through which they and every plugin are found."""
