"""The names that `import sketchdesk` offers."""

from sketchdesk.core.cases.case import Case, Policy
from sketchdesk.core.cases.reviews import Assessment
from sketchdesk.core.cases.runs import Candidate, Run
from sketchdesk.core.edits import Edits, Stroke
from sketchdesk.core.errors import (
    CancelledError,
    InputError,
    ModelError,
    NoFaceError,
    PolicyError,
    SketchDeskError,
    WorkspaceError,
)
from sketchdesk.core.gallery.filters import Filters
from sketchdesk.core.gallery.people import Details, Person
from sketchdesk.core.queries import Query, Tile
from sketchdesk.intake.tables.options import TableOptions
from sketchdesk.services.faces.probes import open_tile
from sketchdesk.services.search.recording import Origin
from sketchdesk.services.search.searching import Failure
from sketchdesk.services.video.video import Video
from sketchdesk.services.workspace import Workspace

__all__ = [
    "Assessment", "CancelledError", "Candidate", "Case", "Details", "Edits", "Failure", "Filters",
    "InputError", "ModelError", "NoFaceError", "Origin", "Person", "Policy", "PolicyError", "Query",
    "Run", "SketchDeskError", "Stroke", "TableOptions", "Tile", "Video", "Workspace",
    "WorkspaceError", "open_tile",
]  # fmt: skip
