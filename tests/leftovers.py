"""Search every byte of a workspace for what is left of a person."""

import subprocess
import sys
import zlib

import numpy as np

from tests.support import sql

# A process loses its SQLite locks when it closes the database file, so another one reads it.
_CAT = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"


def _bytes_of(path):
    if path.name.startswith("workspace.sqlite"):
        return subprocess.check_output([sys.executable, "-S", "-c", _CAT, path])
    return path.read_bytes()


def _inflated(data):
    """Whatever unpacks from each place where a run's record may begin, live or not."""
    start = -1
    while (start := data.find(b"\x78\x01", start + 1)) >= 0:
        stream = zlib.decompressobj()
        try:
            for at in range(start, min(start + 8192, len(data)), 64):
                yield stream.decompress(data[at : at + 64])
        except zlib.error:
            pass


def everything_in(folder):
    parts = sql(folder, "SELECT record FROM runs")
    parts = [zlib.decompress(record) for (record,) in parts]
    for path in folder.rglob("*"):
        data = _bytes_of(path) if path.is_file() else b""
        parts += [str(path.relative_to(folder)).encode(), data]
        if path.name.startswith("workspace.sqlite"):
            parts.append(b"".join(_inflated(data)))
    return b"\n".join(parts)


def traces_of(workspace, person):
    """By description: bytes that must be in the workspace now, and nowhere after an expungement."""
    traces, last = {}, sql(workspace.folder, "SELECT max(key) FROM photos")[0][0]
    for photo in workspace.gallery.person(person).photos:
        original = workspace.gallery.tile(photo.key).data
        own = {
            "original": original[len(original) // 2 :][:48],
            "hash": photo.sha256.encode(),
            "raw hash": bytes.fromhex(photo.sha256),
            "points": np.array(photo.points, "<f4").tobytes(),
            "thumbnail": workspace.gallery.thumbnail(photo.key)[-48:],
        }
        for path in workspace.folder.glob("templates/*/*.bin"):
            rows = np.fromfile(path, np.int8).reshape(last + 1, -1)
            own[f"{path.parent.name}/{path.name}"] = rows[photo.key, :64].tobytes()
        traces |= {f"photo {photo.key}: {what}": data for what, data in own.items()}
    return traces


def found_in(folder, traces):
    data = everything_in(folder)
    return [what for what, trace in traces.items() if trace in data]
