"""The one kind of error that users are meant to see."""


class StudioError(Exception):
    """A problem that the user can fix. The message is one line that names the file, the cause and the remedy."""
