"""The corrections made to one image, for undo and redo."""

from sketchdesk.core.edits import Edits


class EditHistory:
    def __init__(self, edits: Edits) -> None:
        self._steps, self._place = [edits], 0

    @property
    def edits(self) -> Edits:
        return self._steps[self._place]

    def record(self, edits: Edits) -> None:
        self._place += 1
        self._steps[self._place :] = [edits]

    def adopt(self, other: "EditHistory") -> None:
        """Take over the steps of a history that began where this one stands."""
        for edits in other._steps[1 : other._place + 1]:
            self.record(edits)

    def can_step(self, by: int) -> bool:
        return 0 <= self._place + by < len(self._steps)

    def step(self, by: int) -> None:
        """-1 undoes, and 1 redoes."""
        self._place += by
