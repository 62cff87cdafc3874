"""Tell a network share from a local disk."""

import sys
from pathlib import Path

import psutil

_NETWORK_KINDS = {
    "nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "afs", "ceph", "lustre", "davfs",
    "fuse.sshfs", "fuse.rclone", "fuse.glusterfs", "fuse.gvfsd-fuse", "fuse.s3fs",
}  # fmt: skip


def is_on_network(folder: Path) -> bool:
    folder = folder.resolve()
    if sys.platform == "win32":  # a mapped drive resolves to its share's name
        return folder.drive.startswith("\\\\") and not folder.drive.endswith(":")
    mounts = [
        one for one in psutil.disk_partitions(all=True) if folder.is_relative_to(one.mountpoint)
    ]
    nearest = max(reversed(mounts), key=lambda one: len(one.mountpoint), default=None)
    return nearest is not None and nearest.fstype in _NETWORK_KINDS
