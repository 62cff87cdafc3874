"""Find the file that a table means by a path, which may come from another machine."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import Progress
from sketchdesk.intake.files.folders import SourceFile
from sketchdesk.intake.files.packing import PackedList

Parts: TypeAlias = tuple[str, ...]
"""A path backwards and in one letter case: the name without its suffix, its folder, and so on."""

NOT_FOUND = "no such file"
AMBIGUOUS = "more than one file has this name: give its folder and suffix"
ELSEWHERE = "no such file, though one of this name is in another folder"

_SUFFIX = re.compile(
    r"\.(jpe?g|jpe|jfif|png|tiff?|bmp|gif|webp|p[bgpn]m|jp2|j2k|hei[cf]|avif|pdf|an2|eft|ni?st|xml)$"
)
_SAME_SUFFIX = {"jpeg": "jpg", "jpe": "jpg", "jfif": "jpg", "tiff": "tif"}
_FEW = 8


class Name(NamedTuple):
    parts: Parts
    suffix: str
    spelling: str
    """The whole path in its own letter case."""


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


def name_of(path: str) -> Name:
    if path[:5].lower() == "file:":
        path = unquote(path[5:])
    spelling = posixpath.normpath(unicodedata.normalize("NFC", path.strip('"').replace("\\", "/")))
    text = folded(spelling).replace(".zip/", "/")
    suffix = _SUFFIX.search(text)
    parts = (text[: suffix.start()] if suffix else text).split("/")
    kind = _SAME_SUFFIX.get(suffix[1], suffix[1]) if suffix else ""
    return Name(tuple(one for one in reversed(parts) if one not in ("", "..")), kind, spelling)


class Endings:
    """Which paths end in given parts. Keeps 12 bytes a path for each length that is asked for."""

    def __init__(self, paths: Callable[[], Iterable[Parts]]) -> None:
        self._paths = paths
        self._tables: dict[int, tuple[Vector, Vector]] = {}

    def find(self, ending: Parts) -> Vector:
        """Positions, in order. Hashes can collide, so a caller that pairs checks the paths."""
        length = len(ending)
        if length not in self._tables:
            hashes = np.fromiter((hash(parts[:length]) for parts in self._paths()), np.int64)
            order = hashes.argsort(kind="stable").astype(np.int32)
            self._tables[length] = hashes[order], order
        hashes, order = self._tables[length]
        key = hash(ending)
        return order[hashes.searchsorted(key) : hashes.searchsorted(key, "right")]


class FileIndex:
    def __init__(self, files: Iterable[SourceFile], progress: Progress) -> None:
        self._packed, self._here = PackedList(), os.getcwd()
        files = iter(files)
        while batch := list(islice(files, 1024)):
            self._packed.extend([(str(f.path), f.person, f.place, f.problem) for f in batch])
            progress.report("Listing files", len(self._packed))
        self.name = lru_cache(maxsize=256)(self._name)
        self.by_name = Endings(lambda: (name.parts for name in self._names()))
        self.by_folder = Endings(lambda: (name.parts[1:] for name in self._names()))

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, index: int) -> SourceFile:
        path, *rest = self._packed[index]
        return SourceFile(Path(path), *rest)

    @cached_property
    def root(self) -> Parts:
        """The deepest folder that holds every file."""
        root = self.name(0).parts[1:]
        for name in self._names():
            root = root[len(root) - shared(root[::-1], name.parts[:0:-1]) :]
        return root

    def _name(self, index: int) -> Name:
        return name_of(os.path.join(self._here, self._packed[index][0]))

    def _names(self) -> Iterator[Name]:
        return map(self._name, range(len(self)))


def shared(one: Sequence[str], other: Sequence[str]) -> int:
    """How many leading parts are equal."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((count for count, (a, b) in pairs if a != b), min(len(one), len(other)))


class Locator:
    def __init__(
        self, files: FileIndex, table_path: Path, references: Callable[[], Iterable[str]]
    ) -> None:
        self._files = files
        self._table_folder = os.path.dirname(os.path.abspath(table_path))
        self._named_folders = Endings(lambda: (name_of(one).parts[1:] for one in references()))

    def locate(self, text: str) -> tuple[int, int]:
        """The file's position, and how many parts of the path agree."""
        wanted = name_of(text)
        if not wanted.parts:
            raise InputError(NOT_FOUND)
        found = self._ending_most_like(wanted)
        if len(found) > 1:
            found = self._exactly_at(text, wanted) or found
        if 1 < len(found) <= _FEW:
            spelt = f"/{wanted.spelling.rpartition('/')[2]}"
            if len({self._files.name(one).parts for one in found}) == 1:  # a.jpg and A.jpg.
                found = [
                    one for one in found if self._files.name(one).spelling.endswith(spelt)
                ] or found
        if len(found) != 1:
            raise InputError(AMBIGUOUS if len(found) else NOT_FOUND)
        parts = self._files.name(found[0]).parts
        agreeing = shared(wanted.parts, parts)
        # Folders that differ are an export that moved, unless either is known to the other side.
        if agreeing < len(wanted.parts) and (
            len(self._files.by_folder.find(wanted.parts[1 : agreeing + 1]))
            or len(self._named_folders.find(parts[1 : agreeing + 1]))
        ):
            raise InputError(ELSEWHERE)
        return found[0], agreeing

    def _ending_most_like(self, wanted: Name) -> list[int]:
        """The files that share the longest ending; of very many, only two."""
        for length in range(1, len(wanted.parts) + 1):
            found = self._files.by_name.find(wanted.parts[:length])
            if len(found) <= _FEW:
                break
        if len(found) > 4 * _FEW:
            return [int(found[0]), int(found[-1])]
        agreeing = {
            index: shared(wanted.parts, name.parts)
            for index in found.tolist()
            for name in [self._files.name(index)]
            if name.suffix == wanted.suffix or not (name.suffix and wanted.suffix)
        }
        most = max(agreeing.values(), default=0)
        best = [index for index, count in agreeing.items() if count == most > 0]
        # Sources that overlap list one file twice.
        return list({self._files.name(one).spelling: one for one in reversed(best)}.values())

    def _exactly_at(self, text: str, wanted: Name) -> list[int]:
        """The path as seen from the table's folder, or else from the top folder of the files."""
        from_table = name_of(os.path.join(self._table_folder, text))
        for name in (from_table, wanted._replace(parts=wanted.parts + self._files.root)):
            found = self._ending_most_like(name)
            if exact := [one for one in found if self._files.name(one).parts == name.parts]:
                return exact
        return []
