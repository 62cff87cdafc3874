"""Follow faces through a video's frames, and keep each person's best moments.

Showing one person twice costs the user a click. Joining two people would mix their faces in one
query, so every doubt splits a track.
"""

from dataclasses import dataclass, replace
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
from sketchdesk.imaging.deinterlacing import one_field
from sketchdesk.imaging.detection import Face, propose, refine, same_face
from sketchdesk.imaging.quality import sharpness
from sketchdesk.intake.video import Still
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.features.templates import heads_in
from sketchdesk.matching.models.builtin import builtin

LOOK_SECONDS = 0.2
MOST_PEOPLE, MOST_MOMENTS = 200, 8

_DETECT_SECONDS, _LOST_SECONDS = 0.55, 1.3
_VIEW_SIDES = (128, 800)
"""The detector sees eye gaps of 7 to 44 pixels: at 1080p these views cover 17 to 660."""
_SURE_LOGIT = 5.0
_APART_SECONDS = 0.35
_FARTHEST = 5.0
"""In face sizes, between two sightings of a track."""
# Of `Sighting.likeness`. A man who talks, turns and shouts scores 0.4 to 0.9 from one look to the
# next. Strangers in one studio reach 0.35 (London set) and, once in a hundred, 0.52 (CUHK).
_SAME_TRACK, _SAME_QUERY, _SAME_PERSON = 0.38, 0.55, 0.62
_CHANGE_COST = 0.5
_LEAST_STEADY, _MOST_CHANGE = 0.9, 0.2
"""Within both, the face plainly has not changed, and no template is made."""
_HEAD = np.s_[12:148, 28:108]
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
        self._colours = cv2.resize(self.portrait[_HEAD], (5, 9), interpolation=cv2.INTER_AREA) / 1
        quality = (
            min(face_size(face.points), _ENOUGH_SIZE) ** 0.5
            * sharpness(grey)
            * np.exp(-((face.turn / _USUAL_TURN) ** 2))
            * min(face.confidence / (2 * _SURE_LOGIT), 1)
        )
        self.moment = Moment(still.seconds, face.points, float(quality))

    @cached_property
    def template(self) -> Vector:
        """The heads alone: what follows them says what is visible, and is alike for everyone."""
        heads = heads_in(builtin().template(self.portrait, self._points))
        return unit_length(heads.astype(np.float32))

    def change(self, other: "Sighting") -> float:
        """Of the head's colours, against their own contrast, which is low at night."""
        contrast = np.abs(self._colours - self._colours.mean()).mean() + 1
        return float(np.abs(self._colours - other._colours).mean() / contrast)

    def likeness(self, other: "Sighting") -> float:
        """One camera keeps a person's hair and skin alike, whatever their expression does."""
        return float(self.template @ other.template) - _CHANGE_COST * self.change(other)

    def likeness_after(self, before: "Sighting") -> float:
        is_steady = self.look @ before.look >= _LEAST_STEADY and self.change(before) <= _MOST_CHANGE
        return 1.0 if is_steady else self.likeness(before)


@dataclass(frozen=True, eq=False)
class Tracked:
    """One person, as far as the tracker can tell."""

    best: Sighting
    spans: list[tuple[float, float]]
    moments: list[Moment]

    def overlaps(self, other: "Tracked") -> bool:
        return any(a <= d and c <= b for a, b in self.spans for c, d in other.spans)


class Track:
    """A face that is being followed."""

    def __init__(self, first: Sighting) -> None:
        self.latest, self.start = first, first.moment.seconds
        self._best, self._speed, self._is_sure = {first.moment: first}, np.zeros(2), True

    @property
    def last(self) -> Moment:
        return self.latest.moment

    def expected(self, seconds: float) -> Points:
        return self.last.points + self._speed * (seconds - self.last.seconds)

    def follow(self, sighting: Sighting, likeness: float) -> None:
        # A shout or a blink is sharp, but unlike the frame before it.
        steady = max(float(sighting.look @ self.latest.look), 0) / _LEAST_STEADY
        now = sighting.moment = replace(
            sighting.moment, quality=sighting.moment.quality * steady**2
        )
        self._speed = (now.points - self.last.points).mean(axis=0) / (
            now.seconds - self.last.seconds
        )
        self.latest, self._is_sure = sighting, self._is_sure and likeness >= _SAME_PERSON
        known = self._best | {now: sighting}
        self._best = {one: known[one] for one in best_apart(list(known), MOST_MOMENTS)}

    def ended(self) -> Tracked:
        """After a doubtful step, only frames that are like the best one may share a query."""
        best, *_ = sightings = list(self._best.values())
        alike = (
            one for one in sightings if self._is_sure or one.likeness_after(best) >= _SAME_QUERY
        )
        return Tracked(best, [(self.start, self.last.seconds)], [one.moment for one in alike])


class Tracker:
    def __init__(self) -> None:
        self._live: list[Track] = []
        self._people: list[Tracked] = []
        self._detected = self._looked = -np.inf
        self.dropped = 0
        """People beyond MOST_PEOPLE, whose faces were the poorest."""

    def look(self, still: Still) -> None:
        now, grey = still.seconds, _grey_field(still)
        for track in [one for one in self._live if self._looked - one.last.seconds > _LOST_SECONDS]:
            self._close(track)
        # Following a face is ten times cheaper than detecting, so that waits until one is lost.
        in_view = [one for one in self._live if one.last.seconds == self._looked]
        faces = _confirmed(grey, [one.expected(now) for one in in_view], [])
        if len(faces) < len(in_view) or now - self._detected >= _DETECT_SECONDS:
            faces, self._detected = _confirmed(grey, _proposals(grey), faces), now
        self._looked = now
        self._assign([Sighting(still, face) for face in faces], now)

    def people(self) -> list[Tracked]:
        """In the order in which they appear."""
        for track in list(self._live):
            self._close(track)
        return sorted(self._people, key=lambda one: (one.spans[0][0], one.moments[0].points[0, 0]))

    def _assign(self, sightings: list[Sighting], now: float) -> None:
        pairs = [
            (_distance(track.expected(now), one.moment.points), track, one)
            for track in self._live
            for one in sightings
        ]
        for distance, track, one in sorted(pairs, key=lambda pair: pair[0]):
            is_free = one in sightings and track.last.seconds < now and distance < _FARTHEST
            if is_free and (likeness := one.likeness_after(track.latest)) >= _SAME_TRACK:
                track.follow(one, likeness)
                sightings.remove(one)
                # One odd frame of this very face, such as a shout, is not another person.
                self._live = [
                    other
                    for other in self._live
                    if not track.start < other.start == other.last.seconds < now
                    or _distance(other.last.points, one.moment.points) > 1
                ]
        self._live += map(Track, sightings)

    def _close(self, track: Track) -> None:
        self._live.remove(track)
        person = track.ended()
        apart = (one for one in self._people if not one.overlaps(person))
        nearest = max(apart, key=lambda one: one.best.likeness(person.best), default=None)
        if nearest and nearest.best.likeness(person.best) >= _SAME_PERSON:
            self._people.remove(nearest)
            person = Tracked(
                max(nearest.best, person.best, key=lambda one: one.moment.quality),
                sorted(nearest.spans + person.spans),
                best_apart(nearest.moments + person.moments, MOST_MOMENTS),
            )
        self._people.append(person)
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
