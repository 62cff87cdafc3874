"""Phrases that several pages use."""

from datetime import datetime

from PySide6.QtCore import QLocale

from sketchdesk.core.gallery.people import FIELDS, Details, Units, described
from sketchdesk.gui.session import user_settings


def sentence(phrase: str) -> str:
    """A file's name at its start keeps its spelling."""
    text = phrase[:1].upper() + phrase[1:] if phrase.split(" ", 1)[0].isalpha() else phrase
    return text if text.endswith((".", "?")) else f"{text}."


def local_time(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"


def user_units() -> Units:
    """As chosen on the Gallery page; until then, those of the system's region."""
    is_metric = QLocale.system().measurementSystem() != QLocale.MeasurementSystem.ImperialUSSystem
    chosen = user_settings().value("units", "metric" if is_metric else "imperial")
    return "imperial" if chosen == "imperial" else "metric"


def known_details(details: Details) -> list[str]:
    """Short phrases, such as "born 1984-03-25" and "180 cm"."""
    leads = {
        one.label: "" if one.unit else one.label.lower() + ":" * (one.kind in ("marks", "list"))
        for one in FIELDS.values()
    }
    known = described(details, user_units())
    return [f"{leads.get(label, f'{label}:')} {text}".lstrip() for label, text in known]
