"""Players: their devices, outside log-in, export and erasure."""
