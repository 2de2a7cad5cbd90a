"""The table in a terminal. Only the pictures know one game from another."""
