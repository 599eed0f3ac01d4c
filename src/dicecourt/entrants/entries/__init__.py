"""What was handed in: from the words that name a bot to frozen files with a hash."""
