"""A reviewer's marks: reading, changing and moving them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from sketchdesk.core.cases.case import DEFAULT_CASE
from sketchdesk.core.cases.reviews import Assessment, Marking, Verdict, Worksheet
from sketchdesk.core.errors import InputError
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store


def worksheet_of(store: Store, sought: int, reviewer: str) -> Worksheet:
    """Which may be empty, and not stored yet."""
    found = store.reviews.worksheet(sought, reviewer)
    return found or Worksheet(sought=sought, reviewer=reviewer, user=os_user())


def with_work(
    store: Store,
    sheet: Worksheet,
    markings: Mapping[int, Marking],
    seen: Iterable[int],
    *,
    blind: bool,
) -> Worksheet:
    """Each new marking replaces those on any photo of the same person; an empty one clears them."""
    replaced = store.candidates.photo_keys(store.candidates.owners(markings).values())
    flagged = (photo for photo, one in markings.items() if one.assessment.mark == "flagged")
    kept = {photo: one for photo, one in sheet.markings.items() if photo not in replaced}
    return replace(
        sheet,
        markings={photo: one for photo, one in {**kept, **markings}.items() if one.assessment},
        seen=tuple(sorted({*sheet.seen, *seen, *flagged})),
        blind=blind and (sheet.blind or sheet.time is None),
        user=os_user(),
        time=now(),
    )


def save_marks(
    store: Store,
    sought: int,
    reviewer: str,
    placed: Mapping[int, tuple[Assessment, int]],
    seen: Iterable[int],
    blind: bool,
) -> Worksheet:
    """`placed` has, by photo, the view and the run on whose list it was taken."""
    owners, markings = store.candidates.owners(placed), {}
    for photo, (view, run) in placed.items():
        view.check()
        if photo not in owners:
            raise InputError("that candidate was expunged meanwhile")
        markings[photo] = Marking(view, run, owners[photo])
    before = worksheet_of(store, sought, reviewer)
    sheet = with_work(store, before, markings, seen, blind=blind)
    if before.key and replace(sheet, time=before.time) == before:
        return before
    return store.reviews.save("review", sheet, next((one.run for one in markings.values()), None))


def seen_among(store: Store, sheet: Worksheet, photos: Iterable[int]) -> list[int]:
    """Those of these photos whose person the reviewer has looked at."""
    people = set(store.candidates.owners(sheet.seen).values())
    return [photo for photo, owner in store.candidates.owners(photos).items() if owner in people]


def flagged_elsewhere(store: Store, photos: Iterable[int], case: str) -> dict[int, tuple[str, ...]]:
    with store.db.read():
        owners = store.candidates.owners(photos)
        theirs = store.candidates.photo_keys(set(owners.values()))
        cases: dict[int, dict[str, None]] = {}
        for sheet in store.reviews.flagging(Worksheet, list(theirs)):
            number = store.sought.get(sheet.sought).case
            if number.casefold() not in (case.strip().casefold(), DEFAULT_CASE.casefold()):
                for photo in theirs.keys() & sheet.flagged:
                    cases.setdefault(theirs[photo], {})[number] = None
    return {photo: tuple(cases[owner]) for photo, owner in owners.items() if owner in cases}


def move_work(
    store: Store, source: int, target: int, runs: Collection[int], *, everything: bool
) -> None:
    """Marks go with the run on which they were made, and verdicts with the last of their runs."""
    listed = set(store.runs.listings("key", list(runs)).photos.tolist())
    for sheet in store.reviews.of(Worksheet, [source]):
        going = {
            photo: one for photo, one in sheet.markings.items() if everything or one.run in runs
        }
        seen = listed.intersection(sheet.seen)
        if going or seen or everything:
            there = store.reviews.worksheet(target, sheet.reviewer)
            there = there or replace(sheet, key=0, sought=target, markings={}, seen=())
            markings = dict(there.markings)
            for photo, one in going.items():
                markings[photo] = joined(markings[photo], one) if photo in markings else one
            moved = replace(
                there,
                markings=markings,
                seen=tuple(sorted({*there.seen, *seen})),
                blind=there.blind and sheet.blind,
            )
            store.reviews.save("move review", moved)
        if everything:
            store.reviews.delete("move review", sheet)
        elif going:
            left = {photo: one for photo, one in sheet.markings.items() if photo not in going}
            store.reviews.save("move review", replace(sheet, markings=left))
    staying = set(store.runs.keys(source))
    for verdict in store.reviews.of(Verdict, [source]):
        if everything or (
            staying.isdisjoint(verdict.runs) and not set(runs).isdisjoint(verdict.runs)
        ):
            store.reviews.save("move review", replace(verdict, sought=target))


def joined(one: Marking, other: Marking) -> Marking:
    """Of two markings of one photo, no flag and no note is lost."""
    first, second = one.assessment, other.assessment
    both = Assessment(
        "flagged" if "flagged" in (first.mark, second.mark) else first.mark or second.mark,
        "\n".join(dict.fromkeys(filter(None, (first.comment, second.comment)))),
        {**second.checklist, **first.checklist},
        tuple(dict.fromkeys((*first.annotations, *second.annotations))),
    )
    return replace(one, assessment=both)
