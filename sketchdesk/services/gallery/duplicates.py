"""People who may be in the gallery twice. Only a user merges them."""

from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.gallery.identity import words_of
from sketchdesk.core.progress import Progress
from sketchdesk.matching.models.neighbours import near_twins
from sketchdesk.matching.models.registry import main_model
from sketchdesk.services.models.model_set import ModelSet
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.filtering import enrolled_mask

NEWEST_PHOTOS = 2000
_MOST = 500


@dataclass(frozen=True)
class Suggestion:
    person: str
    other: str
    reason: str


def suggest_duplicates(store: Store, models: ModelSet, progress: Progress) -> list[Suggestion]:
    """By name and birth date over everyone, and by face for the newest photos against all."""
    reasons: dict[tuple[int, int], list[str]] = {}
    first_with: dict[tuple[str, ...], int] = {}
    day = None
    for key, born, name in store.people.by_birth_date():
        if born != day:
            day, first_with = born, {}
            progress.report("Comparing names")
        first = first_with.setdefault(tuple(sorted(words_of(name))), key)
        if first != key:
            reasons[first, key] = ["the same name and birth date"]
    enrolled = enrolled_mask(store.db)
    newest: Vector = np.flatnonzero(enrolled)[-NEWEST_PHOTOS:]
    for photos in near_twins(models.faces([main_model()], enrolled), newest, progress):
        one, other = sorted(store.photos.row(key)["person"] for key in photos)
        if one != other and "very similar photos" not in reasons.setdefault((one, other), []):
            reasons[one, other].append("very similar photos")
    ordered = sorted(reasons.items(), key=lambda item: -len(item[1]))[:_MOST]
    return [
        Suggestion(store.people.row(one)["id"], store.people.row(other)["id"], " and ".join(why))
        for (one, other), why in ordered
    ]
