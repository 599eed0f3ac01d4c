"""What the commands that play games return, as plain data for the reports."""
