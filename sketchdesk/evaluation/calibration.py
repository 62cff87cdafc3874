"""Find out on the user's own gallery how much an added model should count."""

from collections.abc import Sequence

from sketchdesk.core.progress import Progress
from sketchdesk.evaluation.cross_validation import Pair
from sketchdesk.matching.channels import Faces
from sketchdesk.matching.identity import Calibration, IdentityModel


def calibrate(
    model: IdentityModel, faces: Faces, solved: Sequence[Pair], progress: Progress
) -> Calibration:
    return Calibration(photos=int(faces.allowed.sum()))
