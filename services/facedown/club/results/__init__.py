"""One stream for each game: its audited results, and their voids."""
