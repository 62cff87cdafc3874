"""How slow work reports its progress and learns that it is no longer wanted."""

from typing import Protocol


class Progress(Protocol):
    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Say how far `stage` has come (total 0: unknown). Raises CancelledError to cancel."""


class _Silent:
    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        pass


SILENT: Progress = _Silent()
