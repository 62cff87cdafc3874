import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from sketchdesk import Workspace
from tests.sample import Sample

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def research_data():
    """The research sets, which cannot be shipped."""
    beside = Path(__file__).parents[2] / "shared/data"
    folder = Path(os.environ.get("SKETCHDESK_DATA", beside))
    if not folder.is_dir():
        pytest.skip("needs the research data sets: set SKETCHDESK_DATA")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test reads or writes the real user's folders, or downloads anything."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("DATA", "CACHE", "CONFIG"):
            patch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))
        patch.setenv("SKETCHDESK_OFFLINE", "1")
        yield home


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    """Copies of one workspace would otherwise share a ledger of expungements between tests."""
    folder = tmp_path_factory.mktemp("data")
    for variable in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(folder))
    return folder


@pytest.fixture(params=["workspace", "backup"])
def released(request, tmp_path):
    """A folder that holds what release 0.1.0 stored, as format_1/make.py describes it."""
    stored = Path(__file__).with_name("format_1")
    shutil.unpack_archive(stored / "workspace.zip", tmp_path / "workspace")
    if request.param == "backup":
        live = [tmp_path / "workspace"]
        Workspace.restore(stored / "backup.zip", tmp_path / "backup", expungements=live)
    return tmp_path / request.param


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return Sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture
def empty_workspace(tmp_path):
    with Workspace(tmp_path / "workspace") as workspace:
        yield workspace


@pytest.fixture(scope="session")
def enrolled_folder(sample, tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("enrolled")) as workspace:
        workspace.enroll(sample.photos, table=sample.table)
    return workspace.folder


@pytest.fixture
def workspace(enrolled_folder, tmp_path):
    """The sample's people, enrolled with their table."""
    shutil.copytree(enrolled_folder, tmp_path / "gallery-workspace")
    with Workspace(tmp_path / "gallery-workspace") as workspace:
        yield workspace
