import csv
import io
import json
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from sketchdesk.core.cases.reviews import Review
from sketchdesk.core.cases.runs import DISCLAIMER, Run
from sketchdesk.core.errors import InputError
from sketchdesk.core.serialisation import from_plain
from sketchdesk.reports import workbook
from sketchdesk.reports.tabular import write_csv
from tests.reports.sample import (
    MARKUP,
    SCRIPTS,
    candidate,
    dossier,
    exported,
    expunged,
    named,
    run,
)

UNDECODABLE = "caf\udce9.jpg"


def read_csv(data, encoding="utf-8-sig"):
    return list(csv.DictReader(io.StringIO(data.decode(encoding), newline="")))


def cell_after_writing(cell):
    buffer = io.BytesIO()
    write_csv(buffer, ["key", "cell"], [[1, cell]])
    return read_csv(buffer.getvalue())[0]["cell"]


def sheet(data, title):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    notice, header, *rows = book.get_sheet_by_name(title, load_merged_cells=False).to_python()
    assert notice[0] == DISCLAIMER
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_csv_is_marked_for_excel_and_still_reads_as_plain_utf8():
    data = exported("csv", dossier(run(named(SCRIPTS))))
    rows = read_csv(data, "utf-8")
    assert data.startswith(b"\xef\xbb\xbfcase,")
    assert tuple(row["name"] for row in rows) == SCRIPTS
    third = [rows[2][key] for key in ("rank", "person", "photo", "score", "notice")]
    assert third == ["3", "003", "mugshots/003.jpg", "-0.5", DISCLAIMER]


def test_csv_tells_searches_apart_and_keeps_an_empty_one():
    first = run([candidate(1, in_query=True), expunged(2)])
    rows = read_csv(exported("csv", dossier(first, run([], 8, "b.png"))))
    assert [(row["run"], row["query"], row["rank"], row["remark"]) for row in rows] == [
        ("7", "sketch.jpg", "1", "part of the query"),
        ("7", "sketch.jpg", "2", "removed"),
        ("8", "b.png", "", ""),
    ]
    assert (rows[2]["result"], rows[2]["notice"]) == ("Nobody was left to search.", DISCLAIMER)


@pytest.mark.parametrize("text", ["=1+1", "+x", "-x", "@x", "\t=1", "\r=1", " =1", "-1"])
def test_csv_keeps_formulas_as_text(text):
    assert cell_after_writing(text) == f"'{text}"


@pytest.mark.parametrize(
    ("cell", "text"),
    [(-1.5, "-1.5"), (np.float32(-1.5), "-1.5"), (None, ""), (UNDECODABLE, r"caf\udce9.jpg")],
)
def test_csv_cells(cell, text):
    assert cell_after_writing(cell) == text


@given(st.text())
def test_csv_changes_text_only_by_a_leading_apostrophe(text):
    read = cell_after_writing(text)
    assert read in (text, f"'{text}")
    assert not read.startswith(tuple("=+-@"))


def test_xlsx_keeps_text_as_text_and_scores_as_numbers():
    names = (*SCRIPTS, *MARKUP, "http://example.org", "007")
    data = exported("xlsx", dossier(run(named(names), probe_name=UNDECODABLE)))
    rows = sheet(data, "Candidates")
    assert tuple(row["name"] for row in rows) == names
    assert (rows[2]["person"], rows[2]["score"]) == ("003", -0.5)
    assert b"<f" not in ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet2.xml")


def test_xlsx_holds_the_details_and_the_reviews():
    data = exported("xlsx", dossier(run(named("ab"))))
    details = {row["item"]: row["value"] for row in sheet(data, "Run details")}
    assert details["Filters"] == "sex M; age 20 to 30 ± 5"
    assert details["Edits"] == "mirrored; covered: hair"
    keys = ("reviewer", "verdict", "person", "mark", "comment", "chin")
    assert [tuple(map(row.get, keys)) for row in sheet(data, "Reviews")] == [
        ("Det. Okafor", "lead", "", "", "Check alibi.", ""),
        ("Det. Okafor", "", "001", "flagged", "Same scar.", "different"),
        ("Sgt. Berg", "not finished", "", "", "", ""),
        ("Sgt. Berg", "", "001", "excluded", "", ""),
    ]


def test_xlsx_refuses_to_drop_rows(monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 2)
    with pytest.raises(InputError, match=r"export to \.csv"):
        exported("xlsx", dossier(run(named("abc"))))


def test_json_reads_back_as_the_same_records():
    whole = dossier(run(named(SCRIPTS + MARKUP), probe_name=UNDECODABLE))
    record = json.loads(exported("json", whole).decode())
    assert record["notice"] == DISCLAIMER
    assert from_plain(tuple[Run, ...], record["runs"]) == tuple(whole.runs)
    assert from_plain(tuple[Review, ...], record["reviews"]) == whole.reviews


def test_a_score_just_below_zero_has_no_sign():
    data = exported("xlsx", dossier(run([candidate(1, score=-0.004)])))
    assert sheet(data, "Candidates")[0]["score"] == 0


def test_the_searchers_own_review_is_never_called_blind():
    whole = dossier(run(named("a")), reviews=(Review(7, "A", "kim", blind=True),))
    assert sheet(exported("xlsx", whole), "Reviews")[0]["blind"].startswith("in part")
