"""The error that the app and the command line show as a message instead of a traceback."""


class LegoError(ValueError):
    """Something the user can put right. The message names the cause and the fix, in plain text."""
