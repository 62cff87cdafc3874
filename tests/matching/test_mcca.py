import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cross_decomposition import CCA, PLSSVD
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_similarity

from sketchdesk.core.errors import CancelledError, InputError, ModelError
from sketchdesk.imaging.alignment import align
from sketchdesk.imaging.detection import find_faces
from sketchdesk.matching.features.hog_lbp import hog_lbp
from sketchdesk.matching.methods.baselines import BASELINES
from sketchdesk.matching.methods.mcca import Ensemble, train_mcca


def pairs(count, width=630, gap=np.inf):
    """Two noisy views of the same people. At an infinite `gap` they share no direction."""
    rng = np.random.default_rng(0)
    people, (shared, *own) = rng.normal(size=(count, 15)), rng.normal(size=(3, 15, width))
    return [
        people @ (mixing + shared / gap) + rng.normal(size=(count, width)) + rng.normal(size=width)
        for mixing in own
    ]


def scores(model, photos, sketches):
    return model.embed_sketches(sketches) @ model.embed_photos(photos).T


def rank_one(table):
    return np.mean(table.argmax(axis=1) == np.arange(len(table)))


def test_it_bridges_a_gap_that_plain_cosines_cannot():
    photos, sketches = pairs(280)
    model = train_mcca(photos[:80], sketches[:80], members=20)
    assert rank_one(scores(model, photos[80:], sketches[80:])) > 0.95
    assert rank_one(cosine_similarity(sketches[80:], photos[80:])) < 0.1


def test_scores_are_the_summed_cosines_of_scikit_learn_members():
    photos, sketches = pairs(100, width=100)
    model = train_mcca(
        photos[:80], sketches[:80], members=3, share=0.3, bagging=False, rank=4, ridge=0
    )
    expected = 0
    for subspace in model.subspaces:
        views = [view[:, model.order[subspace]] for view in (photos, sketches)]
        x, y = (PCA(4).fit(view[:80]).transform(view) for view in views)
        x, y = CCA(4, max_iter=10_000, tol=1e-14).fit(x[:80], y[:80]).transform(x, y)
        expected += cosine_similarity(y[80:] / y[:80].std(axis=0), x[80:] / x[:80].std(axis=0))
    assert scores(model, photos[80:], sketches[80:]) == pytest.approx(expected, abs=0.05)


def test_each_member_has_its_own_twentieth_of_the_features_and_its_own_bag():
    model = train_mcca(*pairs(60))
    assert (model.subspaces.mean(axis=1) == 0.05).all()
    drawn = model.photos.duals.any(axis=2)
    assert len(np.unique(model.subspaces, axis=0)) == len(np.unique(drawn, axis=0)) == 100
    assert drawn.mean() == pytest.approx(1 - 1 / np.e, abs=0.02)


def test_the_seed_decides_the_model():
    data = pairs(20)
    first, again, other = (scores(train_mcca(*data, members=5, seed=s), *data) for s in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_a_saved_model_scores_exactly_as_before(tmp_path):
    data = pairs(20)
    model = train_mcca(*data, members=5)
    np.savez(tmp_path / "model.npz", **model.to_arrays())
    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        loaded = Ensemble.from_arrays(arrays)
    assert np.array_equal(scores(loaded, *data), scores(model, *data))


def test_unkept_features_count_as_the_training_mean():
    photos, sketches = pairs(20)
    model, keep = train_mcca(photos, sketches, members=5), np.arange(630) < 300
    filled = np.where(keep, sketches[0], sketches.mean(axis=0))
    kept = model.embed_sketches(sketches[0], keep)
    assert kept == pytest.approx(model.embed_sketches(filled), abs=1e-4)
    assert not model.embed_sketches(sketches[0], np.zeros(630)).any()


@given(st.integers(2, 6), st.integers(1, 150), st.sampled_from([1e-6, 1, 1e6]))
def test_tiny_sets_at_any_scale_give_unit_members(count, width, scale):
    photos, sketches = (view * scale for view in pairs(count, width))
    embedded = train_mcca(photos, sketches, members=4).embed_photos(photos)
    assert np.square(embedded).sum(axis=1) == pytest.approx(4, abs=1e-4)


@pytest.mark.parametrize("fit", [train_mcca, *BASELINES.values()])
def test_identical_pairs_teach_nothing_and_one_pair_is_refused(fit):
    same = np.ones((3, 200), np.float32)
    assert not scores(fit(same, same), *pairs(4, 200)).any()
    with pytest.raises(InputError, match="at least 2 pairs"):
        fit(same[:1], same[:1])


def test_unfit_models_are_refused():
    model = train_mcca(*pairs(5), members=2)
    with pytest.raises(ModelError, match="other features"):
        model.embed_photos(np.ones((1, 7)))
    with pytest.raises(ModelError, match="incomplete"):
        Ensemble.from_arrays({"order": model.order})


def test_training_stops_when_cancelled():
    class Impatient:
        def report(self, stage, done=0, total=0):
            if done == 2:
                raise CancelledError

    with pytest.raises(CancelledError):
        train_mcca(*pairs(5), progress=Impatient())


@pytest.mark.parametrize("name", BASELINES)
def test_each_baseline_learns_what_plain_cosines_miss(name):
    photos, sketches = pairs(280, gap=3)
    model = BASELINES[name](photos[:80], sketches[:80])
    assert rank_one(scores(model, photos[80:], sketches[80:])) > 0.9
    assert rank_one(cosine_similarity(sketches[80:], photos[80:])) < 0.7


def test_the_pls_baseline_is_that_of_scikit_learn():
    photos, sketches = pairs(100, width=10)
    x, y = PLSSVD(10, scale=False).fit(photos[:80], sketches[:80]).transform(photos, sketches)
    model = BASELINES["pls"](photos[:80], sketches[:80])
    assert scores(model, photos, sketches) == pytest.approx(cosine_similarity(y, x), abs=0.03)


def test_real_sketches_of_unseen_people_are_found(research_data):
    def features(kind):
        paths = sorted((research_data / "cuhk" / kind).iterdir())[:88]
        images = (cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths)
        return np.stack([hog_lbp(align(image, find_faces(image)[0].points)) for image in images])

    photos, sketches = features("photos"), features("sketches")
    model = train_mcca(photos[::2], sketches[::2])
    assert rank_one(scores(model, photos[1::2], sketches[1::2])) > 0.9
