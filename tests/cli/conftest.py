import json
from dataclasses import dataclass

import pytest

from sketchdesk.cli.main import run


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (only,) = self.lines
        return only


@pytest.fixture
def command(capsys):
    """Runs a command, and insists on its exit status and on words that a user can act on."""

    def run_command(*arguments, status=0):
        try:
            returned = run([*map(str, arguments)], open_window=None)
        except SystemExit as stop:
            returned = stop.code
        result = Result(returned, *capsys.readouterr())
        assert result.status == status, result.err
        assert "unexpected" not in result.err
        return result

    return run_command


@pytest.fixture
def desk(command, workspace):
    """Runs a command on the sample's workspace, with --json."""
    return lambda *arguments, status=0: command(
        *arguments, "-w", workspace.folder, "--json", status=status
    )
