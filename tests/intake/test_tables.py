import io
import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Booking, Details
from sketchdesk.intake.tables.table import TableOptions, preview_table, read_table

CLEAN = (
    "File Name,Person ID,Name,Gender,D.O.B.,Height,Weight (lbs),Eye Color,hair_colour,"
    "Scars/Marks/Tattoos,Booking Date,Booking #,Unit\n"
    "a.jpg,007,José Núñez,M,25/03/1984,5'11\",176,BRO,BLK,scar,02/11/2019,0012,North\n"
    "b.jpg,008,Ann Lee,F,0,N/A,0,XXX,,,,,\n"
)
JOSE = Details(
    "José Núñez", "M", date(1984, 3, 25), 180, 80, "brown", "black", "scar", {"Unit": "North"}
)
EXPECTED = [
    ("a.jpg", Booking("007", JOSE, date(2019, 11, 2), "0012")),
    ("b.jpg", Booking("008", Details("Ann Lee", "F"))),
]


@pytest.fixture
def read(write):
    return lambda content, **options: read_table(write("t", content), TableOptions(**options))


@pytest.fixture
def preview(write):
    return lambda content, **options: preview_table(write("t", content), TableOptions(**options))


def workbook(prepare=None, **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number + 1, 1, row)
        if prepare:
            prepare(book, sheet)
    return file.getvalue()


def repacked(data, part, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return file.getvalue()


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "sep line": "sep=~\n" + CLEAN.replace(",", "~"),
    "title and total": "Photo\nExported, by, the, county\n\n" + CLEAN + ",,,\nTotal,2\n",
    "colour codes": CLEAN.replace("Ann Lee", "\x1b[32mAnn Lee\x1b[0m"),
    "padding": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "repeated header": CLEAN + CLEAN.partition("\n")[0],
    "units row": CLEAN.replace(" (lbs)", "").replace("Unit\n", "Unit\n,,,,,,lb\n"),
    "protected zeros": CLEAN.replace("007", '="007"').replace("0012", "'0012"),
    "workbook": workbook(Notes=[["Read me"]], List=[one.split(",") for one in CLEAN.split("\n")]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_rows(read, form):
    table = read(FORMS[form])
    assert [(row.file, row.booking) for row in table] == EXPECTED
    assert not list(table.problems())


@pytest.mark.parametrize(
    ("encoding", "guess"), [("utf-16", None), ("utf-16", "cp1252"), ("utf-16-le", None)]
)
def test_a_utf_16_export_needs_one_answer(read, preview, encoding, guess):
    content = CLEAN.replace(",", "\t").replace("\n", "\r\n").encode(encoding)
    (question,) = preview(content, encoding=guess).questions
    assert (question.option, encoding in question.choices) == ("encoding", True)
    assert [(row.file, row.booking) for row in read(content, encoding=encoding)] == EXPECTED


def test_aliases_have_a_column(read):
    assert read('file,AKA\na,"Lee, Al; Ace"')[0].booking.details.aliases == ("Lee, Al", "Ace")


def test_the_preview_shows_what_was_worked_out(preview):
    seen = preview("Bookings\n\n" + CLEAN)
    assert (seen.header_row, seen.encoding, seen.date_order) == (3, "utf-8", "dmy")
    assert (seen.weight_unit, seen.row_count, seen.questions) == ("lb", 2, ())
    assert seen.columns["birth_date"] == "D.O.B."
    assert (seen.raw_rows[0][5], seen.rows[0].line) == ("5'11\"", 4)


@pytest.mark.parametrize(
    ("header", "cell", "option", "choices", "answer", "details"),
    [
        ("dob", "01/02/1984", "date_order", ("dmy", "mdy"), "mdy",
         {"birth_date": date(1984, 1, 2)}),
        ("height", "5.9", "height_unit", ("ft-in", "ft"), "ft-in", {"height_cm": 175}),
        ("weight", "120", "weight_unit", ("kg", "lb"), "lb", {"weight_kg": 54}),
        ("name", "Núñez", "encoding", None, "cp1252", {"name": "Núñez"}),
    ],
)  # fmt: skip
def test_doubt_becomes_a_question(read, preview, header, cell, option, choices, answer, details):
    content = f"file,{header}\na.jpg,\nb.jpg,{cell}\n".encode("cp1252")
    (question,) = preview(content).questions
    assert (question.option, question.line) == (option, 3)
    assert question.choices == choices or option == "encoding"
    with pytest.raises(InputError, match=f"line 3, .*{cell[-2:]}.*--{option.replace('_', '-')}"):
        read(content)
    assert read(content, **{option: answer})[1].booking.details == Details(**details)


def test_the_last_row_can_settle_the_order_or_raise_the_encoding(read, preview):
    many = "file,dob\n" + "".join(f"{number}.jpg,01/02/1984\n" for number in range(5000))
    table = read(many + "z.jpg,12/25/1984\n")
    assert (table[4000].file, table[4000].line, len(table)) == ("4000.jpg", 4002, 5001)
    assert table[0].booking.details.birth_date == date(1984, 1, 2)
    assert preview(many + "y,25/12/1984\nz,12/25/1984\n").questions[0].option == "date_order"
    assert preview(many.encode() + b"\xe9.jpg,\n").questions[0].line == 5002


@pytest.mark.parametrize(("lightest", "unit"), [(60, "kg"), (150, "lb"), (100, None)])
def test_a_long_column_of_weights_may_tell_its_unit(preview, lightest, unit):
    content = "id,weight\n" + "".join(f"p{step},{lightest + step}\n" for step in range(30))
    assert preview(content).weight_unit == unit


def test_headers_can_carry_conventions_and_split_values(read):
    (row,) = read(
        "ID,SubjectID,Surname,First Name,DOB (MM/DD/YYYY),Height ft,Height in\n"
        "1,A7,Lee,Ann,01/02/1984,5,11"
    )
    details = Details("Lee, Ann", None, date(1984, 1, 2), 180, extra={"ID": "1"})
    assert row.booking == Booking("A7", details)


def test_unknown_headers_are_asked_about_and_can_be_mapped(read, preview):
    content = "Liste\nKuva;Tunnus;Name\na.jpg;007;x\nb.jpg;008;y\n"
    (question,) = preview(content).questions
    assert (question.option, question.choices) == ("columns", ("Kuva", "Tunnus", "Name"))
    row = read(content, columns={"file": "kuva", "person": "Tunnus", "name": ""})[0]
    assert (row.file, row.booking) == ("a.jpg", Booking("007", Details(extra={"Name": "x"})))
    assert read("a.jpg,1\n", header_row=0, columns={"file": "column 1"})[0].file == "a.jpg"


def test_a_bad_cell_is_reported_and_kept(read):
    table = read('file,height,name\na.jpg,tall,"Big" Joe\nb.jpg,180,"Two\nLines"\nc.jpg\n')
    assert [(line, text[:22]) for line, text in table.problems()] == [(2, '"tall" is not a height')]
    assert table[0].booking.details == Details("Big Joe", extra={"height as written": "tall"})
    assert [row.line for row in table] == [2, 3, 5]


def test_rows_that_would_mislead_are_faults(read):
    shifted, rounded, sound = read("file,name,id\na,Lee, Ann,7\nb,Bo,1.23E+11\nc,Cy,12E45\n")
    assert "more cells" in shifted.fault
    assert "rounded" in rounded.fault
    assert sound.fault is None


def test_a_repeated_zero_id_joins_nobody(read):
    assert [row.booking.person for row in read("file,id\na,0\nb,1")] == ["0", "1"]
    assert [row.booking.person for row in read("file,id\na,0\nb,0\nc,N/A")] == [None] * 3


def test_an_xls_keeps_the_zeros_that_its_formats_show():
    table = read_table(Path(__file__).with_name("padded.xls"))
    assert [row.booking.person for row in table] == ["007", "A12-345", "12"]


def test_workbook_cells_read_as_they_are_shown(read):
    def prepare(book, sheet):
        sheet.write(3, 2, 7, book.add_format({"num_format": "000"}))
        sheet.write(4, 2, 12345, book.add_format({"num_format": '"A"0-000'}))
        sheet.merge_range(5, 2, 6, 2, "M1")

    rows = [["File", "ID", "DOB"], ["a", 123, date(1984, 2, 1)], ["b"], ["c"], ["d"], ["e"], ["f"]]
    table = read(workbook(prepare, List=rows))
    assert [row.booking.person for row in table] == ["123", "007", "A12-345", "M1", "M1", None]
    assert (table[0].line, table[0].booking.details.birth_date) == (3, date(1984, 2, 1))


def test_two_sheets_of_photos_are_asked_about(read, preview):
    content = workbook(Old=[["File"], ["a.jpg"]], New=[["File"], ["b.jpg"]])
    assert preview(content).questions[0].choices == ("Old", "New")
    assert read(content, sheet="new")[0].file == "b.jpg"


def test_an_old_excel_file():
    (row,) = read_table(Path(__file__).with_name("bookings.xls"))
    assert row.booking == Booking("123", Details(birth_date=date(1984, 2, 1)))


def ods(repeats, kind="string"):
    """As LibreOffice saves it: with empty rows down to the sheet's end."""
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'.format
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    blank = '<table:table-cell table:number-columns-repeated="1024"/>'
    value = cell.format("007").replace(
        '"string"', f'"{kind}" office:value="7"' if kind == "float" else '"string"'
    )
    rows = row(1, cell.format("ID")) + row(repeats, value) + row(1_000_000, blank)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="List">{rows}'
            "</table:table></office:document-content>",
        )
    return file.getvalue()


def test_an_ods_file_is_measured_before_it_is_expanded(read):
    assert [row.booking.person for row in read(ods(2))] == ["007", "007"]
    assert [row.booking.person for row in read(ods(2, "float"))] == ["007", "007"]
    with pytest.raises(InputError, match="spans more than"):
        read(ods(90_000_000))


XLS = Path(__file__).with_name("bookings.xls").read_bytes()
FAR_CELL = workbook(lambda _, sheet: sheet.write(1_048_575, 16_383, "x"), List=[["File"], ["a"]])


@pytest.mark.parametrize(
    ("content", "options", "reason"),
    [
        ("", {}, "empty"),
        ("file,id\n", {}, "no rows"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", {}, "not a CSV"),
        ('file,name\na,"Lee\nb,"Bo"\nc,Cy', {}, "line 2 opens a quotation"),
        ('file,name,id\na,"Lee,7', {}, "line 2 opens a quotation"),
        ("<!DOCTYPE html>\n<html><table>é".encode("cp1252"), {}, "HTML"),
        ("\n<TABLE border=1><tr><td>file".encode("utf-16"), {}, "HTML"),
        ("MIME-Version: 1.0\nX-Document-Type: Workbook", {}, "HTML"),
        ('<?xml version="1.0"?><Workbook><Worksheet><Table>', {}, "is XML"),
        ('file,name\na,"Lee\nb,Bo\n', {}, "line 2 opens a quotation"),
        ("file\n" + "x" * 200_000, {}, "line 2 is over"),
        ("file" + ",x" * 1000, {}, "more than 1,000 columns"),
        (FAR_CELL, {}, "spans more than"),
        (FAR_CELL[:-100], {}, "damaged"),
        (CLEAN, {"columns": {"name": "Alias"}}, 'no column is named "Alias"'),
        (CLEAN, {"columns": {"shoe": "Unit"}}, "not a field"),
        (CLEAN, {"encoding": "hex"}, "not an encoding"),
        (CLEAN, {"header_row": 9}, "line 9 holds no header"),
        (FORMS["workbook"], {"sheet": "Third"}, "Notes, List"),
    ],
    ids=range(19),
)
def test_refusals_name_their_cause(read, content, options, reason):
    with pytest.raises(InputError, match=reason):
        read(content, **options)


def test_tables_past_the_limits_are_refused(read, monkeypatch):
    monkeypatch.setattr("sketchdesk.intake.tables.table.MOST_ROWS", 1)
    with pytest.raises(InputError, match="more than 1 rows"):
        read(CLEAN)
    monkeypatch.setattr("sketchdesk.intake.tables.inspection.MOST_SHEET_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more than"):
        read(FORMS["workbook"])


def outcomes(read, contents):
    seen = set()
    for content in contents:
        try:
            seen.add(all(row.line > 1 for row in read(content)))
        except InputError:
            seen.add("refused")
    return seen


@pytest.mark.parametrize("form", ["clean", "tabs", "sep line", "units row"])
def test_mutated_text_gives_rows_or_an_input_error(read, mutations, form):
    original = FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form]
    contents = mutations(original, 150, b"\",;\t\r\n\0'/.-019e\xff\xc3 ")
    assert outcomes(read, contents) == {True, "refused"}


@pytest.mark.parametrize("part", ["worksheets/sheet2", "sharedStrings", "styles", "workbook"])
def test_mutated_workbooks_give_rows_or_an_input_error(read, mutations, part):
    name = f"xl/{part}.xml"
    xml = zipfile.ZipFile(io.BytesIO(FORMS["workbook"])).read(name)
    contents = (
        repacked(FORMS["workbook"], name, lambda _, new=new: new)
        for new in mutations(xml, 80, b'<>"/ AZ019')
    )
    assert outcomes(read, contents) == {True, "refused"}


def details(table, field):
    return [getattr(row.booking.details, field) for row in table]


@pytest.mark.parametrize(
    ("name", "expected"), [("John", "Smith, John"), ("John Smith", "John Smith"), ("", "Smith")]
)
def test_a_name_beside_a_surname_loses_neither(read, name, expected):
    assert details(read(f"File,Name,Surname\na.jpg,{name},Smith"), "name") == [expected]


@pytest.mark.parametrize("sexes", ["HM", "HF", "MF"])
def test_the_letters_for_sex_are_read_with_their_column(read, sexes):
    table = read("Archivo;Sexo\n" + "".join(f"a.jpg;{sex}\n" for sex in sexes))
    assert details(table, "sex") == ["M", "F"]


@pytest.mark.parametrize(
    ("header", "values"), [("DOB (ddmmyy)", [10384]), ("DOB", [10384, 250384])]
)
def test_a_date_of_six_digits_gets_back_the_zero_that_a_number_loses(read, header, values):
    table = read(workbook(List=[["File", header], *(["a.jpg", one] for one in values)]))
    assert details(table, "birth_date")[0] == date(1984, 3, 1)


def test_five_feet_ten_as_a_number_is_never_five_feet_one(read):
    def prepare(book, sheet):
        sheet.write(2, 2, 5.1, book.add_format({"num_format": "0.00"}))

    rows = [["File", "Height"], ["a.jpg", 5.1], ["b.jpg", 5.1], ["c.jpg", 5.11]]
    table = read(workbook(prepare, List=rows), height_unit="ft-in")
    assert details(table, "height_cm") == [178, None, 180]
    assert "one inch or in ten" in table[1].problems[0]


@pytest.mark.parametrize(
    "content",
    [
        'ID,Name,Photo 1,Photo 2\nP1,Ann,a.jpg,b.jpg\nP2,Bo,"c, d.jpg",',
        'ID,Name,Photo,Photo\nP1,Ann,a.jpg,b.jpg\nP2,Bo,,"c, d.jpg"',
        'ID,Name,Photo\nP1,Ann,a.jpg; b.jpg\nP2,Bo,"c, d.jpg"\nSumme,2',
        'ID,Name,Photo\nP1,Ann,a.jpg\n"""",ditto,b.jpg\nP2,Bo,"c, d.jpg"',
    ],
)
def test_a_person_may_have_several_photos_in_a_row_or_by_ditto_marks(read, content):
    ann, bo = Booking("P1", Details("Ann")), Booking("P2", Details("Bo"))
    pairs = [(row.file, row.booking) for row in read(content)]
    assert pairs == [("a.jpg", ann), ("b.jpg", ann), ("c, d.jpg", bo)]


def test_placeholders_join_nobody_and_a_bare_row_is_reported(read):
    table = read("ID,Name,Photo\nTBD,Ann,a.jpg\nPending,Bo,b.jpg\n,,c.jpg")
    assert [(row.booking.person, len(row.problems)) for row in table] == [
        (None, 0), (None, 0), (None, 1),
    ]  # fmt: skip
