"""People and photos as cards and phrases."""

from pathlib import PurePath

from sketchdesk.core.gallery.people import Person, Photo
from sketchdesk.core.words import counted
from sketchdesk.gui.common.cards import Card
from sketchdesk.gui.common.wording import known_details


def full_name(person: Person) -> str:
    return f"{person.id} · {person.details.name}" if person.details.name else person.id


def facts(person: Person) -> str:
    return " · ".join([*known_details(person.details), counted(len(person.photos), "photo")])


def person_card(person: Person) -> Card:
    count = len(person.photos)
    return Card(
        person.photos[-1].key if count else None,
        person.id,
        person.details.name or "",
        badge=counted(count, "photo") if count > 1 else "",
        tooltip=f"{full_name(person)}\n{facts(person)}",
    )


def dated_card(photo: Photo) -> Card:
    notes = (
        photo.path,
        photo.booking_number and f"Booking {photo.booking_number}",
        photo.linked and "Linked: the original lies outside the workspace",
    )
    return Card(
        photo.key,
        str(photo.photo_date or "No date"),
        PurePath(photo.path).name,
        tag="linked" if photo.linked else "",
        tooltip="\n".join(note for note in notes if note),
    )


def set_aside_card(photo: Photo) -> Card:
    return Card(
        photo.key,
        photo.person,
        photo.reason or PurePath(photo.path).name,
        tooltip=f"{photo.path}\n{photo.reason or ''}".strip(),
    )
