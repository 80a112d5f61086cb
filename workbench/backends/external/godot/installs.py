"""Finds a Godot that can play the add-on, and runs it for an errand that is not a match."""

import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from subprocess import STDOUT

from workbench.backends.cancellation import CancelToken
from workbench.backends.processes import child_process
from workbench.model.errors import GameError, InputError, quoted

OLDEST = 4, 5  # It is the first to tell scripts of errors. runner.gd has the same number.

_NAMES = "godot4", "godot", "godot-4", "godot-mono", "godot4-mono", "org.godotengine.Godot"
_VARIABLES = "GODOT", "GODOT4", "GODOT_BIN"
_DOWNLOADED = "~/Downloads", "~/Desktop", "~/Applications", "~/Documents", "~"
_PLACES = {
    "win32": (
        "$LOCALAPPDATA/Programs",
        "$LOCALAPPDATA/Microsoft/WinGet/Packages",
        "$ProgramFiles",
        "${ProgramFiles(x86)}/Steam/steamapps/common",
        "$SystemDrive/",
    ),
    "darwin": ("/Applications", "~/Library/Application Support/Steam/steamapps/common"),
    "linux": (
        "~/.local/bin",
        "~/bin",
        "/opt",
        "/snap/bin",
        "~/.local/share/Steam/steamapps/common",
        "~/.steam/steam/steamapps/common",
    ),
}
# These are the names of Godot's own builds. A game that is only named after it must not be started.
_BUILD = re.compile(
    r"godot(?:4|_mono|[_ -]v?\d\.\d.*|\.(?:windows|x11|linuxbsd)\..*(?:tools|editor).*)?(?:\.exe|\.app)?",
    re.I,
)
_VERSION_SECONDS = 20
_POLL_SECONDS = 0.02
_LAST_LINES = 8


def find_godot(typed: str | Path | None = None, *, csharp: bool = False) -> str:
    """Returns what a command should start: a name on the PATH, or a whole path."""
    candidates = _installed() if typed is None else _meant(str(typed))
    problems = []
    for program in candidates:
        if not (problem := _problem(program, csharp)):
            return program
        problems.append(problem)
    missing = "Godot was not found on the PATH or in the usual folders"
    if typed is not None:
        missing = f"there is no Godot at {quoted(str(typed))}"
    raise InputError(f"{problems[0] if problems else missing}; give the path of one with --godot")


def unquoted(pasted: str) -> str:
    """Windows puts quotes around a path that is copied, and PowerShell an & before those."""
    return re.sub(r"""^(?:& *)?(["'])(.*)\1$""", r"\2", pasted.strip())


def run_godot(
    command: Sequence[str], seconds: float, token: CancelToken, variables: Mapping[str, str] | None = None
) -> str:
    """Returns the end of what it printed."""
    with tempfile.TemporaryFile() as log:
        environment = {**os.environ, **(variables or {})}
        with child_process(command, env=environment, stdout=log, stderr=STDOUT) as child:
            deadline = time.monotonic() + seconds
            while child.poll() is None:
                token.raise_if_cancelled()
                if time.monotonic() > deadline:
                    raise GameError(f"{' '.join(command)} did not end within {seconds:g} s")
                time.sleep(_POLL_SECONDS)
        log.seek(0)
        return "\n".join(log.read().decode(errors="replace").splitlines()[-_LAST_LINES:])


def _installed() -> Iterator[str]:
    yield from (each for name in _VARIABLES if os.environ.get(name) for each in _meant(os.environ[name]))
    yield from filter(shutil.which, _NAMES)
    for place in (*_PLACES.get(sys.platform, _PLACES["linux"]), *_DOWNLOADED):
        yield from _builds_in(Path(os.path.expandvars(place)).expanduser())


def _meant(typed: str) -> Iterator[str]:
    text = unquoted(typed)
    path = Path(os.path.expanduser(os.path.expandvars(text)))  # noqa: PTH111, since it never raises
    if os.path.isdir(path):  # noqa: PTH112, likewise
        yield from _builds_in(path.absolute())
    if "\0" not in text and shutil.which(path):
        yield text if Path(text).name == text else str(path.absolute())


def _builds_in(folder: Path, depth: int = 2) -> Iterator[str]:
    """Yields the newest first. A download is often unpacked into a folder of the same name."""
    if folder.suffix == ".app":
        yield from map(str, folder.glob("Contents/MacOS/*"))
        return
    try:
        paths = [each for each in folder.iterdir() if each.name.lower().startswith("godot")]
    except OSError:
        return
    for path in sorted(paths, key=lambda each: [-int(n) for n in re.findall(r"\d+", each.name)] + [0]):
        is_build = _BUILD.fullmatch(path.name)
        if path.is_dir() and depth and (is_build or path.suffix != ".app"):
            yield from _builds_in(path, depth - 1)
        elif is_build and "console" not in path.name and shutil.which(path):
            yield str(path)


def _problem(program: str, csharp: bool) -> str:
    try:
        said = run_godot([program, "--version"], _VERSION_SECONDS, CancelToken())
    except (OSError, GameError) as error:
        return f"{program} cannot be run: {getattr(error, 'strerror', error)}"
    version = re.search(r"^(\d+)\.(\d+)(?:\.\d+)?(?=\.[a-z]).*", said, re.M)
    if not version:
        return f"{program} does not seem to be Godot"
    if (int(version[1]), int(version[2])) < OLDEST:
        needed = ".".join(map(str, OLDEST))
        return f"{program} is Godot {version[1]}.{version[2]}, and the add-on needs Godot {needed} or later"
    if csharp and "mono" not in version[0]:
        return f"the project has C#, which {program} cannot play: it is not a .NET build of Godot"
    return ""
