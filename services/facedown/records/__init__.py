"""Record files: a table's log as JSON Lines."""
