"""The images of the query being built."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from PySide6.QtGui import QImage

from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import MOST_TILES, Kind, Tile
from sketchdesk.gui.editor.history import History
from sketchdesk.gui.search.incoming import TOO_MANY


def short_name(tile: Tile) -> str:
    return PureWindowsPath(tile.name).name  # which knows both kinds of slash


@dataclass(eq=False)
class Entry:
    tile: Tile
    history: History = field(init=False)
    face: QImage | None = None
    guess: Kind | None = None
    pictured: bool = False
    """Whether `face` and `guess` are up to date."""

    def __post_init__(self) -> None:
        self.history = History(self.tile.edits)


class Draft:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.place = 0

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return tuple(entry.tile for entry in self.entries)

    @property
    def current(self) -> Entry | None:
        return self.entries[self.place] if self.entries else None

    def start(self, tiles: Sequence[Tile]) -> None:
        self.entries, self.place = [Entry(tile) for tile in tiles], 0

    def add(self, tiles: Sequence[Tile]) -> None:
        """An image that is already here with the same edits is replaced, not counted twice."""
        entries, place = list(self.entries), self.place
        for tile in tiles:
            known = [(one.tile.sha256, one.tile.edits) for one in entries]
            place = (known + [(tile.sha256, tile.edits)]).index((tile.sha256, tile.edits))
            entries[place : place + 1] = [Entry(tile)]
        if len(entries) > MOST_TILES:
            raise InputError(f"{TOO_MANY}: remove one first")
        self.entries, self.place = entries, place

    def remove(self, unwanted: Sequence[Entry]) -> None:
        self.entries = [entry for entry in self.entries if entry not in unwanted]
        self.place = max(min(self.place, len(self.entries) - 1), 0)
