"""Follow faces through a video's frames, and keep each person's best moments.

Showing one person twice costs the user a click. Joining two people would mix their faces in one
query, so every doubt splits a track.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from sketchdesk.core.arrays import Pixels, Points, Vector
from sketchdesk.imaging.alignment import (
    HEAD,
    align,
    face_size,
    similarity_between,
    transform,
    upright,
)
from sketchdesk.imaging.detection import Face, propose, refine, same_face
from sketchdesk.imaging.quality import sharpness
from sketchdesk.intake.video import Still, one_field
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.models.registry import main_model

LOOK_SECONDS = 0.2
MOST_PEOPLE = 200

_DETECT_SECONDS, _LOST_SECONDS = 0.55, 1.3
_VIEW_SIDES = (128, 800)
"""The detector sees eye gaps of 7 to 44 pixels: at 1080p these views cover 17 to 660."""
_SURE_LOGIT = 5.0
_MOST_MOMENTS, _APART_SECONDS = 8, 0.35
_FARTHEST = 5.0
"""In face sizes, between two sightings of a track."""
# Among 60 people in one studio (London set), two strangers' small crops correlate at most 0.94,
# and their templates at most 0.69. One person, neutral and then smiling, gives 0.8.
_UNCHANGED, _SAME_TRACK, _SAME_PERSON = 0.95, 0.7, 0.8
_SMALL = HEAD.scaled(0.25)
_INNER_FACE = np.s_[10:34, 7:27]
_ENOUGH_SIZE, _USUAL_TURN = 60, 0.3


@dataclass(frozen=True, eq=False)
class Moment:
    seconds: float
    points: Points
    quality: float


class Sighting:
    """One face in one frame. It keeps a small crop, never the frame."""

    def __init__(self, still: Still, face: Face) -> None:
        pixels, corner = around(still.pixels, face.points)
        self.portrait = cv2.cvtColor(
            upright(one_field(pixels), face.points - corner), cv2.COLOR_BGR2RGB
        )
        self._points = transform(similarity_between(face.points, HEAD.anchors), face.points)
        grey = cv2.cvtColor(self.portrait, cv2.COLOR_RGB2GRAY)
        inner = align(grey, self._points, _SMALL)[_INNER_FACE].ravel().astype(np.float32)
        self.look: Vector = unit_length(inner - inner.mean())
        quality = (
            min(face_size(face.points), _ENOUGH_SIZE) ** 0.5
            * sharpness(grey)
            * np.exp(-((face.turn / _USUAL_TURN) ** 2))
            * min(face.confidence / (2 * _SURE_LOGIT), 1)
        )
        self.moment = Moment(still.seconds, face.points, float(quality))

    @cached_property
    def template(self) -> Vector:
        return unit_length(main_model().template(self.portrait, self._points).astype(np.float32))


@dataclass(eq=False)
class Track:
    best: Sighting
    checked: Sighting
    """The latest sighting that was compared by its template."""
    last: Moment
    spans: list[tuple[float, float]]
    moments: list[Moment] = field(default_factory=list)
    """The best few, some way apart, the best first."""
    speed: Points = field(default_factory=lambda: np.zeros(2))

    def expected(self, seconds: float) -> Points:
        return self.last.points + self.speed * (seconds - self.last.seconds)

    def continues_with(self, sighting: Sighting) -> bool:
        if self.checked.look @ sighting.look >= _UNCHANGED:
            return True
        if is_same := self.checked.template @ sighting.template >= _SAME_TRACK:
            self.checked = sighting
        return bool(is_same)

    def follow(self, sighting: Sighting) -> None:
        moment = sighting.moment
        moved = (moment.points - self.last.points).mean(axis=0)
        self.speed, self.last = moved / (moment.seconds - self.last.seconds), moment
        self.spans[-1] = self.spans[-1][0], moment.seconds
        self.keep(sighting, [moment])

    def keep(self, sighting: Sighting, moments: list[Moment]) -> None:
        self.best = max(self.best, sighting, key=lambda one: one.moment.quality)
        self.moments = best_apart([*self.moments, *moments], _MOST_MOMENTS)

    def overlaps(self, other: "Track") -> bool:
        return any(a <= d and c <= b for a, b in self.spans for c, d in other.spans)


class Tracker:
    def __init__(self) -> None:
        self._live: list[Track] = []
        self._people: list[Track] = []
        self._detected = self._looked = -np.inf
        self.dropped = 0
        """People beyond MOST_PEOPLE, whose faces were the poorest."""

    def look(self, still: Still) -> None:
        now, grey = still.seconds, _grey_field(still)
        for track in [one for one in self._live if now - one.last.seconds > _LOST_SECONDS]:
            self._close(track)
        # Following a face is ten times cheaper than detecting, so that waits until one is lost.
        in_view = [one for one in self._live if one.last.seconds == self._looked]
        faces = _confirmed(grey, [one.expected(now) for one in in_view], [])
        if len(faces) < len(in_view) or now - self._detected >= _DETECT_SECONDS:
            faces, self._detected = _confirmed(grey, _proposals(grey), faces), now
        self._looked = now
        self._assign([Sighting(still, face) for face in faces], now)

    def people(self) -> list[Track]:
        """In the order in which they appear."""
        for track in list(self._live):
            self._close(track)
        return sorted(self._people, key=lambda one: (one.spans[0], one.last.points[0, 0]))

    def _assign(self, sightings: list[Sighting], now: float) -> None:
        pairs = [
            (_distance(track.expected(now), one.moment.points), track, one)
            for track in self._live
            for one in sightings
        ]
        for distance, track, one in sorted(pairs, key=lambda pair: pair[0]):
            is_free = one in sightings and track.last.seconds < now
            if is_free and distance < _FARTHEST and track.continues_with(one):
                track.follow(one)
                sightings.remove(one)
        self._live += [Track(one, one, one.moment, [(now, now)], [one.moment]) for one in sightings]

    def _close(self, track: Track) -> None:
        self._live.remove(track)
        likeness = {
            one: float(one.best.template @ track.best.template)
            for one in self._people
            if not one.overlaps(track)
        }
        nearest = max(likeness, key=likeness.__getitem__, default=None)
        if nearest and likeness[nearest] >= _SAME_PERSON:
            nearest.spans = sorted(nearest.spans + track.spans)
            nearest.keep(track.best, track.moments)
            return
        track.checked = track.best
        self._people.append(track)
        if len(self._people) > MOST_PEOPLE:
            self._people.remove(min(self._people, key=lambda one: one.best.moment.quality))
            self.dropped += 1


def faces_in(still: Still) -> list[Face]:
    grey = _grey_field(still)
    return _confirmed(grey, _proposals(grey), [])


def best_apart(moments: list[Moment], count: int) -> list[Moment]:
    """Neighbouring frames say the same, so only the better one is kept."""
    kept: list[Moment] = []
    for one in sorted(moments, key=lambda one: -one.quality):
        if all(abs(one.seconds - other.seconds) >= _APART_SECONDS for other in kept):
            kept.append(one)
    return kept[:count]


def around(pixels: Pixels, points: Points) -> tuple[Pixels, Points]:
    """The head and neck, and its top left corner. That is on an even row, as the first field is."""
    middle, reach = points.mean(axis=0), 2.6 * face_size(points)
    left, top = np.clip(middle - reach, 0, np.array(pixels.shape[1::-1]) - 1).astype(int) // 2 * 2
    right, bottom = np.maximum(middle + reach, (left + 1, top + 1)).astype(int)
    return pixels[top:bottom, left:right], np.array([left, top], float)


def _grey_field(still: Still) -> Pixels:
    """Tracking always reads one field: that is right whether or not the video is interlaced."""
    return one_field(cv2.cvtColor(still.pixels, cv2.COLOR_BGR2GRAY))


def _proposals(grey: Pixels) -> list[Points]:
    longest = max(grey.shape)
    return [one for side in _VIEW_SIDES for one in propose(grey, min(side, longest), 0)]


def _confirmed(grey: Pixels, guesses: list[Points], known: list[Face]) -> list[Face]:
    faces = list(known)
    for guess in guesses:
        if any(same_face(guess, one.points) for one in faces):
            continue
        part, corner = around(grey, guess)
        for face in refine(part, guess - corner):
            points = face.points + corner
            is_new = not any(same_face(points, one.points) for one in faces)
            if face.confidence >= _SURE_LOGIT and is_new:
                faces.append(replace(face, points=points))
    return faces


def _distance(expected: Points, found: Points) -> float:
    return float(np.linalg.norm(expected - found, axis=1).mean() / face_size(expected))
