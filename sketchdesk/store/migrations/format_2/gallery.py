"""The tables of schema/gallery.sql.

Format 1 kept only a person's present details. Their records are rebuilt from what imports changed
and from the audit log, so that the details shown stay the same. The one exception is what a merge
filled in: that goes back to the person whom it came from.
"""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database, Row
from sketchdesk.store.gallery.facts import (
    COLLECTION,
    COLUMN,
    FORMER_ID,
    OF_THE_PHOTO,
    Facts,
    items_of,
)
from sketchdesk.store.gallery.photos import SOMEONE_ELSE
from sketchdesk.store.gallery.records import add_record, counting, own_facts, records_of
from sketchdesk.store.gallery.summary import settle

_FIELDS = ("name", "sex", "birth_date", "height_cm", "weight_kg", "eyes", "hair", "marks")
_RENAMED_COLUMNS = {"person": "filed", "merged_into": "joined"}
_OLD_DOUBT = "its row's id is that of someone with another name, and another birth date or sex"
_EDITED = re.compile(r'; (name|id): ("(?:[^"\\]|\\.)*") to ')
_ALIASES = re.compile(r"alias|\ba\W?k\W?a\b|nickname|(?:maiden|former|other) ?name", re.IGNORECASE)
_NO_ALIAS = re.compile(r"(no(t|ne)?|unknown|n/?a)\b|\W*$", re.IGNORECASE)
_AT_ONCE = 5000

_NEW_TABLES = """
DROP TRIGGER photo_added;
DROP INDEX photos_by_hash;
ALTER TABLE people ADD typed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD joined INTEGER REFERENCES people;
ALTER TABLE people ADD details TEXT;
ALTER TABLE photos ADD filed INTEGER REFERENCES people;
ALTER TABLE photos ADD since INTEGER;
ALTER TABLE imports ADD updated INTEGER NOT NULL DEFAULT 0;
UPDATE people SET joined = merged_into, typed = instr(' ' || edited || ' ', ' id ') > 0;

-- Whom each photo came under. It is filed with them, unless it has been moved since.
CREATE TABLE first_owners (photo INTEGER PRIMARY KEY, owner INTEGER, entry INTEGER);
INSERT OR IGNORE INTO first_owners SELECT photo, person, number FROM audit
    WHERE action IN ('enrol', 'set aside') AND photo IS NOT NULL;
INSERT INTO first_owners SELECT photos.key, coalesce(
    (SELECT key FROM people WHERE given_id = substr(claim, 4) AND id IS NOT NULL
        AND claim LIKE 'id:%' AND state != 'undone'),
    (SELECT owner FROM first_owners WHERE photo = photos.key), person), 0
    FROM photos WHERE true ON CONFLICT DO UPDATE SET owner = excluded.owner;
CREATE INDEX first_owners_by_owner ON first_owners (owner);
UPDATE photos SET filed = coalesce((SELECT owner FROM first_owners JOIN people ON people.key = owner
    WHERE photo = photos.key AND merged_into = photos.person), person);
"""
_NEW_RULES = """
CREATE INDEX people_joined ON people (joined) WHERE joined IS NOT NULL;
CREATE INDEX photos_by_filed ON photos (filed);
CREATE INDEX photos_by_hash ON photos (substr(sha256, 1, 8), state = 'undone', claim);
CREATE TABLE records (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people,
    photo INTEGER REFERENCES photos,
    import INTEGER REFERENCES imports,
    claim TEXT,
    state TEXT NOT NULL CHECK (state IN ('accepted', 'waiting', 'doubted', 'undone')),
    facts TEXT NOT NULL
);
CREATE INDEX records_by_person ON records (person);
CREATE INDEX records_by_photo ON records (photo) WHERE photo IS NOT NULL;
CREATE TABLE names (
    person INTEGER NOT NULL REFERENCES people,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('alias', 'former', 'doubtful', 'id')),
    PRIMARY KEY (person, name)
) WITHOUT ROWID;
CREATE TABLE filter_blocks (field TEXT NOT NULL, block INTEGER NOT NULL, data BLOB NOT NULL);
CREATE UNIQUE INDEX filter_blocks_by_field ON filter_blocks (field, block);
CREATE TABLE unsettled (person INTEGER PRIMARY KEY);
CREATE TRIGGER photo_added AFTER INSERT ON photos BEGIN
    UPDATE people SET photos = photos + 1 WHERE key = new.person AND new.state = 'enrolled';
    UPDATE totals SET revision = revision + 1, photos = photos + (new.state = 'enrolled');
    INSERT OR IGNORE INTO unsettled VALUES (new.filed);
END;
CREATE TRIGGER photo_refiled AFTER UPDATE OF filed, state ON photos BEGIN
    INSERT OR IGNORE INTO unsettled SELECT key FROM people WHERE key IN (old.filed, new.filed)
        UNION SELECT person FROM records WHERE photo = new.key;
END;
CREATE TRIGGER person_merged AFTER UPDATE OF joined, id ON people BEGIN
    INSERT OR IGNORE INTO unsettled SELECT key FROM people WHERE key IN (new.key, old.joined);
END;
CREATE TRIGGER record_added AFTER INSERT ON records BEGIN
    INSERT OR IGNORE INTO unsettled VALUES (new.person);
END;
CREATE TRIGGER record_changed AFTER UPDATE ON records BEGIN
    INSERT OR IGNORE INTO unsettled SELECT old.person UNION SELECT new.person
        UNION SELECT filed FROM photos WHERE key = new.photo AND filed IS NOT NULL;
END;
CREATE TRIGGER record_erased AFTER DELETE ON records BEGIN
    INSERT OR IGNORE INTO unsettled VALUES (old.person);
END;
"""


def upgrade(db: Database) -> None:
    db.run(_NEW_TABLES)
    _respell_columns(db)
    db.run("UPDATE photos SET reason = ? WHERE reason = ?", SOMEONE_ELSE, _OLD_DOUBT)
    _date_enrolments(db)
    db.run(_NEW_RULES)
    history = _History(db)
    for first in range(1, (db.value("SELECT max(key) FROM people") or 0) + 1, _AT_ONCE):
        span = first, first + _AT_ONCE - 1
        photos: dict[int, list[Row]] = defaultdict(list)
        for photo in db.rows(
            "SELECT * FROM first_owners JOIN photos ON key = photo "
            "WHERE owner BETWEEN ? AND ? AND state != 'expunged' ORDER BY key",
            *span,
        ):
            photos[photo["owner"]].append(photo)
        for person in db.rows("SELECT * FROM people WHERE key BETWEEN ? AND ?", *span):
            _write_records(db, person, photos[person["key"]], history)
    db.run(
        """
        INSERT INTO records (person, import, state, facts)
            SELECT person, import, 'accepted', json_object(? || name, json('true'))
            FROM collections;
        DROP TABLE collections;
        DROP TABLE first_owners;
        INSERT OR IGNORE INTO unsettled SELECT key FROM people;
        """,
        COLLECTION,
    )
    for column in ("edited", "height_cm", "weight_kg", "eyes", "hair", "marks", "extra"):
        db.run(f"ALTER TABLE people DROP {column}")
    # `settle` indexes only what changes, so it must find everything unset.
    db.run("UPDATE people SET sex = NULL, birth_date = NULL; UPDATE photos SET person = NULL")
    settle(db)
    db.run("UPDATE totals SET revision = ?", history.revision)


def _respell_columns(db: Database) -> None:
    """Imported columns that differ only in letter case are one column now."""
    spellings: dict[str, str] = {}
    for header in db.column("SELECT DISTINCT one.key FROM people, json_each(extra) AS one"):
        if (first := spellings.setdefault(header.casefold(), header)) == header:
            continue
        query = "SELECT people.key, extra FROM people, json_each(extra) AS one WHERE one.key = ?"
        for key, text in db.rows(query, header):
            extra = {
                first if name == header else name: one for name, one in json.loads(text).items()
            }
            db.update("people", key, {"extra": to_json(extra)})


def _date_enrolments(db: Database) -> None:
    """A photo is new to the runs that were logged before it."""
    searches = db.stream(
        "SELECT number, record FROM audit JOIN runs ON key = run WHERE action = 'search' "
        "ORDER BY number"
    )
    steps = []
    for number, record in searches:
        try:
            steps.append((number, int(json.loads(zlib.decompress(record))["gallery_revision"])))
        except (zlib.error, ValueError, TypeError, KeyError):
            continue  # `verify` reports a damaged run
    db.run(
        """
        CREATE TABLE searches (number INTEGER PRIMARY KEY, revision INTEGER);
        INSERT INTO searches SELECT value ->> 0, max(value ->> 1) OVER (ORDER BY key)
            FROM json_each(?);
        UPDATE photos SET since = 1 + coalesce((SELECT revision FROM searches WHERE number <
            (SELECT entry FROM first_owners WHERE photo = photos.key)
            ORDER BY number DESC LIMIT 1), 0) WHERE state = 'enrolled';
        DROP TABLE searches;
        """,
        to_json(steps),
    )


class _History:
    """What imports, merges and edits changed. Import changes keep only the ids that were given."""

    def __init__(self, db: Database) -> None:
        self.changes: dict[tuple[str, int], list[tuple[int, Facts, Facts]]] = defaultdict(list)
        self.logged: dict[tuple[str, int], str] = defaultdict(str)
        self.revision = db.value("SELECT revision FROM totals")
        db.run(
            "UPDATE imports SET updated = (SELECT count(DISTINCT person) "
            "FROM import_changes AS one WHERE import = imports.key "
            "AND import > (SELECT min(import) FROM photos WHERE person = one.person));"
            "DELETE FROM import_changes "
            "WHERE import IN (SELECT key FROM imports WHERE state = 'undone')"
        )
        spent = []
        for rowid, key, text in db.rows("SELECT rowid, import, change FROM import_changes"):
            change = json.loads(text)
            sides = change["before"], change["after"]
            self.changes[change["table"], change["key"]].append((key, *map(_facts, sides)))  # type: ignore[arg-type]
            before, after = (
                {
                    _RENAMED_COLUMNS.get(name, name): value
                    for name, value in side.items()
                    if name not in (*_FIELDS, *OF_THE_PHOTO, "extra")
                }
                for side in sides
            )
            if after:
                kept = to_json(change | {"before": before, "after": after})
                db.run("UPDATE import_changes SET change = ? WHERE rowid = ?", kept, rowid)
            else:
                spent.append(rowid)
        db.run(f"DELETE FROM import_changes WHERE rowid IN {LISTED}", to_json(spent))
        for action, person, text in db.stream(
            "SELECT action, person, text FROM audit "
            "WHERE action IN ('edit', 'merge') AND text LIKE 'person %'"
        ):
            self.logged[action, person] += f"{text}; "


def _facts(columns: Row | dict[str, Any]) -> Facts:
    """With None for whatever these columns leave unknown."""
    names = set(columns.keys())
    facts = {name: columns[name] for name in (*_FIELDS, *OF_THE_PHOTO) if name in names}
    extra = json.loads(columns["extra"] or "{}") if "extra" in names else {}
    aliases = (text for header, text in extra.items() if _ALIASES.search(header))
    if known := [one for text in aliases for one in items_of(text) if not _NO_ALIAS.match(one)]:
        facts["aliases"] = known
    return facts | {COLUMN + header: text for header, text in extra.items()}


def _steps(now: Facts, changes: list[tuple[int, Facts, Facts]]) -> tuple[Facts, dict[int, Facts]]:
    """The first values, and what each later import set."""
    first, steps = dict(now), defaultdict[int, Facts](dict)
    for _, before, after in reversed(changes):
        first |= dict.fromkeys(after) | before
    for key, before, after in changes:
        new = {name: value for name, value in after.items() if value != before.get(name)}
        if (marks := new.get("marks")) and before.get("marks") and "marks" not in steps[key]:
            new["marks"] = marks.removeprefix(f"{before['marks']}; ")
        steps[key] |= new
    return _known(first), steps


def _known(facts: Facts) -> Facts:
    return {name: value for name, value in facts.items() if value}


def _write_records(db: Database, person: Row, photos: list[Row], history: _History) -> None:
    key, edited, now = person["key"], person["edited"].split(), _facts(person)
    merges = history.logged.get(("merge", key), "")
    for name in (*_FIELDS, "extra"):
        if name not in edited and f"; {name}: null to {to_json(person[name])}; " in merges:
            now = {one: now[one] for one in now if one not in _facts({name: person[name]})}
    typed = {name: now[name] for name in now if (name if name in _FIELDS else "extra") in edited}
    now = {name: value for name, value in now.items() if name not in typed}
    first, steps = _steps(now, history.changes.get(("people", key), []))
    changed = {name for step in steps.values() for name in step}
    lasting = {name: value for name, value in first.items() if name not in changed}
    state = "accepted" if person["id"] else "undone"
    latest = None
    for photo in photos:
        facts = {}
        is_own = photo["filed"] == key and photo["state"] != "undone"
        if photo["reason"] != SOMEONE_ELSE and (is_own or not person["id"]):
            facts = first if latest is None else lasting | steps.pop(photo["import"], {})
            latest = photo if latest is None or photo["state"] == "enrolled" else latest
        own, later = _steps(_facts(photo), history.changes.get(("photos", photo["key"]), []))
        for import_key, some in [(photo["import"], facts | own), *later.items()]:
            if some:
                place = {"photo": photo["key"], "import_key": import_key}
                claim = photo["claim"] if photo["filed"] == key else None
                add_record(db, photo["filed"], some, claim=claim, state=state, **place)  # type: ignore[arg-type]
    place = {"photo": latest["key"], "claim": latest["claim"]} if latest else {}
    for import_key, facts in steps.items():
        add_record(db, key, facts, import_key=import_key, **place)
    for facts in _edits(history.logged.get(("edit", key), ""), edited, typed):
        add_record(db, key, facts)
    if person["id"] and (history.changes.get(("people", key)) or len(photos) != 1 or not latest):
        # Whatever the history fails to explain goes with the latest photo, or else is an edit.
        for origin in ({"import_key": latest["import"], **place} if latest else {}, {}):
            records = counting(records_of(db, [key]), [key], all_removed=not person["photos"])
            built = own_facts(records)
            if missing := {
                name: now[name] for name in now if not _same(now[name], built.get(name))
            }:
                add_record(db, key, missing, **origin)


def _same(one: Any, other: Any) -> bool:
    """Other names in a person's rows are new among their aliases."""
    return set(one) <= set(other or ()) if isinstance(one, list) else bool(one == other)


def _edits(logged: str, edited: list[str], typed: Facts) -> Iterator[Facts]:
    for name, old in _EDITED.findall(logged):
        if name in edited:
            yield {"name" if name == "name" else FORMER_ID: json.loads(old)}
    left = {COLLECTION + unquote(one[5:]): None for one in edited if one.startswith("left:")}
    if typed or left:
        yield typed | left
