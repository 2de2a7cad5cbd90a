"""What a seat's client noted while it played, and holding a record to it."""
