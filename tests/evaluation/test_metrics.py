import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_curve

from sketchdesk.core.errors import InputError
from sketchdesk.evaluation.metrics import (
    bootstrap_interval,
    cmc,
    mate_ranks,
    precision_recall,
    verification_roc,
)

FAILED = [-np.inf] * 4


def test_ranks_count_people_and_ties_and_failures_count_against_us():
    scores = np.array([[1, 9, 5, 0], [8, 9, 5, 0], [3, 3, 3, 3], FAILED, [np.nan] * 4, [1] * 4])
    ranks = mate_ranks(scores, list("abcaaz"), list("aabc"))
    assert ranks.tolist() == [1, 2, 3, np.inf, np.inf, np.inf]
    assert cmc(ranks, 4) == pytest.approx(np.array([1, 2, 3, 3]) / 6)


@given(st.integers(0, 10**6))
def test_the_roc_is_that_of_scikit_learn_even_with_ties(seed):
    mates = np.eye(20, dtype=bool)
    scores = (np.random.default_rng(seed).normal(size=mates.shape) + 2 * mates).round(1)
    far, tar = verification_roc(scores, range(20), range(20), points=30)
    their_far, their_tar, _ = roc_curve(mates.ravel(), scores.ravel(), drop_intermediate=False)
    assert tar == pytest.approx([their_tar[their_far <= rate].max() for rate in far])
    assert (far[0], far[-1]) == (1 / 380, 1)
    assert len(far) <= 30


def test_a_failed_probe_is_never_accepted():
    _, tar = verification_roc(np.array([[9, 1, 2, 3], FAILED]), list("ab"), list("abcd"))
    assert set(tar) == {0.5}


def test_a_roc_without_impostors_is_refused():
    with pytest.raises(InputError, match="someone else"):
        verification_roc(np.ones((1, 1)), ["a"], ["a"])


def test_precision_and_recall_with_a_tie_and_a_failure():
    curves = precision_recall(np.array([[9, 5, 5, 0], FAILED]), list("aa"), list("aabb"))
    assert curves.precision * 2 == pytest.approx([1, 1 / 2, 2 / 3, 2 / 4])
    assert curves.recall * 2 == pytest.approx([0.5, 0.5, 1, 1])
    assert curves.break_even.tolist() == [0.5, 0]


def test_query_images_left_out_count_neither_way():
    scores, own = np.array([[9, 7, 1, 5]]), np.array([[True, False, False, False]])
    assert precision_recall(scores, ["a"], list("aaab")).break_even == pytest.approx([2 / 3])
    curves = precision_recall(scores, ["a"], list("aaab"), left_out=own)
    assert curves.break_even == pytest.approx([1 / 2])
    assert curves.precision == pytest.approx([1, 1 / 2, 2 / 3, 2 / 3])


def test_the_interval_is_binomial_and_more_probes_of_the_same_people_do_not_narrow_it():
    hits, people = np.arange(400) < 200, np.arange(400)
    interval = bootstrap_interval(hits, people)
    assert interval == pytest.approx((0.451, 0.549), abs=0.005)
    assert bootstrap_interval(np.repeat(hits, 5), np.repeat(people, 5)) == interval
