"""List the files below the sources of an import, and name the person in each."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal, TypeAlias

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable
from sketchdesk.core.notes import Note
from sketchdesk.imaging.decoding import image_format
from sketchdesk.intake.files.archives import archive_of, is_archive
from sketchdesk.intake.files.reading import opened, reason_for
from sketchdesk.intake.files.signatures import HEAD_BYTES, is_nist

PersonFrom: TypeAlias = Literal["file", "folder"]

_STRAY = re.compile(
    r"\..*|~\$.*|.*:zone\.identifier|(eh)?thumbs(_vista)?\.db|desktop\.ini|icon\r|__macosx"
    r"|system volume information|lost\+found|@eadir|@__thumb|@transcode|@syno.*|@tmp|@appledouble",
    re.IGNORECASE | re.DOTALL,
)
# Synology, QNAP, Asustor, TerraMaster, NetApp, ZFS, Btrfs, Dell EMC, Netgear, Buffalo, Zyxel,
# Thecus, Samba, Windows, macOS and Syncthing.
_DELETED = re.compile(
    r"[#@~.](?:recently-|share)?snap(?:sh?o?ts?)?(?:[-_.].*)?|\.zfs|[.~]ckpt.*|@gmt.\d{4}.*"
    r"|c_\d{4}_\d\d_\d\d__.*|[#@$.!_]+(?:nas_)?recycle.*|(?:network )?recycle(?:[-_. ]?bin.*|[rd])"
    r"|[#@.]trash.*|trashbox|network trash folder|dfsrprivate|backups\.backupdb|\.stversions",
    re.IGNORECASE,
)
_DELETED_REASON = "a snapshot or recycle bin, which may hold photos that were deleted on purpose"
_UNPACKED_REASON = (
    "the folder of the same name was read instead: to read this too, add it by itself"
)
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_SIDE_FILES = (
    *TABLE_SUFFIXES, ".txt", ".md", ".log", ".json", ".xml", ".xmp",
    ".aae", ".ini", ".db", ".lnk", ".url", ".md5", ".sha1", ".sha256",
)  # fmt: skip
_DIGITS = re.compile(rb"\d+")
_FOLDER, _LINK, _FILE = b"d", b"l", b"f"
_SURVEYED_LEVELS, _SURVEYED_FOLDERS = 3, 200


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
    """Finds the tables nearest the top. A table by itself stands for the folder that it lies in."""
    tables = [path for path in paths if path.suffix.lower() in TABLE_SUFFIXES and path.is_file()]
    sources = [path for path in paths if path not in tables] or [one.parent for one in tables[:1]]
    folders = [_top(one) for one in sources if os.path.isdir(one) or is_archive(one)]
    several_folders = len(folders) > 1
    for _ in range(_SURVEYED_LEVELS):
        inside, below = [], []
        for folder in folders[:_SURVEYED_FOLDERS]:
            with suppress(OSError, InputError):  # The import itself reports it.
                for name, kind in _entries(folder, lambda _: None):
                    if kind == _FOLDER:
                        below.append(folder / name)
                    elif name.lower().endswith(TABLE_SUFFIXES):
                        inside.append(folder / name)
        tables, folders = tables or inside, below
        several_folders |= bool(below)
        if tables:
            break
    return Survey(tuple(sources), tuple(tables), several_folders)


def check_present(paths: Sequence[Path]) -> None:
    for path in paths:
        try:
            next(filter(is_archive, path.parents), path).stat()
        except OSError as error:
            raise InputError(f"{printable(path)}: {reason_for(error)}") from error


def walk(
    sources: Sequence[Path],
    person_from: PersonFrom = "file",
    passed_over: Callable[[Note], object] = lambda _: None,
) -> Iterator[SourceFile]:
    """Every file, lazily and in natural order. Only the names in the open folders are held."""
    check_present(sources)
    return chain.from_iterable(_Walk(person_from, passed_over).source(one) for one in sources)


def folder_name(folder: Path) -> str:
    name = os.path.basename(os.path.abspath(folder)) or os.path.abspath(folder)
    return name[:-4] if is_archive(folder) else name


class _Walk:
    def __init__(self, person_from: PersonFrom, passed_over: Callable[[Note], object]) -> None:
        self._by_folder, self._passed_over = person_from == "folder", passed_over
        self._followed: set[str] = set()

    def source(self, source: Path) -> Iterator[SourceFile]:
        if os.path.isdir(source) or is_archive(source):
            self._followed.add(real := os.path.realpath(source := _top(source)))
            yield from self._folder(source, real, "")
        elif self._by_folder:
            yield _named(source, folder_name(source.parent), os.path.realpath(source.parent))
        else:
            yield _named(source, source.stem, os.path.realpath(source))

    def _folder(self, folder: Path, real: str, below: str) -> Iterator[SourceFile]:
        person = folder_name(folder)
        try:
            entries = _entries(folder, self._passed_over)
        except (OSError, InputError) as error:
            why = isinstance(error, OSError) and f"the folder cannot be read: {reason_for(error)}"
            yield _named(folder, person, real, why or str(error))
            return
        for name, kind in entries:
            path, place = folder / name, os.path.join(real, name)
            target = place if kind == _FILE else os.path.realpath(place)
            if kind == _FOLDER:
                if target != place:
                    if target in self._followed or Path(real).is_relative_to(target):
                        continue
                    self._followed.add(target)
                top = _top(path)
                inner = os.path.join(target, *top.relative_to(path).parts)
                yield from self._folder(top, inner, f"{below}{folder_name(path)}/")
            elif name.lower().endswith(_SIDE_FILES) and not _holds_a_picture(path):
                continue
            elif self._by_folder:
                yield _named(path, person, real)
            else:
                yield _named(path, below + os.path.splitext(name)[0], target)


def _top(folder: Path) -> Path:
    """A ZIP file that holds only one folder stands for that folder."""
    with suppress(OSError, InputError):
        if is_archive(folder) and (inside := archive_of(folder)):
            names = {name: one for name, one in inside[0].folders[()].items() if _is_wanted(name)}
            if list(names.values()) == [True]:
                return folder / names.popitem()[0]
    return folder


def _is_wanted(name: str) -> bool:
    return not (_STRAY.fullmatch(name) or _DELETED.fullmatch(name))


def _entries(folder: Path, passed_over: Callable[[Note], object]) -> Iterator[tuple[str, bytes]]:
    """Names and kinds, in order. A ZIP file counts as a folder, unless it is inside another."""

    def kept(name: str, kind: bytes) -> bool:
        if kind == _FOLDER and _DELETED.fullmatch(name):
            passed_over(Note(printable(folder / name), _DELETED_REASON))
        elif name.lower().endswith(".zip") and os.path.isdir(folder / name[:-4]):
            passed_over(Note(printable(folder / name), _UNPACKED_REASON))
        else:
            return not _STRAY.fullmatch(name)
        return False

    listing = sorted(_sortable(*entry) for entry in _listed(folder) if kept(*entry))
    return ((os.fsdecode(one[one.index(0) + 1 : -2]), one[-1:]) for one in listing)


def _listed(folder: Path) -> Iterator[tuple[str, bytes]]:
    if inside := archive_of(folder):
        archive, parts = inside
        for name, is_folder in archive.folders.get(parts, {}).items():
            yield name, _FOLDER if is_folder else _FILE
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            try:
                is_zip = entry.name.lower().endswith(".zip") and entry.is_file()
                kind = (
                    _FOLDER if entry.is_dir() or is_zip else _LINK if entry.is_symlink() else _FILE
                )
            except OSError:
                kind = _FILE  # Reading it will report the cause.
            yield entry.name, kind


def _sortable(name: str, kind: bytes) -> bytes:
    """Sort key, name and kind in one string, a third of the memory that a tuple would take."""
    spelling = os.fsencode(name)
    return b"\0".join((_DIGITS.sub(_by_value, spelling.lower()), spelling, kind))


def _by_value(number: re.Match[bytes]) -> bytes:
    digits = number[0].lstrip(b"0")
    return b"0%c%b" % (min(len(digits) + 1, 255), digits)


def _holds_a_picture(path: Path) -> bool:
    try:
        with opened(path) as (file, _):
            head = file.read(HEAD_BYTES)
    except InputError:
        return False
    return image_format(head[:32]) is not None or is_nist(head)


def _named(path: Path, person: str, place: str, problem: str | None = None) -> SourceFile:
    person = unicodedata.normalize("NFC", printable(person))
    return SourceFile(path, person, printable(place), problem)
