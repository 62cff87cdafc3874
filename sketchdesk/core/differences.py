"""What tells one search from another, in a few words."""

from dataclasses import fields, replace

from sketchdesk.core.queries import MODES, Query, Tile

_EDITS = {"points": "points moved", "brush": "brush marks changed", "rotation": "turned"}


def what_differs(query: Query, earlier: Query | None = None) -> str:
    """From an earlier query, or else from a plain search of the same images. "" if nothing does."""
    if earlier is None:
        earlier = Query(tuple(_plain(tile) for tile in query.tiles))
    left, phrases = list(earlier.tiles), []
    for number, tile in enumerate(query.tiles, 1):
        before = next((one for one in left if one.sha256 == tile.sha256), None)
        if before is None:
            phrases.append(f"{tile.short_name} added{' as “not like this”' * tile.unlike}")
            continue
        left.remove(before)
        if changes := ", ".join(_tile_changes(tile, before)):
            phrases.append(f"image {number}: {changes}" if query.tiles[1:] else changes)
    phrases += [f"{tile.short_name} removed" for tile in left]
    now, then = query.filters.in_words(), earlier.filters.in_words()
    if now != then:
        phrases.append(f"filters: {', '.join(now)}" if now else "no filters")
    if query.method != earlier.method:
        phrases.append(f"method {query.method}")
    if query.mode != earlier.mode:
        phrases.append(MODES[query.mode].lower())
    if query.top != earlier.top:
        phrases.append(f"list of {query.top:,}")
    return "; ".join(phrases)


def _plain(tile: Tile) -> Tile:
    """A run records the points and the kind that were found, so these are no corrections."""
    plain = Tile(tile.name, tile.sha256, kind=tile.kind)
    return replace(plain, edits=replace(plain.edits, points=tile.edits.points))


def _tile_changes(tile: Tile, before: Tile) -> list[str]:
    phrases = []
    for name in (one.name for one in fields(tile.edits)):
        now, then = getattr(tile.edits, name), getattr(before.edits, name)
        if now == then:
            continue
        if name == "covered":
            phrases += [f"{region} left out" for region in now if region not in then]
            phrases += [f"{region} used again" for region in then if region not in now]
        elif isinstance(now, bool):
            phrases.append(name if now else f"not {name}")
        else:
            phrases.append(_EDITS.get(name, f"{name} changed"))
    for changed, phrase in (
        (tile.kind != before.kind, f"read as a {tile.kind or 'guessed kind'}"),
        (tile.weight != before.weight, f"weight {tile.weight:g}"),
        (tile.enabled != before.enabled, "switched on" if tile.enabled else "switched off"),
        (tile.unlike != before.unlike, "“not like this”" if tile.unlike else "“like this”"),
    ):
        phrases += [phrase] if changed else []
    return phrases
