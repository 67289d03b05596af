"""What Shoal raises and warns with. The texts are the library's own."""


class Error(Exception):
    """A call failed. The command would exit with 1."""


class BadInput(Error, ValueError):
    """The case, or a file that it names, was refused. The command would exit with 2."""


class FolderTaken(BadInput):
    """The folder holds results that the case cannot go on from, or is being written to."""


class Stopped(Error):
    """A run stopped before its end, as at time.wall_limit. The same call goes on."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run cleanly. The same call goes on."""


class RunWarning(UserWarning):
    """A warning of a run."""


class NoResults(Error, FileNotFoundError):
    """A folder lacks the results that were asked for, or no longer holds them."""
