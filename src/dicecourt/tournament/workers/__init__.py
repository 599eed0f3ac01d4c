"""The processes that play games, and the jobs that they are given."""
