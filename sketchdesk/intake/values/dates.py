"""Every date that a text could mean."""

import re
from datetime import date, timedelta

from sketchdesk.intake.values.cells import CERTAIN, is_unknown, simplified

DATE_ORDERS = ("dmy", "mdy", "ymd")

# English, German, French, Spanish, Italian, Dutch and Portuguese.
_MONTH_NAMES = (
    "january januar janvier enero gennaio januari janeiro",
    "february februar fevrier febrero febbraio februari fevereiro",
    "march marz mrz mars marzo maart mrt marco",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_TIME = re.compile(
    r"(?:t|,? (?:at )?|:)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)?"
    r" ?(?:z|utc|gmt|[a-z]{1,3}t)? ?(?:[+-]\d\d:?(?:\d\d)?)?(?= \d{4}$|$)"
)
_FILLERS = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b|[年月日]"
)
_EXCEL_DAY = re.compile(r"([1-5]\d{4})(?:[.,]\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)
_PLACEHOLDERS = {
    (1, 1, 1), (1753, 1, 1), (1899, 12, 30), (1899, 12, 31), (1900, 1, 0), (1900, 1, 1),
    (9999, 12, 31), (9999, 99, 99),
}  # fmt: skip


def date_readings(
    text: str, latest_year: int, expected: str | None = None
) -> dict[str, date | None]:
    """By date order. A two-digit year is the last such year up to `latest_year`."""
    text = _TIME.sub("", simplified(text)[:80]).strip()
    if is_unknown(text):
        return {CERTAIN: None}
    if serial := _EXCEL_DAY.fullmatch(text):
        return {CERTAIN: _EXCEL_EPOCH + timedelta(int(serial[1]))}
    readings: dict[str, date | None] = {}
    for order, (year, month, day) in _arrangements(text).items():
        if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
            continue
        number = int(year) if len(year) == 4 else latest_year - (latest_year - int(year)) % 100
        if (number, int(month), int(day)) in _PLACEHOLDERS:
            return {CERTAIN: None}
        try:
            if 1850 <= number <= 2100:
                readings[order] = date(number, int(month), int(day))
        except ValueError:
            continue
    # Hardly anyone means year first by 25/03/19 or 25.03.19, so that alone raises no doubt.
    if len(readings) > 1 and expected != "ymd" and re.search("[/.]", text):
        readings.pop("ymd", None)
    return readings


def _arrangements(text: str) -> dict[str, tuple[str, str, str]]:
    """Year, month and day, by date order."""
    parts = re.findall(r"[0-9]+|[^\W0-9]+", _FILLERS.sub(" ", text))
    numbers = [part for part in parts if part.isascii() and part.isdigit()]
    if len(parts) == len(numbers) == 1:
        return _unseparated(numbers[0])
    if len(parts) != 3 or len(numbers) < 2:
        return {}
    if len(numbers) == 2:
        month = _MONTHS.get(next(part for part in parts if part not in numbers))
        year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        return {CERTAIN: (year, str(month), day)} if month else {}
    first, second, third = numbers
    if len(first) == 4:
        return {CERTAIN: (first, second, third)}
    return {"dmy": (third, second, first), "mdy": (third, first, second)} | (
        {"ymd": (first, second, third)} if len(third) <= 2 else {}
    )


def _unseparated(digits: str) -> dict[str, tuple[str, str, str]]:
    if len(digits) == 14:
        digits = digits[:8]  # The rest is the time.
    if len(digits) == 7:
        digits = "0" + digits  # A spreadsheet took it for a number.
    if len(digits) not in (6, 8):
        return {}
    if len(digits) == 8 and (digits[4:6] <= "12" or digits.startswith("9999")):
        return {CERTAIN: (digits[:4], digits[4:6], digits[6:])}
    first, second, rest = digits[:2], digits[2:4], digits[4:]
    return _arrangements(f"{first} {second} {rest}")
