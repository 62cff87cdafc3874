"""Keeping file paths and uninvolved people's names out of a document, unless they were asked for.

They also hide in ids, which often come from file names, and in what reviewers write.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sketchdesk.core.cases.case import SoughtImage
from sketchdesk.core.cases.dossier import Dossier, LeadRecord
from sketchdesk.core.cases.reviews import COMPONENTS
from sketchdesk.core.cases.runs import Candidate
from sketchdesk.core.gallery.people import EYE_COLOURS, HAIR_COLOURS
from sketchdesk.core.queries import Query, Tile

NAME, PATH = "[name left out]", "[file left out]"
_WORD = re.compile(r"[^\W_]+")
_WITHIN_NAME = re.compile(r"[ ,_/'’.-]{1,2}")
_PATH = re.compile(r"(?<![\w/:])(?:[A-Za-z]:[\\/]|\\\\|~?/(?=[^\s/]+/))\S+")
_RECORD_NUMBER = re.compile(r"(?!.*[A-Z][a-z])(?!(?:.*[A-Za-z]){4})(?=.*\d)[A-Za-z0-9._-]+")
"""Such as 007 or NY1234567: too few letters to spell a name."""
_ALSO_NAMES = frozenset(
    (*EYE_COLOURS, *HAIR_COLOURS, *COMPONENTS, "gray", "long", "short", "little", "small", "young",
     "strong", "sharp", "best", "good", "close", "low", "mark", "may", "will", "he", "do", "an")
)  # fmt: skip
"""Words that open a reviewer's sentence more often than they name somebody."""


class Redaction:
    def __init__(
        self, dossier: Dossier, leads: Sequence[LeadRecord], others: Iterable[str] = ()
    ) -> None:
        """These leads may be named, and the candidates with these ids."""
        self._involved = {*others, *(one.person for lead in leads for one in lead.places.values())}
        self._has_names, self._has_paths = "names" in dossier.extras, "paths" in dossier.extras
        images = [image for one in dossier.sought for image in one.images]
        tiles = [image.tile for image in images]
        tiles += [tile for run in dossier.runs for tile in run.query.tiles]
        hashes = dict.fromkeys(tile.sha256 for tile in tiles)
        self._numbers = {digest: number for number, digest in enumerate(hashes, 1)}
        files = {tile.name: self.image_name(tile) for tile in tiles if tile.name}
        self._files = {} if self._has_paths else files
        self._allowed = {word for name in self._named(dossier, leads) for word in _words(name)}
        hidden = set() if self._has_names else {*self._unnamed(dossier, images)}
        self._caseless = [name for name in hidden if name[1:] and _is_caseless(name)]
        self._bearers: dict[str, set[str]] = {}
        for name in hidden:
            for word in _words(name):
                self._bearers.setdefault(word, set()).add(name)

    def image_name(self, tile: Tile) -> str:
        return tile.name if self._has_paths else f"Image {self._numbers[tile.sha256]}"

    def query(self, query: Query) -> Query:
        tiles = (replace(tile, name=self.image_name(tile)) for tile in query.tiles)
        return replace(query, tiles=tuple(tiles))

    def origin(self, image: SoughtImage) -> str:
        return (image if self._has_names else replace(image, witness="")).origin()

    def identity(self, candidate: Candidate) -> tuple[str, str]:
        """The id and the name, each empty if it is left out."""
        if self._has_names or candidate.person in self._involved or candidate.expunged:
            return candidate.person, candidate.name or ""
        return candidate.person if _RECORD_NUMBER.fullmatch(candidate.person) else "", ""

    def note(self, note: str) -> str:
        """A run's note, which may open with an image's file name."""
        for name, shown in self._files.items():
            if note.startswith(f"{name}: "):
                return shown + note.removeprefix(name)
        return self.text(note)

    def text(self, text: str) -> str:
        """What a user wrote."""
        if not self._has_paths:
            for name in sorted((one for one in self._files if "." in one), key=len, reverse=True):
                text = text.replace(name, self._files[name])
            text = _PATH.sub(PATH, text)
        for name in self._caseless:  # such scripts may put no space around a name
            text = text.replace(name, NAME)
        for start, end in reversed([*self._names_in(text)]):
            text = text[:start] + NAME + text[end:]
        return text

    def _names_in(self, text: str) -> Iterator[tuple[int, int]]:
        """Each stretch of words that all belong to one hidden name."""
        stretches: list[tuple[int, int, set[str]]] = []
        for word in _WORD.finditer(text):
            if not (bearers := self._bearers.get(word[0].casefold())):
                continue
            start, end, shared = stretches[-1] if stretches else (0, 0, set())
            if shared & bearers and _WITHIN_NAME.fullmatch(text, end, word.start()):
                stretches[-1] = start, word.end(), shared & bearers
            else:
                stretches.append((*word.span(), bearers))
        for start, end, _ in stretches:
            words = _words(text[start:end])
            is_ordinary = text[:start].rstrip()[-1:] in ".!?:" and words[0] in _ALSO_NAMES
            is_capitalised = text[start].isupper() and end - start > 1
            is_name = len(words) > 1 or (is_capitalised and not is_ordinary)
            if is_name and not self._allowed.issuperset(words):
                yield start, end

    def _named(self, dossier: Dossier, leads: Sequence[LeadRecord]) -> Iterator[str]:
        yield dossier.case.examiner
        yield from (review.reviewer for review in dossier.reviews)
        for found in leads:
            yield from (found.lead.person, found.lead.name or "", *found.details.aliases)
        for listed in (candidate for run in dossier.runs for candidate in run.candidates):
            if listed.person in self._involved:
                yield from (listed.person, listed.name or "")

    def _unnamed(self, dossier: Dossier, images: list[SoughtImage]) -> Iterator[str]:
        yield from (image.witness for image in images)
        listed = {(one.person, one.name): one for run in dossier.runs for one in run.candidates}
        for one in listed.values():
            person, name = self.identity(one)
            yield from ("" if person else one.person, "" if name else one.name or "")


def _words(name: str) -> list[str]:
    return _WORD.findall(name.casefold())


def _is_caseless(name: str) -> bool:
    return not name.isascii() and name.lower() == name.upper()
