"""Which Type-2 field holds which detail. That differs with the transaction's domain (1.013)."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from sketchdesk.core.errors import InputError
from sketchdesk.intake.files.reading import opened

FieldMap: TypeAlias = Mapping[str, tuple[int, ...]]
"""Of several fields, the first that says anything is read."""

FBI: FieldMap = {
    "person": (15, 14), "name": (18,), "aliases": (19,), "birth_date": (22,), "sex": (24,),
    "marks": (26,), "height": (27,), "weight": (29,), "eyes": (31,), "hair": (32,),
    "photo_date": (45,), "booking_number": (),
}  # fmt: skip
INTERPOL: FieldMap = {
    "person": (10,), "name": (30,), "aliases": (34,), "birth_date": (35,), "sex": (39,),
    "marks": (48,),
}  # fmt: skip
FBI_SEXES = {"G": "F", "Z": "F", "N": "M", "Y": "M", "X": ""}
"""G and N: presenting as the other sex. Y and Z: told from the name. X: unknown."""

_DOMAINS = {r"INT[-_ ]?I\b|INTERPOL": INTERPOL, r"^$|NORAM|FBI|EBTS|EFTS": FBI}
_MOST_MAP_BYTES = 100_000


def map_of(domain: str) -> FieldMap | None:
    """The standard makes North America the domain of a transaction that names none."""
    return next((one for name, one in _DOMAINS.items() if re.search(name, domain.upper())), None)


def load_nist_fields(path: Path | None) -> FieldMap:
    """An agency's changes to the domain's map: JSON such as {"person": "2.014", "marks": null}."""
    if path is None:
        return {}
    try:
        with opened(path) as (file, _):
            changes = dict(json.loads(file.read(_MOST_MAP_BYTES), parse_float=str))
    except (InputError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path.name} is not a NIST field map: {error}") from error
    fields = {}
    for name, tag in changes.items():
        if name not in FBI:
            raise InputError(f'{path.name}: "{name}" is not one of {", ".join(FBI)}')
        number = re.fullmatch(r"(?:2\.)?([0-9]{1,4})", str(tag or 0))
        if number is None:
            raise InputError(f'{path.name}: "{tag}" is not a Type-2 field such as "2.018"')
        fields[name] = (int(number[1]),) if int(number[1]) else ()
    return fields
