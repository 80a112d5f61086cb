"""Where the workbench keeps its files: two in each project, and the rest in the user's own folders."""

import os
from pathlib import Path

import platformdirs

PROJECT_FILE = "workbench.toml"
BASELINE_FILE = "workbench.baseline.json"
_NAME = "behaviour-workbench"


def home_folder() -> Path:
    """Returns the folder for the user's own files, unsaved work and the window's layout."""
    return Path(os.environ.get("WORKBENCH_HOME") or platformdirs.user_data_dir(_NAME, False)).resolve()


def cache_folder() -> Path:
    """Returns the folder for compiled games, kept results and locks. It is safe to delete."""
    return Path(os.environ.get("WORKBENCH_CACHE") or platformdirs.user_cache_dir(_NAME, False)).resolve()
