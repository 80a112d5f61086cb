"""Where the workbench keeps a user's own files, outside any project."""

import os
from pathlib import Path

import platformdirs

_NAME = "behaviour-workbench"


def home_folder() -> Path:
    """Returns the folder for the user's own files, unsaved work and the window's layout."""
    return Path(os.environ.get("WORKBENCH_HOME") or platformdirs.user_data_dir(_NAME, False)).resolve()


def cache_folder() -> Path:
    """Returns the folder for compiled games, kept results and locks. It is safe to delete."""
    return Path(os.environ.get("WORKBENCH_CACHE") or platformdirs.user_cache_dir(_NAME, False)).resolve()
