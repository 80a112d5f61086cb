"""Reads and changes the values that addresses name, in the texts of a project's files.

A match plays the changed texts, and `apply` saves the same ones. So what was confirmed is what the game gets.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from workbench.backends.external.godot.projects import project_files, text_of
from workbench.backends.external.godot.scene_files import (
    Declaration,
    SceneSection,
    TextSpan,
    declaration,
    derived_from,
    heading,
    item,
    nodes_of,
    sections,
)
from workbench.model.errors import InputError, located, quoted
from workbench.model.pointing import ROOT, Address, Pointing, project_path
from workbench.model.settings import Values

Literal = bool | int | float

_REFERENCE = re.compile(r"""(SubResource|ExtResource|preload|load)\(\s*["']?(.*?)["']?\s*\)""")
_NUMBER = re.compile(r"[-+]?(?:\d[\d_]*\.?[\d_]*|\.\d+)(?:[eE][-+]?\d+)?")
_NO_NUMBER = re.compile(
    r"""[\[{"'&^$%]|(?:(?:Sub|Ext)Resource|(?:pre)?load|Array|Dictionary|Packed(?:Scene|\w+Array)|"""
    r"""String(?:Name)?|NodePath|Color|(?:Vector|Rect)\di?|Transform\dD|Basis|Quaternion|AABB)\b"""
)
# A scene can hold this just as a script spells it.
_DATA = re.compile(r'(?:-?\d+(?:\.\d+)?\b|true|false|&?"[^"\\]*"|Vector\di?\(|[][{}),:\s])*+')
_ZEROS = {"int": "0", "float": "0.0", "bool": "false"}
_MOST_NAMED = 12
_COPIED = "a released game has a copy of its resource in each scene. Turn off Local to Scene"


class _Object(NamedTuple):
    """A node or a resource, as one file has it."""

    file: str
    section: SceneSection


class ValueSite(NamedTuple):
    """Says where a value is written. `span` of the file becomes `before` and the property."""

    home: Address  # It leads through no resource. For a sub-resource, its node is `::ID`.
    span: TextSpan
    present: str  # This is the whole property. It is empty where only Godot knows it.
    source: str  # This file has the present value, and so the resources that it refers to.
    declared: Declaration | None
    before: str = ""
    last_lines: str = ""  # They go after the file's last section.
    inner: TextSpan = TextSpan(0, 0)  # The value is this part of `present`.

    @property
    def code(self) -> str:
        return self.inner.of(self.present)

    @property
    def value(self) -> Literal | None:
        """Returns None for an engine's default or a formula, which only Godot can work out."""
        if not _NUMBER.fullmatch(self.code):
            return {"true": True, "false": False}.get(self.code)
        digits = self.code.replace("_", "")
        return float(digits) if self.type == "float" or re.search("[.eE]", digits) else int(digits)

    @property
    def type(self) -> str:
        """Returns "int" or "float" where the game fixes that, and otherwise nothing."""
        if vector := re.search(
            r"(?:Vector\d(i?)|Packed(Int)?\w+)\([^()]*$", self.present[: self.inner.start]
        ):
            return "int" if any(vector.groups()) else "float"
        declared = self.declared.type if self.declared else ""
        if declared == ":=" and len(self.home.path) == 1 and _NUMBER.fullmatch(self.code):
            return "float" if re.search("[.eE]", self.code) else "int"
        found = re.search(r"\b(int|float)\]?$", declared)
        return found[1] if found else ""

    @property
    def is_data(self) -> bool:
        """Tells whether the property is only numbers, texts and their containers, with no formula."""
        return bool(_DATA.fullmatch(self.present))

    def spelled(self, value: Literal) -> str:
        """A number keeps its type where it can, since the game's own arithmetic depends on that."""
        if isinstance(value, bool):
            return str(value).lower()
        is_whole = _NUMBER.fullmatch(self.code) and not re.search("[.eE]", self.code)
        if self.type == "int" or (is_whole and value % 1 == 0):
            return str(round(value))
        is_real = isinstance(value, float) or self.type == "float" or self.value is not None
        return str(float(f"{value:.12g}") if is_real else value)


class ProjectValues:
    def __init__(self, project: Path) -> None:
        self.project = project
        self.originals: dict[str, str] = {}  # These files were read, and are exactly as on the disk.
        self.changed: dict[str, str] = {}

    def get(self, address: Address) -> Literal | None:
        """Returns None for an engine's default or a formula, which only Godot can work out."""
        return self.find(address).value

    def set(self, address: Address, value: Literal) -> bool:
        """Tells whether that changed anything."""
        site = self.find(address)
        code = site.spelled(value)
        if site.value == value or site.code == code:
            return False
        self.write(site, code)
        return True

    def write(self, site: ValueSite, code: str) -> None:
        text = self.text(site.home.file)
        line_break = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
        if site.last_lines:
            end = sections(text)[-1].end
            text = text[:end] + site.last_lines.replace("\n", line_break) + text[end:]
        written = site.present[: site.inner.start] + code + site.present[site.inner.end :]
        if site.before:
            written = re.sub(r"\r?\n", line_break, site.before + written)
        self.changed[site.home.file] = text[: site.span.start] + written + text[site.span.end :]

    def set_all(self, pointing: Pointing, params: Values, rules: Values) -> None:
        """A formula or an engine's default stays as it is while its slider does."""
        wanted = {
            address: values[name]
            for places, values in ((pointing.params, params), (pointing.rules, rules))
            for name, (address, default) in places.items()
            if name in values
        }
        defaults = dict([*pointing.params.values(), *pointing.rules.values()])
        # A change to a base scene or a script reaches what inherits from it, which may have a value to keep.
        for _ in range(len(wanted) + 1):
            moved = [
                address
                for address, value in wanted.items()
                if (value != defaults[address] or self.get(address) is not None) and self.set(address, value)
            ]
            if not moved:
                return
        raise InputError(f"{' and '.join(quoted(str(each)) for each in moved)} are one value; remove one")

    def find(self, address: Address) -> ValueSite:
        with located(quoted(str(address))):
            name, *keys = address.path
            site = self._site_at(address.file, address.node, name)
            for key in keys:
                if reference := _REFERENCE.fullmatch(site.code):
                    site = self._site_in([self._resource(site.source, *reference.groups())], key)
                elif inner := item(site.present, site.inner, key):
                    site = site._replace(home=site.home._replace(path=(*site.home.path, key)), inner=inner)
                else:
                    remedy = "" if site.code else f"; give {name} a value in Godot's inspector first"
                    raise InputError(f"{name} has no {quoted(key)} that the project's files state{remedy}")
                name = key
            if _NO_NUMBER.match(site.code or (site.declared.type if site.declared else "")):
                raise InputError(
                    f"{name} is not a number or a switch; for one inside it, add :0, :x or :NAME"
                )
            is_copied = site.home.file != site.source and len(site.home.path) > 1
            is_bound = not site.is_data if site.source.endswith(".gd") else _REFERENCE.search(site.present)
            if is_copied and is_bound:
                raise InputError(f"it is set in {site.source}; name that file")
            return site

    def heirs(self, home: Address) -> Iterator[Address]:
        """Yields each node and resource in the project's files that takes this value from a script."""
        name = home.path[0]
        for file in (path for path in self.files if path.endswith((".tscn", ".tres"))):
            with suppress(InputError):  # A file that is broken, and that nobody pointed at, is none of ours.
                for section in (each for each in sections(self.text(file)) if "script" in each.values):
                    own = [_Object(file, section)]
                    declared = self._declared(self._script_of(own), name)
                    if declared and declared.source == home.file:
                        layers = self._layers(file, section.path) if section.kind == "node" else own
                        if not any(name in each.section.values for each in layers):
                            yield Address(file, section.path, home.path)

    def autoloads_with(self, home: Address) -> Iterator[tuple[str, str]]:
        """Yields each autoload that has this value, with the path from it to the node that does."""
        settings = text_of(self.project / "project.godot")
        for section in (each for each in sections(settings) if each.kind == "autoload"):
            for name, span in section.values.items():
                file = self._path("", span.of(settings).strip('"').removeprefix("*"))
                with suppress(InputError):  # Most have no such value.
                    if file.endswith(".gd") and self._site_at(file, ROOT, home.path[0]).home[:2] == home[:2]:
                        yield name, ROOT
                    elif file.endswith(".tscn"):
                        homes = self.heirs(home) if home.file.endswith(".gd") else [home]
                        yield from (
                            (name, each.node) for each in homes if each.file == file and each.node[0] != ":"
                        )

    def obstacle(self, site: ValueSite) -> str:
        """Says why setting the value in a running game would not do what changing its file does."""
        if not (site.home.file.endswith(".gd") and (declared := site.declared)):
            return _COPIED if self._is_local(site.home) else ""
        script, name = self.text(site.home.file), site.home.path[0]
        if any(map(self._is_local, self.heirs(site.home))):
            return _COPIED
        if "const" in declared.words:
            return "it is a constant. Make it a variable"
        if "@onready" in declared.words:
            return "it is @onready. Remove that"
        if script[declared.value.end :].lstrip(" \t").startswith(":"):
            return "it has a setter or a getter. Export it, and point at it in a scene"
        if other := derived_from(script, name):
            return f"{other} starts from it. Make that @onready"
        return ""

    def _is_local(self, home: Address) -> bool:
        text = self.text(home.file)
        own = (each for each in sections(text) if each.kind.endswith("resource") and each.path == home.node)
        spans = (each.values.get("resource_local_to_scene") for each in own)
        return any(span and span.of(text) == "true" for span in spans)

    def text(self, file: str) -> str:
        if file not in self.originals:
            try:
                self.originals[file] = (self.project / file).read_bytes().decode()
            except UnicodeDecodeError:
                raise InputError(f"{file} is not UTF-8 text; save it again in Godot") from None
            except (OSError, ValueError):
                raise InputError(f"{self.project} has no text file {quoted(file)}") from None
        return self.changed.get(file, self.originals[file])

    def _site_at(self, file: str, node: str, name: str) -> ValueSite:
        if not file.endswith(".tscn") and node != ROOT:
            raise InputError(f"{file} has no nodes; write a dot in the place of {quoted(node)}")
        if file.endswith(".gd"):
            if found := self._declared(file, name):
                return found
            raise InputError(f"the script declares no variable or constant {quoted(name)}")
        if file.endswith(".tres"):
            return self._site_in([self._resource(file, "load", f"res://{file}")], name)
        layers = list(self._layers(file, node))
        if not layers:
            known = list(nodes_of(self.text(file)))[:_MOST_NAMED]
            raise InputError(f"the scene has no node {quoted(node)}; it has {', '.join(known) or 'none'}")
        site = self._site_in(layers, name)
        is_inherited = layers[0].file != file and not site.home.file.endswith(".gd")
        return self._new_override(Address(file, node, (name,)), site) if is_inherited else site

    def _site_in(self, layers: list[_Object], name: str) -> ValueSite:
        """Each layer overrides the rest. A value goes into the first, unless only a script can hold it."""
        own = layers[0]
        in_script = self._declared(self._script_of(layers), name)
        declared = in_script.declared if in_script else None
        present, source = (in_script.present, in_script.source) if in_script else ("", own.file)
        if holder := next((each for each in layers if name in each.section.values), None):
            present, source = holder.section.values[name].of(self.text(holder.file)), holder.file
        elif in_script and declared and not declared.is_exported:  # The editor would drop it from a scene.
            return in_script
        span = own.section.values.get(name, TextSpan(own.section.end, own.section.end))
        home = Address(own.file, own.section.path, (name,))
        before = "" if holder is own else _new_line(name)
        return ValueSite(home, span, present, source, declared, before, inner=TextSpan(0, len(present)))

    def _new_override(self, home: Address, inherited: ValueSite) -> ValueSite:
        """The node is inside an instance. Changing that instance's own scene would change the others too."""
        found = sections(self.text(home.file))
        parent, _, own_name = home.node.rpartition("/")
        end = [each for each in found if each.kind == "node"][-1].end
        editable = {each.attributes.get("path") for each in found if each.kind == "editable"}
        instances = [
            path
            for path in _ancestors(home.node)[1:-1]
            if path not in editable
            and any("instance" in each.section.attributes for each in self._layers(home.file, path))
        ]
        title = f"[node name={_in_quotes(own_name)} parent={_in_quotes(parent or ROOT)}]"
        return inherited._replace(
            home=home,
            span=TextSpan(end, end),
            before=f"\n\n{title}{_new_line(home.path[0])}",
            # Without these, the editor would drop the value when it next saves the scene.
            last_lines="".join(f"\n\n[editable path={_in_quotes(path)}]" for path in reversed(instances)),
        )

    def _layers(self, file: str, node: str, within: tuple[str, ...] = ()) -> Iterator[_Object]:
        """Yields the node as this scene has it, and as each scene does that it is an instance of."""
        nodes = nodes_of(self.text(file))
        if node in nodes:
            yield _Object(file, nodes[node])
        for path in _ancestors(node):
            if path in nodes and (instance := nodes[path].attributes.get("instance")):
                base = self._external(file, instance)
                if base.endswith(".tscn") and base not in within:
                    inside = node if path == ROOT else node[len(path) + 1 :] or ROOT
                    yield from self._layers(base, inside, (*within, file))

    def _resource(self, file: str, kind: str, name: str) -> _Object:
        wanted = "sub_resource", name
        if kind != "SubResource":
            file = self._external(file, name) if kind == "ExtResource" else self._path(file, name)
            wanted = "resource", ""
        for section in sections(self.text(file)) if file.endswith((".tscn", ".tres")) else ():
            if (section.kind, section.attributes.get("id", "")) == wanted:
                return _Object(file, section)
        if file.endswith(".tscn") and kind != "SubResource":
            raise InputError(f"that is the scene {file}; name it as the file, and then one of its nodes")
        raise InputError(f"{file} is not a resource in text form; save it as .tres")

    def _external(self, file: str, id: str) -> str:
        for section in sections(self.text(file)):
            if section.kind == "ext_resource" and section.attributes.get("id") == id:
                path = self._path(file, section.attributes.get("path", ""))
                # Godot finds a file that has been moved by its uid.
                has_moved = not (self.project / path).exists()
                return self._uids.get(section.attributes.get("uid", ""), path) if has_moved else path
        raise InputError(f"{file} refers to a resource that it does not list; save it again in Godot")

    def _path(self, file: str, path: str) -> str:
        """Returns the file that `file` means by this path."""
        if path.startswith("uid://"):
            return self._uids.get(path, path)
        inside = path if path.startswith("res://") else posixpath.join(posixpath.dirname(file), path)
        return project_path(posixpath.normpath(inside.removeprefix("res://")))

    def _script_of(self, layers: list[_Object]) -> str:
        for file, section in layers:
            if span := section.values.get("script"):
                found = _REFERENCE.fullmatch(span.of(self.text(file)))
                return self._external(file, found[2]) if found and found[1] == "ExtResource" else ""
        return ""

    def _declared(self, script: str, name: str) -> ValueSite | None:
        """Looks in the scripts that it extends too."""
        seen = set()
        while script.endswith(".gd") and script not in seen:
            seen.add(script)
            text = self.text(script)
            if found := declaration(text, name):
                written = found.value.of(text)
                present = written or _ZEROS.get(found.type, "")
                home = Address(script, ROOT, (name,))
                before = "" if written else " = "
                return ValueSite(
                    home, found.value, present, script, found, before, inner=TextSpan(0, len(present))
                )
            base = heading(text, "extends")
            script = self._classes.get(base, "") if base.isidentifier() else base and self._path(script, base)
        return None

    @cached_property
    def files(self) -> list[str]:
        return list(project_files(self.project))

    @cached_property
    def _classes(self) -> dict[str, str]:
        """Gives each script by its `class_name`."""
        texts = {path: text_of(self.project / path) for path in self.files if path.endswith(".gd")}
        return {heading(text, "class_name"): path for path, text in texts.items() if "class_name" in text}

    @cached_property
    def _uids(self) -> dict[str, str]:
        paths = (path for path in self.files if path.endswith((".tscn", ".tres", ".uid")))
        found = ((re.match(r".*(uid://\w+)", text_of(self.project / path)), path) for path in paths)
        return {uid[1]: path.removesuffix(".uid") for uid, path in found if uid}


def _ancestors(node: str) -> list[str]:
    """Lists the node, its parent and so on, up to the root."""
    parts = [] if node == ROOT else node.split("/")
    return [*("/".join(parts[:count]) for count in range(len(parts), 0, -1)), ROOT]


def _new_line(name: str) -> str:
    """Godot would ignore a name with a space or outside ASCII that had no quotes."""
    return f"\n{name if re.fullmatch(r'[A-Za-z0-9_/.]+', name) else _in_quotes(name)} = "


def _in_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
