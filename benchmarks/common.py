"""Options, timing and printing, shared by the benchmarks."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.peer import Peer

COMMAND = [sys.executable, "-m", "sketchdesk"]


def options(description, *parts):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder with cufsf, lfw and the other sets")
    parser.add_argument("--peer", type=lambda path: Peer(Path(path)), help="see benchmarks/peer.py")
    parser.add_argument("--model", type=Path, help="a network to add, such as dlib's .dat file")
    parser.add_argument("--work", type=Path, default=Path("build/benchmarks"))
    if parts:
        parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parsed = parser.parse_args()
    parsed.work.mkdir(parents=True, exist_ok=True)
    return parsed


def show(name, value):
    print(f"{name:<72} {value}", flush=True)


def seconds(work, *arguments, **keywords):
    start = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - start


def median_ms(work, items):
    return 1000 * statistics.median(seconds(work, item) for item in items)


def command(*arguments):
    """Run the command line; skipped inputs are not a failure."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 3):
        raise RuntimeError(done.stderr)
    return done.stdout


def in_child(module, *arguments):
    """What another benchmark module measures in a fresh process."""
    line = [sys.executable, "-m", f"benchmarks.{module}", *map(str, arguments)]
    return json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)


def peak_memory_mb():
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000


def images(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def linked(folder, paths, root):
    """A folder of links to some of the files below `root`, laid out as they are there."""
    for path in paths:
        link = folder / path.relative_to(root)
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.exists():
            link.symlink_to(path.resolve())
    return folder
