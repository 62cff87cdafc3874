"""One page for each lead, to hand to a detective. Nobody else is on it."""

from pathlib import Path
from typing import Any, BinaryIO

from sketchdesk.core.cases.dossier import Dossier, LeadRecord, SoughtRecord
from sketchdesk.reports import outcome, pdf, wording
from sketchdesk.reports.redaction import Redaction

CAUTION = (
    "A reviewer saw a likeness between these two faces. That alone is no ground for an arrest: "
    "find evidence that does not depend on the face. Do not show this sheet to a witness, because "
    "it can change their memory."
)
_LONGEST_TEXT = 600
_MOST_SIGNERS = 3


def recognises(path: Path) -> bool:
    return pdf.template_of(path) == "lead"


def write(dossier: Dossier, file: BinaryIO) -> None:
    document = pdf.Document(dossier, "lead")
    sheets = [
        _sheet(dossier, one, found, document) for one in dossier.sought for found in one.leads
    ]
    file.write(document.typeset({"sheets": sheets, "limits": [CAUTION, *dossier.limits[:1]]}))


def _sheet(
    dossier: Dossier, record: SoughtRecord, found: LeadRecord, document: pdf.Document
) -> dict[str, Any]:
    redaction = Redaction(dossier, [found])
    lead, image, case = found.lead, outcome.image_of(record, found), dossier.case
    face, photo = outcome.pair(dossier, record, found)
    reasons = []
    for one in lead.opinions:
        said = outcome.opinion(one, redaction)
        notes = dict.fromkeys((redaction.text(one.verdict.comment), *said["notes"]))
        reasons.append(
            {
                "by": pdf.label(said["by"]),
                "says": said["says"],
                "notes": [_shortened(note) for note in notes if note],
                "how": outcome.circumstances(record, one.verdict),
            }
        )
    notes_asked = (("Notes", case.notes), ("Description", record.sought.description))
    about = wording.known(
        ("Person sought", record.sought.label),
        ("Image", image and redaction.origin(image)),
        ("Image file", image and "paths" in dossier.extras and image.tile.name),
        *(notes_asked if "notes" in dossier.extras else ()),
    )
    signers = dict.fromkeys(one.verdict.reviewer for one in lead.opinions if one.supports)
    shown = ("Case", "Offence", "Offence date", "Examiner")
    return {
        "facts": pdf.labelled([one for one in wording.case_facts(dossier) if one[0] in shown]),
        "state": lead.state_in_words,
        "image": document.picture(face),
        "image_title": outcome.image_title(dossier, image),
        "source": wording.video_source(image.tile) if image else "",
        "photo": document.picture(photo),
        "about": [
            (name, _shortened(text))
            for name, text in (*about, *outcome.search_facts(record, found))
        ],
        "record": pdf.labelled(outcome.record_facts(dossier, found)),
        "reasons": reasons,
        "warnings": [_shortened(text) for text in outcome.warnings(dossier, record, found)],
        "signers": [*map(pdf.label, list(signers)[-_MOST_SIGNERS:]), "Received by"],
    }


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    if len(line) <= _LONGEST_TEXT:
        return line
    return f"{line[:_LONGEST_TEXT]}… [shortened: the report has all of it]"
