"""What tells one search from another, in a few words."""

from dataclasses import fields, replace

from sketchdesk.core.edits import SLIDERS
from sketchdesk.core.queries import MODES, Query, Tile

_EDITS = {
    "points": "points moved", "brush": "brush marks", "uncovered": "parts brought back",
    "rotation": "turned", "page": "corners of the page", "strokes": "drawn lines",
    "auto_hide": "masked automatically", "auto_repair": "repaired automatically",
}  # fmt: skip
_LISTS = {"covered": ("left out", "used again"), "erased": ("erased", "no longer erased")}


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
        if name in _LISTS:
            phrases += [f"{one} {_LISTS[name][0]}" for one in now if one not in then]
            phrases += [f"{one} {_LISTS[name][1]}" for one in then if one not in now]
        elif name == "sliders":
            moved = dict.fromkeys(dict(then), 0.0) | dict(now)
            phrases += [
                f"{SLIDERS[one].lower()} {to:+g}"
                for one, to in moved.items()
                if (one, to) not in then
            ]
        else:
            phrases.append("not " * (now is False) + _EDITS.get(name, name))
    for changed, phrase in (
        (tile.kind != before.kind, f"read as a {tile.kind or 'guessed kind'}"),
        (tile.weight != before.weight, f"weight {tile.weight:g}"),
        (tile.enabled != before.enabled, "switched on" if tile.enabled else "switched off"),
        (tile.unlike != before.unlike, "“not like this”" if tile.unlike else "“like this”"),
    ):
        phrases += [phrase] if changed else []
    return phrases
