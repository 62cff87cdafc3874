"""Whether a query may be searched, and its images as probes."""

from dataclasses import asdict, dataclass, replace

from sketchdesk.core.cases.case import DEFAULT_CASE, Case, Policy
from sketchdesk.core.errors import InputError, PolicyError
from sketchdesk.core.gallery.filters import FILTERED, Filters
from sketchdesk.core.parallel import side_by_side
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import MODES, MOST_CANDIDATES, MOST_TILES, Query, Tile
from sketchdesk.intake.values.parsers import parser_of
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.methods.registry import method_named
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.faces.probes import DetectedImage, examine
from sketchdesk.store.audit import now


@dataclass(frozen=True, eq=False)
class ReadQuery:
    query: Query
    """With each image's points and kind as they are used."""
    probes: list[Probe]
    """One for each image that counts."""
    notes: list[str]
    """Warnings about the images, and what was done to them unasked."""


def case_named(cases: Cases, number: str | None) -> Case:
    """It need not exist yet."""
    number = (number or "").strip() or DEFAULT_CASE
    return cases.find(number) or Case(number)


def admit(query: Query, case: Case, policy: Policy) -> Query:
    """The query as it is recorded."""
    _check(query)
    filters = admit_filters(query.filters, case, policy)
    return replace(query, method=method_named(query.method).key, filters=filters)


def admit_filters(filters: Filters, case: Case, policy: Policy) -> Filters:
    """As they are recorded, if work under this case is allowed."""
    if policy.require_case and case.number == DEFAULT_CASE:
        raise PolicyError("this workspace's policy requires a case number for every search")
    if case.closed:
        raise InputError(f"case {case.number} is closed: reopen it to search under it")
    for field in (one for one in FILTERED if one.kind == "choices"):
        names = tuple(filter(None, map(parser_of(field), getattr(filters, field.name))))
        filters = replace(filters, **{field.name: names})  # type: ignore[arg-type]
    if filters.age and not filters.offence_date:
        filters = replace(filters, offence_date=case.offence_date or now().astimezone().date())
    return filters


def read_images(query: Query, policy: Policy, progress: Progress) -> ReadQuery:
    def read(tile: Tile) -> DetectedImage:
        progress.report("Searching")
        try:
            image = examine(tile)
            kinds = image.guessed_kind, tile.kind
        except InputError as error:
            if len(query.tiles) > 1:
                error.args = (f"{tile.name}: {error}",)
            raise
        if policy.forbid_sketches and "sketch" in kinds:
            raise PolicyError(f"this workspace's policy forbids sketches, and {tile.name} is one")
        return image

    images = side_by_side(read, [tile for tile in query.tiles if tile.counts])
    settled = (image.settled() for image in images)
    return ReadQuery(
        replace(query, tiles=tuple(next(settled) if one.counts else one for one in query.tiles)),
        [image.probe() for image in images],
        [f"{image.tile.name}: {note}." for image in images for note in _notes(image)],
    )


def _notes(image: DetectedImage) -> list[str]:
    steps = "; ".join(image.automatic_steps())
    return [*image.warnings(), *([f"done automatically: {steps}"] if steps else [])]


def _check(query: Query) -> None:
    if query.mode not in MODES:
        raise InputError(f"{query.mode!r} is not a mode: choose from {', '.join(MODES)}")
    if not 1 <= query.top <= MOST_CANDIDATES:
        raise InputError(f"a list holds from 1 to {MOST_CANDIDATES:,} candidates")
    if any(value < 0 for name, value in asdict(query.filters).items() if "_margin" in name):
        raise InputError("a margin cannot be negative")
    if len(query.tiles) > MOST_TILES:
        raise InputError(
            f"a query takes at most {MOST_TILES} images; to search each on its own, use --each"
        )
    if not any(tile.counts and not tile.unlike for tile in query.tiles):
        raise InputError("a query needs an image that is switched on, and is not a “not like this”")
