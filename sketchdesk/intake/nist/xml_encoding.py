"""The records of a transaction in the XML encoding, under the FBI's field numbers.

Elements are known by their local names, since each edition of NIEM has its own namespaces.
"""

import base64
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sketchdesk.core.errors import InputError
from sketchdesk.intake.files.signatures import NIST_XML_ROOT
from sketchdesk.intake.nist.traditional import IMAGE_FIELD, Record, check_record_count, damaged

MOST_TAGS = 1_000_000
SUBJECT_FIELDS = {
    "PersonFBIIdentification": 14, "PersonStateIdentification": 15,
    "PersonStateFingerprintIdentification": 15, "PersonName": 18, "PersonAlternateName": 19,
    "PersonBirthDate": 22, "PersonSexCode": 24, "PersonSexText": 24, "PersonPhysicalFeature": 26,
    "PersonHeightMeasure": 27, "PersonWeightMeasure": 29, "PersonEyeColorCode": 31,
    "PersonEyeColorText": 31, "PersonHairColorCode": 32, "PersonHairColorText": 32,
}  # fmt: skip

_IMAGE_FIELDS = {
    "ImageCategoryCode": 3, "CaptureDate": 5, "HorizontalLineLengthPixelQuantity": 6,
    "VerticalLineLengthPixelQuantity": 7, "ScaleUnitsCode": 8, "HorizontalPixelDensityValue": 9,
    "VerticalPixelDensityValue": 10, "CompressionAlgorithmText": 11,
    "CompressionAlgorithmCode": 11, "ColorSpaceCode": 12,
}  # fmt: skip
_RECORD_TYPES = {
    "Information": 1, "DescriptiveText": 2, "Fac": 10, "PhysicalFeature": 10, "Photo": 10,
    "Finger": 14, "Latent": 13, "Palm": 15, "Iris": 17, "Signature": 8,
}  # fmt: skip
_UNITS = {"CMT": "cm", "MTR": "m", "INH": "in", "KGM": "kg", "LBR": "lb", "FOT": ""}


def xml_records(data: bytes) -> Iterator[tuple[int, Record]]:
    if data.count(b"<") > MOST_TAGS:
        raise InputError(f"the NIST file has more than {MOST_TAGS:,} tags")
    try:
        root = ElementTree.fromstring(data, ElementTree.XMLParser(target=_Builder()))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise damaged(f"its XML cannot be read ({error})") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    packages = list(root.iter(NIST_XML_ROOT))
    if len(packages) != 1:
        raise InputError(f"the file holds {len(packages)} NIST transactions: save one in each file")
    check_record_count(len(packages[0]))
    for record in packages[0]:
        code = record.findtext("RecordCategoryCode", "").strip()
        named = (kind for name, kind in _RECORD_TYPES.items() if f"Package{name}" in record.tag)
        kind = int(code) if re.fullmatch("[0-9]{1,2}", code) else next(named, 0)
        if kind == 2:
            yield from ((kind, _subject(one)) for one in _subjects(record))
        else:
            yield kind, _photo(record) if kind == 10 else {}


class _Builder(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        """The standard has none, and its entities could fill the memory."""
        raise ValueError("it has a document type declaration")


def _subjects(record: Element) -> list[Element]:
    """Officers and the candidates of a reply have names too, so only these places are read."""
    for tag in ("RecordSubject", "Subject", "DomainDefinedDescriptiveFields"):
        if found := list(record.iter(tag)):
            return found
    detail = record.find("UserDefinedDescriptiveDetail")
    holder = record if detail is None else detail
    return holder.findall("Person") or [holder]


def _subject(subject: Element) -> Record:
    entries: dict[int, list[str]] = {}
    for element in (*subject, *subject.findall("PersonAugmentation/*")):
        if number := SUBJECT_FIELDS.get(element.tag):
            entries.setdefault(number, []).append(_value(element))
    return {number: "\x1e".join(texts).encode() for number, texts in entries.items()}


def _photo(record: Element) -> Record:
    fields = {3: b"FACE"} if record.find(".//FaceImage") is not None else {}
    for element in record.iter():
        if number := _IMAGE_FIELDS.get(element.tag) or _IMAGE_FIELDS.get(element.tag[5:]):
            fields[number] = _value(element).encode()
        elif element.tag in ("BinaryBase64Object", "Base64BinaryObject"):
            try:
                fields.setdefault(IMAGE_FIELD, base64.b64decode(element.text or ""))
            except ValueError as error:
                raise damaged("an image is not valid Base64") from error
    return fields


def _value(element: Element) -> str:
    texts = [(one.tag, text) for one in element.iter() if (text := (one.text or "").strip())]
    named = dict(texts)
    if element.tag.endswith("Name") and named.keys() - {element.tag}:
        given = (text for tag, text in texts if tag in ("PersonGivenName", "PersonMiddleName"))
        parts = named.get("PersonSurName"), " ".join(given)
        return named.get("PersonFullName") or ", ".join(filter(None, parts))
    if "IdentificationID" in named:
        return named["IdentificationID"]
    return " ".join(_UNITS.get(text, text) for _, text in texts).strip()
