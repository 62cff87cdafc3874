"""The salted hashes by which an expunged person is known afterwards, also in an older backup."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database, Row
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.changes import Recorder
from sketchdesk.store.gallery.holdings import Holdings, holdings_of, part
from sketchdesk.store.gallery.summary import settle

Identifier = tuple[str, str]
OwnerNow = Callable[[int, str], Row | None]
"""From a photo's key and hash, the `id` and `given_id` of its person in the live workspace."""


def identifiers_of(person: Holdings) -> list[Identifier]:
    """Imports hold back ids, folders and photos. An id from a file's name is not among them.

    Entries and rows name the database's own rows, which only a backup shares.
    """
    return [
        *(("photo", digest) for digest in sorted(person.pictures)),
        *(("id", given) for given in sorted(person.given_ids)),
        *(("folder", folder) for folder in sorted(person.folders)),
        *(("entry", f"{key}:{name}") for key in person.people for name in sorted(person.ids)),
        *(("row", f"{row['key']}:{row['sha256'].hex()}") for row in person.photos),
    ]


def find_identified(
    store: Store, hashes: Collection[str]
) -> dict[str, list[tuple[str, int | str]]]:
    """What each of these hashes stands for: people and photos by key, and pictures."""
    found: dict[str, list[tuple[str, int | str]]] = {digest: [] for digest in hashes}
    salt = store.db.setting("salt")
    for identifier, thing in _identifiable(store):
        if (digest := store.salted(*identifier, salt).hex()) in found:
            found[digest].append(thing)
    return found


def _identifiable(store: Store) -> Iterator[tuple[Identifier, tuple[str, int | str]]]:
    db = store.db
    for key, name, given, folder in db.stream(
        "SELECT key, coalesce(id, former_id), given_id, folder FROM people"
    ):
        for identifier in (("entry", name and f"{key}:{name}"), ("id", given), ("folder", folder)):
            if identifier[1]:
                yield identifier, ("person", key)
    for key, digest in db.stream(
        "SELECT key, lower(hex(sha256)) FROM photos WHERE sha256 NOT NULL"
    ):
        yield ("row", f"{key}:{digest}"), ("photo", key)
        yield ("photo", digest), ("picture", digest)
    trained = db.column("SELECT lower(hex(photo)) FROM training_pairs")
    for digest in (*trained, *store.probe_hashes()):
        yield ("photo", digest), ("picture", digest)


def separate(store: Store, identified: Mapping[str, set[Any]], owner_now: OwnerNow) -> Holdings:
    """Repeat the corrections that came between a backup and an expungement, and say what to erase.

    In the backup the person may hold a stranger's photo, or be merged with someone else.
    """
    db, pictures = store.db, frozenset(identified["picture"])
    rows = {row["key"]: row for digest in pictures for row in store.photos.with_hash(digest)}
    # An earlier expungement may have taken one of them already.
    rows |= {key: row for key in identified["photo"] if (row := store.photos.row_if_present(key))}
    people = identified["person"] | set(_only_file_names(db, rows))
    family = [store.people.survivor(key) for key in people]
    others = db.rows(
        f"SELECT key, sha256 FROM photos WHERE person IN {LISTED} AND key NOT IN {LISTED}",
        *map(to_json, (family, list(rows))),
    )
    recorder = Recorder(db)
    part(db, sorted(people))
    for photo, digest in others:
        _refile(store, recorder, photo, owner_now(photo, digest.hex()), people)
    person = holdings_of(db, people)
    photos = tuple(store.photos.row(key) for key in sorted(rows))
    return replace(
        person, people=tuple(sorted(people)), photos=photos, pictures=pictures, shared=()
    )


def _only_file_names(db: Database, photos: Collection[int]) -> list[int]:
    """People who are nothing but the names of these photos' files."""
    return db.column(
        f"SELECT key FROM people WHERE key IN (SELECT filed FROM photos WHERE key IN {LISTED}) "
        "AND given_id IS NULL AND NOT EXISTS "
        f"(SELECT 1 FROM photos WHERE filed = people.key AND key NOT IN {LISTED})",
        *[to_json(list(photos))] * 2,
    )


def _refile(
    store: Store, recorder: Recorder, photo: int, owner: Row | None, expunged: Collection[int]
) -> None:
    people = store.people
    holder = store.photos.row(photo)["person"]
    wanted = owner["id"] if owner else f"photo {photo}"
    if holder not in expunged and (owner is None or people.row(holder)["id"] == wanted):
        return
    given = owner["given_id"] if owner else None
    known = people.key_if_known(wanted) or people.key_with("given_id", given)
    if known and known not in expunged:
        recorder.file([photo], known)
    else:
        recorder.file([photo], people.add(wanted, given_id=None if known else given), is_new=True)
    recorder.photo(photo, placed=1)
    settle(store.db)
    # A person who was only a file's name follows their last photo, and must not take it along.
    part(store.db, sorted(expunged))


def owner_in(live: Sequence[Database], photo: int, digest: str) -> Row | None:
    query = (
        "SELECT id, given_id FROM photos JOIN people ON people.key = person "
        "WHERE photos.key = ? AND sha256 = ? AND id IS NOT NULL"
    )
    return next(filter(None, (db.row(query, photo, bytes.fromhex(digest)) for db in live)), None)
