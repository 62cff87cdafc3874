"""The case, its runs and their reviews as JSON, with nothing rounded or reworded."""

from pathlib import Path
from typing import BinaryIO

from sketchdesk.core.cases.dossier import Dossier
from sketchdesk.core.cases.runs import DISCLAIMER
from sketchdesk.core.files import head_of
from sketchdesk.core.serialisation import to_json


def json_bytes(value: object) -> bytes:
    # A file name that is not Unicode comes out as a JSON escape, and reads back the same.
    return f"{to_json(value, indent=1)}\n".encode(errors="backslashreplace")


def sought_records(dossier: Dossier) -> list[object]:
    """Each person sought, with their images, leads, verdicts and marks."""
    return [
        {
            "sought": one.sought,
            "images": one.images,
            "runs": [run.key for run in one.runs],
            "leads": [
                {"person": lead.person, "name": lead.name, "photo": lead.photo, "state": lead.state}
                for lead in (found.lead for found in one.leads)
            ],
            "verdicts": one.verdicts,
            "worksheets": one.worksheets,
        }
        for one in dossier.sought
    ]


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
        "sought": sought_records(dossier),
        "left_out": dossier.left_out,
        "method_notes": {key: text for key, (_, text) in dossier.methods.items()},
        "limits": dossier.limits,
    }
    file.write(json_bytes(record))
