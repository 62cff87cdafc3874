"""The Python API: a workspace and its topics."""
