"""What the reviews came to, and why. A report opens with it, and a lead sheet is made of it."""

from typing import Any

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.case import SoughtImage
from sketchdesk.core.cases.dossier import Dossier, LeadRecord, SoughtRecord
from sketchdesk.core.cases.reviews import Assessment, Opinion, Verdict, mostly_unseen
from sketchdesk.core.cases.runs import Run
from sketchdesk.core.gallery.people import described
from sketchdesk.core.queries import Tile
from sketchdesk.core.words import counted
from sketchdesk.reports import wording
from sketchdesk.reports.redaction import Redaction

OLD_PHOTO_YEARS = 5
"""From this gap between photo and offence, the reader is told. A convention, not measured."""
_MOST_RANKS = 12


def summary(record: SoughtRecord) -> str:
    sentences = []
    if known := record.sought.identification:
        sentences.append(f"Identified by other evidence as {_name(known.person, known.name)}.")
    sentences += [f"Lead: {named(one)}." for one in record.leads if one.lead.stands]
    sentences += [
        f"The reviewers disagree about {named(one)}, and no adjudicator has decided yet."
        for one in record.leads
        if one.lead.state == "disputed"
    ]
    is_gone = not record.leads and any(one.outcome == "lead" for one in record.verdicts)
    if record.other_leads or is_gone:
        sentences.append("A verdict recorded a lead who is not in this export.")
    if not record.runs:
        sentences.append("No search has been made.")
    elif not record.verdicts:
        sentences.append("No verdict yet: no reviewer has finished comparing these faces.")
    elif not sentences:
        sentences.append("No lead. This does not rule out anybody in the gallery.")
    judged = max((run for one in record.verdicts for run in one.runs), default=None)
    if judged and (later := sum(run.key > judged for run in record.runs)):
        sentences.append(f"No verdict yet on {counted(later, 'later search', 'later searches')}.")
    return " ".join(sentences)


def named(found: LeadRecord) -> str:
    return _name(found.lead.person, found.lead.name)


def _name(person: str, name: str | None) -> str:
    return f"{name} (id {person})" if name else person


def best_run(record: SoughtRecord, found: LeadRecord) -> Run | None:
    """The one that listed them highest, preferring a list that they earned their place on."""

    def merit(run: Run) -> tuple[bool, int]:
        return found.places[run.key].in_query or run.named, found.places[run.key].rank

    return min((run for run in record.runs if run.key in found.places), key=merit, default=None)


def tile_of(record: SoughtRecord, found: LeadRecord) -> Tile | None:
    """The image of the person sought that did most to find the lead, as it was searched."""
    if not (run := best_run(record, found)):
        return None
    own, candidate = {image.tile.sha256 for image in record.images}, found.places[run.key]
    leading = run.query.tiles[run.leading_tile(candidate) if candidate.tile_shares else 0]
    return next((tile for tile in (leading, *run.query.tiles) if tile.sha256 in own), None)


def image_of(record: SoughtRecord, found: LeadRecord) -> SoughtImage | None:
    tile = tile_of(record, found)
    showing = (one for one in reversed(record.images) if not tile or one.tile.sha256 == tile.sha256)
    return next(showing, None)


def pair(
    dossier: Dossier, record: SoughtRecord, found: LeadRecord
) -> tuple[Pixels | None, Pixels | None]:
    """The face of the person sought, with no retouching, and the lead's."""
    image, pictures = image_of(record, found), dossier.pictures
    return pictures.face(image)[0] if image else None, pictures.portrait(found.lead.photo)


def image_title(dossier: Dossier, image: SoughtImage | None) -> str:
    """It says so if left and right are not as in the original."""
    if not image:
        return "Image"
    kind = wording.kind_of(dossier, image.tile).capitalize()
    return f"{kind}, mirrored" if image.tile.edits.mirrored else kind


def record_facts(dossier: Dossier, found: LeadRecord) -> wording.Facts:
    """The imported columns are left out: they may hold anything, such as an address."""
    declared = [one for one in described(found.details) if one not in found.details.extra.items()]
    return wording.known(
        ("Name", found.lead.name),
        ("Id", found.lead.person),
        ("Booking", found.photo.booking_number),
        ("Photo date", found.photo.photo_date or "not recorded"),
        *declared,
        ("Photo file", "paths" in dossier.extras and found.photo.path),
    )


def search_facts(record: SoughtRecord, found: LeadRecord) -> wording.Facts:
    """The best rank alone would flatter a lead, so the others come with it."""
    if not (run := best_run(record, found)):
        return []
    candidate = found.places[run.key]
    ranks = [one.rank for key, one in found.places.items() if key != run.key]
    listed = ", ".join(f"{rank:,}" for rank in ranks)
    if len(ranks) > _MOST_RANKS:
        listed = f"{min(ranks):,} to {max(ranks):,} in {len(ranks):,} runs"
    absent = len(record.runs) - len(found.places)
    unlisted = f"not on the list in {absent:,} of {len(record.runs):,} runs" if absent else ""
    score = f"{candidate.score:z.2f}"
    if run.stands_out(candidate):
        score += ", which stands out from strangers. A look-alike can stand out too"
    elif run.standout is not None:
        score += ", which a stranger could also reach"
    return wording.known(
        ("Best rank", f"{candidate.rank:,} of {run.people:,} people, in run {run.key}"),
        ("Other ranks", "; ".join(filter(None, (listed, unlisted)))),
        ("Score", score),
        ("Filters", "; ".join(run.query.filters.in_words())),
    )


def warnings(dossier: Dossier, record: SoughtRecord, found: LeadRecord) -> list[str]:
    lead, run, tile = found.lead, best_run(record, found), tile_of(record, found)
    image, taken, day = image_of(record, found), found.photo.photo_date, dossier.case.offence_date
    years = abs((day - taken).days) // 365 if day and taken else 0
    rivals = record.other_leads + sum(one.lead.stands for one in record.leads if one is not found)
    texts = (
        lead.state == "single" and "No second reviewer has checked this lead.",
        lead.stands and rivals
        and f"The case has {counted(rivals, 'other lead')} for this person. At most one is right.",
        *lead.warnings,
        *(
            f"{given.reviewer} looked at fewer than half of the candidates."
            for given in (one.verdict for one in lead.opinions)
            if given.looked_at is not None and mostly_unseen(given.looked_at, len(given.offered))
        ),
        *(f"The image: {note}." for note in (dossier.pictures.face(image)[1] if image else ())),
        tile and dossier.composite_of(tile)
        and "The image is a composite. Making one can change a witness's memory of the face.",
        tile and wording.retouching(tile)
        and f"The image was changed for the search: {wording.retouching(tile)}.",
        run and run.withheld and f"The search's results are weak: {run.withheld}.",
        run and found.places[run.key].other_lists
        and "This person comes near the top of many unrelated searches.",
        years >= OLD_PHOTO_YEARS and f"The photo and the offence are {years} years apart.",
        found.photo.state != "enrolled" and "This photo has since been taken out of the gallery.",
    )  # fmt: skip
    return [text for text in texts if isinstance(text, str) and text]


def circumstances(record: SoughtRecord, given: Verdict) -> str:
    when = wording.minute(given.time) if given.time else "No time recorded"
    if given.adjudication:
        return f"{when}. Decided as adjudicator."
    return f"{when}. Candidates: {given.coverage()}. Blind: {_blind(record, given)}."


def _blind(record: SoughtRecord, given: Verdict) -> str:
    answer, _, why = wording.blindness(given, record.runs).partition(": ")
    return f"{answer} ({why})" if why else answer


def opinion(one: Opinion, redaction: Redaction) -> dict[str, Any]:
    if one.verdict.adjudication:
        says = "upheld the lead" if one.supports else "rejected the lead"
    else:
        says = f"{one.assessment.mark or 'did not flag'} this person"
    return {"by": one.verdict.reviewer, "says": says, "notes": notes(one.assessment, redaction)}


def notes(view: Assessment, redaction: Redaction) -> list[str]:
    """The comment, the notes on spots of the faces, and the checklist."""
    spots = "; ".join(one.text for one in view.annotations if one.text)
    written = (view.comment, spots and f"Noted on the faces: {spots}")
    checklist = " ".join(
        f"{likeness}: {parts}." for likeness, parts in wording.checklist_facts(view)
    )
    return [text for text in (*map(redaction.text, written), checklist) if text]
