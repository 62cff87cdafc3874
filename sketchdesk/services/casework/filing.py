"""Moving runs, with their images and reviews, from one person sought to another."""

from collections.abc import Sequence

from sketchdesk.core.cases.case import DEFAULT_CASE, Case, SoughtImage
from sketchdesk.core.errors import InputError
from sketchdesk.services.casework.worksheets import move_work
from sketchdesk.store.casework.sought import same_face
from sketchdesk.store.folder import Store


def check_open(case: Case) -> None:
    if case.closed:
        raise InputError(f"case {case.number} is closed: reopen it first")


def images_of_runs(store: Store, sought: int, runs: Sequence[int]) -> list[SoughtImage]:
    tiles = {tile for key in runs for tile in store.sought.showing(store.runs.get(key).query)}
    images = store.sought.images([sought])
    return [one for one in images if any(same_face(one.tile, tile) for tile in tiles)]


def refile(
    store: Store, source: int, target: int, runs: Sequence[int], images: Sequence[SoughtImage]
) -> None:
    """A person sought who is left with nothing ceases, and passes on what was known of them."""
    if source == target:
        return
    old, new = store.sought.get(source), store.sought.get(target)
    old_case, new_case = store.sought.case_of(source), store.sought.case_of(target)
    store.runs.move(runs, source, new_case, target)
    staying = store.runs.rows("sought", source)
    hashes = {image.tile.sha256 for image in images}
    still_used = images_of_runs(store, source, [one.key for one in staying if one.hashes & hashes])
    for image in images:
        store.sought.keep_image(target, image)
        if image not in still_used:
            store.sought.delete_image(image.key)
    is_emptied = not staying and not store.sought.images([source])
    move_work(store, source, target, set(runs), everything=is_emptied)
    for key in runs:
        if old_case != new_case:  # the old case's disclosure must show that it had this run
            store.audit.add("move run", f"run {key} to another case", case=old_case)
        whom = "" if new.case == DEFAULT_CASE else f", {new.label}"
        store.audit.add("move run", f"run {key} to case {new.case}{whom}", run=key)
    if is_emptied:
        known = store.sought.identified_as(source), store.sought.identified_as(target)
        if all(known) and known[0] != known[1]:
            raise InputError(f"{old.label} and {new.label} are identified as different people")
        if known[0] and not known[1]:
            store.sought.identify(target, known[0], old.identification)
        descriptions = dict.fromkeys(filter(None, (new.description, old.description)))
        store.sought.describe(target, new.label, "\n".join(descriptions))
        store.sought.delete(source)
