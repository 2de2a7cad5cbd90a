"""Tables as streams of the store, with their refused moves, their archive and their backup."""
