"""Finds things in a Godot project. It only reads."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench.backends.external.godot.projects import project_files, text_of


class Instance(NamedTuple):
    file: str
    script: str
    values: dict[str, str]  # They are as written there, or in the scene that it is an instance of.
    scene: str = ""
    is_root: bool = False


class GodotProject:
    """Files are named by their paths in the project, without `res://`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._settings = text_of(folder / "project.godot")
        self.scripts = self._read(".gd")
        self.scenes = self._read(".tscn")
        self.resources = self._read(".tres")

    @property
    def main_scene(self) -> str:
        """It is empty if the project has none."""
        found = re.search(r'^run/main_scene\s*=\s*"(.+)"', self._settings, re.M)
        if not found or found[1].startswith("res://"):
            return found[1].removeprefix("res://") if found else ""
        by_uid = (path for path, text in self.scenes.items() if f'"{found[1]}"' in text.split("\n")[0])
        return next(by_uid, "")

    @property
    def needs_import(self) -> bool:
        """Tells whether Godot has yet to learn its classes and convert its pictures, as after a clone."""
        return not (self.folder / ".godot" / "global_script_class_cache.cfg").exists()

    def find_script(self, typed: str | Path) -> str | None:
        """Finds the script at this path, from the project or from the present folder."""
        for path in (self.folder / str(typed).removeprefix("res://"), Path(typed).expanduser()):
            with suppress(ValueError):
                if (inside := path.resolve().relative_to(self.folder.resolve()).as_posix()) in self.scripts:
                    return inside
        return None

    def lineage(self, script: str) -> list[tuple[str, str]]:
        """Lists the paths and texts of the scripts that it extends, and then its own."""
        chain = [script]
        while (base := self._base(chain[0])) and base not in chain:
            chain.insert(0, base)
        return [(path, self.scripts[path]) for path in chain]

    def scenes_using(self, script: str) -> list[str]:
        return [path for path, text in self.scenes.items() if f'path="res://{script}"' in text]

    def instances(self, script: str) -> list[Instance]:
        """Lists the nodes and resources that have this script, or one that extends it."""
        family = {path for path in self.scripts if script in dict(self.lineage(path))}
        files = {path: list(self._objects(path)) for path in self.scenes | self.resources}
        placed = {each.scene for objects in files.values() for each in objects}
        spawned = {path for path in placed if any(f'res://{path}"' in text for text in self.scripts.values())}
        return [
            each
            for objects in files.values()
            for each in objects
            if each.script in family and not (each.is_root and each.file in placed - spawned)
        ]

    def _objects(self, file: str, within: frozenset[str] = frozenset()) -> Iterator[Instance]:
        text = self.scenes.get(file) or self.resources.get(file, "")
        sections = re.findall(r"^\[(\w+)(.*)\]\r?\n?((?:(?!\[\w+[ \]]).*\n?)*)", text, re.M)
        paths = {
            _attribute(heading, "id"): _attribute(heading, "path").removeprefix("res://")
            for kind, heading, _ in sections
            if kind == "ext_resource"
        }

        def path_of(code: str) -> str:
            found = re.search(r'ExtResource\(\s*"?(.+?)"?\s*\)', code)
            return paths.get(found[1], "") if found else ""

        for kind, heading, body in sections:
            if kind in ("node", "resource", "sub_resource"):
                values = dict(re.findall(r"^(\w+) = (.+?)\r?$", body, re.M))
                scene = path_of(heading)
                inner = self._objects(scene, within | {file}) if scene not in within else iter(())
                base = next((each for each in inner if each.is_root), Instance("", "", {}))
                script = path_of(values.get("script", "")) or base.script
                is_root = kind == "node" and "parent=" not in heading
                yield Instance(file, script, base.values | values, scene, is_root)

    def _base(self, script: str) -> str | None:
        found = re.search(
            r"""^(?:class_name\s+\w+\s+)?extends\s+(?:["'](.+?)["']|(\w+))""", self.scripts[script], re.M
        )
        if not found:
            return None
        if path := found[1]:
            return self.find_script(path if path.startswith("res://") else Path(script).parent / path)
        named = re.compile(rf"^(?:@\w+\s+|extends\s+\S+\s+)?class_name\s+{found[2]}\b", re.M)
        return next((path for path, text in self.scripts.items() if named.search(text)), None)

    def _read(self, suffix: str) -> dict[str, str]:
        return {
            path: text_of(self.folder / path) for path in project_files(self.folder) if path.endswith(suffix)
        }


def _attribute(heading: str, name: str) -> str:
    found = re.search(rf'\b{name}=(?:"(.*?)"|(\d+))', heading)
    return found[1] or found[2] if found else ""
