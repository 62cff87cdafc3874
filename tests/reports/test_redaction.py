import pytest

from sketchdesk.reports.redaction import NAME, PATH, Redaction
from tests.reports.sample import candidate, dossier, run

PEOPLE = [
    candidate(1, "Brown, Thomas"),
    candidate(2, "王伟"),
    candidate(3, None, person="Ida_Marsh"),
    candidate(4, "Ann Okafor"),
]
WHOLE = dossier(run(PEOPLE, probe_name="/cases/stone/sketch.jpg"), extras=frozenset())


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Closer than Thomas Brown.", f"Closer than {NAME}."),
        ("Not thomas brown, nor Marsh", f"Not {NAME}, nor {NAME}"),
        ("Brown hair and brown eyes.", "Brown hair and brown eyes."),
        ("比王伟更像", f"比{NAME}更像"),
        ("Okafor agrees.", "Okafor agrees."),
        (r"See C:\scans\a.png and /home/kim/b", f"See {PATH} and {PATH}"),
        ("As in /cases/stone/sketch.jpg, 3/4 view", "As in Image 1, 3/4 view"),
    ],
)
def test_what_a_reviewer_wrote_loses_paths_and_uninvolved_names(written, shown):
    assert Redaction(WHOLE, []).text(written) == shown


def test_an_id_shows_only_if_it_cannot_be_a_name():
    shown = [Redaction(WHOLE, [], ["004"]).identity(one) for one in PEOPLE]
    assert shown == [("001", ""), ("002", ""), ("", ""), ("004", "Ann Okafor")]
