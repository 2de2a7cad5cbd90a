"""What the rules refuse. Each message is a sentence for the player, made only of what it may know."""


class IllegalMove(ValueError):
    """The move breaks a rule."""


class UnreadableMove(IllegalMove):
    """The move is not one that the game knows how to say."""


class NotPrompted(IllegalMove):
    """The seat has nothing to answer."""


class BadSetup(ValueError):
    """No game can start from these seats, options or cards."""
