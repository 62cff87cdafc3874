"""The `sketchdesk` command: the one place that knows both the window and the command line."""

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path


def _open_window(workspace: Path | None, sketches: Sequence[Path]) -> int:
    from sketchdesk.gui.launch import launch

    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # Qt would swallow the interruption
    return launch(workspace, sketches)


def use_one_thread_per_task() -> None:
    """Work is spread over the cores by image, so the libraries' own threads only get in the way."""
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")


def main() -> int:
    use_one_thread_per_task()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as tidily as for Ctrl+C
    from sketchdesk.cli.main import run

    return run(sys.argv[1:], _open_window)


if __name__ == "__main__":
    sys.exit(main())
