"""The upgrade finds out where the details of release 0.1.0 came from. See make_slips.py."""

import shutil
from datetime import date
from pathlib import Path

import pytest

from sketchdesk import Details, Filters, Workspace
from sketchdesk.store.gallery.filtering import select
from sketchdesk.store.gallery.holdings import holdings_of


@pytest.fixture
def ws(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("slips.zip"), tmp_path / "old")
    with Workspace(tmp_path / "old") as workspace:
        yield workspace


def of(ws, person):
    return ws.gallery.person(person).details


def test_what_a_merge_filled_in_goes_back(ws):
    assert (of(ws, "A").name, of(ws, "B")) == ("Quixley, Zebulon", Details())
    assert of(ws, "D").name == "Oxendine, Maribel"
    ws.editing.split([4], "C")
    assert (of(ws, "C").birth_date, of(ws, "D")) == (date(1990, 12, 1), Details())


@pytest.mark.parametrize("how", ["split", "undo"])
def test_what_a_later_import_brought_leaves_with_it(ws, how):
    assert (of(ws, "E").name, of(ws, "E").marks) == ("Lindqvist, Quentin", "scar; mole; burn")
    ws.editing.split([8], "X") if how == "split" else ws.imports.undo(3)
    assert (of(ws, "E").name, of(ws, "E").marks) == ("Kowalczyk, Quentin", "scar; burn")


def test_an_id_and_a_date_from_a_table_can_still_be_undone(ws):
    assert (of(ws, "G").name, ws.gallery.photo(1).photo_date.year) == ("Fenwick, Barnaby", 2011)
    ws.imports.undo(4)
    assert (of(ws, "bare"), ws.gallery.photo(1).photo_date) == (Details(), None)


def test_former_names_columns_and_new_photos_are_known(ws):
    store = ws._store
    held = holdings_of(store.db, [store.people.key_of("F2")])
    assert (held.names, held.ids) == ({"Harrow, Ines", "Marlowe, Ines"}, {"F", "F2"})
    assert select(store.db, Filters(columns={"custody": "no"})).filtered_out == 2
    assert select(store.db, Filters(photo_from=date(2021, 1, 1))).filtered_out == 1
    assert store.photos.enrolled_since(ws.cases.run(1).gallery_revision, range(10)) == {8, 9}
    assert ws.verify().problems == []
