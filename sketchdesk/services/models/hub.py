"""Download a model that the user asked for. With a named cluster, this is all the network use."""

import logging
import os
from pathlib import Path
from typing import Any

from tqdm import tqdm

from sketchdesk.core.errors import CancelledError, ModelError
from sketchdesk.core.progress import Progress
from sketchdesk.matching.models.manifest import Manifest


def download(manifest: Manifest, folder: Path, progress: Progress) -> Path:
    by_hand = f"fetch {manifest.file} on another machine, and add it from a folder"
    if os.environ.get("SKETCHDESK_OFFLINE", "0") not in ("", "0"):
        raise ModelError(f"SKETCHDESK_OFFLINE forbids downloads: {by_hand}")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_XET"] = "1"
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # its retries are not news

    class Bar(tqdm):  # type: ignore[type-arg]
        def display(self, *_: Any, **__: Any) -> None:
            progress.report(
                f"Downloading {manifest.name}", int(self.n) // 1000, int(self.total or 0) // 1000
            )

    try:
        return Path(
            hf_hub_download(
                manifest.hub or "",
                manifest.file,
                local_dir=folder,
                endpoint=os.environ.get("HF_ENDPOINT"),
                token=False,
                tqdm_class=Bar,
            )
        )
    except CancelledError:
        raise
    except Exception as error:  # the hub's, HTTP's and the file system's errors share no base
        cause = str(error).strip().splitlines()[0] if str(error).strip() else type(error).__name__
        raise ModelError(
            f"{manifest.hub} could not be downloaded ({cause}). Instead, {by_hand}"
        ) from error
