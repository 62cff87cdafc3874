import json
import os
import sys

import pytest

from tests.support import finished, python

ROUNDS = int(os.environ.get("SKETCHDESK_KILLS", "25"))


@pytest.mark.skipif(sys.platform != "linux", reason="the harness forks")
def test_kill_9_loses_and_doubles_nothing(tmp_path):
    harness = python("-m", "tests.services.kills", tmp_path, ROUNDS)
    rounds = [
        json.loads(line) for line in finished(harness, seconds=120 + 10 * ROUNDS)[0].splitlines()
    ]
    midway = [name for name, was_unfinished in rounds if was_unfinished]
    assert len(rounds) == ROUNDS
    assert set(midway) == {"enrol", "train", "index", "expunge", "restore"}
    assert len(midway) > 0.7 * ROUNDS
