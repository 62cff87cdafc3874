"""Tell which column of a table holds which field."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from sketchdesk.intake.values.cells import simplified, tidy
from sketchdesk.intake.values.measures import unit_named

# The likeliest spelling comes first: of "ID" and "Person ID", the second is the person.
_SPELLINGS = {
    "file": "file filename filepath photofile photofilename photopath imagefile imagefilename"
    " imagepath imagename photoname picturefile mugshotfile imgpath imgfile path photo image"
    " mugshot picture photograph img pic datei dateiname bild foto fichier archivo",
    "person": "personid person personno subjectid subjectno offenderid offenderno inmateid inmateno"
    " prisonerid prisonerno detaineeid arresteeid suspectid individualid stateid sid sidno"
    " nameid nominalid pncid mni pid personenid id idno identifier subject",
    "name": "name fullname personname subjectname offendername inmatename arresteename suspectname"
    " nam nom nombre naam",
    "last_name": "lastname surname familyname last lname nachname familienname apellido apellidos",
    "first_name": "firstname givenname givennames forename forenames first fname vorname prenom",
    "middle_name": "middlename middlenames middle middleinitial mname mi",
    "aliases": "aliases alias aka akas alsoknownas othernames aliasnames aliasname nickname",
    "sex": "sex gender sexcode geschlecht sexe sexo",
    "birth_date": "birthdate dateofbirth dob birthday born birth birthdt datebirth bdate"
    " geburtsdatum datedenaissance fechadenacimiento fechanacimiento",
    "height": "height hgt ht stature grosse korpergrosse taille estatura altura",
    "height_inches": "",
    "weight": "weight wgt wt gewicht poids peso",
    "eyes": "eyes eyecolour eyescolour eye colourofeyes augenfarbe augen yeux ojos",
    "hair": "hair haircolour hai colourofhair haarfarbe haare cheveux cabello pelo",
    "marks": "marks scarsmarkstattoos smt smts distinguishingmarks identifyingmarks"
    " distinguishingfeatures scarsmarks marksscars marksscarstattoos scarstattoos markstattoos"
    " tattoosscars tattoos scars merkmale",
    "photo_date": "photodate dateofphoto imagedate picturedate mugshotdate datetaken phototaken"
    " taken capturedate bookingdate dateofbooking datebooked booked bookdate arrestdate"
    " dateofarrest aufnahmedatum fotodatum",
    "booking_number": "bookingno bookingid booking bookno bookingref arrestno arrestid custodyno",
}
FIELDS = tuple(_SPELLINGS)
_MEANINGS = {
    spelling: (field, rank)
    for field, spellings in _SPELLINGS.items()
    for rank, spelling in enumerate(spellings.split())
}
_SAME_WORDS = {"number": "no", "num": "no", "nbr": "no", "nr": "no", "#": "no", "color": "colour"}
_DATE_PATTERN = re.compile(r"\b(dd|mm|yy(?:yy)?)\W?(dd|mm)\W?(dd|mm|yy(?:yy)?)\b")
_NUMBER = re.compile(r"(?<=[a-z])[\s_#(-]*\d\d?\)?$")
_BRACKETED = re.compile(r"[(\[].*")


def header_names(cells: Sequence[str]) -> tuple[str, ...]:
    """A name of its own for each column."""
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(cells, 1):
        name = tidy(cell) or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return tuple(names)


def find_header(headers: Sequence[str], wanted: str) -> str | None:
    if wanted in headers:
        return wanted
    return next((one for one in headers if simplified(one) == simplified(wanted)), None)


def map_columns(headers: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Header by field. `chosen` overrides; an empty header there leaves its field out."""
    columns = {
        field: header
        for field, wanted in chosen.items()
        if wanted and (header := find_header(headers, wanted))
    }
    free = [(found, one) for one in headers if (found := _meaning(one))]
    free = [(found, one) for found, one in free if one not in columns.values()]
    for (field, _), header in sorted(free, key=lambda pair: pair[0]):
        if field not in chosen:
            columns.setdefault(field, header)
    heights = {tuple(units_in(one)): one for (field, _), one in free if field == "height"}
    if ("ft",) in heights and ("in",) in heights and "height_inches" not in chosen:
        columns |= {"height": heights["ft",], "height_inches": heights["in",]}
    beside_first_name = "first_name" in columns and "last_name" not in {*columns, *chosen}
    if beside_first_name and "name" in columns and "full" not in columns["name"].lower():
        columns["last_name"] = columns.pop("name")
    return {field: columns[field] for field in FIELDS if field in columns}


def further_file_columns(headers: Sequence[str], columns: Mapping[str, str]) -> list[str]:
    """Such as "Photo 2" beside "Photo 1"."""
    file = columns.get("file", "")
    unused = [one for one in headers if one not in columns.values()]
    return [one for one in unused if file and _unnumbered(one) == _unnumbered(file)]


def _unnumbered(header: str) -> str:
    return _NUMBER.sub("", simplified(header))


def units_in(header: str) -> list[str]:
    words = _words(header)
    if len(words) > 2 and words[1] == "in":  # Height in cm.
        del words[1]
    return list(dict.fromkeys(filter(None, map(unit_named, words[1:]))))


def is_unit_row(cells: Sequence[str]) -> bool:
    """A second header line, such as: , , cm, (kg), dd/mm/yyyy"""
    words = [word for cell in cells if (word := simplified(cell).strip("()[]- "))]
    return any(cells) and all(unit_named(word) or date_order_in(word) for word in words)


def date_order_in(header: str) -> str | None:
    pattern = _DATE_PATTERN.search(simplified(header).replace("_", " "))
    return "".join(part[0] for part in pattern.groups()) if pattern else None


def _words(header: str) -> list[str]:
    spaced = simplified(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
    return [_SAME_WORDS.get(word, word) for word in re.findall(r"[^\W_]+|(?<=.)#", spaced)]


@lru_cache(maxsize=4096)
def _meaning(header: str) -> tuple[str, int] | None:
    header = _BRACKETED.sub("", header[:100]) or header[:100]
    words = _words(_DATE_PATTERN.sub("", header.replace("_", " ").lower()))
    for spelling in (words, _words(header)):
        kept = spelling[:1] + [one for one in spelling[1:] if one != "and" and not unit_named(one)]
        key = "".join(kept).replace("color", "colour").replace("number", "no")
        if key in _MEANINGS:
            return _MEANINGS[key]
    field, rank = _MEANINGS.get("".join(_words(_unnumbered(header))), ("", 0))
    return (field, rank) if field == "file" else None
