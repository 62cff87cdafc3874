"""Linear discriminants, from the ways in which two pictures of one person differ."""

import numpy as np
from scipy import linalg, sparse


def _moment(rows):
    return rows.T @ rows / np.float32(len(rows))


class Differences:
    """Which views to compare with which. `used` says which of the crops may be learned from."""

    def __init__(self, crops, views, used):
        kind, used, real = views.kind, used[views.face], crops.is_sketch[views.face]
        source, plain = crops.source[views.face], kind == "plain"
        caricature = source == "caricatures"
        self.photos = np.flatnonzero(used & plain & ~real)
        names, self.person, counts = np.unique(
            crops.person[views.face[self.photos]], return_inverse=True, return_counts=True
        )
        self.counts, self.from_caricatures = counts.astype(np.float32), caricature[self.photos]
        self.averaging = sparse.csr_matrix(
            (1 / self.counts[self.person], (self.person, np.arange(len(self.photos))))
        )
        photo_of = dict(zip(crops.picture[views.face[self.photos]], self.photos, strict=True))
        self.own = np.array([photo_of.get(one, -1) for one in crops.picture[views.face]])
        self.hidden = np.flatnonzero(used & (kind == "hidden"))
        self.unhidden = np.flatnonzero(plain)[views.face[self.hidden]]
        copies = {
            "mirror": (kind == "mirror") & ~real,
            "sketch": plain & real & ~caricature,
            "cuhk": plain & real & (source == "cuhk"),
            **{name: kind == name for name in ("drawn", "memory", "kit")},
        }
        self.copies = {
            name: np.flatnonzero(mask & used & (self.own >= 0)) for name, mask in copies.items()
        }
        self.caricatures = np.flatnonzero(used & plain & real & caricature)
        self.portrayed = np.searchsorted(names, crops.person[views.face[self.caricatures]])

    def paint(self, rows, counted=1):
        """What the paint over a hidden part does to the cells around it."""
        return (rows[self.hidden] - rows[self.unhidden]) * counted

    def scatters(self, rows, counted=1):
        """Second moments by name, and the means of the photos and of a like set of sketches."""
        photos = rows[self.photos]
        mean, people, counts = photos.mean(0), self.averaging @ photos, self.counts[self.person]
        # Unbiased, and people with very many photos count for less.
        scale = np.sqrt(counts / np.maximum(counts - 1, 1)) * np.minimum(8 / counts, 1) ** 0.25
        days, repeated = (photos - people[self.person]) * scale[:, None], self.counts > 1
        sureness = np.minimum(self.counts[repeated, None], 10) - 1
        scatters = {
            "day": _moment(days[(counts > 1) & ~self.from_caricatures])
            + _moment(days[self.from_caricatures]),
            "everyone": _moment(people - mean),
            "known": _moment((people[repeated] - mean) * np.sqrt(sureness / sureness.mean())),
        }
        changes = {name: rows[at] - rows[self.own[at]] for name, at in self.copies.items()}
        changes["caricature"] = rows[self.caricatures] - people[self.portrayed]
        shifts = {name: change.mean(0) for name, change in changes.items() if name != "mirror"}
        for name in changes.keys() - {"cuhk"}:
            scatters[name] = _moment(changes[name] - shifts.get(name, 0)) / 2
        scatters["hidden"] = _moment(self.paint(rows, counted))
        scatters["medium"] = _moment(np.array([*shifts.values()]))
        shift = (
            2 * shifts["sketch"] + shifts["drawn"] + shifts["memory"] + shifts["caricature"]
        ) / 5
        return scatters, mean, mean + shift


def projection(scatters, size, *, within, between, ridge, emphasis):
    """Whiten the `within` scatters, and keep the directions in which people differ most.

    Each direction is then stretched by the power `emphasis` of how much they differ in it.
    """
    noise, signal = (
        sum(np.float32(weight) * scatters[name] for name, weight in side.items())
        for side in (within, between)
    )
    noise[np.diag_indices_from(noise)] += ridge * noise.diagonal().mean()
    values, axes = linalg.eigh(signal, noise)
    return (axes[:, -size:] * (values[-size:] / values[-size]) ** np.float32(emphasis))[:, ::-1]
