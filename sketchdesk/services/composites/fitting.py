"""Fit a face model to a sample of the gallery."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sketchdesk.composites.model import (
    LEAST_GROUP,
    AppearanceModel,
    BareFace,
    Recipe,
    first_recipe,
    for_identity,
    probes_of,
    row_of,
)
from sketchdesk.composites.painting import paint, warm_up
from sketchdesk.composites.samples import Sample, average_texture, registered, sample_of
from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.composites import Looks
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.filters import Filters
from sketchdesk.core.parallel import collect, one_blas_thread
from sketchdesk.core.progress import Progress
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.parsing import parse_face
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.models.builtin import HEADS
from sketchdesk.matching.models.registry import main_model
from sketchdesk.services.faces.stored import stored_face
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.filtering import enrolled_mask, select

LEAST_PEOPLE, _LEAST_LEFT = 30, 25
"""With fewer, a blend is too near the people in it. A composite that was begun may lose a few."""
_ENOUGH, _MOST = 160, 400
"""People who do not fit the description make up the first number. The second bounds the time."""
_CONTRASTED = 30
"""Of each group that does not fit it, so that a search can tell what the description adds."""
_LOOKED_AT = 2000
_KEPT = 0.8
"""The rest, the most turned, hidden or blurred photos, would smear the faces."""
_TWIN_COSINE, _PLAIN_TWIN_COSINE = 0.72, 0.92
"""Of short codes, centred on the gallery and not. Strangers in one studio reached 0.67 and 0.83."""
_SPREAD_BY_FLAW = (0.5, 1.7), (1.0, 0.7)
"""Snapshots differ by light and grimace too, so their faces are kept nearer the average. Set by
eye: the median flaw is 0.3 in CUFSF's studio photos and 1.8 in press photos."""
_SAME_HAIR = Looks(hair="short", hair_tone="dark brown")
"""Or a change of hair would seem the greatest change of face."""


@dataclass(frozen=True, eq=False)
class Fitted:
    model: AppearanceModel
    photos: list[int]
    """In the order of the recipe's shares."""
    remark: str = ""
    """For the operator."""


def fit(store: Store, filters: Filters, progress: Progress) -> Fitted:
    groups, mix = _sitters(store, filters)
    samples = _samples(store, list(groups), LEAST_PEOPLE, progress)
    photos = []
    for group in set(groups.values()):
        theirs = sorted(
            (key for key in samples if groups[key] == group), key=lambda key: samples[key].flaw
        )
        photos += theirs[: max(round(len(theirs) * _KEPT), LEAST_PEOPLE)]
    photos.sort()
    kept = [samples[key] for key in photos]
    rows, kinds = _rows(kept, progress), np.array([groups[key] for key in photos])
    with one_blas_thread():
        recipe = first_recipe(rows, np.array([one.pose for one in kept]), kinds, mix)
        recipe.shares[:, 2:] *= np.interp(np.median([one.flaw for one in kept]), *_SPREAD_BY_FLAW)
        heads = AppearanceModel(rows, recipe).heads(probes_of(recipe))
        warm_up()
        templates = collect(_identity, heads, progress, "Finding what tells faces apart")
        model = AppearanceModel(rows, for_identity(recipe, np.array(templates)))
    fitting = Counter(groups.values())[0]
    few = f"The gallery has few people of this description ({fitting}): the faces fit it less well."
    return Fitted(model, photos, few if fitting < LEAST_GROUP else "")


def fit_again(store: Store, composite: int, progress: Progress) -> Fitted:
    """A saved composite's model, from those of its photos that are still in the gallery."""
    photos, shares, salience = store.composites.recipe(composite)
    samples = _samples(store, photos, _LEAST_LEFT, progress)
    rows = _rows(list(samples.values()), progress)
    return Fitted(
        AppearanceModel(rows, Recipe(shares[np.isin(photos, list(samples))], salience)),
        list(samples),
    )


def _identity(head: BareFace) -> Vector:
    face = paint(head, _SAME_HAIR, choosing=True)
    return main_model().template(*face)[HEADS[0].columns].astype(float)


def _sitters(store: Store, filters: Filters) -> tuple[dict[int, int], dict[int, float]]:
    """One photo of each person, with their group; and each group's share of the gallery.

    Group 0 fits the description, 1 has its sex, and 2 has not.
    """
    with store.db.read():
        masks = [enrolled_mask(store.db)]
        if filters.in_words():
            masks[:0] = (select(store.db, one).allowed for one in (filters, Filters(filters.sex)))
        rng, keys = np.random.default_rng(0), []
        for pool in map(np.flatnonzero, masks):
            drawn = rng.choice(pool, min(len(pool), _LOOKED_AT), replace=False).tolist()
            keys += drawn
        people = store.composites.sitters(keys)
    groups = {key: next(at for at, mask in enumerate(masks) if mask[key]) for key in keys}
    # A search keeps people of unknown sex, but they would put women among a man's faces.
    if filters.sex and sum(sex == filters.sex for _, sex in people.values()) >= LEAST_GROUP:
        groups |= {key: 2 for key in keys if people[key][1] != filters.sex}
    photos = {people[key][0]: key for key in sorted(groups, key=groups.__getitem__, reverse=True)}
    chosen, taken = dict[int, int](), Counter[int]()

    def is_wanted(key: int) -> bool:
        group = groups[key]
        return len(chosen) < (_ENOUGH if group else _MOST) or taken[group] < _CONTRASTED

    for key in _without_twins(store, sorted(photos.values(), key=groups.__getitem__), is_wanted):
        chosen[key] = groups[key]
        taken[groups[key]] += 1
    everyone = Counter(groups[key] for key in drawn)  # the last draw was from the whole gallery
    return chosen, {group: count / len(drawn) for group, count in everyone.items()}


def _without_twins(
    store: Store, photos: list[int], is_wanted: Callable[[int], bool]
) -> Iterator[int]:
    """One person under many ids would otherwise make up much of every face."""
    model, kept = main_model(), list[int]()
    codes = store.templates(model).codes.read(np.array(photos, int)).astype(np.float32)
    plain, centred = unit_length(codes), unit_length(codes - codes.sum(axis=0) / (len(codes) or 1))
    for at, photo in enumerate(photos):
        if not is_wanted(photo):
            continue
        twins = centred[kept] @ centred[at] > _TWIN_COSINE
        if not (twins | (plain[kept] @ plain[at] > _PLAIN_TWIN_COSINE)).any():
            kept.append(at)
            yield photo


def _samples(
    store: Store, photos: Sequence[int], least: int, progress: Progress
) -> dict[int, Sample]:
    def read(key: int) -> Sample | None:
        try:
            face = stored_face(store, store.photos.row(key))
        except InputError:  # damaged, or expunged just now
            return None
        return face and sample_of(grey := to_grey(face[0]), face[1], parse_face(grey, face[1]))

    read_ones = zip(photos, collect(read, photos, progress, "Reading gallery photos"), strict=True)
    samples = {key: sample for key, sample in read_ones if sample}
    if len(samples) < least:
        raise InputError(
            f"a composite needs gallery photos of at least {least} different people, "
            f"so that no face looks like one of them, and there are only {len(samples)} to use: "
            "enrol more people"
        )
    return samples


def _rows(samples: Sequence[Sample], progress: Progress) -> Matrix:
    average = average_texture(samples)
    return np.array(
        collect(
            lambda one: row_of(registered(one, average)), samples, progress, "Aligning the faces"
        )
    )
