"""Take a person out of the cases. Both functions run inside the expungement's transaction."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from sketchdesk.core.cases.case import Sought
from sketchdesk.core.cases.review_files import SentFile
from sketchdesk.core.cases.reviews import Assessment, Verdict, Work, Worksheet
from sketchdesk.core.cases.runs import REMOVED, Candidate, Run
from sketchdesk.core.queries import Query, Tile
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.store.casework.cases import UNFILED
from sketchdesk.store.casework.reviews import REVIEW_ACTIONS
from sketchdesk.store.casework.runs import unpack_keys
from sketchdesk.store.database import LISTED
from sketchdesk.store.folder import Store

SEAL_ACTIONS = ("search", "redact run", *REVIEW_ACTIONS)
"""These entries of the log name nobody in the gallery, and `verify` needs their texts."""
Scrub = Callable[[str], str]
Rewrite = Callable[[str, str], str]
"""Takes the place of a text, in words for the user, and the text."""


def erase_casework(
    store: Store, people: Collection[int], photos: Collection[int], hashes: Collection[str]
) -> list[int]:
    """Their places on lists, the marks on their photos, and their pictures as query images.

    Returns the runs that changed.
    """
    db, people, photos, hashes = store.db, set(people), set(photos), set(hashes)

    def cleared(tile: Tile) -> Tile:
        blank = Tile(REMOVED, "", weight=tile.weight, enabled=tile.enabled, unlike=tile.unlike)
        return blank if tile.sha256 in hashes else tile

    changed = []
    for key, used, listed_photos, listed_people in db.rows(
        "SELECT key, hashes, photos, people FROM runs"
    ):
        owners = unpack_keys(listed_people).tolist()
        listed = zip(unpack_keys(listed_photos).tolist(), owners, strict=True)
        theirs = [photo in photos or owner in people for photo, owner in listed]
        if any(theirs) or not hashes.isdisjoint(used.split()):
            run = store.runs.get(key)
            gone = tuple(tile.name for tile in run.query.tiles if tile.sha256 in hashes)
            notes = tuple(note for note in run.notes if not note.startswith(gone))
            run = replace(_without(run, theirs), query=_with_tiles(run.query, cleared), notes=notes)
            store.runs.redact(
                run, [one * (not hit) for one, hit in zip(owners, theirs, strict=True)]
            )
            changed.append(key)
    _rewrite_work(store, partial(_unmarked, photos=photos, hashes=hashes))
    _rewrite_saved_queries(store, cleared, str)
    for token, record in db.rows("SELECT token, record FROM review_files"):
        if not hashes.isdisjoint(from_json(SentFile, record).pictures.values()):
            db.run("DELETE FROM review_files WHERE token = ?", token)
    db.run(f"DELETE FROM sought_images WHERE sha256 IN {LISTED}", to_json(sorted(hashes)))
    db.run(
        f"UPDATE sought SET identified = NULL, identification = NULL WHERE identified IN {LISTED}",
        to_json(sorted(people)),
    )
    return changed


def rewrite_texts(
    store: Store, rewrite: Rewrite, of_others: Rewrite, runs: Collection[int]
) -> list[int]:
    """Pass all text of the cases through `rewrite`. Returns the runs that it concerned.

    Other candidates' names and paths go through `of_others`.
    Of the runs, only those in `runs` are read.
    """
    db, changed, cases = store.db, set[int](), store.cases.all()
    for key in runs:
        run = store.runs.get(key)
        if (
            new := _rewritten_run(
                run, *(partial(one, f"run {key}") for one in (rewrite, of_others))
            )
        ) != run:
            store.runs.redact(new, store.runs.people(key).tolist())
            changed.add(key)
    for key, case in cases.items():
        texts = {
            name: rewrite(f"the {name} of case {case.number}", getattr(case, name))
            for name in ("offence", "purpose", "notes")
        }
        if (edited := replace(case, **texts)) != case:  # type: ignore[arg-type]
            store.cases.update(key, edited)
            changed.update(db.column("SELECT key FROM runs WHERE case_key = ?", key))
    people = {one.key: one for one in (*store.sought.of_case(UNFILED), *store.sought.filed())}

    def within(what: str, sought: int) -> Scrub:
        return partial(rewrite, f"{what} in case {people[sought].case}")

    touched = {
        key for key in people if _rewrite_sought(store, people[key], within("a person sought", key))
    }
    for image in store.sought.images(list(people)):
        scrub = within("an image's details", image.sought)
        tile, witness, artist = (
            _renamed(image.tile, scrub),
            scrub(image.witness),
            scrub(image.artist),
        )
        if (kept := replace(image, tile=tile, witness=witness, artist=artist)) != image:
            touched.add(store.sought.save_image(kept).sought)
    touched |= _rewrite_work(store, lambda work: _reworded(work, within("a comment", work.sought)))
    scrub = partial(rewrite, "a saved query")
    _rewrite_saved_queries(store, partial(_renamed, scrub=scrub), scrub)
    return sorted(changed.union(*map(store.runs.keys, touched)))


def _renamed(tile: Tile, scrub: Scrub) -> Tile:
    return replace(tile, name=scrub(tile.name))


def _rewritten_run(run: Run, scrub: Scrub, of_others: Scrub) -> Run:
    """A wrong merge may have put someone's name, or their folder, on another candidate."""
    candidates = tuple(
        replace(one, name=one.name and of_others(one.name), photo=of_others(one.photo))
        for one in run.candidates
    )
    query = _with_tiles(run.query, partial(_renamed, scrub=scrub))
    return replace(run, candidates=candidates, query=query, notes=tuple(map(of_others, run.notes)))


def _rewrite_sought(store: Store, sought: Sought, scrub: Scrub) -> bool:
    texts = _scrubbed_name(sought.label, sought.key, scrub), scrub(sought.description)
    if is_changed := texts != (sought.label, sought.description):
        store.sought.describe(sought.key, *texts)
    if (known := sought.identification) and (evidence := scrub(known.evidence)) != known.evidence:
        person = store.db.value("SELECT identified FROM sought WHERE key = ?", sought.key)
        store.sought.identify(sought.key, person, replace(known, evidence=evidence))
        return True
    return is_changed


def _scrubbed_name(name: str, key: int, scrub: Scrub) -> str:
    """Two names that are scrubbed alike must still differ."""
    return name if (scrubbed := scrub(name)) == name else f"{scrubbed} {key}"


def _without(run: Run, theirs: list[bool]) -> Run:
    candidates = tuple(
        Candidate(one.rank, REMOVED, None, REMOVED, None, one.score, expunged=True) if hit else one
        for one, hit in zip(run.candidates, theirs, strict=True)
    )
    return replace(run, candidates=candidates)


def _with_tiles(query: Query, change: Callable[[Tile], Tile]) -> Query:
    return replace(query, tiles=tuple(map(change, query.tiles)))


def _with_views(work: Work, change: Callable[[Assessment], Assessment]) -> Work:
    markings = {
        photo: replace(one, assessment=change(one.assessment))
        for photo, one in work.markings.items()
    }
    return replace(work, markings=markings)


def _unmarked(work: Work, photos: set[int], hashes: set[str]) -> Work:
    def cleared(view: Assessment) -> Assessment:
        kept = tuple(one for one in view.annotations if one.picture not in hashes)
        return replace(view, annotations=kept)

    left = {photo: one for photo, one in work.markings.items() if photo not in photos}
    return _with_views(replace(work, markings=left), cleared)


def _reworded(work: Work, scrub: Scrub) -> Work:
    def scrubbed(view: Assessment) -> Assessment:
        notes = tuple(replace(one, text=scrub(one.text)) for one in view.annotations)
        return replace(view, comment=view.comment and scrub(view.comment), annotations=notes)

    work = _with_views(work, scrubbed)
    return replace(work, comment=scrub(work.comment)) if isinstance(work, Verdict) else work


def _rewrite_work(store: Store, change: Callable[[Work], Work]) -> set[int]:
    """Returns the people sought whose reviews changed."""
    works = [*store.reviews.all(Worksheet), *store.reviews.all(Verdict)]
    changed = [new for work in works if (new := change(work)) != work]
    return {store.reviews.save("redact review", work).sought for work in changed}


def _rewrite_saved_queries(store: Store, change: Callable[[Tile], Tile], scrub: Scrub) -> None:
    for rowid, name, stored in store.db.rows("SELECT rowid, name, query FROM saved_queries"):
        query = from_json(Query, stored)
        new = _scrubbed_name(name, rowid, scrub), _with_tiles(query, change)
        if new != (name, query):
            store.db.run(
                "UPDATE saved_queries SET name = ?, query = ? WHERE rowid = ?",
                *(new[0], to_json(new[1]), rowid),
            )
