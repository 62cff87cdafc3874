"""A person's details and photos are theirs alone."""

from dataclasses import replace
from datetime import date

import pytest

from sketchdesk import Details
from sketchdesk.core.gallery.identity import is_someone_else
from sketchdesk.store.gallery.holdings import holdings_of
from tests.leftovers import everything_in
from tests.support import listing, place, write_table

HEADER = ["file", "person id", "name", "sex", "birth date", "marks", "booking number"]
JOSE, ANNA = ("Nunez, Jose", "M", "1984-03-25"), ("Smith, Anna", "F", "1990-12-01")
NOBODY = ("", "", "")


@pytest.fixture
def ws(empty_workspace):
    return empty_workspace


@pytest.fixture
def enrol(ws, sample, tmp_path):
    """Each row is a face (a number, or a number and a sitting), and the cells after the file."""

    def enrol(*rows, **options):
        folder = tmp_path / f"in{len(ws.imports.all())}"
        place(sample, folder, {f"{at}.jpg": row[0] for at, row in enumerate(rows)})
        cells = ([f"{at}.jpg", *row[1:], *[""] * (7 - len(row))] for at, row in enumerate(rows))
        return ws.enroll(folder, table=write_table(folder / "t.csv", HEADER, *cells), **options)

    return enrol


def details(ws):
    return {one.id: one.details for one in ws.people()}


def said(name=None, sex=None, born=None, **more):
    return Details(name or None, sex or None, date.fromisoformat(born) if born else None, **more)


@pytest.mark.parametrize(
    ("row", "is_other"),
    [
        (("JOSÉ NÚÑEZ",), False), (("Nunez, J.", "M", "1984-03-26"), False),
        (("Garcia, Pepe", "M", "1984-03-25"), False), (("Nunes, Jose",), False), ((), False),
        (("Nunez, Jose", "F", "1984-03-25"), False), (("Lobo",), False),
        (ANNA, True), (("Smith, Anna",), True), (("Nunez, Maria", "F", "1984-03-25"), True),
        (("Nunez, Jose", "M", "1956-11-02"), True), (("", "F"), True), (("J",), True),
        (("Nunez, Pablo", "M", "1986-03-25"), True),
    ],
)  # fmt: skip
def test_a_relative_or_namesake_is_doubted_but_a_slip_or_an_alias_is_not(row, is_other):
    assert is_someone_else(said(*JOSE, aliases=("Pepe Lobo",)), said(*row)) == is_other


@pytest.mark.parametrize("face", [1, 2, 3], ids=["his own", "hers", "a new one"])
@pytest.mark.parametrize("row", [("A", *ANNA, "tattoo"), ("", *ANNA, "tattoo")])
def test_a_strangers_row_changes_nobody(ws, enrol, face, row):
    enrol((1, "A", *JOSE), (2, "B", *ANNA))
    before = details(ws)["A"]
    for _ in range(2):
        report = enrol((face, *row))
        assert (details(ws)["A"], listing(ws)["A"]) == (before, ["0.jpg"])
        assert bool(report.skipped) == bool(row[0] or face == 1)


@pytest.mark.parametrize("how", ["split", "move", "remove", "undo"])
def test_what_came_with_a_photo_leaves_with_it_and_goes_to_nobody(ws, enrol, how):
    enrol((1, "A", *JOSE, "scar"), (2, "B"))
    before = details(ws)
    key = enrol((3, "A", "Nunez, Jose Maria", "", "", "dragon tattoo", "K9"), collection="Gang").key
    enrol(((1, 1), "A", *NOBODY, "mole"))
    assert details(ws)["A"].marks == "scar; dragon tattoo; mole"
    {
        "split": lambda: ws.editing.split([3], "C"),
        "move": lambda: ws.editing.move([3], "B"),
        "remove": lambda: ws.editing.remove([3]),
        "undo": lambda: ws.imports.undo(key),
    }[how]()
    after = details(ws)
    assert after.pop("A") == replace(before["A"], marks="scar; mole")
    assert set(map(repr, after.values())) == {repr(Details())}
    assert (ws.gallery.collections(), len(ws.people("K9")), len(ws.people("maria"))) == ([], 0, 0)


def test_a_row_under_the_wrong_id_goes_with_its_photo(ws, enrol):
    enrol((1, "A", *JOSE), (2, "A", *ANNA, "mole"))
    ws.editing.split([2], "B")
    enrol((1, "A", *JOSE), (2, "A", *ANNA, "mole"))
    assert details(ws) == {"A": said(*JOSE), "B": said(*ANNA, marks="mole")}
    ws.expunge("A", "order")
    assert details(ws) == {"B": said(*ANNA, marks="mole")}


@pytest.mark.parametrize("mended", [("A", *JOSE), ("B", *ANNA)], ids=["the name", "the id"])
def test_a_mended_row_enrols_the_photo_that_was_set_aside(ws, enrol, mended):
    enrol((1, "A", *JOSE), (2, "A", *ANNA))
    report = enrol((2, *mended))
    assert (report.enrolled, report.skipped, ws.gallery.totals().photos) == (1, (), 2)
    assert details(ws) == {"A": said(*JOSE), mended[0]: said(*mended[1:])}


@pytest.mark.parametrize("new_id", ["A", "X"])
def test_a_split_parts_a_merge_under_any_id_with_its_corrections(ws, enrol, new_id):
    enrol((1, "A", *JOSE, "dragon tattoo"), (2, "B", *NOBODY, "mole"))
    ws.editing.merge("A", into="B")
    typed = replace(details(ws)["B"], name="Nunez, Jose Luis", marks="mole; red dragon tattoo")
    ws.editing.set_details("B", typed)
    ws.editing.split([1], new_id)
    his = replace(typed, marks="red dragon tattoo")
    assert details(ws) == {new_id: his, "B": Details(marks="mole")}
    ws.expunge("A", "order")
    assert list(details(ws)) == ["B"]
    assert not any(word in everything_in(ws.folder) for word in (b"Nunez", b"dragon", b"1984-03"))


def test_undoing_a_merge_takes_back_photos_that_came_since(ws, enrol):
    enrol((1, "A"), (2, "B"))
    change = ws.editing.merge("A", into="B")
    enrol(((1, 1), "A", *JOSE))
    ws.editing.undo(change)
    assert (listing(ws)["A"], details(ws)["B"]) == (["0.jpg", "0.jpg"], Details())


def test_imports_can_be_undone_in_any_order(ws, enrol, sample, tmp_path):
    ws.enroll(place(sample, tmp_path / "bare", {"a.jpg": 1}))
    named = enrol((1, "A", *JOSE))
    enrol(((1, 1), "A", *NOBODY, "mole"))
    ws.imports.undo(named.key)
    assert details(ws) == {"a": Details(), "A": Details(marks="mole")}


def test_a_row_does_not_merge_someone_known_by_their_folder(ws, enrol, sample, tmp_path):
    ws.enroll(place(sample, tmp_path / "Anna_Smith", {"1.jpg": 2}), person_from="folder")
    enrol((1, "A", *JOSE))
    assert len(enrol((2, "A")).skipped) == 1
    assert listing(ws) == {"Anna_Smith": ["1.jpg"], "A": ["0.jpg"]}


def test_rows_that_share_a_placeholder_stay_apart(ws, sample, tmp_path):
    ws.enroll(sample.blank())
    rows = [("blank.png", f"P{n}", f"Name{n}", "", "", "", "") for n in range(3)]
    ws.enroll(sample.blank(), table=write_table(tmp_path / "t.csv", HEADER, *rows))
    ws.expunge("P1", "order")
    waiting = {one.person: one.key for one in ws.gallery.needing_attention()}
    assert {one: ws.gallery.person(one).details.name for one in waiting} == {
        "P0": "Name0",
        "P2": "Name2",
    }
    assert ws.gallery.tile(waiting["P2"]).data == sample.blank().read_bytes()


def test_expunging_does_not_hold_back_a_strangers_photo(ws, enrol):
    enrol((1, "A", *JOSE), (2, "A", *ANNA))
    assert ws.expungement.preview("A").doubted_photos == (ws.gallery.photo(2).path,)
    ws.expunge("A", "order")
    assert (enrol((2, "B", *ANNA)).enrolled, enrol((1, "C")).enrolled) == (1, 0)


def test_aliases_are_found_and_all_names_are_known(ws, enrol, sample, tmp_path):
    rows = ["file", "id", "name", "born", "alias"], ["a.jpg", "A", JOSE[0], JOSE[2], "Pepe Lobo"]
    ws.enroll(
        place(sample, tmp_path, {"a.jpg": 1}) / "a.jpg",
        table=write_table(tmp_path / "t.csv", *rows),
    )
    enrol(((1, 1), "A", "Garcia, Juan", "", JOSE[2]), (2, "A", *ANNA))
    ws.enroll(place(sample, tmp_path / "El_Gato", {"1.jpg": (1, 2)}), person_from="folder")
    ws.editing.merge("El_Gato", into="A")
    ws.editing.set_details("A", replace(details(ws)["A"], name="Garcia, Joan"), new_id="Z")
    found = {text: len(ws.people(text)) for text in ("lobo", "jose nunez", "joan", "smith")}
    assert found == {"lobo": 1, "jose nunez": 1, "joan": 1, "smith": 0}
    held = holdings_of(ws._store.db, [1])
    assert held.names == {JOSE[0], "Pepe Lobo", "Garcia, Juan", "Garcia, Joan", "El_Gato"}
    assert (held.ids, held.doubtful_names) == ({"A", "Z", "El_Gato"}, {ANNA[0]})


def test_a_photo_is_new_from_when_it_can_be_found(ws, enrol):
    enrol((1, "A", *JOSE), (2, "A", *ANNA))
    revision = ws.gallery.totals().revision
    enrol((1, "A", *JOSE, "mole"), (3, "C"))
    ws.editing.set_face(2, ws.gallery.photo(2).points)
    assert ws._store.photos.enrolled_since(revision, [1, 2, 3]) == {2, 3}
