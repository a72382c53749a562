"""The errors that the app and the command line show as a message instead of a traceback."""


class LegoError(ValueError):
    """Something that the user can put right. The message names the cause and the fix, in plain text.

    Examples
    --------
    >>> import lego_core as lego
    >>> try:
    ...     lego.load("missing.csv")
    ... except lego.LegoError as error:
    ...     print(error)
    There is no file missing.csv. Check the path.
    """


class DamagedError(LegoError):
    """A stored file is cut short, altered, or of another kind. A good copy may replace it."""


class NewerFormatError(LegoError):
    """A stored file is from a later release. It is not damaged, so nothing may replace it."""
