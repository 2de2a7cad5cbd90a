"""Between the engine's plain data and the API's messages, for any game."""
