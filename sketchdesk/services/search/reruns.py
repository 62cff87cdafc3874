"""Run a case's searches again, to see who is new."""

from dataclasses import dataclass

from sketchdesk.core.casework import DEFAULT_CASE
from sketchdesk.core.errors import InputError, PolicyError
from sketchdesk.core.progress import Progress
from sketchdesk.core.runs import Candidate, Run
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
    """People on the new list who were not on the earlier one."""
    error: str | None = None


def run_again(
    store: Store, cases: Cases, searching: Searching, number: str | None, progress: Progress
) -> list[Rerun]:
    """The latest run of each set of images, in one case or in every open one."""
    open_cases = (
        case.number for case in cases.all() if not case.closed and case.number != DEFAULT_CASE
    )
    numbers = [cases.get(number).number] if number else open_cases
    latest = [
        (one, run) for one in numbers for run in reversed(cases.runs(one)) if not run.superseded
    ]
    reruns = []
    for done, (case, summary) in enumerate(latest):
        progress.report("Running again", done, len(latest))
        try:
            run = searching.run(cases.restore(cases.run(summary.key).query), case=case)
        except (InputError, PolicyError) as error:
            reruns.append(Rerun(case, summary.key, summary.title, error=str(error)))
            continue
        before = {store.people.survivor(key) for key in store.runs.people(summary.key).tolist()}
        ranked = zip(run.candidates, store.runs.people(run.key).tolist(), strict=True)
        reruns.append(
            Rerun(
                case,
                summary.key,
                summary.title,
                run,
                tuple(one for one, key in ranked if key not in before),
            )
        )
    return reruns
