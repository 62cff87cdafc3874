"""The workspace folder, with everything in it."""

import hashlib
import hmac
import json
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sketchdesk.core.errors import NoWorkspaceError, WorkspaceError
from sketchdesk.core.files import private_folder
from sketchdesk.core.progress import Progress
from sketchdesk.store.admin.outputs import Outputs
from sketchdesk.store.audit import AuditLog
from sketchdesk.store.casework.candidates import CandidateTable
from sketchdesk.store.casework.cases import CaseTable
from sketchdesk.store.casework.reviews import ReviewTable
from sketchdesk.store.casework.runs import RunTable
from sketchdesk.store.casework.sought import SoughtTable
from sketchdesk.store.composites import CompositeTable
from sketchdesk.store.database import Row
from sketchdesk.store.gallery.people import PeopleTable
from sketchdesk.store.gallery.photos import PhotoTable
from sketchdesk.store.guard import Guard, expungement_count
from sketchdesk.store.migrations import open_database
from sketchdesk.store.models.templates import TemplateFiles, TemplateLayout
from sketchdesk.store.originals import Originals, read_if_intact
from sketchdesk.store.rowfile import RowFile
from sketchdesk.store.scratch import clear_abandoned, scratch_folder
from sketchdesk.store.volumes import is_on_network

_SYSTEM_FILES = ("lost+found", "desktop.ini", "Thumbs.db", "System Volume Information")
DATABASE = "workspace.sqlite"
THUMBNAIL_BYTES = 5116


def is_workspace(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


def contents(folder: Path) -> list[str]:
    """What keeps a folder from being empty. The root of a fresh volume counts as empty."""
    names = os.listdir(folder)
    return [name for name in names if not name.startswith(".") and name not in _SYSTEM_FILES]


def check_local(folder: Path) -> None:
    if is_on_network(folder):
        raise WorkspaceError(
            f"{folder} is on a network share, where the database's locks do not work and it would "
            "be damaged: keep the workspace on a local disk, and only its backups here"
        )


class Store:
    def __init__(self, folder: Path, *, create: bool) -> None:
        self.folder = folder = folder.absolute()
        check_local(folder)
        if not is_workspace(folder):
            _start(folder, create=create)
        self.db = open_database(folder / DATABASE)
        self.audit = AuditLog(self.db)
        self.people, self.photos = PeopleTable(self.db), PhotoTable(self.db)
        self.cases, self.sought = CaseTable(self.db), SoughtTable(self.db)
        self.runs, self.reviews = RunTable(self.db, self.audit), ReviewTable(self.db, self.audit)
        self.candidates = CandidateTable(self.db, self.photos)
        self.composites = CompositeTable(self.db, self.audit)
        self.originals = Originals(folder)
        self.outputs = Outputs(self.db, self.audit, self.salted)
        self.thumbnails = RowFile(folder / "thumbnails.bin", THUMBNAIL_BYTES)
        self.models, self.ensembles = folder / "models", folder / "ensembles"
        self._templates: dict[str, TemplateFiles] = {}
        clear_abandoned(folder)

    def templates(self, model: TemplateLayout) -> TemplateFiles:
        if model.id not in self._templates:
            self._templates[model.id] = TemplateFiles(self.db, self.folder / "templates", model)
        return self._templates[model.id]

    def original_of(self, photo: Row) -> bytes | None:
        """None if the file is gone or no longer has its hash."""
        digest = photo["sha256"].hex()
        linked = read_if_intact(Path(photo["source"]), digest) if photo["linked"] else None
        return linked or self.originals.read(digest)

    def original(self, digest: str) -> bytes | None:
        found = (self.original_of(photo) for photo in self.photos.with_hash(digest))
        return self.originals.read(digest) or next(filter(None, found), None)

    def probe_hashes(self) -> set[str]:
        return self.cases.image_hashes()

    def unnamed(self, digests: Iterable[str]) -> list[str]:
        """Those of these pictures that no photo or query names."""
        others = {digest for digest in digests if not self.photos.holds(digest)}
        return sorted(others and others - self.probe_hashes())

    def release_unnamed(self, digests: Iterable[str], release: Callable[[str], None]) -> int:
        """Returns how many originals were handed to `release`."""
        if unused := self.unnamed(digests):
            with self.db.write():  # nothing is between its writing and its commit now
                unused = self.unnamed(unused)
                for digest in unused:
                    release(digest)
        return len(unused)

    def enrolled_photos(self) -> int:
        return int(self.db.value("SELECT photos FROM totals"))

    def revision(self) -> int:
        """Grows with every change to the gallery."""
        revision: int = self.db.value("SELECT revision FROM totals")
        return revision

    def touch(self) -> None:
        """For a change that the tables' triggers do not see."""
        self.db.run("UPDATE totals SET revision = revision + 1")

    def expungements(self) -> int:
        """Grows with each expungement: part of the key of anything cached from faces."""
        return expungement_count(self.db)

    def guard(self) -> Guard:
        return Guard(self.db)

    def log_model_change(self, action: str, text: str) -> None:
        self.audit.add(action, text)
        self.touch()

    def salted(self, kind: str, value: str, salt: str | None = None) -> bytes:
        text = json.dumps([kind, unicodedata.normalize("NFC", value)])
        key = (salt or self.db.setting("salt") or "").encode()
        return hmac.digest(key, text.encode(), hashlib.sha256)

    def is_held_back(self, kind: str, value: str) -> bool:
        return bool(self.expungements()) and bool(
            self.db.row("SELECT 1 FROM held_back WHERE hash = ?", self.salted(kind, value))
        )

    @contextmanager
    def importing(self, progress: Progress) -> Iterator[None]:
        """One import at a time; the system frees the lock of a process that dies."""
        lock = FileLock(self.folder / "import.lock")
        while not _acquired(lock, 0.2):
            progress.report("Waiting for another import to finish")
        try:
            self._clear_import()
            try:
                yield
            finally:
                self._clear_import()
        finally:
            lock.release()

    def scratch(self) -> AbstractContextManager[Path]:
        return scratch_folder(self.folder)

    def clear_abandoned_import(self) -> None:
        """An import that is still running tidies up after itself."""
        lock = FileLock(self.folder / "import.lock")
        if _acquired(lock, 0):
            try:
                self._clear_import()
            finally:
                lock.release()

    def close_files(self) -> None:
        """Let go of the memory maps. They open again when needed."""
        self.thumbnails.close()
        for files in self._templates.values():
            files.close()

    def close(self) -> None:
        self.close_files()
        self.db.close()

    def _clear_import(self) -> None:
        self.release_unnamed(self.originals.announced(), self.originals.discard)
        self.originals.clear_staged()


def _acquired(lock: FileLock, seconds: float) -> bool:
    try:
        lock.acquire(seconds)
    except Timeout:
        return False
    return True


def _start(folder: Path, *, create: bool) -> None:
    if not create:
        raise NoWorkspaceError(f"there is no workspace at {folder}: enrol some photos first")
    if folder.exists() and not folder.is_dir():
        raise WorkspaceError(f"{folder} is a file, so it cannot be a workspace")
    others = folder.exists() and [one for one in contents(folder) if not one.startswith(DATABASE)]
    if others and not is_workspace(folder):
        raise WorkspaceError(f"{folder} holds other files: a new workspace needs an empty folder")
    private_folder(folder)
