"""Files that leave the workspace, backups and erasure."""
