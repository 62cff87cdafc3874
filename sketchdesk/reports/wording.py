"""What the formats say about a case, a run and a review, so that they cannot disagree."""

from datetime import datetime
from typing import TypeAlias, get_args

from sketchdesk.core.dossier import Dossier
from sketchdesk.core.queries import MODES, Tile
from sketchdesk.core.reviews import Assessment, Likeness, Review
from sketchdesk.core.runs import REMOVED, Candidate, Run

Facts: TypeAlias = list[tuple[str, str]]
"""Labels and their values."""

IN_QUERY = "part of the query"
SCORE_NOTE = (
    "With the method Best, a score of 0 is the average stranger, and most strangers lie within 2 "
    "of it. No score is a probability. "
    "“Strangers as high” is how many unrelated people in a gallery of this size are expected to "
    "score as high; it is left out where that is not calibrated."
)


def remark(candidate: Candidate) -> str:
    if candidate.expunged:
        return REMOVED
    return IN_QUERY if candidate.in_query else ""


def run_title(run: Run) -> str:
    """A search of a folder is not kept, so it has no number."""
    return f"Run {run.key}" if run.key else "Folder search"


def query_names(run: Run) -> str:
    return ", ".join(tile.name for tile in run.query.tiles if tile.enabled)


def moment(time: datetime) -> str:
    return time.isoformat(" ", "seconds")


def case_facts(dossier: Dossier) -> Facts:
    case = dossier.case
    return _known(
        ("Case", case.number),
        ("Status", "closed" if case.closed else "open"),
        ("Offence", case.offence),
        ("Offence date", case.offence_date),
        ("Purpose", case.purpose),
        ("Examiner", case.examiner),
        ("Notes", case.notes),
        ("Exported", f"{moment(dossier.exported_at)} by {dossier.exported_by}"),
        ("Software", f"SketchDesk {dossier.version}"),
    )


def run_facts(run: Run, method: str) -> Facts:
    """`method` is the title of the run's method."""
    query, bar = run.query, run.standout_score
    source = f"folder {run.folder}" if run.folder else f"gallery revision {run.gallery_revision}"
    return _known(
        ("Searched", f"{moment(run.time)} by {run.user}"),
        ("Method", method),
        ("Images show", MODES[query.mode] if len(query.tiles) > 1 else None),
        ("Filters", "; ".join(query.filters.in_words()) or "none"),
        ("People", f"{run.people:,} searched and {run.filtered_out:,} filtered out, in {source}"),
        ("To stand out", None if bar is None else f"a score must be above {bar:z.2f}"),
        ("Models", "; ".join(f"{part}: {version}" for part, version in run.models.items())),
        *(("Note", note) for note in run.notes),
    )


def tile_facts(tile: Tile) -> Facts:
    use = "“not like this”: resemblance lowers a score" if tile.unlike else None
    points = ", ".join(f"({x:z.1f}, {y:z.1f})" for x, y in tile.edits.points or ())
    return _known(
        ("File", tile.name),
        ("SHA-256", tile.sha256),
        ("Kind", tile.kind),
        ("Weight", f"{tile.weight:g}"),
        ("Use", use if tile.enabled else "switched off: it did not count"),
        ("Eyes, mouth", points),
        ("Edits", "; ".join(tile.edits.in_words()) or "none"),
    )


def verdict(review: Review) -> str:
    return review.outcome or "not finished"


def blindness(review: Review, run: Run | None) -> str:
    if not review.blind:
        return "no"
    if run and review.user == run.user:
        return (
            "in part: names, ranks and scores were hidden in the review, but the same system user "
            "ran the search, and may have seen them"
        )
    return "yes: names, ranks and scores were hidden"


def review_facts(review: Review, run: Run | None = None) -> Facts:
    return _known(
        ("Reviewer", review.reviewer),
        ("Verdict", verdict(review)),
        ("Comment", review.comment),
        ("Blind", blindness(review, run)),
        ("System user", review.user),
        ("Time", review.time and moment(review.time)),
    )


def checklist_facts(assessment: Assessment) -> Facts:
    answers = assessment.checklist.items()
    return _known(
        *(
            (likeness.capitalize(), ", ".join(part for part, said in answers if said == likeness))
            for likeness in get_args(Likeness)
        )
    )


def reviews_of(dossier: Dossier, run: Run) -> list[Review]:
    return [review for review in dossier.reviews if review.run == run.key]


def assessed(run: Run, review: Review) -> list[tuple[Candidate, Assessment]]:
    """The candidates that a reviewer said something about, by rank."""
    pairs = ((one, review.assessments.get(one.rank)) for one in run.candidates)
    return [(one, view) for one, view in pairs if view and view != Assessment()]


def method_facts(dossier: Dossier) -> Facts:
    used = {run.query.method for run in dossier.runs}
    notes = (note for key, note in dossier.methods.items() if key in used)
    return _known(*notes, ("Scores", SCORE_NOTE))


def _known(*facts: tuple[str, object]) -> Facts:
    return [(label, str(value)) for label, value in facts if value]
