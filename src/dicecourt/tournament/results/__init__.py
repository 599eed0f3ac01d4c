"""What each workflow that plays games returns, as plain data for the reports."""
