"""Reads a Godot project's files, and refuses C# that would not play as written, or as in a window."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from workbench.backends.external.godot.rewriting import IGNORE
from workbench.model.errors import GameError, InputError

_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|//.*|/\*[\s\S]*?\*/')
_PRINTS_OR_SEEDS = re.compile(r"\b(?:Print\w*|Write(?:Line)?|Log\w*|Push\w+|\w*Random\w*|\w*Seed)\s*[(=]")
_LEAVES_PLAY = re.compile(
    r"pause|quit|exit|escape|cancel|menu|restart|reset|retry|respawn|screen|debug|cheat|KEY_F\d", re.I
)
_REAL_TIME = "counts real time, and matches run faster; add up delta or use a Timer"
_UNMATCHED = {
    r"\bTime\.GetTicks[MU]sec\b|\bEnvironment\.TickCount|\bTask\.Delay\b": _REAL_TIME,
    r"\bGetPlaybackPosition\b|\bDateTime\.(?:Utc)?Now(?=\s*[-<>])": _REAL_TIME,
    r"\.IsOnScreen\b": "is always false without a window; use the ScreenEntered and ScreenExited signals",
    r"\bInput\.MouseMode\s*[=!]=": "never changes without a window; keep the mode in a variable",
}


def godot_project(place: Path) -> Path:
    """Returns the project's folder, given that or its project.godot."""
    folder = place.parent if place.name == "project.godot" else place
    if not (folder / "project.godot").is_file():
        inner = next((each for depth in ("*", "*/*") for each in folder.glob(f"{depth}/project.godot")), None)
        example = f", such as {inner.parent}" if inner else ""
        raise InputError(
            f"{folder} is not a Godot project; name the folder that holds project.godot{example}"
        )
    if re.search(r"^config_version\s*=\s*[1-4]\b", text_of(folder / "project.godot"), re.M):
        raise InputError(f"{folder} is a project of Godot 3, and the add-on needs Godot 4")
    return folder


def project_files(project: Path) -> Iterator[str]:
    """Yields the path in the project of each file that Godot sees."""
    for folder, inner, names in os.walk(project):
        if ".gdignore" in names:
            inner.clear()
            continue
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        inside = Path(folder).relative_to(project)
        yield from ((inside / name).as_posix() for name in sorted(names))


def text_of(path: Path) -> str:
    with suppress(OSError):
        return path.read_text("utf-8-sig", "replace")
    return ""  # It may be a broken link, which Godot could not load either.


def named_inputs(project: Path) -> list[str]:
    """Lists the actions, keys and mouse buttons that the game's code asks about, and that are for play."""
    paths = (path for path in project_files(project) if path.endswith((".gd", ".cs")))
    code = "\n".join(text_of(project / path) for path in paths if not path.startswith("addons/"))
    section = re.search(r"^\[input\]$(.*?)(?=^\[\w+\]$|\Z)", text_of(project / "project.godot"), re.M | re.S)
    actions = re.findall(r'^"?([^"=\n]+)"?=\{', section[1] if section else "", re.M)
    words = set(re.findall(r"""["']([\w -]+)["']""", code))
    # A game may put the names together as it runs, as in "p%d_left".
    named = [each for each in actions if each in words] or actions
    built_in = words & {f"ui_{name}" for name in ("left", "right", "up", "down", "accept", "select")}
    inputs = {*named, *built_in, *re.findall(r"\b(?:KEY|MOUSE_BUTTON)_[A-Z0-9]+\b", code)}
    return sorted(each for each in inputs if not _LEAVES_PLAY.search(each))


def require_playable(project: Path, sources: Mapping[str, str]) -> None:
    """`sources` are the texts of its .cs files, by their paths in the project."""
    require_built(project, list(sources))
    for path, text in sources.items():
        if path.startswith("addons/"):
            continue
        code = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
        lines = zip(text.split("\n"), code.split("\n"), strict=True)
        for number, (written, line) in enumerate(lines, start=1):
            for pattern, cause in _UNMATCHED.items():
                found = re.search(pattern, line)
                if found and IGNORE not in written and not _PRINTS_OR_SEEDS.search(line):
                    raise GameError(
                        f"{project / path}:{number}: {found[0].strip('.=! ')} {cause}. "
                        f"If this line does not affect play, end it with // {IGNORE}"
                    )


def require_built(project: Path, sources: list[str]) -> None:
    """Started from the command line, Godot plays the last build, however old."""
    built = {path.stem: path.stat().st_mtime for path in project.glob(".godot/mono/temp/bin/Debug/*.dll")}
    # Other projects inside it, such as its tests, are built apart.
    apart = [each.parent for each in project.glob("[!.]*/**/*.csproj") if each.stem not in built]
    paths = [project / path for path in sources if not any(map((project / path).is_relative_to, apart))]
    newest = max(paths, key=lambda path: path.stat().st_mtime, default=None)
    if newest and newest.stat().st_mtime > max(built.values(), default=0):
        raise GameError(
            f"{newest} is newer than the project's C# build, which Godot would play in its place; "
            f"run `dotnet build` in {project}, or press Build in Godot"
        )
