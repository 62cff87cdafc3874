"""What the exports say about a case, a run and a review, so that they cannot disagree."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import TypeAlias, get_args

from sketchdesk.core.cases.dossier import Dossier
from sketchdesk.core.cases.reviews import Assessment, Likeness, Review, Verdict
from sketchdesk.core.cases.runs import REMOVED, Candidate, Run
from sketchdesk.core.composites import CompositeLog
from sketchdesk.core.edits import Edits
from sketchdesk.core.queries import MODES, Tile
from sketchdesk.core.words import counted

Facts: TypeAlias = list[tuple[str, str]]
"""Labels and their values."""

IN_QUERY = "part of the query"
SCORE_NOTE = (
    "A higher score means a closer face. A score is not a probability. With the method Best, the "
    "average stranger scores 0, and most strangers score between -2 and 2."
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


def minute(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}".strip()


def exported(dossier: Dossier) -> str:
    when = minute(dossier.exported_at)
    return f"{when} by {dossier.exported_by}, with SketchDesk {dossier.version}"


def case_facts(dossier: Dossier) -> Facts:
    case = dossier.case
    return known(
        ("Case", case.number),
        ("Status", "closed" if case.closed else "open"),
        ("Offence", case.offence),
        ("Offence date", case.offence_date),
        ("Purpose", case.purpose),
        ("Examiner", case.examiner),
        ("Notes", "notes" in dossier.extras and case.notes),
    )


def not_whole(left_out: Sequence[str]) -> str:
    return f"This is not the whole case. It leaves out {'; '.join(left_out)}." if left_out else ""


def run_facts(run: Run, method: str) -> Facts:
    """`method` is the title of the run's method."""
    query, bar = run.query, run.standout_score
    source = f"folder {run.folder}" if run.folder else f"gallery revision {run.gallery_revision}"
    return known(
        ("Searched", f"{minute(run.time)} by {run.user}"),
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
    return known(
        ("File", tile.name),
        ("SHA-256", tile.sha256),
        ("Video", tile.frame and tile.frame.in_words()),
        ("Kind", tile.kind),
        ("Weight", f"{tile.weight:g}"),
        ("Use", use if tile.enabled else "switched off: it did not count"),
        ("Eyes, mouth", points),
        ("Edits", "; ".join(tile.edits.in_words()) or "none"),
    )


def video_source(tile: Tile) -> str:
    """Too long for a column, which would break the hash."""
    return f"The image is {tile.frame.in_words()}" if tile.frame else ""


def kind_of(dossier: Dossier, tile: Tile) -> str:
    if dossier.composite_of(tile):
        return "composite"
    return "video frame" if tile.frame else tile.kind or "image"


def making(log: CompositeLog) -> str:
    screens = counted(sum(bool(step.codes) for step in log.steps), "screen")
    how = f"from {screens}, in {counted(len(log.steps), 'step')}"
    if log.steps[0].morphed:
        how = f"as a {log.summary.description}"
    return f"{how}. The disclosure bundle has every screen and choice"


def changes(tile: Tile) -> Edits:
    """The edits that change the picture itself."""
    made = tile.edits
    return Edits(page=made.page, erased=made.erased, sliders=made.sliders, strokes=made.strokes)


def retouching(tile: Tile) -> str:
    """Empty if there is none."""
    return "; ".join(changes(tile).in_words())


def verdict(review: Review) -> str:
    return review.outcome or "not finished"


def blindness(review: Review | Verdict, runs: Sequence[Run]) -> str:
    if not review.blind:
        return "no"
    elsewhere = isinstance(review, Verdict) and review.computer
    if not elsewhere and any(review.user == run.user for run in runs):
        return "in part: the same system account ran the search, and may have seen names and ranks"
    return "yes: names, ranks and scores were hidden"


def review_facts(review: Review, run: Run | None = None) -> Facts:
    return known(
        ("Reviewer", review.reviewer),
        ("Verdict", verdict(review)),
        ("Comment", review.comment),
        ("Blind", blindness(review, [run] if run else [])),
        ("System user", review.user),
        ("Time", review.time and moment(review.time)),
    )


def checklist_facts(assessment: Assessment) -> Facts:
    answers = assessment.checklist.items()
    return known(
        *(
            (likeness.capitalize(), ", ".join(part for part, said in answers if said == likeness))
            for likeness in get_args(Likeness)
        )
    )


def reviews_by_run(dossier: Dossier) -> defaultdict[int, list[Review]]:
    found = defaultdict(list)
    for review in dossier.reviews:
        found[review.run].append(review)
    return found


def assessed(run: Run, review: Review) -> list[tuple[Candidate, Assessment]]:
    """The candidates that a reviewer said something about, by rank."""
    pairs = ((one, review.assessments.get(one.rank)) for one in run.candidates)
    return [(one, view) for one, view in pairs if view]


def method_facts(dossier: Dossier) -> Facts:
    used = {run.query.method for run in dossier.runs}
    notes = (note for key, note in dossier.methods.items() if key in used)
    return known(*notes, ("Scores", SCORE_NOTE))


def known(*facts: tuple[str, object]) -> Facts:
    return [(label, str(value)) for label, value in facts if value]
