"""Who plays which game with which seed, and how outcomes are written and added up."""
