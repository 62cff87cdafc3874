"""Run a case's searches again, to see who is new."""

from dataclasses import dataclass, replace

from sketchdesk.core.cases.case import DEFAULT_CASE
from sketchdesk.core.cases.runs import Candidate, Run
from sketchdesk.core.errors import InputError, PolicyError
from sketchdesk.core.progress import Progress
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.search.searching import Searching
from sketchdesk.store.folder import Store


@dataclass(frozen=True)
class Rerun:
    case: str
    earlier: int
    title: str
    run: Run | None = None
    new: tuple[Candidate, ...] = ()
    """Candidates who owe their place to a photo that was enrolled since the earlier run."""
    error: str | None = None


def run_again(
    store: Store, cases: Cases, searching: Searching, number: str | None, progress: Progress
) -> list[Rerun]:
    """The latest run of each set of images, in one case, or of everyone still sought."""
    open_cases = (
        case.number for case in cases.all() if not case.closed and case.number != DEFAULT_CASE
    )
    numbers = [cases.get(number).number] if number else open_cases
    solved = set() if number else {one.key for one in store.sought.filed() if one.identification}
    latest = [
        (one, run)
        for one in numbers
        for run in reversed(cases.runs(one))
        if not (run.superseded or run.named or run.sought in solved)
    ]
    reruns = []
    for done, (case, summary) in enumerate(latest):
        progress.report("Running again", done, len(latest))
        earlier = cases.run(summary.key)
        rerun = Rerun(case, summary.key, summary.title)
        try:
            run = searching.run(cases.restore(earlier.query), case=case, sought=summary.sought)
            reruns.append(replace(rerun, run=run, new=_newcomers(store, earlier, run)))
        except (InputError, PolicyError) as error:
            reruns.append(replace(rerun, error=str(error)))
    return reruns


def _newcomers(store: Store, earlier: Run, run: Run) -> tuple[Candidate, ...]:
    """Whoever only moved up a few places is not new."""
    listed = {one.photo_key for one in earlier.candidates if one.photo_key}
    before = set(store.candidates.owners(listed).values())
    people = store.runs.people(run.key).tolist()
    owners = store.candidates.photo_keys(people)
    new_photos = store.photos.enrolled_since(earlier.gallery_revision, owners) - listed
    new_people = {owners[photo] for photo in new_photos} - before
    return tuple(
        one
        for one, person in zip(run.candidates, people, strict=True)
        if one.photo_key in new_photos or person in new_people
    )
