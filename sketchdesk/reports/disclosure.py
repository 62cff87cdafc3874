"""The disclosure bundle: all that a case's searches used and produced, with hashes to check it.

Paths in it are made of run keys, counts and hashes, never of anybody's text.
"""

import hashlib
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from sketchdesk.core.dossier import Dossier
from sketchdesk.core.resources import resource
from sketchdesk.core.runs import DISCLAIMER, REMOVED, Run
from sketchdesk.imaging.decoding import image_format
from sketchdesk.reports import pdf, pictures, tabular, wording
from sketchdesk.reports.record import json_bytes

MANIFEST = "SHA256SUMS"
_INDEX_COLUMNS = ("run", "role", "number", "source", "sha256", "file", "missing_because")
_SUFFIXES = {"JPEG": "jpg", "JPEG2000": "jp2", "TIFF": "tif", "HEIF": "heic", "PPM": "pnm"}


def recognises(path: Path) -> bool:
    with suppress(BadZipFile), ZipFile(path) as archive:
        return {MANIFEST, "audit.json"} <= set(archive.namelist())
    return False


def write(dossier: Dossier, file: BinaryIO) -> None:
    with ZipFile(file, "w") as archive:

        def add(path: str, data: bytes) -> None:
            entry = ZipInfo(path, dossier.exported_at.timetuple()[:6])
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, ZIP_STORED if "originals/" in path else ZIP_DEFLATED)

        manifest = []
        for path, data in _members(dossier):
            add(path, data)
            manifest.append(f"{hashlib.sha256(data).hexdigest()}  {path}\n")
        add(MANIFEST, "".join(manifest).encode())


def _members(dossier: Dossier) -> Iterator[tuple[str, bytes]]:
    """One file at a time, so that memory does not grow with the originals."""
    yield "report.pdf", _written(partial(pdf.write, dossier))
    yield "candidates.csv", _written(partial(tabular.write, dossier))
    yield "case.json", json_bytes(dossier.case)
    yield "audit.json", json_bytes(dossier.audit)
    for run in dossier.runs:
        yield from _run_members(dossier, run)
    yield from _originals(dossier)


def _run_members(dossier: Dossier, run: Run) -> Iterator[tuple[str, bytes]]:
    folder = f"runs/{run.key}"
    yield f"{folder}/run.json", json_bytes(run)
    yield f"{folder}/reviews.json", json_bytes(wording.reviews_of(dossier, run))
    for index, tile in enumerate(run.query.tiles):
        yield f"{folder}/probe-{index + 1}-edits.json", json_bytes(tile.edits)
        if (aligned := dossier.aligned_tile(run, index)) is not None:
            yield f"{folder}/probe-{index + 1}-aligned.png", pictures.encode(aligned, "PNG")


def _originals(dossier: Dossier) -> Iterator[tuple[str, bytes]]:
    """Each original once, then their index, and the README that lists the missing."""
    paths: dict[str, str] = {}
    index, missing = [], []
    for key, role, number, source, sha256, why in _wanted(dossier):
        if sha256 and sha256 not in paths and (data := dossier.original(sha256)) is not None:
            paths[sha256] = f"originals/{sha256}.{_suffix(data)}"
            yield paths[sha256], data
        path = paths.get(sha256 or "")
        index.append((key, role, number, source, sha256, path, None if path else why))
        if path is None:
            missing.append(f"  Run {key}, {role} {number}: {why}")
    yield "originals.csv", _written(lambda file: tabular.write_csv(file, _INDEX_COLUMNS, index))
    template = resource("report/bundle.txt").read_text("utf-8")
    readme = template.format(
        notice=DISCLAIMER,
        facts="\n".join(f"{label}: {value}" for label, value in wording.case_facts(dossier)),
        manifest=MANIFEST,
        missing="\n".join(missing) or "  None.",
    )
    yield "README.txt", readme.encode(errors="backslashreplace")


def _wanted(dossier: Dossier) -> Iterator[tuple[int, str, int, str, str | None, str]]:
    """Run, role, number, source and hash of every image, and what its absence would mean."""
    gone = "no longer available"
    for run in dossier.runs:
        for number, tile in enumerate(run.query.tiles, 1):
            yield run.key, "probe", number, tile.name, tile.sha256, gone
        for one in run.candidates:
            sha256 = None if one.expunged else dossier.photo_hash(one)
            why = REMOVED if one.expunged else gone if sha256 else "never enrolled"
            yield run.key, "candidate", one.rank, one.photo, sha256, why


def _suffix(data: bytes) -> str:
    kind = image_format(data) or "BIN"
    return _SUFFIXES.get(kind, kind.lower())


def _written(write_to: Callable[[BinaryIO], None]) -> bytes:
    buffer = io.BytesIO()
    write_to(buffer)
    return buffer.getvalue()
