"""A clerk's random day, against a simple model of who owns what.

Every row carries a word of its own among its marks, so each detail shown can be traced to its row.
SKETCHDESK_DAYS=500 runs it for longer.
"""

import os
import re
import shutil
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from sketchdesk import Filters, Workspace
from sketchdesk.services.enrolment import imports
from sketchdesk.store.gallery.filtering import select
from sketchdesk.store.gallery.summary import settle
from sketchdesk.store.originals import sha256
from tests.leftovers import everything_in
from tests.support import sql, write_table

WHO = [
    ("Quixley, Zebulon", "M", "1971-06-17"),
    ("Oxendine, Maribel", "F", "1990-12-01"),
    ("Fenwick, Barnaby", "M", "1955-02-09"),
    ("Harrow, Ines", "F", "1983-09-28"),
]
SOMEONE, CHOICE = st.integers(0, len(WHO) - 1), st.integers(0, 99)
SLIPS = ["none"] * 4 + ["no details", "wrong id", "wrong file", "placeholder", "no photo"]
ROWS = st.lists(
    st.tuples(SOMEONE, st.integers(0, 2), st.sampled_from(SLIPS), SOMEONE), min_size=1, max_size=5
)


@dataclass(frozen=True)
class Photo:
    """With the one row that it came with."""

    picture: str
    id: str
    name: str | None
    word: str
    import_key: int
    owner: str
    state: str
    is_believed: bool
    """It did not contradict the person whose id it gave."""
    was_moved: bool = False
    is_removed: bool = False


@dataclass
class Backup:
    path: object
    expunged: list = field(default_factory=list)
    is_current: bool = True
    """Nothing but expungements has happened since."""


def words_in(text):
    return set(re.findall(r"zq\d+x", text or ""))


def shown(workspace):
    return {
        one.id: (one.details, [photo.key for photo in one.photos]) for one in workspace.people()
    }


def where(folder, words):
    tables = sql(folder, "SELECT name FROM sqlite_schema WHERE type = 'table'")
    rows = ((table, row) for (table,) in tables for row in sql(folder, f"SELECT * FROM {table}"))
    return [f"{table}: {row}"[:300] for table, row in rows if any(one in str(row) for one in words)]


class Day(RuleBasedStateMachine):
    def __init__(self, sample, folder):
        super().__init__()
        self.sample, self.folder, self.numbers = sample, folder, count(1)
        self.workspace = Workspace(folder / "workspace")
        self.editing, self.gallery = self.workspace.editing, self.workspace.gallery
        self.photos, self.rows, self.held_back, self.backup, self.last = {}, {}, set(), None, None

    def teardown(self):
        self.workspace.close()
        shutil.rmtree(self.folder)

    def pick(self, things, choice):
        things = sorted(things)
        return things[choice % len(things)] if things else None

    def people(self):
        return {photo.owner for photo in self.photos.values()}

    def of(self, person):
        return {key: photo for key, photo in self.photos.items() if photo.owner == person}

    def name_of(self, person):
        return self.gallery.person(person).details.name if self.gallery.has(person) else None

    def changed(self, change=None, photos=None):
        self.last = change and (change, photos, self.before)
        if self.backup:
            self.backup.is_current = False

    def edit(self, action, keys, **news):
        self.before, photos = shown(self.workspace), dict(self.photos)
        change = action()
        self.photos |= {key: replace(self.photos[key], **news) for key in keys}
        self.changed(change, photos)

    @initialize(rows=ROWS)
    def begin(self, rows):
        self.enrol(rows)

    @rule(rows=ROWS)
    def enrol(self, rows):
        folder, lines = self.folder / f"in{next(self.numbers)}", []
        folder.mkdir()
        shutil.copy(self.sample.blank(), folder / "none.png")
        for who, sitting, slip, other in rows:
            face, person = (
                other if slip == "wrong file" else who,
                f"ID{other if slip == 'wrong id' else who}K",
            )
            picture = {"placeholder": "none.png", "no photo": "gone.jpg"}.get(
                slip, f"{face}-{sitting}.jpg"
            )
            if picture[0].isdigit():
                shutil.copy(self.sample.photo_of(f"{face + 1:03}", sitting), folder / picture)
            details = ("", "", "") if slip == "no details" else WHO[who]
            line = (picture, person, *details, f"scar zq{next(self.numbers)}x")
            lines.append(self.rows.setdefault((picture, person), line))
        lines = sorted(dict.fromkeys(lines), key=lambda line: line[0])  # as the files are met
        owners = {
            line[1]: self.gallery.person(line[1]).id for line in lines if self.gallery.has(line[1])
        }
        names = {owner: self.name_of(owner) for owner in owners.values()}
        before = {one: name for one, name in names.items() if name and self.live(one)}
        header = ["file", "person id", "name", "sex", "birth date", "marks"]
        table = write_table(self.folder / "table.csv", header, *lines)
        sources = {folder / line[0] for line in lines if line[0] != "gone.jpg"}
        if not sources:
            return
        key = self.workspace._store.photos.last_key()
        report = self.workspace.enroll(*sorted(sources), table=table)
        for picture, person, name, _, _, marks in lines:
            copies = [one for one in self.photos.values() if one.picture == picture]
            is_known = any(one.id == person for one in copies)
            if is_known or picture == "gone.jpg" or {picture, person} & self.held_back:
                continue
            owner, key = owners.get(person, person), key + 1
            found = self.gallery.photo(key)
            is_believed = not name or names.get(owner) in (None, name)
            is_plain = is_believed and not copies and picture != "none.png"
            assert found.state == "enrolled" or not is_plain
            assert found.state == "attention" or is_believed
            assert found.state == "attention" or not any(one.state == "enrolled" for one in copies)
            is_sure = is_believed and (found.state == "enrolled" or not found.points)
            is_first = person not in owners and owner not in names
            names[owner] = names.get(owner) or (name if is_sure or is_first else None) or None
            facts = name or None, marks.split()[1], report.key, owner, found.state, is_believed
            self.photos[key] = Photo(picture, person, *facts)
        assert key == self.workspace._store.photos.last_key()
        assert {one: self.name_of(one) for one in before} == before
        self.changed()

    def live(self, person):
        return [one for one in self.of(person).values() if not one.is_removed]

    @rule(choice=CHOICE)
    def undo_an_import(self, choice):
        if key := self.pick(
            {one.key for one in self.workspace.imports.all() if one.state != "undone"}, choice
        ):
            together = {at: sorted(self.of(one.owner)) for at, one in self.photos.items()}
            self.workspace.imports.undo(key)
            self.photos = {at: one for at, one in self.photos.items() if one.import_key != key}
            for at, one in list(self.photos.items()):
                # Someone whose own id is freed goes on under the id that was merged into it.
                if not self.gallery.has(one.owner):
                    first = next(other for other in together[at] if other in self.photos)
                    self.photos[at] = replace(one, owner=self.gallery.photo(first).person)
            self.changed()

    @rule(one=CHOICE, other=CHOICE)
    def merge(self, one, other):
        source = self.pick(self.people(), one)
        if target := self.pick(self.people() - {source}, other):
            self.edit(
                lambda: self.editing.merge(source, into=target), self.of(source), owner=target
            )

    @rule(one=CHOICE, other=CHOICE)
    def merge_and_part_again(self, one, other):
        source = self.pick(self.people(), one)
        if target := self.pick(self.people() - {source}, other):
            before = shown(self.workspace)
            self.editing.merge(source, into=target)
            self.editing.split(list(self.of(source)), source)
            assert shown(self.workspace) == before
            self.changed()

    @rule(choice=CHOICE, other=CHOICE, is_split=st.booleans())
    def move(self, choice, other, is_split):
        key = self.pick(self.photos, choice)
        source = key and self.photos[key].owner
        target = (
            f"NEW{next(self.numbers)}K" if is_split else self.pick(self.people() - {source}, other)
        )
        if key and target:
            name = self.live(target) and self.name_of(target)
            action = self.editing.split if is_split else self.editing.move
            self.edit(lambda: action([key], target), [key], owner=target, was_moved=True)
            assert not name or self.name_of(target) == name
            if not name and self.name_of(target) and self.live(source) and is_split:
                assert self.name_of(target) != self.name_of(source)

    @rule(choice=CHOICE)
    def remove_or_restore(self, choice):
        if key := self.pick(self.photos, choice):
            is_removed = self.photos[key].is_removed
            action = self.editing.restore if is_removed else self.editing.remove
            self.edit(lambda: action([key]), [key], is_removed=not is_removed)

    @precondition(lambda self: self.last)
    @rule()
    def undo_the_last_edit(self):
        change, self.photos, before = self.last
        self.editing.undo(change)
        assert shown(self.workspace) == before
        self.changed()

    @rule(choice=CHOICE)
    def expunge(self, choice):
        if not (person := self.pick(self.people(), choice)):
            return
        theirs, before = self.of(person), shown(self.workspace)
        ids = {
            one
            for _, one in self.rows
            if self.gallery.has(one) and self.gallery.person(one).id == person
        }
        self.workspace.expunge(person, "order")
        before.pop(person, None)
        assert shown(self.workspace) == before
        store, others = self.workspace._store, {}
        for key, one in self.photos.items():
            if key not in theirs and store.photos.row_if_present(key):
                assert self.gallery.tile(key).data
                others[key] = one
            elif key not in theirs:  # only an unused copy of their own picture may go with them
                assert one.state == "attention" or one.is_removed
                assert one.picture in {own.picture for own in theirs.values()}
        self.photos = others
        pictures = {path.name for path in self.folder.glob("in*/*")}
        self.held_back |= ids | {one for one in pictures if self.is_held_back(one)}
        alone = {
            one.picture for one in theirs.values() if one.state == "enrolled" and not one.is_removed
        }
        assert alone - {one.picture for one in others.values()} <= self.held_back
        assert not {one.picture for one in others.values()} & self.held_back
        gone = [person, *ids, *(one.word for one in theirs.values())]
        self.check_absent(self.workspace.folder, gone)
        self.last = None
        if self.backup:
            self.backup.expunged += [person, *ids]

    def is_held_back(self, picture):
        path = next(self.folder.glob(f"in*/{picture}"))
        return self.workspace._store.is_held_back("photo", sha256(path.read_bytes()))

    def check_absent(self, folder, words):
        stored = everything_in(folder)
        assert [word for word in words if word.encode() in stored] == [], where(folder, words)

    @precondition(lambda self: not self.backup)
    @rule()
    def back_up(self):
        self.backup = Backup(self.folder / f"backup{next(self.numbers)}.zip")
        self.workspace.backup(self.backup.path)

    @precondition(lambda self: self.backup and self.backup.expunged)
    @rule()
    def restore(self):
        folder = self.folder / f"restored{next(self.numbers)}"
        done = Workspace.restore(self.backup.path, folder, expungements=[self.workspace.folder])
        assert done.verification.problems == []
        with Workspace(folder) as restored:
            assert not any(map(restored.gallery.has, self.backup.expunged))
            assert not self.backup.is_current or shown(restored) == shown(self.workspace)
        self.backup = None

    @invariant()
    def each_photo_is_with_its_owner(self):
        for key, one in self.photos.items():
            found = self.gallery.photo(key)
            assert (found.person, found.state) == (
                one.owner,
                "removed" if one.is_removed else one.state,
            )
        enrolled = [
            one for one in self.photos.values() if one.state == "enrolled" and not one.is_removed
        ]
        totals = self.gallery.totals()
        assert (totals.people, totals.photos) == (
            len({one.owner for one in enrolled}),
            len(enrolled),
        )

    @invariant()
    def each_detail_came_with_one_of_their_photos(self):
        for person in self.workspace.people():
            details, rows = person.details, self.live(person.id)
            may = [one for one in rows if one.is_believed or one.was_moved]
            must = [one for one in may if one.state == "enrolled" and not one.was_moved]
            assert {one.word for one in must} <= words_in(details.marks)
            if not self.held_back:  # else a row may have outlived a stranger's photo
                assert words_in(details.marks) <= {one.word for one in may}
                assert {details.name, *details.aliases} <= {None, *(one.name for one in may)}
            assert details.name or not any(one.name for one in must)

    @invariant()
    def filters_and_finding_agree_with_the_details(self):
        db, people = self.workspace._store.db, list(self.workspace.people())
        women = {photo.key for one in people if one.details.sex != "M" for photo in one.photos}
        assert set(select(db, Filters(sex="F")).allowed.nonzero()[0].tolist()) == women
        named = {
            one.id for one in people if "Quixley" in f"{one.details.name}{one.details.aliases}"
        }
        assert {one.id for one in self.workspace.people("quix")} == named
        with db.write(flush=False):
            revision = self.gallery.totals().revision
            db.run("INSERT INTO unsettled SELECT key FROM people")
            assert (settle(db), self.gallery.totals().revision) == (set(), revision)


def test_everyone_keeps_what_is_theirs_and_nothing_else(sample, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(imports, "prepare", cache(imports.prepare))
    days = int(os.environ.get("SKETCHDESK_DAYS", "15"))
    run_state_machine_as_test(
        lambda: Day(sample, tmp_path_factory.mktemp("day")),
        settings=settings(max_examples=days, stateful_step_count=25, phases=[Phase.generate]),
    )
