"""Download a model that the user asked for. With a named cluster, this is all the network use."""

import logging
import os
from pathlib import Path
from typing import Any

from tqdm import tqdm

from sketchdesk.core.errors import CancelledError, ModelError
from sketchdesk.core.progress import Progress
from sketchdesk.matching.models.manifest import Manifest

_STATUSES = {
    401: "the hub has no public model of that name, or wants you to sign in",
    403: "access was refused, by the hub or by a filter on your network",
    404: "the hub has no such model, or the model has no file {file}",
    407: "your network's proxy wants a user name and password, which go in HTTPS_PROXY",
    429: "the hub has had too many requests, and asks you to try later",
}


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
        raise ModelError(
            f"{manifest.hub} could not be downloaded: {_cause(error, manifest)}. Instead, {by_hand}"
        ) from error


def _cause(error: BaseException, manifest: Manifest) -> str:
    """The client calls a refusal a bad connection, and keeps the true error as its cause."""
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    for one in chain:
        status = getattr(getattr(one, "response", None), "status_code", None)
        # A proxy that refuses an HTTPS connection gives no response, only its status line.
        if type(one).__name__ == "ProxyError" and str(one)[:3].isdigit():
            status = int(str(one)[:3])
        if status:
            meaning = _STATUSES.get(status, "the server reported a fault")
            return f"{meaning.format(file=manifest.file)} (HTTP {status})"
    return (str(chain[-1]).strip() or type(chain[-1]).__name__).splitlines()[0].rstrip(".")
