import sys
from types import SimpleNamespace

import pypdfium2

from sketchdesk.reports.registry import KINDS, ExportKind
from tests.reports.sample import words


def test_an_export_first_says_what_it_will_hold(desk, command, workspace, sample, tmp_path):
    desk("search", sample.sketch_of("007"), "--case", "C1", "--top", 3)
    desk("review", 1, "--reviewer", "Ada", "--flag", 1, "--verdict", "lead")
    line = ("export", tmp_path / "a.pdf", "--case", "C1", "--kind", "lead")
    told = desk(*line, "--preview", "--with-paths").json
    assert "File names and paths" in told["holds"]
    assert "Case notes and descriptions" in told["leaves_out"]
    assert not (tmp_path / "a.pdf").exists()
    assert "It will hold:" in command(*line, "--heading", "Northbridge", "-w", workspace.folder).err
    assert "Northbridge Lead sheet" in words(*pypdfium2.PdfDocument(tmp_path / "a.pdf"))


def test_a_new_kind_is_a_module_and_an_entry(desk, sample, tmp_path, monkeypatch):
    def write(dossier, file):
        file.write(dossier.runs[0].candidates[0].person.encode())

    module = SimpleNamespace(write=write, recognises=lambda _: False)
    monkeypatch.setitem(sys.modules, "sketchdesk.reports.toy", module)
    monkeypatch.setitem(KINDS, "toy", ExportKind("toy", ".txt", "Toy", "toy", ("The first id",)))
    desk("search", sample.sketch_of("007"), "--top", 1)
    assert "The first id" in desk("export", tmp_path / "a.txt", "--run", 1).json["holds"]
    assert (tmp_path / "a.txt").read_text() == "007"


def test_the_report_of_a_search_names_candidates_only_if_asked(desk, sample, tmp_path):
    for options, is_named in (((), False), (("--with-names",), True)):
        desk("search", sample.sketch_of("007"), "--export", tmp_path / "a.pdf", *options)
        assert ("Núñez" in words(*pypdfium2.PdfDocument(tmp_path / "a.pdf"))) == is_named
