"""The case, its runs and their reviews as JSON, with nothing rounded or reworded."""

from pathlib import Path
from typing import BinaryIO

from sketchdesk.core.dossier import Dossier
from sketchdesk.core.files import head_of
from sketchdesk.core.runs import DISCLAIMER
from sketchdesk.core.serialisation import to_json


def json_bytes(value: object) -> bytes:
    # A file name that is not Unicode comes out as a JSON escape, and reads back the same.
    return f"{to_json(value, indent=1)}\n".encode(errors="backslashreplace")


def recognises(path: Path) -> bool:
    return head_of(path).startswith(b'{\n "notice": ')


def write(dossier: Dossier, file: BinaryIO) -> None:
    record = {
        "notice": DISCLAIMER,
        "version": dossier.version,
        "exported_by": dossier.exported_by,
        "exported_at": dossier.exported_at,
        "case": dossier.case,
        "runs": dossier.runs,
        "reviews": dossier.reviews,
        "method_notes": {key: text for key, (_, text) in dossier.methods.items()},
        "limits": dossier.limits,
    }
    file.write(json_bytes(record))
