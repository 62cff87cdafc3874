"""The options of `search` that shape each image, and its filters."""

import argparse
import re
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

from sketchdesk.cli.context import UsageError
from sketchdesk.core.edits import ERASABLE, REGIONS, SLIDERS, WORN
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.filters import FILTERED, Filters, margin_of
from sketchdesk.core.queries import Tile


def _numbers(text: str, count: int) -> list[float]:
    numbers = [float(part) for part in text.split(",")]
    if len(numbers) != count or not all(abs(number) < 1e6 for number in numbers):
        raise ValueError(
            f"give {count} numbers, separated by commas" if count > 1 else "give a number"
        )
    return numbers


def _choices(text: str, choices: tuple[str, ...]) -> tuple[str, ...]:
    chosen = tuple(part.strip().lower() for part in text.split(","))
    if set(chosen) - set(choices):
        raise ValueError(f"choose from {', '.join(choices)}")
    return chosen


def _edit(tile: Tile, **changes: Any) -> Tile:
    return replace(tile, edits=replace(tile.edits, **changes))


def _places(text: str, count: int) -> tuple[tuple[float, float], ...]:
    numbers = _numbers(text, 2 * count)
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _points(tile: Tile, text: str) -> Tile:
    return _edit(tile, points=_places(text, 3))


def _page(tile: Tile, text: str) -> Tile:
    return _edit(tile, page="auto" if text.strip().lower() == "auto" else _places(text, 4))


def _erase(tile: Tile, text: str) -> Tile:
    return _edit(tile, erased=tuple(dict.fromkeys(tile.edits.erased + _choices(text, ERASABLE))))


def _slider(tile: Tile, text: str) -> Tile:
    name, _, amount = text.partition(":")
    sliders = {_choices(name.replace("-", "_"), tuple(SLIDERS))[0]: float(amount or "nan")}
    if not all(abs(one) <= 1 for one in sliders.values()):
        raise ValueError("give an amount from -1 to 1, such as age:0.5")
    return _edit(tile, sliders=dict(tile.edits.sliders) | sliders)


def _automatic(tile: Tile, text: str) -> Tile:
    steps = _choices(text, ("hide", "repair", "none"))
    return _edit(tile, auto_hide="hide" in steps, auto_repair="repair" in steps)


def _weight(tile: Tile, text: str) -> Tile:
    return replace(tile, weight=_numbers(text, 1)[0])


def _kind(tile: Tile, text: str) -> Tile:
    return replace(
        tile, kind="photo" if _choices(text, ("sketch", "photo")) == ("photo",) else "sketch"
    )


def _cover(tile: Tile, text: str) -> Tile:
    covered = tile.edits.covered + _choices(text, WORN + REGIONS)
    return _edit(tile, covered=tuple(dict.fromkeys(covered)))


def _only(tile: Tile, text: str) -> Tile:
    worn = [one for one in tile.edits.covered if one in WORN]
    return _edit(
        tile, covered=(*worn, *(one for one in REGIONS if one not in _choices(text, REGIONS)))
    )


def _crop(tile: Tile, text: str) -> Tile:
    return _edit(tile, crop=tuple(map(round, _numbers(text, 4))))


def _mirror(tile: Tile, text: str) -> Tile:
    return _edit(tile, mirrored=_choices(text, ("yes", "no")) == ("yes",))


_PER_IMAGE: dict[str, tuple[str, str, Callable[[Tile, str], Tile]]] = {
    "weight": ("W", "how much it counts", _weight),
    "kind": ("sketch|photo", "in place of the guess", _kind),
    "cover": ("REGIONS", f"leave out any of {', '.join(WORN + REGIONS)}", _cover),
    "only": ("REGIONS", "use just these", _only),
    "points": ("X,Y,X,Y,X,Y", "the left eye, right eye and mouth", _points),
    "crop": ("L,T,R,B", "look only inside this box", _crop),
    "mirror": ("yes|no", "flip left and right", _mirror),
    "page": ("auto|X,Y,...", "straighten a photo of a page, by its four corners", _page),
    "erase": ("THINGS", f"paint out any of {', '.join(ERASABLE)}", _erase),
    "slider": ("NAME:AMOUNT", f"from -1 to 1, for any of {', '.join(SLIDERS)}", _slider),
    "automatic": ("STEPS", "hide, repair or none; default: hide,repair", _automatic),
}


def add_tile_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("each image", "Write 2=VALUE for the second image alone.")
    for name, (value, summary, _) in _PER_IMAGE.items():
        group.add_argument(
            f"--{name}", action="append", default=[], metavar=f"[N=]{value}", help=summary
        )


def shaped(tiles: list[Tile], args: argparse.Namespace) -> tuple[Tile, ...]:
    for name, (_, _, apply) in _PER_IMAGE.items():
        for option in getattr(args, name):
            number, _, text = option.rpartition("=")
            try:
                if number and not 1 <= int(number) <= len(tiles):
                    raise ValueError(f"there is no image {number}")
                for index in [int(number) - 1] if number else range(len(tiles)):
                    tiles[index] = apply(tiles[index], text)
            except ValueError as error:
                raise UsageError(f"--{name} {option}: {error}") from error
    return tuple(tiles)


def parsed(parser_name: str) -> Callable[[str], Any]:
    """An argument type that reads a value as a table's cell is read."""

    def parse(text: str) -> Any:
        from sketchdesk.intake.values import parsers

        try:
            return getattr(parsers, parser_name)(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return parse


def _span(one: Callable[[str], int | None]) -> Callable[[str], tuple[int, int]]:
    def span(text: str) -> tuple[int, int]:
        is_feet_and_inches = re.fullmatch(r"[3-7]-\d\d?", text) and one is not int
        ends = [
            one(part)
            for part in ([text] if is_feet_and_inches else re.split(r"-|–|\.\.| to ", text))
        ]
        known = [end for end in ends if end is not None]
        if len(ends) > 2 or known != ends:
            raise argparse.ArgumentTypeError(f"{text!r} is not a value or a range such as 25-35")
        return min(known), max(known)

    return span


def _pair(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not (name and value):
        raise argparse.ArgumentTypeError("write COLUMN=VALUE, such as custody=no")
    return name, value


def add_filters(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("filters", "A person whose value is unknown stays in.")

    def add(flag: str, name: str, value: str, summary: str | None = None, **more: Any) -> None:
        default = getattr(Filters(), name)
        more |= {"action": "append", "default": []} if default == () else {"default": default}
        group.add_argument(f"--{flag}", dest=name, metavar=value, help=summary, **more)

    day, usual = parsed("parse_date"), "default: %(default)s"
    add("age", "age", "FROM-TO", "on the offence's date", type=_span(int))
    add("age-margin", "age_margin", "YEARS", usual, type=int)
    add("offence-date", "offence_date", "DATE", "default: the case's, or today", type=day)
    for field in FILTERED:
        flag, read = field.stem.replace("_", "-"), parsed(field.parser)
        if field.kind == "measure":
            add(flag, field.name, "FROM-TO", f"each end like {field.example}", type=_span(read))
            add(f"{flag}-margin", margin_of(field), field.unit.upper(), usual, type=int)
        elif field.kind == "choices":
            add(flag, field.name, "NAME", f"repeat for alternatives: {', '.join(field.choices)}")
        elif field.kind == "marks":
            add(flag, field.name, "WORDS", f"such as “{field.example}”; a person needs them all")
        else:
            add(flag, field.name, "VALUE", field.example, type=read)
    add("photo-from", "photo_from", "DATE", type=day)
    add("photo-until", "photo_until", "DATE", type=day)
    add("collection", "collections", "NAME", "repeat for alternatives")
    add("where", "columns", "COLUMN=VALUE", "any imported column; repeat for more", type=_pair)


def filters_of(args: argparse.Namespace) -> Filters:
    values = {one.name: getattr(args, one.name) for one in fields(Filters)}
    for name in (field.name for field in FILTERED if field.kind == "choices"):
        values[name] = [part for given in values[name] for part in given.split(",")]
    return Filters(**values)
