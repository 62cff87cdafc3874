"""Errors that a user can act on. Their text names the cause."""


class SketchDeskError(Exception):
    """The base of every error that SketchDesk raises on purpose."""


class InputError(SketchDeskError):
    """A file or a value that cannot be used."""


class NoFaceError(InputError):
    def __init__(self) -> None:
        super().__init__("no face found")


class WorkspaceError(SketchDeskError):
    """A workspace that cannot be opened or written."""


class NoWorkspaceError(WorkspaceError):
    """There is none at that place yet."""


class ExpungedMeanwhileError(WorkspaceError):
    def __init__(self) -> None:
        super().__init__("someone was expunged meanwhile: do it again")


class UnknownExpungementsError(WorkspaceError):
    def __init__(self, origin: str) -> None:
        super().__init__(
            f"this backup's workspace is not at {origin}, so nobody can tell who was expunged "
            "since. Name that workspace or its receipts (--expungements), or confirm that nobody "
            "was (--none-since)"
        )


class ModelError(SketchDeskError):
    """A model that is missing, damaged or unfit."""


class CancelledError(SketchDeskError):
    def __init__(self) -> None:
        super().__init__("cancelled")


class PolicyError(SketchDeskError):
    """Something that the workspace's policy forbids."""


def explain(error: BaseException) -> str:
    """One line for the user, whatever went wrong."""
    if isinstance(error, SketchDeskError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    return f"unexpected {type(error).__name__}: {error}"
