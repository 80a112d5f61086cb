"""Paths as people write them, and reading, writing and locking, so that no failure leaves half a file."""

import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from workbench.folders import cache_folder
from workbench.model.errors import InputError, located, quoted

MAX_BYTES = 1_000_000  # This limits a file that people edit.
MAX_KEPT_BYTES = 30_000_000  # This limits a file that only the workbench writes.

_TEMPORARY = ".workbench-{}.tmp"
_ABANDONED_SECONDS = 24 * 3600


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
        _require_within(limit, content)
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it again with the encoding UTF-8") from None


def write_text(path: Path, text: str, limit: int = MAX_BYTES) -> None:
    """Keeps to the same limit as reading, so that whatever is saved opens."""
    with located(f"{path}: cannot write it"):
        _require_within(limit, text.encode(errors="replace"))
    write_together({path: text})


def write_together(texts: Mapping[Path, str]) -> None:
    """Puts no file in place until there has been room for all."""
    with ExitStack() as stack:
        for path, text in texts.items():
            file = stack.enter_context(replacing(path))
            file.write(text)
            file.flush()


def rename_without_replacing(old: Path, new: Path) -> None:
    """Claims the new name first, since on Unix a plain rename would replace a file of that name."""
    with ExitStack() as undo:
        is_recased = new.name.lower() == old.name.lower() and new.exists() and new.samefile(old)
        if not is_recased:
            new.touch(exist_ok=False)
            undo.callback(new.unlink)
        old.replace(new)
        undo.pop_all()


def require_free(path: Path, force: bool) -> None:
    """Refuses to replace a file without `force`. Call it before the work, so that a refusal comes at once."""
    if not force and (path := path.expanduser()).is_file() and path.stat().st_size:
        raise InputError(f"{path} is already there; name another file, or use --force to replace it")


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Opens a file that replaces `path` only once it is whole and on the disk. Bytes go to its `buffer`."""
    path = path.expanduser()
    try:
        if path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
        else:
            yield from _replace(path.resolve())
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
    except UnicodeEncodeError:
        raise InputError(f"{path}: cannot write it: a name in it is not UTF-8 text; type it again") from None


def _replace(path: Path) -> Iterator[TextIO]:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(0, "the file is read-only")
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_files(path.parent)
    temporary = path.with_name(_TEMPORARY.format(secrets.token_hex(6)))
    try:
        with temporary.open("x", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _remove_abandoned_files(folder: Path) -> None:
    """A killed process leaves its temporary file behind. A recent one may belong to a running process."""
    for temporary in folder.glob(_TEMPORARY.format("[0-9a-f]" * 12)):
        with suppress(OSError):
            if time.time() - temporary.stat().st_mtime > _ABANDONED_SECONDS:
                temporary.unlink()


def _require_within(limit: int, content: bytes) -> None:
    if len(content) > limit:
        raise InputError(f"the file is over the limit of {limit // 1_000_000} MB")


@contextmanager
def locked(path: Path, timeout: float = 10) -> Iterator[None]:
    """Lets one window or command at a time work on a file, and waits `timeout` seconds for its turn.

    A lock ends with its process, so a kill leaves none behind.
    """
    from filelock import FileLock, Timeout  # It is slow to import, and most commands lock nothing.

    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(cache_folder() / "locks" / name, timeout, thread_local=False))
        except Timeout:
            raise InputError(f"{path} is in use by another window or command; stop that one first") from None
        except (OSError, NotImplementedError):  # A cache without locks is no reason to refuse a save.
            pass
        yield


def typed_path(typed: str | Path) -> Path:
    """Checks a path and expands its `~`. The rest stays as typed, so that messages call it that."""
    real_path(typed)
    return Path(typed).expanduser()


def real_path(typed: str | Path, base: Path | None = None) -> Path:
    """Follows `~` and links, so that the path shows where files would really go."""
    try:
        return ((base or Path()) / Path(typed).expanduser()).resolve()
    except (OSError, RuntimeError, ValueError):
        raise InputError(f"{quoted(str(typed))} is not a possible path; type another") from None


def stored_path(text: str, folder: Path | None) -> Path:
    """Resolves a path that a file in `folder` gives. It may have been written on Windows."""
    return real_path(text.replace("\\", "/"), folder)


def in_any_case(folder: Path, name: str) -> Path:
    """Returns the file that Windows and macOS would take `name` for, or else `name` as it is given."""
    if not os.path.lexists(folder / name):
        with suppress(OSError, ValueError):
            name = min((each for each in os.listdir(folder) if each.lower() == name), default=name)  # noqa: PTH208
    return folder / name


def files_under(folder: Path, suffix: str) -> list[Path]:
    """Lists the files at any depth, apart from hidden ones."""
    paths = folder.rglob("*")
    return sorted(path for path in paths if path.suffix.lower() == suffix and not path.name.startswith("."))
