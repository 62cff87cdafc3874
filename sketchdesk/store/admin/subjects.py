"""Whom an expungement concerns, and the salted hashes by which they are known afterwards."""

from collections.abc import Collection, Iterable

from sketchdesk.store.admin.mentions import SHORTEST_TERM
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.holdings import holdings_of, keys_named


class Subject:
    """A person's rows, with those merged into them, and the pictures that are theirs alone."""

    def __init__(self, store: Store, people: Iterable[int], hashes: Iterable[str] = ()) -> None:
        self._store, self.holdings = store, holdings_of(store.db, people)
        self.people = list(store.people.rows(self.holdings.people).values())
        self.hashes = {*hashes, *self.holdings.pictures}
        copies = (row for one in sorted(hashes) for row in store.photos.with_hash(one))
        self.photos = list({row["key"]: row for row in (*self.holdings.photos, *copies)}.values())

    def other_names(self) -> set[str]:
        return {name for name in self.holdings.names if len(name) >= SHORTEST_TERM}

    def marks(self) -> tuple[str, ...]:
        """An id from a file's name is not held back: the next 001.jpg is someone else."""
        held = {
            "photo": self.hashes,
            "id": self.holdings.given_ids,
            "folder": self.holdings.folders,
        }
        return tuple(
            self._store.salted(kind, one).hex() for kind in held for one in sorted(held[kind])
        )


def subject_named(store: Store, person: str) -> Subject:
    return Subject(store, keys_named(store.db, person))


def subject_marked(store: Store, marks: Collection[str], salt: str) -> Subject:
    """Whoever a receipt's hashes stand for in an older state of the workspace."""
    wanted, db = set(map(bytes.fromhex, marks)), store.db

    def is_listed(kind: str, value: str | None) -> bool:
        return value is not None and store.salted(kind, value, salt) in wanted

    held = db.stream(
        "SELECT lower(hex(sha256)) FROM photos WHERE sha256 IS NOT NULL "
        "UNION ALL SELECT lower(hex(photo)) FROM training_pairs"
    )
    hashes = {digest for (digest,) in held if is_listed("photo", digest)}
    hashes |= {digest for digest in store.probe_hashes() if is_listed("photo", digest)}
    people = {
        key
        for key, given_id, folder in db.stream("SELECT key, given_id, folder FROM people")
        if is_listed("id", given_id) or is_listed("folder", folder)
    }
    for owner in {photo["person"] for one in hashes for photo in store.photos.with_hash(one)}:
        row = store.people.row(owner)
        theirs = db.column("SELECT lower(hex(sha256)) FROM photos WHERE person = ?", owner)
        # Someone with an id of their own, which is not listed, only shares the picture.
        if not (row["id"] and row["given_id"]) and hashes.issuperset(theirs):
            people.add(owner)
    return Subject(store, people, hashes)
