"""Phrases that several pages use."""

from datetime import datetime

from sketchdesk.core.people import Details


def sentence(phrase: str) -> str:
    """A file's name at its start keeps its spelling."""
    text = phrase[:1].upper() + phrase[1:] if phrase.split(" ", 1)[0].isalpha() else phrase
    return text if text.endswith((".", "?")) else f"{text}."


def local_time(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"


def known_details(details: Details) -> list[str]:
    facts = (
        details.sex and f"sex {details.sex}",
        details.birth_date and f"born {details.birth_date}",
        details.height_cm and f"{details.height_cm} cm",
        details.weight_kg and f"{details.weight_kg} kg",
        details.eyes and f"eyes {details.eyes}",
        details.hair and f"hair {details.hair}",
        details.marks and f"marks: {details.marks}",
    )
    return [fact for fact in facts if fact]
