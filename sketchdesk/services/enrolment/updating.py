"""What a table's row changes about someone who is already in the gallery."""

from dataclasses import replace

from sketchdesk.core.people import Details, overlaid
from sketchdesk.services.enrolment.pending_photo import PendingPhoto
from sketchdesk.store.folder import Store
from sketchdesk.store.people import words_of

SOMEONE_ELSE = "its row's id is that of someone with another name, and another birth date or sex"


def contradicts(known: Details, given: Details) -> bool:
    """An alias or a slip changes one of these. Both at once may be a stranger under the same id."""
    names = [set(words_of(one.name or "")) for one in (known, given)]
    facts = (known.sex, given.sex), (known.birth_date, given.birth_date)
    differs = any(one and other and one != other for one, other in facts)
    return differs and all(names) and not names[0] & names[1]


def updated(
    store: Store, person: int, known: Details, arrival: PendingPhoto, photo: int | None
) -> Details:
    """The latest of a person's bookings leads, and the others only fill gaps. Marks add up.

    `photo` is the arrival's own key, if the gallery has it already.
    """
    others = store.db.rows(
        "SELECT key, photo_date FROM photos WHERE person = ? AND claim = ? AND key IS NOT ? "
        "AND state IN ('enrolled', 'attention') AND reason IS NOT ?",
        *(store.people.survivor(person), arrival.claim, photo, SOMEONE_ELSE),
    )
    given, day = arrival.booking.details, str(arrival.booking.photo_date or "")

    def is_later(key: int, other_day: str | None) -> bool:
        if day and other_day and day != other_day:
            return other_day > day
        return photo is not None and key > photo

    weaker, stronger = (given, known) if any(is_later(*one) for one in others) else (known, given)
    details = overlaid(weaker, stronger)
    if others and known.marks and given.marks:
        is_new = given.marks.casefold() not in known.marks.casefold()
        details = replace(details, marks=f"{known.marks}; {given.marks}" if is_new else known.marks)
    return replace(details, extra={**known.extra, **weaker.extra, **stronger.extra})
