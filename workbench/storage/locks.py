"""Lets one window or command at a time work on a file."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from workbench.folders import cache_folder
from workbench.model.errors import InputError


@contextmanager
def locked(path: Path, patience: float = 10) -> Iterator[None]:
    """It waits for `patience` seconds. A lock ends with its process, so a kill leaves none behind."""
    from filelock import FileLock, Timeout  # slow to import, and most commands lock nothing

    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(cache_folder() / "locks" / name, patience, thread_local=False))
        except Timeout:
            raise InputError(f"{path} is in use by another window or command; stop that one first") from None
        except (OSError, NotImplementedError):  # a cache that takes no locks is no reason to refuse a save
            pass
        yield
