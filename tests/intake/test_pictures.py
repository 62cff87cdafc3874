import io
import os
from datetime import date

import pytest
from PIL import Image

from sketchdesk.core.errors import InputError
from sketchdesk.core.people import Booking, Details
from sketchdesk.imaging import decoding
from sketchdesk.imaging.decoding import decode
from sketchdesk.intake.nist.transaction import load_nist_fields
from sketchdesk.intake.pictures import Picture, read_file, split_pictures


def pages(kind, *shades):
    first, *others = (Image.new("L", (40, 4), shade) for shade in shades)
    file = io.BytesIO()
    first.save(file, kind, save_all=True, append_images=others)
    return file.getvalue()


def record(kind, fields):
    if kind == 4:
        return (18).to_bytes(4) + bytes(14)
    body = b"".join(
        b"\x1d%d.%03d:%b" % (kind, number, value.encode() if isinstance(value, str) else value)
        for number, value in fields.items()
    )
    return b"%d.001:%08d%b\x1c" % (kind, len(body) + len(str(kind)) + 14, body)


def transaction(*records):
    contents = f"1\x1f{len(records)}" + "".join(f"\x1e{kind}\x1f00" for kind, _ in records)
    return b"".join(record(*one) for one in [(1, {2: "0500", 3: contents}), *records])


IMAGE = pages("PNG", 29)
SUBJECT = {
    14: "F1", 15: "007", 18: "Núñez, José", 22: "19840325", 24: "M", 26: "SC CHIN\x1eTAT L ARM",
    27: "511", 29: "176", 31: "BRO", 32: "XXX", 45: "20200101",
}  # fmt: skip
FACE = {3: "FACE", 5: "20191102", 11: "PNG", 38: "case 1999: see notes", 999: IMAGE}
BOOKING = transaction((2, SUBJECT), (4, {}), (10, FACE), (10, {3: "TATTOO", 999: IMAGE}))


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "PDF"])
def test_a_single_picture_keeps_its_bytes(kind):
    data = pages(kind, 10)
    assert list(split_pictures(data)) == [Picture(data)]


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_pages_become_image_files(kind):
    data = pages(kind, 10, 200)
    pictures = list(split_pictures(data))
    assert [(one.part, decode(one.data)[2, 20]) for one in pictures] == [
        ("page 1", 10), ("page 2", 200),
    ]  # fmt: skip
    assert pictures == list(split_pictures(data))


def test_a_tiff_thumbnail_is_not_a_page():
    file, thumbnail = io.BytesIO(), Image.new("L", (4, 4))
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    Image.new("L", (40, 40)).save(file, "TIFF", save_all=True, append_images=[thumbnail])
    assert [one.part for one in split_pictures(file.getvalue())] == [""]


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_too_many_pages_are_refused(kind, monkeypatch):
    monkeypatch.setattr(decoding, "MOST_PAGES", 2)
    assert len(list(split_pictures(pages(kind, 1, 2)))) == 2
    with pytest.raises(InputError, match="more than 2 pages"):
        next(split_pictures(pages(kind, 1, 2, 3)))


def test_reading_refuses_what_is_no_ordinary_file(tmp_path, write, monkeypatch):
    assert read_file(write("a", "12345")) == b"12345"
    monkeypatch.setattr(decoding, "MOST_BYTES", 4)
    reasons = {"a": "larger than", "gone": "cannot be read", ".": "a folder"}
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        reasons["pipe"] = "a pipe"
    for name, reason in reasons.items():
        with pytest.raises(InputError, match=reason):
            read_file(tmp_path / name)


def test_a_nist_face_comes_with_its_details():
    details = Details(
        "Núñez, José", "M", date(1984, 3, 25), 180, 80, "brown", None, "SC CHIN; TAT L ARM"
    )
    assert list(split_pictures(BOOKING)) == [
        Picture(b"", "record 3", skip="a fingerprint, not a face"),
        Picture(IMAGE, "record 4", Booking("007", details, date(2019, 11, 2))),
        Picture(b"", "record 5", skip="a tattoo, not a face"),
    ]


def test_the_field_map_can_be_edited(write):
    fields = load_nist_fields(write("map.json", '{"person": 2.014, "name": null}'))
    booking = list(split_pictures(BOOKING, fields))[1].booking
    assert (booking.person, booking.details.name, booking.details.sex) == ("F1", None, "M")
    for text in ['{"shoe": 3}', '{"name": "10.3"}', "[1]", "{"]:
        with pytest.raises(InputError, match=r"map\.json"):
            load_nist_fields(write("map.json", text))


def test_uncompressed_faces_are_readable():
    face = {3: "FACE", 6: "2", 7: "1", 11: "NONE", 12: "RGB", 999: b"\x1c\x1d\x1e \n\x1f"}
    (picture,) = split_pictures(transaction((10, face)))
    assert decode(picture.data).tolist() == [[[28, 29, 30], [32, 10, 31]]]


def test_a_face_among_several_subjects_gets_nobodys_name():
    (picture,) = split_pictures(transaction((2, SUBJECT), (2, {15: "008"}), (10, FACE)))
    assert "several people" in picture.skip


def test_a_cut_transaction_is_refused():
    for size in range(20, len(BOOKING), 7):
        with pytest.raises(InputError, match="damaged or incomplete"):
            next(split_pictures(BOOKING[:size]))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("type-10-sap10", [date(2009, 10, 29)]),
        ("type-10-tattoo-face-sap20", ["a tattoo, not a face", date(1994, 9, 15)]),
        ("type-10-branded-tattoo-mark", ["a tattoo, not a face", "a mark, not a face"]),
        ("type-4-slaps", ["a fingerprint, not a face"] * 4),
    ],
)
def test_the_reference_files(research_data, name, expected):
    pictures = list(split_pictures(read_file(research_data / f"nist/{name}.an2")))
    assert [one.skip or one.booking.photo_date for one in pictures] == expected
    assert all(decode(one.data).shape == (1575, 1181, 3) for one in pictures if not one.skip)


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("original", "count"),
    [(BOOKING, 2000), (pages("TIFF", 1, 2), 300), (pages("PDF", 1, 2), 40)],
    ids=["NIST", "TIFF", "PDF"],
)
def test_mutated_containers_give_pictures_or_an_input_error(original, count, mutations):
    outcomes = set()
    for data in mutations(original, count):
        try:
            outcomes.add(
                all(one.skip or one.data == data or one.part for one in split_pictures(data))
            )
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
