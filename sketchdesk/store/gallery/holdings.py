"""All that the gallery holds about a person, and erasing it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath, PureWindowsPath

from sketchdesk.core.gallery.identity import Agreement, names_agree, words_of
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database, Row
from sketchdesk.store.gallery.blocks import write_blocks
from sketchdesk.store.gallery.codes import OWNER, PHOTO_DATE
from sketchdesk.store.gallery.people import PeopleTable
from sketchdesk.store.gallery.photos import SOMEONE_ELSE, PhotoTable
from sketchdesk.store.gallery.records import (
    Record,
    RecordState,
    add_record,
    counting,
    records_of,
    records_with,
)
from sketchdesk.store.gallery.summary import settle

_BLANK_PHOTO = {"state": "expunged", "linked": False} | dict.fromkeys((
    "filed", "person", "since", "reason", "sha256", "path", "source", "stamp", "claim", "points",
    "photo_date", "booking_number",
))  # fmt: skip
_BLANK_PERSON = {"typed": 0} | dict.fromkeys(("id", "former_id", "given_id", "folder", "joined"))


@dataclass(frozen=True)
class Holdings:
    people: tuple[int, ...]
    """Their key, those of everyone merged into them, and of undone imports under their id."""
    ids: frozenset[str]
    """Former ones too."""
    given_ids: frozenset[str]
    """Those from a table or a user. An id from a file's name means nothing in the next import."""
    folders: frozenset[str]
    names: frozenset[str]
    """Present and former names, aliases, and the names of their folders."""
    doubtful_names: frozenset[str]
    """From rows under their id that were doubted, undone, or lost their photo."""
    booking_numbers: frozenset[str]
    photos: tuple[Row, ...]
    """Their own, and copies of their pictures that were offered under other ids by mistake."""
    pictures: frozenset[str]
    """The hashes of the pictures that are theirs alone."""
    others_pictures: frozenset[str]
    """Those of their photos that someone else has too. The originals must stay."""
    strangers_pictures: frozenset[str]
    """Those that came under their id in a row about someone else. Delete, but never hold back."""
    shared: tuple[tuple[int, str], ...]
    """The photo and id of each copy that stays with someone else, but may show this person."""


def keys_named(db: Database, person_id: str) -> list[int]:
    """With what undone imports left of them; but not of a stranger whose file had their name."""
    people = PeopleTable(db)
    undone = "SELECT key FROM people WHERE photos = 0 AND id IS NULL AND merged_into IS NULL AND "
    keys = db.column(
        "SELECT coalesce(merged_into, key) FROM people "
        "WHERE photos = 0 AND id IS NULL AND former_id = ?",
        person_id,
    )
    if not keys or people.key_if_known(person_id):
        keys = [people.key_of(person_id)]
    known = holdings_of(db, keys)
    for key in db.column(
        f"{undone} (key IN {LISTED} OR given_id IN {LISTED} OR folder IN {LISTED})",
        to_json([photo["person"] for photo in known.photos]),
        *(to_json(sorted(values)) for values in (known.given_ids, known.folders)),
    ):
        if names_agree(known.names, holdings_of(db, [key]).names) != Agreement.NONE:
            keys.append(key)
    return list(dict.fromkeys(keys))


def holdings_of(db: Database, keys: Iterable[int]) -> Holdings:
    people = _people(db, list(keys))
    members = [row["key"] for row in people]
    records = records_of(db, members)
    names, doubtful, former_ids = _names(db, people, records)
    given = {row["given_id"] for row in people}
    # An import is often undone because its ids were wrong. Its rows go, but may name anyone.
    undone = db.column(
        f"SELECT key FROM people WHERE photos = 0 AND id IS NULL AND given_id IN {LISTED}",
        to_json(list(given)),
    )
    everyone = list(dict.fromkeys([*members, *undone]))
    own = db.rows(f"SELECT * FROM photos WHERE filed IN {LISTED} ORDER BY key", to_json(everyone))
    doubted = {one.photo for one in records if one.state == "doubted"}
    photos, shared = list(own), []
    pictures: set[str] = set()
    strangers: set[str] = set()
    hashes = dict.fromkeys(photo["sha256"].hex() for photo in own)
    for digest in hashes:
        copies = PhotoTable(db).with_hash(digest)
        others = [one for one in copies if one["filed"] not in everyone]
        mine = [
            one
            for one in copies
            if one["filed"] in members
            and not (one["reason"] and (one["key"] in doubted or one["reason"] == SOMEONE_ELSE))
        ]
        strays = [one for one in others if mine and _is_stray(db, one, mine, names)]
        photos += strays
        if len(strays) == len(others):
            (pictures if mine else strangers).add(digest)
        elif any(map(_was_accepted, mine)):
            shared += [(one["key"], one["id"]) for one in others if one not in strays]
    ids = {row[name] for row in people for name in ("id", "former_id", "given_id")}
    given |= {row["id"] or row["former_id"] for row in people if row["typed"]}
    numbers = {one.facts.get("booking_number") for one in records if one.state != "doubted"}
    return Holdings(
        people=tuple(everyone),
        ids=_known(ids | former_ids),
        given_ids=_known(given),
        folders=_known(row["folder"] for row in people),
        names=names,
        doubtful_names=doubtful - names,
        booking_numbers=_known(numbers),
        photos=tuple(photos),
        pictures=frozenset(pictures),
        others_pictures=frozenset(hashes.keys() - pictures - strangers),
        strangers_pictures=frozenset(strangers),
        shared=tuple(shared),
    )


def erase(db: Database, people: Sequence[int], photos: Sequence[int]) -> None:
    """Blank or delete every gallery row of these people and photos, inside a transaction."""
    table, theirs, pictures = PeopleTable(db), to_json(people), to_json(photos)
    rows = table.rows(people).values()
    claims = [f"id:{row['given_id']}" for row in rows if row["given_id"]]
    claims += [f"folder:{PureWindowsPath(row['folder']).name}" for row in rows if row["folder"]]
    records = records_of(db, people)
    for one in records:  # the date of someone else's photo stays
        if one.filed and one.filed not in people and "photo_date" in one.facts:
            facts = {"photo_date": one.facts["photo_date"]}
            state: RecordState = "undone" if one.state == "undone" else "accepted"
            add_record(
                db, one.filed, facts, photo=one.photo, import_key=one.import_key, state=state
            )
    names = [row["name"] for row in rows if row["name"]]
    _erase_misfiled_rows(db, names, people)
    for one in records_with(db, photos):  # a row about someone else that named the wrong file
        is_theirs = names_agree(names, [one.facts.get("name")]) == Agreement.FULLY
        survivor = table.survivor(one.person)
        is_in_use = (
            one.filed and survivor == table.survivor(one.filed) and one.photo_state == "attention"
        )
        if is_in_use and one.state == "accepted" and survivor not in people and not is_theirs:
            db.update("records", one.key, {"photo": None})
    db.run(f"DELETE FROM records WHERE person IN {LISTED} OR photo IN {LISTED}", theirs, pictures)
    moved = [*photos, *(one.photo for one in records if one.photo)]
    if claims:
        # Only a photo that a user placed can be with someone else than its id says.
        moved += db.column(
            f"UPDATE photos SET claim = NULL WHERE placed AND claim IN {LISTED} RETURNING key",
            to_json(claims),
        )
        db.run(
            f"UPDATE records SET claim = NULL WHERE photo IN {LISTED} AND claim IN {LISTED}",
            *map(to_json, (moved, claims)),
        )
    db.run(
        f"DELETE FROM import_changes WHERE person IN {LISTED} OR photo IN {LISTED}",
        *(theirs, to_json(moved)),
    )
    db.run(f"DELETE FROM import_notes WHERE photo IN {LISTED}", pictures)
    for key in photos:
        db.update("photos", key, _BLANK_PHOTO)
    for field in (OWNER, PHOTO_DATE):
        write_blocks(db, field, dict.fromkeys(photos, 0))
    for row in rows:
        table.update(row, _BLANK_PERSON)
    settle(db)


def part(db: Database, keys: Sequence[int]) -> None:
    """Undo every merge between these people and anyone else. Each keeps their own photos."""
    db.run(
        "UPDATE people SET joined = NULL "
        f"WHERE joined IS NOT NULL AND (key IN {LISTED}) != (joined IN {LISTED})",
        *[to_json(keys)] * 2,
    )
    settle(db)


def _erase_misfiled_rows(db: Database, names: list[str], people: Sequence[int]) -> None:
    """A row or an edit with their name that went to someone else, and was set aside or replaced."""
    wanted = {frozenset(words_of(name)) for name in names}
    others = db.stream("SELECT person, name FROM names WHERE kind IN ('former', 'doubtful')")
    found = [(key, name) for key, name in others if frozenset(words_of(name)) in wanted]
    for person, name in (one for one in found if one[0] not in people):
        members = [row["key"] for row in _people(db, [person])]
        records = records_of(db, members)
        counted = {one.key for one in counting(records, members, all_removed=True)}
        for one in (one for one in records if one.facts.get("name") == name):
            if one.key in counted:  # its other cells may still be the only ones
                db.run(
                    "UPDATE records SET facts = json_remove(facts, '$.name') WHERE key = ?", one.key
                )
            elif one.photo_state != "removed" or one.state != "accepted":
                db.run("DELETE FROM records WHERE key = ?", one.key)


def _people(db: Database, keys: list[int]) -> list[Row]:
    """With a folder that lost all its photos to them, when a table gave those an id."""
    query = f"SELECT * FROM people WHERE key IN {LISTED} OR merged_into IN {LISTED}"
    sources = db.column(f"SELECT source FROM photos WHERE person IN {LISTED}", to_json(keys))
    keys = keys + db.column(
        f"SELECT key FROM people WHERE folder IN {LISTED} AND id IS NOT NULL AND given_id IS NULL "
        "AND joined IS NULL AND NOT EXISTS (SELECT 1 FROM photos WHERE person = people.key "
        "AND state != 'undone') AND name IS NULL",
        to_json(list({str(PurePath(source).parent) for source in sources if source})),
    )
    return db.rows(query, *[to_json(keys)] * 2)


def _names(
    db: Database, people: list[Row], records: list[Record]
) -> tuple[frozenset[str], frozenset[str], set[str]]:
    """Their certain names, their doubtful names, and their former ids."""
    kinds: dict[str, set[str]] = {"alias": set(), "former": set(), "doubtful": set(), "id": set()}
    query = f"SELECT kind, name FROM names WHERE person IN {LISTED}"
    for kind, name in db.rows(query, to_json([row["key"] for row in people])):
        kinds[kind].add(name)
    names = {row["name"] for row in people if row["name"]} | kinds["alias"] | kinds["former"]
    if not names:  # their import was undone, or their only photo was moved
        believed = [one.facts for one in records if one.state != "doubted"]
        names = {
            name for one in believed for name in (one.get("name"), *(one.get("aliases") or ()))
        }
    names |= {PureWindowsPath(row["folder"]).name for row in people if row["folder"]}
    return _known(names), _known(kinds["doubtful"]), kinds["id"]


def _was_accepted(photo: Row) -> bool:
    return bool(photo["points"] and photo["reason"] is None)


def _is_stray(db: Database, copy: Row, mine: list[Row], names: frozenset[str]) -> bool:
    """Whether a copy under another id is there by mistake. In doubt, it is the other person's."""
    if copy["state"] == "undone" or copy["reason"] == SOMEONE_ELSE:
        return any(one["points"] for one in mine) or copy["state"] == "undone"
    if copy["state"] == "enrolled" or not any(
        _was_accepted(one) and one["state"] != "undone" for one in mine
    ):
        return False
    if _was_accepted(copy):  # and removed since
        return any(one["state"] == "enrolled" for one in mine)
    holder = PeopleTable(db).row(copy["person"])
    has_other_photos = holder["photos"] > 0
    is_namesake = names_agree(names, [holder["name"]]) == Agreement.FULLY
    return has_other_photos or is_namesake or copy["state"] == "removed"


def _known(texts: Iterable[str | None]) -> frozenset[str]:
    return frozenset(filter(None, texts))
