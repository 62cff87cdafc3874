import base64
import io
import os
from datetime import date

import pytest
from PIL import Image

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Booking, Details
from sketchdesk.imaging import decoding
from sketchdesk.imaging.decoding import decode
from sketchdesk.intake.nist.field_maps import load_nist_fields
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


def transaction(*records, header=()):
    contents = f"1\x1f{len(records)}" + "".join(f"\x1e{kind}\x1f00" for kind, _ in records)
    return b"".join(
        record(*one) for one in [(1, {2: "0500", 3: contents, **dict(header)}), *records]
    )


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


def only_face(subject, header=(), face=FACE, changes=None):
    (picture,) = split_pictures(transaction((2, subject), (10, face), header=header), changes)
    return picture


INTERPOL = {
    10: "DE/7", 15: "STATION 4", 22: "BERLIN", 24: "20200101", 30: "LEE/ANN/MAY", 34: "LI/AN",
    35: "19800101", 39: "F", 48: "scar",
}  # fmt: skip


def test_the_domain_chooses_the_field_map():
    picture = only_face(INTERPOL, {13: "INT-I\x1f5.00"})
    details = Details("LEE, ANN MAY", "F", date(1980, 1, 1), marks="scar", aliases=("LI, AN",))
    assert (picture.booking, picture.problems) == (Booking("DE/7", details, date(2019, 11, 2)), ())
    assert only_face(SUBJECT, {13: "NORAM\x1fEBTS 11.0"}).booking.person == "007"


@pytest.mark.parametrize("header", [{13: "ATLANTIS\x1f1"}, {}])
def test_numbers_of_an_unknown_domain_name_nobody(header):
    picture = only_face(INTERPOL, header)
    assert (picture.data, picture.booking) == (IMAGE, Booking(photo_date=date(2019, 11, 2)))
    assert "give a NIST field map" in picture.problems[0]
    assert only_face(INTERPOL, header, changes={"person": (10,)}).booking.person == "DE/7"


def test_the_fbis_second_id_aliases_and_letters_for_sex():
    booking = only_face({14: "F1", 19: "ACE\x1eLEE,AL", 22: "19800101\x1e19810101"}).booking
    assert (booking.person, booking.details.aliases) == ("F1", ("ACE", "LEE,AL"))
    assert booking.details.extra == {"other birth dates": "19810101"}
    pictures = [only_face({24: letter}) for letter in "GZNYX"]
    assert [one.booking.details.sex for one in pictures] == [*"FFMM", None]
    assert not any(one.problems for one in pictures)


def test_what_cannot_be_read_is_reported_and_the_rest_is_kept():
    subject = {15: "7", 18: b"N\xfa\xf1ez", 22: "19801345"}
    picture = only_face(subject)
    assert picture.booking.person == "7"
    assert ["UTF-8" in picture.problems[0], "19801345" in picture.problems[1]] == [True, True]
    assert only_face(subject, {15: "001\x1f8-bit ASCII"}).booking.details.name == "Núñez"


@pytest.mark.parametrize(
    ("stored", "units", "across", "down"),
    [
        ((40, 25), "1", 300, 150),
        ((20, 50), "0", 2, 1),
        ((20, 50), "0", 1, 2),
        ((40, 50), "0", 1, 1),
    ],
)
def test_pixels_become_square(stored, units, across, down):
    file = io.BytesIO()
    Image.new("L", stored).save(file, "PNG")
    sizes = dict(zip((6, 7, 8, 9, 10), map(str, (*stored, units, across, down)), strict=True))
    picture = only_face(SUBJECT, face={3: "FACE", **sizes, 999: file.getvalue()})
    assert (decode(picture.data).shape, picture.booking.person) == ((50, 40), "007")


def tags(path, content=""):
    for tag in reversed(path.split("/")):
        content = f"<n:{tag}>{content}</n:{tag}>"
    return content


def xml_name(tag, surname, given):
    return tags(tag, tags("PersonGivenName", given) + tags("PersonSurName", surname))


XML_SUBJECT = (
    tags("PersonBirthDate/Date", "1984-03-25") + xml_name("PersonName", "Núñez", "José")
    + xml_name("PersonAlternateName", "Lee", "Al") + tags("PersonSexCode", "M")
    + tags("PersonHeightMeasure/MeasurePointValue", "511")
    + tags("PersonWeightMeasure", tags("MeasureDecimalValue", "80") + tags("MassUnitCode", "KGM"))
    + tags("PersonPhysicalFeature/PhysicalFeatureCategoryCode", "TAT NECK")
    + tags("PersonAugmentation/PersonStateFingerprintIdentification/IdentificationID", "007")
)  # fmt: skip
XML_IMAGE = tags("BinaryBase64Object", base64.encodebytes(IMAGE).decode())
XML = tags(
    "NISTBiometricInformationExchangePackage",
    tags("PackageInformationRecord/RecordCategoryCode", "01")
    + tags(
        "PackageDescriptiveTextRecord/UserDefinedDescriptiveDetail/DomainDefinedDescriptiveFields",
        tags("Candidate", xml_name("PersonName", "Other", "An"))
        + tags("RecordSubject", XML_SUBJECT),
    )
    + tags(
        "PackageFacialAndSMTImageRecord/FaceImage", XML_IMAGE + tags("CaptureDate", "2019-11-02")
    )
    + tags(
        "PackageFacialAndSMTImageRecord/PhysicalFeatureImage",
        XML_IMAGE + tags("ImageCategoryCode", "TATTOO"),
    ),
).replace(">", ' xmlns:n="urn:example">', 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_xml_encoding(encoding):
    details = Details(
        "Núñez, José", "M", date(1984, 3, 25), 180, 80, marks="TAT NECK", aliases=("Lee, Al",)
    )
    assert list(split_pictures(XML.encode(encoding))) == [
        Picture(IMAGE, "record 3", Booking("007", details, date(2019, 11, 2))),
        Picture(b"", "record 4", skip="a tattoo, not a face"),
    ]


@pytest.mark.parametrize("text", [XML[:-9], f'<!DOCTYPE a [<!ENTITY b "c">]>{XML}'], ids=range(2))
def test_cut_xml_and_entities_are_refused(text):
    with pytest.raises(InputError, match="XML cannot be read"):
        next(split_pictures(text.encode()))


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
    [(BOOKING, 2000), (XML.encode(), 500), (pages("TIFF", 1, 2), 300), (pages("PDF", 1, 2), 40)],
    ids=["NIST", "XML", "TIFF", "PDF"],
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
