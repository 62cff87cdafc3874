import os
from pathlib import Path

import pytest
from hypothesis import settings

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
