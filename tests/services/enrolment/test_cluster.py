import json
import socket
import time

import pytest

from sketchdesk import InputError, Workspace
from sketchdesk.services.enrolment.cluster import check_address
from tests.support import At, finished, python

# Dask looks up the machine's outward address, which a test on loopback has no use for.
GUARDED = """
import sys
from tests.guard import block_network
refused = block_network(allow_loopback=True)
import distributed.utils
distributed.utils._get_ip = lambda *_, **__: "127.0.0.1"
"""
SERVER = f"""{GUARDED}
import asyncio
from distributed import Scheduler, Worker
async def serve(file, role):
    where = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0")
    if role == "scheduler":
        server = await Scheduler(port=0, scheduler_file=file, **where)
    else:
        server = await Worker(scheduler_file=file, nthreads=1, local_directory=role, **where)
    print(server.address, flush=True)
    await server.finished()
asyncio.run(serve(*sys.argv[1:]))
"""
COMMAND = """
import sys
from tests.guard import block_network
refused = block_network(allow_loopback=sys.argv[1] == "loopback")
from sketchdesk.cli.main import run
status = run(sys.argv[2:], None)
print(refused)
sys.exit(status)
"""


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the two workers' processes."""
    roles = "scheduler", tmp_path / "one", tmp_path / "two"
    temporary = {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    servers = [python("-c", SERVER, tmp_path / "address", role, **temporary) for role in roles]
    try:
        addresses = [server.stdout.readline().strip() for server in servers]
        assert all(one.startswith("tcp://127.0.0.1:") for one in addresses)
        yield addresses[0], servers
    finally:
        for server in servers:
            server.kill()
            server.communicate()


def stored(workspace):
    files = sorted(workspace.folder.glob("**/*.bin"))
    return list(workspace.people()), [path.read_bytes() for path in files]


def test_a_cluster_gives_the_same_results_though_a_worker_dies(
    cluster, workspace, sample, tmp_path
):
    address, (scheduler, first, second) = cluster
    with Workspace(tmp_path / "clustered") as clustered:
        progress = At("Enrolling", 3, first.kill)
        report = clustered.enroll(
            sample.photos, table=sample.table, scheduler=address, progress=progress
        )
        assert (report.enrolled, first.wait(5) != 0) == (24, True)
        assert stored(clustered) == stored(workspace)

    (tmp_path / "bad.jpg").write_bytes(b"\xff\xd8\xff and no more")
    arguments = "-c", COMMAND, "loopback", "enroll", "--scheduler", address, "-w", clustered.folder
    out, err = finished(python(*arguments, tmp_path / "bad.jpg", sample.blank(), "--json"), 3)
    report, refused = out.splitlines()
    local = workspace.enroll(tmp_path / "bad.jpg", sample.blank()).skipped
    assert (json.loads(report)["skipped"], refused, err) == ([*map(vars, local)], "[]", "")

    second.kill()
    time.sleep(0.2)
    _, err = finished(python(*arguments, sample.photo_of("101", 0)), 1)
    assert err == f"sketchdesk: the scheduler at {address} has no workers\n"
    assert scheduler.poll() is None


def test_a_scheduler_that_dies_gives_one_line_and_keeps_the_work(cluster, sample, tmp_path):
    address, (scheduler, *_) = cluster
    script = f"""{GUARDED}
import os
from sketchdesk.cli.context import ProgressBar
from sketchdesk.cli.main import run
from tests.support import At
ProgressBar.report = At("Enrolling", 2, lambda: os.kill({scheduler.pid}, 9)).report
sys.exit(run(sys.argv[1:], None))
"""
    arguments = "enroll", sample.photos, "--scheduler", address, "-w", tmp_path / "w"
    _, err = finished(python("-c", script, *arguments), 1, seconds=100)
    assert err.startswith(f"sketchdesk: the cluster at {address} failed")
    assert err.count("\n") == 1
    with Workspace(tmp_path / "w") as workspace:
        assert 2 <= len(workspace.people()) == 24 - workspace.imports.resume(1).enrolled


@pytest.mark.parametrize(("scheme", "cause"), [("tcp", "cannot use"), ("tls", "certificates")])
def test_a_scheduler_that_cannot_be_reached_gives_one_line(sample, tmp_path, scheme, cause):
    script = f"import sketchdesk.services.enrolment.cluster as c; c._CONNECT_SECONDS = 0.3{COMMAND}"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}"
        arguments = "enroll", sample.photos, "-w", tmp_path, "--scheduler", address
        _, err = finished(python("-c", script, "loopback", *arguments), 1, seconds=18)
    assert (err.count("\n"), cause in err) == (1, True)


def test_another_machine_is_refused_without_tls_before_any_connection(sample, tmp_path):
    arguments = "enroll", sample.photos, "-w", tmp_path, "--scheduler", "tcp://192.0.2.1:8786"
    out, err = finished(python("-c", COMMAND, "nothing", *arguments), 1)
    assert (out, "only be sent to it over TLS" in err) == ("[]\n", True)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        *((one, None) for one in ("127.0.0.1:1", "tcp://localhost:1", "[::1]:1", "tls://a.test:1")),
        *((one, "over TLS") for one in ("a.test:1", "127.0.0.1.a.test:1", "0.0.0.0:1")),
        *((one, "not a scheduler's") for one in ("ws://127.0.0.1:1", "tls://a.test", "a:b")),
        ("tcp://a.test:1@127.0.0.1:1", "not a scheduler's"),
        ("tcp://127.0.0.1:1/a.test:1", "not a scheduler's"),
    ],
)
def test_addresses(address, cause):
    if cause is None:
        assert check_address(address) is None
    else:
        with pytest.raises(InputError, match=cause):
            check_address(address)
