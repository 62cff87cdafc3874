"""Prepare photos on a Dask cluster."""

import ipaddress
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from sketchdesk import __version__
from sketchdesk.core.errors import InputError, SketchDeskError
from sketchdesk.core.weights import checksums
from sketchdesk.services.faces.extraction import Prepared, prepare

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


class ClusterError(SketchDeskError):
    """The cluster cannot be used. What was enrolled so far is kept."""


def check_address(address: str) -> None:
    """Photos must not cross a network in the clear."""
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        scheme, host, port = parts.scheme, parts.hostname, parts.port
        # Dask reads addresses its own way, so anything besides a host and a port could mislead.
        is_plain = not (parts.path or parts.query or parts.fragment or "@" in address)
    except ValueError:
        scheme, host, port, is_plain = "", None, None, False
    if scheme not in ("tcp", "tls") or not (host and port and is_plain):
        raise InputError(f"{address!r} is not a scheduler's address: write tls://HOST:PORT")
    if scheme != "tls" and not _is_loopback(host):
        raise InputError(
            f"the scheduler {address} is not on this machine, so photos may only be sent to it "
            "over TLS: use a tls:// address"
        )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _edition() -> tuple[str, dict[str, str]]:
    return __version__, checksums()


def _prepare_alike(data: bytes, edition: tuple[str, dict[str, str]]) -> Prepared:
    if edition != _edition():
        raise ClusterError(f"a worker has another SketchDesk release or models than {edition[0]}")
    return prepare(data)


@contextmanager
def cluster(address: str) -> Iterator[tuple[Callable[[bytes], Prepared], int]]:
    """A `prepare` that runs on the workers, and how many calls of it keep them busy."""
    check_address(address)
    client = _connect(address)

    def prepare_there(data: bytes) -> Prepared:
        try:
            future = client.submit(_prepare_alike, data, _edition(), pure=False)
            while not _finished(future):
                client.wait_for_workers(1, _WORKER_SECONDS)
            result: Prepared = future.result()
        except SketchDeskError:
            raise
        except Exception as error:  # Dask's failures share no narrower base
            raise ClusterError(f"the cluster at {address} failed: {error}") from error
        return result

    with client:
        workers = client.scheduler_info(n_workers=-1)["workers"]
        if not workers:
            raise ClusterError(f"the scheduler at {address} has no workers")
        for worker in workers:
            check_address(worker)
        yield prepare_there, min(3 * sum(one["nthreads"] for one in workers.values()), 256)


def _finished(future: Any) -> bool:
    try:
        future.exception(timeout=2)
    except TimeoutError:
        return False
    return True


def _connect(address: str) -> Any:
    try:
        from distributed import Client, Security
    except ImportError as error:
        raise ClusterError(
            'a cluster needs the extra "cluster": pip install ".[cluster]"'
        ) from error
    # Dask logs tracebacks for what reaches the user as a ClusterError anyway.
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # Made in two steps, since a client that fails to connect must be closed, or exiting hangs.
    client: Any = Client.__new__(Client)
    settings: Any = Security
    if address.startswith("tls:") and not settings().tls_ca_file:
        raise ClusterError("Dask's configuration names no TLS certificates: see docs/import.md")
    try:
        client.__init__(
            address, timeout=_CONNECT_SECONDS, set_as_default=False, direct_to_workers=False
        )
    except Exception as error:
        with suppress(Exception):
            client.close()
        raise ClusterError(f"cannot use the scheduler at {address}: {error}") from error
    return client
