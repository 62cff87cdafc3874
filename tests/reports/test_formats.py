import subprocess
import sys
from pathlib import Path

import pytest

from sketchdesk.core.errors import InputError
from sketchdesk.reports import FORMATS, format_for
from tests.reports import sample
from tests.reports.sample import write_report


def test_the_suffix_picks_the_format_in_any_case():
    assert format_for(Path("Leads 1.2.XLSX")) is FORMATS[".xlsx"]


@pytest.mark.parametrize("name", ["leads.doc", "leads"])
def test_an_unknown_suffix_names_the_choices(name, tmp_path):
    with pytest.raises(InputError, match=r"\.csv, \.xlsx, \.json, \.pdf, \.zip"):
        write_report(sample.dossier(), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_failure_keeps_the_older_file_and_leaves_nothing_else(suffix, tmp_path):
    path = tmp_path / f"leads{suffix}"
    path.write_bytes(b"older")
    unwritable = sample.dossier(runs=(sample.run(sample.named("ab")), object()))
    with pytest.raises((AttributeError, TypeError), match="object"):
        write_report(unwritable, path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"older"


def test_listing_the_formats_loads_no_writer():
    code = "import sys, sketchdesk.reports; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"typst", "xlsxwriter", "fontTools", "cv2", "PIL"} & set(loaded)


def test_each_format_knows_its_own_files_and_no_others(tmp_path):
    for suffix in FORMATS:
        write_report(sample.dossier(), tmp_path / f"a{suffix}")
    for suffix, one in FORMATS.items():
        known = [path.suffix for path in tmp_path.iterdir() if one.kind.recognises(path)]
        assert known == [suffix]
