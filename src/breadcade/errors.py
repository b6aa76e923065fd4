"""The error that commands show without a traceback."""


class UserError(Exception):
    """A user's mistake. The message names the place or setting, the cause and the fix."""
