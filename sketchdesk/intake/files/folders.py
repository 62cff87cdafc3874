"""List the files below the sources of an import, and name the person in each."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal, TypeAlias

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable
from sketchdesk.imaging.decoding import image_format
from sketchdesk.intake.files.reading import opened, reason_for

PersonFrom: TypeAlias = Literal["file", "folder"]

_STRAY = re.compile(
    r"\..*|~\$.*|.*:zone\.identifier|(eh)?thumbs(_vista)?\.db|desktop\.ini|icon\r|__macosx"
    r"|\$recycle\.bin|recycler|system volume information|lost\+found|@eadir|#recycle",
    re.IGNORECASE | re.DOTALL,
)
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_SIDE_FILES = (
    *TABLE_SUFFIXES, ".txt", ".md", ".log", ".json", ".xml", ".xmp",
    ".aae", ".ini", ".db", ".lnk", ".url", ".md5", ".sha1", ".sha256",
)  # fmt: skip
_DIGITS = re.compile(rb"\d+")
_FOLDER, _LINK, _FILE = b"d", b"l", b"f"


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: Path
    """The source as the user named it, joined with the part below."""
    person: str
    place: str
    """The resolved path of what `person` was taken from: the file, or its folder."""
    problem: str | None = None

    @property
    def label(self) -> str:
        """The path as text that can be stored and shown."""
        return printable(self.path)


@dataclass(frozen=True)
class Survey:
    """What a first look at some dropped paths shows."""

    sources: tuple[Path, ...]
    tables: tuple[Path, ...]
    several_folders: bool
    """If so, each folder may be one person."""


def survey(paths: Sequence[Path]) -> Survey:
    """Looks one level down. A table by itself stands for the folder that it lies in."""
    tables = [path for path in paths if path.suffix.lower() in TABLE_SUFFIXES and path.is_file()]
    sources = [path for path in paths if path not in tables] or [one.parent for one in tables[:1]]
    folders = [source for source in sources if source.is_dir()]
    several_folders, inside = len(folders) > 1, []
    for folder in folders:
        # The import itself reports a folder that cannot be read.
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in (one for one in entries if not _STRAY.fullmatch(one.name)):
                if entry.is_dir():
                    several_folders = True
                elif entry.name.lower().endswith(TABLE_SUFFIXES):
                    inside.append(Path(entry.path))
    return Survey(tuple(sources), tuple(tables or sorted(inside)), several_folders)


def check_present(paths: Sequence[Path]) -> None:
    for path in paths:
        try:
            path.stat()
        except OSError as error:
            raise InputError(f"{printable(path)}: {reason_for(error)}") from error


def walk(sources: Sequence[Path], person_from: PersonFrom = "file") -> Iterator[SourceFile]:
    """Every file, lazily and in natural order. Only the names in the open folders are held."""
    check_present(sources)
    return chain.from_iterable(_walk_source(source, person_from) for source in sources)


def _walk_source(source: Path, person_from: PersonFrom) -> Iterator[SourceFile]:
    if os.path.isdir(source):
        real = os.path.realpath(source)
        yield from _walk_folder(source, real, "", person_from, {real})
    elif person_from == "folder":
        yield _named(source, _folder_name(source.parent), os.path.realpath(source.parent))
    else:
        yield _named(source, source.stem, os.path.realpath(source))


def _walk_folder(
    folder: Path, real: str, below: str, person_from: PersonFrom, followed: set[str]
) -> Iterator[SourceFile]:
    folder_name = _folder_name(folder)
    try:
        with os.scandir(folder) as entries:
            listing = sorted(_sortable(one) for one in entries if not _STRAY.fullmatch(one.name))
    except OSError as error:
        yield _named(folder, folder_name, real, f"the folder cannot be read: {reason_for(error)}")
        return
    for entry in listing:
        name, kind = os.fsdecode(entry[entry.index(0) + 1 : -2]), entry[-1:]
        path, place = folder / name, os.path.join(real, name)
        target = place if kind == _FILE else os.path.realpath(place)
        if kind == _FOLDER:
            if target != place:
                if target in followed or Path(real).is_relative_to(target):
                    continue
                followed.add(target)
            yield from _walk_folder(path, target, f"{below}{name}/", person_from, followed)
        elif name.lower().endswith(_SIDE_FILES) and not _starts_like_an_image(path):
            continue
        elif person_from == "folder":
            yield _named(path, folder_name, real)
        else:
            yield _named(path, below + os.path.splitext(name)[0], target)


def _sortable(entry: os.DirEntry[str]) -> bytes:
    """Sort key, name and kind in one string, a third of the memory that a tuple would take."""
    try:
        kind = _FOLDER if entry.is_dir() else _LINK if entry.is_symlink() else _FILE
    except OSError:
        kind = _FILE  # Reading it will report the cause.
    name = os.fsencode(entry.name)
    return b"\0".join((_DIGITS.sub(_by_value, name.lower()), name, kind))


def _by_value(number: re.Match[bytes]) -> bytes:
    digits = number[0].lstrip(b"0")
    return b"0%c%b" % (min(len(digits) + 1, 255), digits)


def _starts_like_an_image(path: Path) -> bool:
    try:
        with opened(path) as (file, _):
            return image_format(file.read(32)) is not None
    except InputError:
        return False


def _folder_name(folder: Path) -> str:
    return os.path.basename(os.path.abspath(folder)) or os.path.abspath(folder)


def _named(path: Path, person: str, place: str, problem: str | None = None) -> SourceFile:
    person = unicodedata.normalize("NFC", printable(person))
    return SourceFile(path, person, printable(place), problem)
