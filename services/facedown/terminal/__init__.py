"""The table in a terminal. Only a game's `Display` knows that game."""
