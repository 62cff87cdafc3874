import subprocess
import sys
from pathlib import Path

import pytest

from sketchdesk.core.errors import InputError
from sketchdesk.reports.registry import kind_for


def test_the_suffix_picks_the_kind_in_any_case():
    names = [kind_for(Path(name)).name for name in ("Leads 1.2.XLSX", "a.pdf", "a.zip")]
    assert names == ["xlsx", "report", "bundle"]


@pytest.mark.parametrize(
    ("name", "kind", "said"),
    [
        ("leads.doc", None, r"with \.pdf, \.zip, \.csv, \.xlsx, \.json"),
        ("leads.zip", "lead", r"with \.pdf$"),
        ("leads.pdf", "poster", "choose from report, lead, bundle"),
    ],
)
def test_a_wrong_suffix_or_kind_names_the_choices(name, kind, said):
    with pytest.raises(InputError, match=said):
        kind_for(Path(name), kind)


def test_listing_the_kinds_loads_no_writer():
    code = "import sys, sketchdesk.reports.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"typst", "xlsxwriter", "cv2", "PIL"} & set(loaded)
