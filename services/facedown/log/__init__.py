"""Released names that have moved."""
