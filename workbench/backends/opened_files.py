"""Finds out which files a game's Python code reads or imports, other than those of libraries."""

import builtins
import io
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

Stamp = tuple[int, int, int] | None

_LIBRARIES = (Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1])
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


def stamp_of(file: Path) -> Stamp:
    try:
        found = file.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns


def own_file_of(module: object) -> Path | None:
    """Returns None for a library's module."""
    with suppress(AttributeError, TypeError):
        file = Path(object.__getattribute__(module, "__file__")).absolute()  # This wakes no lazy module.
        return None if _is_library(file) else file
    return None


class OpenedFiles:
    def __init__(self) -> None:
        self._modules = set(sys.modules)
        self._known: dict[Path, Stamp] = {}
        self._new: dict[Path, Stamp] = {}

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Wraps `open` for this thread. An audit hook could not be removed, and would slow `deepcopy`."""
        real = open
        thread = threading.current_thread()

        def watched(file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
            if thread is threading.current_thread():
                with suppress(TypeError, ValueError, OSError):  # The file may be a descriptor.
                    self._note(Path(os.fsdecode(file)).absolute(), mode)
            return real(file, mode, *more, **named)

        # A plain function would turn into a method in a class that keeps it as an attribute.
        wrapped: Any = partial(watched)
        builtins.open = io.open = wrapped
        try:
            yield
        finally:
            builtins.open = io.open = real

    def take_new(self) -> dict[Path, Stamp]:
        """Each file has its stamp from when it was first read, or None if it has been written."""
        if len(sys.modules) != len(self._modules):
            modules = sys.modules.copy()
            for file in filter(None, (own_file_of(modules[name]) for name in modules.keys() - self._modules)):
                self._note(file, "r")
            self._modules = set(modules)
        new, self._new = self._new, {}
        return new

    def _note(self, file: Path, mode: str) -> None:
        if not set(mode) <= set("rbt"):
            if self._known.get(file, True):
                self._known[file] = self._new[file] = None
        elif file not in self._known and not _is_library(file):
            stamp = stamp_of(file)
            if stamp and stamp[0]:  # Devices and the files in /proc have no size.
                self._known[file] = self._new[file] = stamp


def _is_library(file: Path) -> bool:
    return any(map(file.is_relative_to, _LIBRARIES)) or not _PACKAGE_FOLDERS.isdisjoint(file.parts)
