"""The per-user folders."""

from pathlib import Path

import platformdirs


def default_workspace() -> Path:
    return platformdirs.user_data_path("sketchdesk", appauthor=False) / "workspace"


def demo_folder() -> Path:
    return platformdirs.user_cache_path("sketchdesk", appauthor=False) / "demo"


def ledger_folder() -> Path:
    return default_workspace().with_name("expungements")
