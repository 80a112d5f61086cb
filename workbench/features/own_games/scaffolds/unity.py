"""The C# scripts: with a program for Mono in a new folder, or alone in a Unity project."""

import re
import sys
from pathlib import Path

import tomlkit

from workbench.features.own_games.scaffolds.templates import Lineup, Scaffold, template
from workbench.model.errors import InputError


def new_project(name: str, folder: Path, lineup: Lineup) -> Scaffold:
    here = folder.as_posix()
    build = "mcs", f"-out:{here}/{name}.exe", f"-recurse:{here}/*.cs"
    return Scaffold(template("unity", name, lineup), build=(build,))


def into_project(name: str, project: Path, lineup: Lineup) -> Scaffold:
    if not (project / "Assets").is_dir():
        raise InputError(f"{project} is not a Unity project; name the folder that holds Assets")
    files = template("unity", name, lineup)
    del files["Program.cs"]
    if _declares_workbench(project):
        scripts = [path for path in files if path.endswith(".cs")]
        files |= {path: re.sub(r"\bWorkbench\b", "BehaviourWorkbench", files[path]) for path in scripts}
    build = f"Build/{name}" + {"darwin": ".app", "win32": ".exe"}.get(sys.platform, ".x86_64")
    program = f"{build}/Contents/MacOS/{_product(project) or name}" if build.endswith(".app") else build
    game = tomlkit.parse(files["game.toml"])
    game["command"] = [program, "-batchmode", "-nographics", "-logFile", "-"]
    game["show"] = [program, "-screen-fullscreen", "0"]
    game["sources"] = ["Build", "Assets/Workbench/*.cs"]
    manual_steps = (
        "Replace the sample in Assets/Workbench/WorkbenchMatch.cs and game.toml with your game.",
        f"In Unity, build the game for this computer as {build}. To play it live, tick Development Build.",
    )
    return Scaffold(files | {"game.toml": tomlkit.dumps(game)}, manual_steps=manual_steps)


def _declares_workbench(project: Path) -> bool:
    """A crafting game may well have a class of that name, and then no namespace can have it."""
    scripts = (path.read_bytes() for path in (project / "Assets").rglob("*.cs") if path.is_file())
    return any(re.search(rb"\b(class|struct|enum|interface|record)\s+Workbench\b", text) for text in scripts)


def _product(project: Path) -> str:
    settings = project / "ProjectSettings" / "ProjectSettings.asset"
    text = settings.read_text("utf-8", "replace") if settings.is_file() else ""
    found = re.search(r"^ *productName: (.+)", text, re.M)
    return found[1].strip("'\" ") if found else ""
