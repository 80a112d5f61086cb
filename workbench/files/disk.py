"""Reading and writing text, so that a failure is a message and never half a file."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from workbench.model.errors import InputError

MAX_BYTES = 1_000_000


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise InputError(f"the file is over the limit of {limit // 1_000_000} MB")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it again with the encoding UTF-8") from None


def require_free(path: Path, force: bool) -> None:
    """Call it before the work, so that a refusal comes at once."""
    if not force and (path := path.expanduser()).is_file() and path.stat().st_size:
        raise InputError(f"{path} is already there; name another file, or use --force to replace it")


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A file that replaces `path` only once it is whole and on the disk. Bytes go to its `buffer`."""
    path = path.expanduser()
    try:
        if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
        else:
            yield from _replace(path.resolve())
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None


def _replace(path: Path) -> Iterator[TextIO]:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(0, "the file is read-only")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
