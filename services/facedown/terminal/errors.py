"""What the terminal tells its user, when it is no fault of the program's."""


class UserError(Exception):
    """What the player asked for cannot be done. The message is shown to them."""
