"""Searching by MCCA or one of its baselines, on HOG and MLBP. Several images' scores are summed."""

import zlib

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Vector
from sketchdesk.core.progress import Progress
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.features.hog_lbp import feature_weights, hog_lbp
from sketchdesk.matching.methods.baselines import BASELINES, Embedder
from sketchdesk.matching.methods.best import PhotoScores
from sketchdesk.matching.methods.compound import tile_weights
from sketchdesk.matching.methods.mcca import Ensemble, train_mcca
from sketchdesk.matching.methods.mcca_pairs import paper_features
from sketchdesk.matching.methods.method import (
    Description,
    Method,
    References,
    Score,
    ScoreRequest,
    TrainingSet,
)

_LEVELS = 32767
"""Embeddings lie from -1 to 1, and are kept in 16 bits: with 8, close candidates change places."""


def _fit_mcca(references: References, progress: Progress) -> Score:
    training = references.training()
    ensemble = training.kept(
        "mcca", lambda: train_mcca(*_features(training, progress), progress=progress)
    )
    return _scoring(MCCA, ensemble, references, training.source)


MCCA = Method(
    "mcca",
    "MCCA",
    "A published method (multi-feature canonical correlation analysis) that learns from pairs "
    "what sketches and photos have in common",
    "Multi-feature canonical correlation analysis (Gong et al., 2013) on HOG and LBP features. "
    "The score is the sum of 100 classifiers' cosines.",
    _fit_mcca,
)


def _baseline(key: str, title: str, summary: str) -> Method:
    def fit(references: References, progress: Progress) -> Score:
        training = references.training()
        features = references.once(_features, lambda: _features(training, progress))
        return _scoring(method, BASELINES[key](*features), references, training.source)

    method = Method(key, title, summary, summary, fit, baseline=True)
    return method


MCCA_BASELINES = (
    _baseline(
        "mcca-no-bagging", "MCCA, no bagging", "MCCA in which every member sees all the pairs"
    ),
    _baseline(
        "cca", "CCA", "Canonical correlation analysis: a simpler way to link sketches to photos"
    ),
    _baseline(
        "pls", "PLS", "Partial least squares: looks for what varies together in sketches and photos"
    ),
    _baseline(
        "pca-lda",
        "PCA + LDA",
        "A classic method that shortens each face's description, then learns what tells people "
        "apart",
    ),
    _baseline(
        "lfda",
        "LFDA",
        "Local feature-based discriminant analysis: an earlier method for sketches, which "
        "compares faces strip by strip",
    ),
)


def _features(training: TrainingSet, progress: Progress) -> tuple[Matrix, Matrix]:
    photos, sketches = training.faces(progress)
    return paper_features(photos, progress), paper_features(sketches, progress)


def _scoring(method: Method, model: Embedder, references: References, source: str) -> Score:
    def describe(crops: list[Pixels]) -> Matrix:
        embedded = model.embed_photos(np.array([hog_lbp(crop) for crop in crops]))
        return np.asarray(np.rint(embedded * _LEVELS), np.int16)

    # One fixed picture's embedding tells models apart, whatever their kind.
    (sample,) = describe(
        [np.random.default_rng(0).integers(256, size=(HEAD.height, HEAD.width), dtype=np.uint8)]
    )
    version = f"{source} {zlib.crc32(sample)}"
    description = Description(method.key, version, len(sample), np.int16, describe)
    references.descriptions[method.key] = description

    def score(request: ScoreRequest) -> PhotoScores:
        keys, owners = references.scorer.nearest(request.probes, request.top)
        photos = references.described(description, keys, request.progress)
        probes = np.array([_embedded(model, probe) for probe in request.probes])
        return PhotoScores(
            keys,
            owners,
            photos @ probes.T / _LEVELS * tile_weights(request.probes),
            versions={method.key: source},
            notes=[f"{method.title} used {source}."],
        )

    return score


def _embedded(model: Embedder, probe: Probe) -> Vector:
    features, drawn = hog_lbp(probe.crop), probe.kind == "sketch"
    if isinstance(model, Ensemble):
        keep = feature_weights(probe.keep)
        return (model.embed_sketches if drawn else model.embed_photos)(features, keep)
    embedded: Vector = (model.embed_sketches if drawn else model.embed_photos)(features[None])[0]
    return embedded
