import pytest

from sketchdesk.evaluation.cross_validation import Gain, Validation
from sketchdesk.services.models.training import Training
from sketchdesk.store.audit import now


@pytest.mark.parametrize(
    ("weight", "after", "gains", "recommended", "said"),
    [
        (0, 0.52, False, False, "no measurable gain. MCCA uses it, but is not clearly better"),
        (0, 0.3, False, False, "no measurable gain. MCCA uses it, but does worse"),
        (0, 0.9, True, True, "MCCA uses it, and gains from it. Best gains nothing"),
        (0.5, 0.3, False, True, "Best uses it, and gains from it. MCCA uses it, but does worse"),
    ],
)
def test_the_verdict_says_what_the_pairs_bring(weight, after, gains, recommended, said):
    validation = Validation(Gain(0.8, 0.8), Gain(0.5, after), weight, 20, gains)
    training = Training(1, now(), 60, 60, validation)
    assert training.recommended is recommended
    assert said in training.verdict


def test_what_cannot_be_measured_is_not_recommended():
    assert Training(1, now(), 5, 5, None).recommended is False
