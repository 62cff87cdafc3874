"""Every height or weight that a text could mean."""

import re

from sketchdesk.intake.values.cells import CERTAIN, is_unknown, simplified

HEIGHT_UNITS = ("cm", "m", "mm", "in", "ft-in", "ft")
"""In "ft-in", 511 and 5.11 are 5 ft 11 in. In "ft", 5.5 is five and a half feet."""
WEIGHT_UNITS = ("kg", "lb")

_CENTIMETRES = {"cm": 1, "m": 100, "mm": 0.1, "in": 2.54, "ft": 30.48}
_KILOGRAMS = {"kg": 1, "lb": 0.45359237, "st": 6.35029318}
_SPELLINGS = {
    "cm": r"cms?|centimet(?:er|re)s?", "mm": "mm", "m": r"m|met(?:er|re)s?",
    "in": r"ins?|inch(?:es)?|\"|''", "ft": r"ft|feet|foot|'",
    "kg": r"kgs?|kilos?|kilograms?", "lb": r"lbs?|pounds?|#", "st": r"st|stones?",
}  # fmt: skip
_NUMBER = r"(\d{1,4}(?:\.\d*)?(?:e[+-]?0*\d)?)"
_WITH_UNIT = re.compile(rf"{_NUMBER} ?([a-z'\"#]*)\.?")
_FEET_AND_INCHES = re.compile(
    rf"0?([3-8]) ?(?:(?:{_SPELLINGS['ft']})\.? ?-?|[-/ \"]) ?{_NUMBER} ?(?:{_SPELLINGS['in']})?\.?"
)
_METRES_AND_CENTIMETRES = re.compile(r"([12]) ?m ?(\d\d)(?: ?cm)?")
_STONES_AND_POUNDS = re.compile(rf"(\d\d?) ?(?:{_SPELLINGS['st']}) ?(\d\d?) ?(?:lbs?)?")
_ASIDE = re.compile(r"^(?:~|approx\.?|about|ca\.?) ?|(?<=\S) ?\(.*\)$")


def unit_named(word: str) -> str | None:
    return next((unit for unit, names in _SPELLINGS.items() if re.fullmatch(names, word)), None)


def height_readings(text: str) -> dict[str, int | None]:
    """Centimetres by unit, leaving out what no person measures."""
    text = _plain(text)
    if _is_unmeasured(text):
        return {CERTAIN: None}
    return {unit: round(cm) for unit, cm in _heights(text).items() if 90 <= cm <= 250}


def weight_readings(text: str) -> dict[str, int | None]:
    """Kilograms by unit. No bare number rules a unit out: it might be a slip of the hand."""
    text = _plain(text)
    if _is_unmeasured(text):
        return {CERTAIN: None}
    weights = _measured(text, _KILOGRAMS)
    if both := _STONES_AND_POUNDS.fullmatch(text):
        weights = {CERTAIN: (int(both[1]) * 14 + int(both[2])) * _KILOGRAMS["lb"]}
    weights.pop("st", None)
    if not any(20 <= kg <= 350 for kg in weights.values()):
        return {}
    return {unit: round(kg) for unit, kg in weights.items()}


def _plain(text: str) -> str:
    return _ASIDE.sub("", simplified(text)[:80]).replace(",", ".")


def _is_unmeasured(text: str) -> bool:
    return text == "999" or is_unknown(text) or bool(re.fullmatch(r"0[\W0]*[a-z]{1,3}", text))


def _heights(text: str) -> dict[str, float]:
    if both := _FEET_AND_INCHES.fullmatch(text):
        return _feet_and_inches(CERTAIN, both[1], both[2])
    if both := _METRES_AND_CENTIMETRES.fullmatch(text):
        return {CERTAIN: int(both[1] + both[2])}
    if re.fullmatch(r"n\d\d", text):  # The FBI's spelling of inches.
        text = text[1:] + "in"
    heights = _measured(text, _CENTIMETRES)
    if both := re.fullmatch(r"0?([3-7])(?:(\d\d)(?:\.0+)?|\.(\d\d?))?", text):
        heights |= _feet_and_inches("ft-in", both[1], both[2] or both[3] or "0")
    return heights


def _feet_and_inches(unit: str, feet: str, inches: str) -> dict[str, float]:
    return {unit: (int(feet) * 12 + float(inches)) * 2.54} if float(inches) < 12 else {}


def _measured(text: str, factors: dict[str, float]) -> dict[str, float]:
    measure = _WITH_UNIT.fullmatch(text)
    if measure is None:
        return {}
    number = float(measure[1])
    if not measure[2]:
        return {unit: number * factor for unit, factor in factors.items()}
    unit = unit_named(measure[2])
    return {CERTAIN: number * factors[unit]} if unit in factors else {}
