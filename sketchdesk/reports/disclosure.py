"""The disclosure bundle: all that a case used and produced, with hashes to check it.

Paths in it are made of run keys, counts and hashes, never of anybody's text.
"""

import hashlib
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from sketchdesk.core.cases.dossier import Dossier
from sketchdesk.core.cases.runs import DISCLAIMER, REMOVED
from sketchdesk.core.composites import CompositeLog
from sketchdesk.core.resources import resource
from sketchdesk.core.words import counted
from sketchdesk.imaging.decoding import image_format
from sketchdesk.reports import pictures, report, tabular, wording
from sketchdesk.reports.record import json_bytes, sought_records

MANIFEST = "SHA256SUMS"
_INDEX_COLUMNS = ("run", "role", "number", "source", "sha256", "file", "missing_because")
_STEP_COLUMNS = ("step", "time", "user", "action", "picture")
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
    paths: dict[str, str] = {}
    index, missing = [], []
    for key, role, number, source, sha256, why in _wanted(dossier):
        if sha256 and sha256 not in paths and (data := dossier.pictures.original(sha256)):
            paths[sha256] = f"originals/{sha256}.{_suffix(data)}"
            yield paths[sha256], data
        path = paths.get(sha256 or "")
        index.append((key, role, number, source, sha256, path, None if path else why))
        if path is None:
            missing.append(f"  {f'Run {key}, ' if key else ''}{role} {number}: {why}")
    yield "originals.csv", _written(lambda file: tabular.write_csv(file, _INDEX_COLUMNS, index))
    if missing:
        gone = f"the original of {counted(len(missing), 'picture')}, listed in README.txt"
        dossier = replace(dossier, left_out=(*dossier.left_out, gone))
    yield "README.txt", _readme(dossier, missing).encode(errors="backslashreplace")
    yield "candidates.csv", _written(partial(tabular.write, dossier))
    yield "case.json", json_bytes(dossier.case)
    yield "sought.json", json_bytes(sought_records(dossier))
    yield "saved-queries.json", json_bytes(dossier.saved_queries)
    yield "audit.json", json_bytes(dossier.audit)
    for log in dossier.composites:
        yield from _composite_members(log)
    yield from _run_members(dossier)
    # Last, since Typst keeps its memory, and a large image would add to it.
    yield "report.pdf", _written(partial(report.write, dossier))


def _readme(dossier: Dossier, missing: list[str]) -> str:
    facts = [*wording.case_facts(dossier), ("Exported", wording.exported(dossier))]
    whole = f"This is the whole of case {' '.join(dossier.case.number.split())}."
    return (
        resource("report/bundle.txt")
        .read_text("utf-8")
        .format(
            scope=wording.not_whole(dossier.left_out) or whole,
            notice=DISCLAIMER,
            facts="\n".join(f"{label}: {value}" for label, value in facts),
            manifest=MANIFEST,
            missing="\n".join(missing) or "  None.",
        )
    )


def _composite_members(log: CompositeLog) -> Iterator[tuple[str, bytes]]:
    folder, rows = f"composites/{log.summary.key}", []
    for step, picture in zip(log.steps, log.pictures, strict=True):
        name = f"step-{step.number:03}.jpg" if picture else None
        rows.append((step.number, wording.moment(step.time), step.user, step.text, name))
        if name:
            yield f"{folder}/{name}", picture
    yield f"{folder}/steps.csv", _written(lambda file: tabular.write_csv(file, _STEP_COLUMNS, rows))
    yield f"{folder}/log.json", json_bytes({"composite": log.summary, "steps": log.steps})


def _run_members(dossier: Dossier) -> Iterator[tuple[str, bytes]]:
    reviews = wording.reviews_by_run(dossier)
    for place, run in enumerate(dossier.runs, 1):
        # Searches of a folder are not kept, so they all have the key 0.
        folder = f"runs/{run.key}" if run.key or place == 1 else f"runs/0-{place}"
        yield f"{folder}/run.json", json_bytes(run)
        yield f"{folder}/reviews.json", json_bytes(reviews[run.key])
        for number, tile in enumerate(run.query.tiles, 1):
            yield f"{folder}/probe-{number}-edits.json", json_bytes(tile.edits)
            if (aligned := dossier.pictures.compared(tile)) is not None:
                yield f"{folder}/probe-{number}-aligned.png", pictures.png(aligned)
            if wording.retouching(tile) and (changed := dossier.pictures.before_and_after(tile)):
                yield f"{folder}/probe-{number}-retouched.png", pictures.png(changed[1])


def _wanted(dossier: Dossier) -> Iterator[tuple[int | None, str, int, str, str | None, str]]:
    """Run, role, number, source and hash of every image, and what its absence would mean."""
    gone = "no longer available"
    for run in dossier.runs:
        for number, tile in enumerate(run.query.tiles, 1):
            yield run.key, "probe", number, tile.name, tile.sha256, gone
        for one in run.candidates:
            sha256 = None if one.expunged else dossier.pictures.photo_hash(one)
            why = REMOVED if one.expunged else gone if sha256 else "never enrolled"
            yield run.key, "candidate", one.rank, one.photo, sha256, why
    searched = {tile.sha256 for run in dossier.runs for tile in run.query.tiles}
    others = {
        "image not searched": [image.tile for one in dossier.sought for image in one.images],
        "image of a saved query": [
            tile for query in dossier.saved_queries.values() for tile in query.tiles
        ],
    }
    for role, tiles in others.items():
        for number, tile in enumerate((one for one in tiles if one.sha256 not in searched), 1):
            yield None, role, number, tile.name, tile.sha256, gone
    for number, found in enumerate((lead for one in dossier.sought for lead in one.leads), 1):
        yield None, "lead", number, found.photo.path, found.photo.sha256, gone


def _suffix(data: bytes) -> str:
    kind = image_format(data) or "BIN"
    return _SUFFIXES.get(kind, kind.lower())


def _written(write_to: Callable[[BinaryIO], None]) -> bytes:
    buffer = io.BytesIO()
    write_to(buffer)
    return buffer.getvalue()
