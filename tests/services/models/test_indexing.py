"""A search is never wrong because a file of templates is damaged, cut, missing or out of date."""

import shutil

import numpy as np
import pytest

from sketchdesk import CancelledError, Query, Workspace
from sketchdesk.matching.methods import best, method
from sketchdesk.services.models import descriptions, indexing, model_set
from sketchdesk.services.models.stored_faces import StoredFaces


def listed(workspace, image, **options):
    run = workspace.search(image, top=3, **options)
    return [(one.person, one.score) for one in run.candidates]


def damage(path, how):
    data = np.fromfile(path, np.uint8)
    row = len(data) // 25
    if how == "deleted":
        path.unlink()
        return
    if how == "shifted":
        data = np.roll(data, row)
    elif how == "cut":
        data = data[: 5 * row + 9]
    elif how == "zeroed":
        data[:] = 0
    else:
        data[7 * row : 7 * row + row // 2] ^= 0x80
    path.write_bytes(data.tobytes())


@pytest.fixture
def shortlisted(monkeypatch):
    """As in a large gallery, where the codes decide who is scored at all."""
    monkeypatch.setattr(model_set, "shortlist_size", lambda photos: 8)
    monkeypatch.setattr(best, "SLOW_SHORTLIST", 6)


@pytest.mark.parametrize("name", ["templates.bin", "codes.bin"])
@pytest.mark.parametrize("how", ["one row", "zeroed", "cut", "deleted", "shifted"])
def test_damage_is_repaired_before_it_is_ranked(workspace, sample, shortlisted, name, how):
    before = listed(workspace, sample.sketch_of("007"))
    (path,) = workspace.folder.glob(f"templates/*/{name}")
    sound = path.read_bytes()
    workspace._store.close_files()
    damage(path, how)
    assert listed(workspace, sample.sketch_of("007")) == before
    assert path.read_bytes()[len(sound) // 25 :] == sound[len(sound) // 25 :]


def test_a_template_that_the_first_checks_miss_is_repaired_when_read(
    workspace, sample, monkeypatch
):
    before = listed(workspace, sample.sketch_of("007"))
    workspace.close()
    monkeypatch.setattr(indexing, "_SPOT_CHECKS", 0)
    damage(next(workspace.folder.glob("templates/*/templates.bin")), "one row")
    with Workspace(workspace.folder) as again:
        assert listed(again, sample.sketch_of("007")) == before
        assert "1 damaged template" in again.audit("damaged")[0].text


def test_a_template_that_cannot_be_rebuilt_is_warned_of(workspace, sample):
    workspace.close()
    shutil.rmtree(workspace.folder / "originals")
    (workspace.folder / "thumbnails.bin").unlink()
    damage(next(workspace.folder.glob("templates/*/templates.bin")), "one row")
    with Workspace(workspace.folder) as again:
        for _ in range(2):
            notes = again.search(sample.sketch_of("007")).notes
            assert any("1 photo could not be compared" in note for note in notes)


def test_indexing_again_shows_progress_and_resumes_where_it_stopped(workspace, sample, monkeypatch):
    class Stops(list):
        def report(self, stage, done=0, total=0):
            if stage == indexing.INDEXING:
                self.append((done, total))
                if len(self) == 3:
                    raise CancelledError

    before = listed(workspace, sample.sketch_of("007"))
    workspace.close()
    next(workspace.folder.glob("templates/*")).rename(old := workspace.folder / "templates/older")
    monkeypatch.setattr(indexing, "_BATCH", 8)
    with Workspace(workspace.folder) as again:
        with pytest.raises(CancelledError):
            again.maintain(seen := Stops())
        assert (again.pending(), old.exists()) == (True, True)
        assert listed(again, sample.sketch_of("007"), progress=seen) == before
        assert seen == [(0, 24), (8, 24), (16, 24), (16, 24)]
        assert (again.pending(), old.exists()) == (False, False)


@pytest.mark.parametrize("method", ["mcca", "cica"])
def test_the_slow_methods_read_each_photo_once(workspace, sample, shortlisted, monkeypatch, method):
    def search():
        return listed(workspace, sample.sketch_of("007"), method=method)

    read, face = [], StoredFaces.face
    monkeypatch.setattr(StoredFaces, "face", lambda *given: read.append(given) or face(*given))
    first = search()
    read.clear()
    assert (search(), read) == (first, [])
    (path,) = workspace.folder.glob("ensembles/rows.*")
    path.write_bytes(path.read_bytes().replace(b"\1", b"\2"))
    assert search() == first
    monkeypatch.setattr(descriptions, "SLOTS", 2)
    assert search() == search() == first
    workspace.expunge("012", "court order")
    assert not path.exists()


@pytest.mark.usefixtures("shortlisted")
def test_a_batch_saves_what_cica_reads_until_an_expungement(workspace, sample, monkeypatch):
    sketches = [sample.sketch_of(person) for person in ("003", "007", "011")]
    query = Query((), method="cica", top=1)
    first = workspace.search(sketches[2], method="cica", top=1)
    assert len(list(workspace.searching.each(sketches[:2], query))) == 2
    with monkeypatch.context() as patch:
        patch.setattr(method, "crop_of", None)
        assert workspace.search(sketches[2], method="cica", top=1).candidates == first.candidates
        assert len(workspace.search(sketches[2], method="cica", top=24).candidates) == 24
    assert list(workspace.folder.glob("ensembles/rows.*"))
    workspace.expunge("007", "order")
    assert not list(workspace.folder.glob("ensembles/rows.*"))
