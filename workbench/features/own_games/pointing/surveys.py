"""Asks Godot what a project holds. The add-on's survey.gd answers."""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.godot.installs import run_godot
from workbench.backends.external.godot.projects import project_files, require_built, text_of
from workbench.backends.external.godot.starts import ADDON
from workbench.model.errors import GameError
from workbench.model.pointing import ROOT

_CACHE = ".godot"
_CLASS_CACHE = f"{_CACHE}/global_script_class_cache.cfg"
_INDEXES = _CLASS_CACHE, f"{_CACHE}/uid_cache.bin"
_SURVEYED = ".tscn", ".scn", ".tres", ".gd"
_IMPORT_SECONDS = 3600
_SURVEY_SECONDS = 300


@dataclass(frozen=True)
class SurveyedNumber:
    path: tuple[str, ...]  # A property comes first, and then any properties, indices or keys inside it.
    value: bool | int | float
    origin: str  # It is an export, a variable, a constant or the engine's.
    range: str = ""  # These are the editor's hints, as in "0,500,5,suffix:px" and "Slow,Fast:5".
    options: str = ""

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        return cls(**{**given, "path": tuple(given["path"])})


class SurveyedExport(NamedTuple):
    name: str
    group: str
    range: str
    options: dict[str, int]
    is_enum: bool  # Its options are the members of an enum, and were not listed by hand.
    is_special: bool  # The editor has a widget of its own for it, as for flags.


class ExportValues(NamedTuple):
    """What one node or resource has in the exports of its script. A .gd file has the defaults."""

    file: str
    scripts: list[str]
    is_root: bool
    values: dict[str, Any]


@dataclass(frozen=True)
class NodeType:
    """The members of a script and of those that it extends, or else of one of the engine's classes."""

    classes: list[str]
    scripts: list[str]
    signals: list[str]
    methods: dict[str, int]  # Each needs so many arguments.
    variables: dict[str, str]  # Each has the name of its type.
    exports: list[SurveyedExport]  # Those of a script that it extends come first.
    numbers: list[dict[str, Any]] = field(default_factory=list)  # These are the engine's defaults.


@dataclass(frozen=True)
class SurveyedNode:
    """A resource or a script counts as the root node of its file."""

    path: str
    own: NodeType  # It is empty for a node with no script.
    engine: NodeType
    numbers: list[SurveyedNumber]
    name: str = ""
    instance: str = ""  # It is the root of this scene.
    is_unique: bool = False
    is_hidden: bool = False
    text: str = ""
    groups: list[str] = field(default_factory=list)
    links: list[list[str]] = field(default_factory=list)  # Each is a signal, and the method that it calls.

    def is_a(self, *classes: str) -> bool:
        return not set(classes).isdisjoint(self.engine.classes)

    @property
    def signals(self) -> list[str]:
        return self.own.signals + self.engine.signals

    @property
    def methods(self) -> dict[str, int]:
        return self.engine.methods | self.own.methods

    @property
    def variables(self) -> dict[str, str]:
        return self.engine.variables | self.own.variables


@dataclass(frozen=True)
class Survey:
    """Files are named by their paths in the project, and a file's nodes by their paths in it."""

    project: Path
    godot: str
    main_scene: str
    actions: list[str]
    files: dict[str, dict[str, SurveyedNode]]  # One that does not load has no nodes.
    autoloads: dict[str, dict[str, SurveyedNode]]
    uids: dict[str, str]
    exported: list[ExportValues]

    @property
    def scenes(self) -> list[str]:
        return [file for file in self.files if file.endswith((".tscn", ".scn"))]

    def reachable(self, scene: str) -> dict[str, SurveyedNode]:
        """Returns the nodes that a path can name in a match: the scene's, and then the autoloads'."""
        return self.files[scene] | _by_root_name(self.autoloads.values()) | self.files[scene]

    @cached_property
    def added_later(self) -> dict[str, SurveyedNode]:
        """Returns the nodes of every scene, as a path names them once the game has added that scene."""
        return _by_root_name(self.files[scene] for scene in self.scenes)

    def code(self, node: SurveyedNode) -> str:
        return "\n".join(self.texts.get(script, "") for script in node.own.scripts)

    @cached_property
    def texts(self) -> dict[str, str]:
        paths = (
            path for path in project_files(self.project) if path.endswith((".tscn", ".tres", ".gd", ".cs"))
        )
        return {path: text_of(self.project / path) for path in paths}


def _by_root_name(scenes: Iterable[dict[str, SurveyedNode]]) -> dict[str, SurveyedNode]:
    return {
        f"{nodes[ROOT].name}/{path}".removesuffix("/."): each
        for nodes in scenes
        for path, each in nodes.items()
    }


def survey(project: Path, godot: str, token: CancelToken) -> Survey:
    files = list(project_files(project))
    if any(project.glob("*.csproj")):  # Godot sees the exports of C# only in a build.
        require_built(project, [path for path in files if path.endswith(".cs")])
    if _needs_import(project):
        _import(project, godot, token)
    files = [path for path in files if path.endswith(_SURVEYED) and not path.startswith("addons/")]
    with tempfile.TemporaryDirectory("", "workbench-", None, True) as scratch:
        question = Path(scratch, "survey")
        question.write_text(json.dumps(files), "utf-8")
        script = ADDON / "pointed" / "survey.gd"
        command = [godot, "--headless", "--path", str(project.absolute()), "--script", str(script), "--quit"]
        # Scripts run as they are loaded, and must not reach the user's saves.
        homes = "XDG_DATA_HOME", "APPDATA", *(["HOME"] if sys.platform == "darwin" else [])
        variables = dict.fromkeys(homes, scratch) | {"WORKBENCH_SURVEY": str(question)}
        said = run_godot(command, _SURVEY_SECONDS, token, variables)
        if not (answer := text_of(question.with_suffix(".answer"))):
            raise GameError(f"Godot could not look through {project}. Its last words were:\n{said}")
    found = json.loads(answer)
    types = {
        key: NodeType(**each | {"exports": [SurveyedExport(**one) for one in each["exports"]]})
        for key, each in found.pop("types").items()
    }

    def node(type: str, numbers: list[dict[str, Any]], **rest: Any) -> SurveyedNode:
        own = types[type] if types[type].scripts else NodeType([], [], [], {}, {}, [])
        engine = types[f"{types[type].classes[0]} "]
        return SurveyedNode(own=own, engine=engine, numbers=list(map(SurveyedNumber.read, numbers)), **rest)

    for key in "files", "autoloads":
        found[key] = {
            name: {each["path"]: node(**each) for each in nodes} for name, nodes in found[key].items()
        }
    found["exported"] = [ExportValues(**each) for each in found["exported"]]
    return Survey(project, godot, **found)


def _needs_import(project: Path) -> bool:
    """After a clone, Godot has yet to learn the project's classes and to convert its pictures."""
    classes = text_of(project / _CLASS_CACHE)
    for path in project_files(project):
        is_in_use = path.endswith((".import", ".gd")) and (project / path.removesuffix(".import")).exists()
        text = text_of(project / path) if is_in_use else ""
        converted = re.search(r'^path\S*="res://(.+)"', text, re.M)
        named = re.search(r"^(?:@\w+ +|extends +\S+ +)?class_name +(\w+)", text, re.M)
        if (converted and not (project / converted[1]).exists()) or (
            named and f'"{named[1]}"' not in classes
        ):
            return True
    # Godot ignores a list of classes that an earlier version wrote.
    return not classes or classes.count('"class"') != classes.count('"is_tool"')


def _import(project: Path, godot: str, token: CancelToken) -> None:
    """An import rewrites an earlier Godot's files. So a copy is imported, and only new files come back."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        token.raise_if_cancelled()
        return [name for name in names if name.startswith(".") and name not in (_CACHE, ".gdignore")]

    with tempfile.TemporaryDirectory("", "workbench-", None, True) as scratch:
        copy = Path(scratch, "project")
        shutil.copytree(project, copy, ignore=left_out, ignore_dangling_symlinks=True)
        said = run_godot([godot, "--headless", "--path", str(copy), "--import"], _IMPORT_SECONDS, token)
        if not (copy / _CLASS_CACHE).exists():
            raise GameError(f"Godot could not import {project}; open it once in the editor. It said:\n{said}")
        # The class cache comes last, since it is the sign of a finished import.
        for path in sorted(_gains(project, copy), key=_CLASS_CACHE.__eq__):
            (project / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(copy / path, project / path)


def _gains(project: Path, copy: Path) -> Iterator[str]:
    for each in copy.rglob("*"):
        path = each.relative_to(copy).as_posix()
        is_for_editor = path.endswith(".uid") or path.startswith(f"{_CACHE}/editor/")
        if each.is_file() and not is_for_editor and (path in _INDEXES or not (project / path).exists()):
            yield path
