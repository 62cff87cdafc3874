from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import EYE_COLOURS, HAIR_COLOURS
from sketchdesk.intake.values import parsers
from sketchdesk.intake.values.parsers import (
    colour,
    parse_date,
    parse_height,
    parse_sex,
    parse_weight,
)

PARSERS = [parse_date, parse_height, parse_weight, parse_sex, colour]


@pytest.mark.parametrize(
    "text",
    [
        "1984-03-25", "1984/3/25", "19840325", "25.03.1984", "25. 3. 1984", "3/25/1984", "3/25/84",
        "25-Mar-84", "25MAR1984", "March 25th, 1984", "Sunday, 25 March 1984", "25. März 1984",
        "25 de marzo de 1984", "1984-03-25T23:10:00.5+02:00", "3/25/1984 12:00:00 AM", "30766",
        "25031984", "3251984", "1984年3月25日", "Sun Mar 25 10:00:00 EST 1984", "1984–03–25",
        "25MAR1984:00:00:00", "19840325101500", "84-03-25", "1984-03-25 00:00:00 UTC",
    ],
)  # fmt: skip
def test_dates_in_the_usual_spellings(text):
    assert parse_date(text) == date(1984, 3, 25)


@given(st.dates(date(1901, 1, 1), date(2099, 1, 1)))
def test_a_given_order_reads_any_date(day):
    assert parse_date(f"{day:%d/%m/%Y}", "dmy") == parse_date(f"{day:%m%d%Y}", "mdy") == day
    assert parse_date(f"{day:%Y%m%d}", "dmy") == day


def test_a_two_digit_year_is_in_the_past():
    year = date.today().year
    assert parse_date(f"1 May {year % 100:02}").year == year
    assert parse_date(f"1 May {(year + 1) % 100:02}").year == year - 99
    assert parsers.parse_birth_date(f"1 May {year % 100:02}").year == year - 100
    assert parse_date("19/03/25", "ymd") == date(2019, 3, 25)


@pytest.mark.parametrize(
    "text",
    [
        "5'11\"", "5' 11''", "5’11”", "5′ 11″", "511", "5-11", "5 ft 11 in", "5ft11", "5'11", "N71",
        "71", "71 in", '71"', "180", "180 cm", "180,3", "1,80 m", "1.8", "1m80", "1800", "511.0",
        "180 cm (5'11\")", "5'-11\"", "1.8E+02",
    ],
)  # fmt: skip
def test_heights_in_the_usual_spellings(text):
    assert parse_height(text) == 180


def test_units_apply_to_bare_numbers_only():
    assert [parse_height("5.5", unit) for unit in ("ft-in", "ft")] == [165, 168]
    assert parse_height("180 cm", "in") == 180
    assert [parse_weight("176", unit) for unit in ("kg", "lb")] == [176, 80]
    assert {parse_weight(text, "kg") for text in ("176 lbs", "80,2 kg", "12 st 8", "176#")} == {80}


@pytest.mark.parametrize(
    ("parse", "arguments", "reason"),
    [
        (
            parse_date,
            ["01/02/1984"],
            "2 January 1984 or 1 February 1984: write 1984-01-02 or 1984-02-01",
        ),
        (parse_date, ["31/02/1984"], "not a date"),
        (parse_date, ["1984"], "not a date"),
        (parse_date, ["03/25/1984", "dmy"], "not a date in dmy"),
        (parsers.parse_birth_date, ["2099-01-01"], "future"),
        (parse_height, ["5.9"], "could be in"),
        (parse_height, ["5'13"], "not a height"),
        (parse_height, ["511", "cm"], "not a height in cm"),
        (parse_weight, ["120"], "kg or lb"),
        (parse_sex, ["2"], "not a sex"),
    ],
)
def test_doubt_is_never_guessed_away(parse, arguments, reason):
    with pytest.raises(InputError, match=reason):
        parse(*arguments)


@pytest.mark.parametrize("parse", PARSERS)
@pytest.mark.parametrize("text", ["", " ", "0", "000", "XXX", "N/A", "#N/A", "unknown", "-", "?"])
def test_unknown_values(parse, text):
    assert parse(text) is None


def test_placeholders_are_unknown_but_short_names_are_names():
    assert {parse_date(text) for text in ("00/00/0000", "1900-01-01", "12/31/9999")} == {None}
    assert parse_height("0'0\"") is parse_weight("999") is None
    assert [parsers.parse_name(text) for text in ("Na", "Null", "NULL")] == ["Na", "Null", None]


def test_sexes_and_colours():
    assert [parse_sex(text) for text in ("Male", "f", "X", "U")] == ["M", "F", "X", None]
    assert {colour(text) for text in ("BRO", "Brn", " brown ", "Dk. Brown")} == {"brown"}
    assert [colour(text) for text in ("GRY", "BLN", "Salt & Pepper")] == [
        "grey", "blond", "salt & pepper",
    ]  # fmt: skip
    assert all(colour(name.upper()) == name for name in EYE_COLOURS + HAIR_COLOURS)


@pytest.mark.parametrize("parse", PARSERS[:4])
@given(text=st.text() | st.text("0123456789²٣ /-.,'\"mfte:"))
def test_any_text_gives_a_value_or_an_input_error(parse, text):
    try:
        value = parse(text)
    except InputError:
        return
    assert value is None or isinstance(value, date | int | str)
