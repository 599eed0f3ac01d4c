"""A stored run or league as a static site."""
