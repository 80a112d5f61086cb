"""Reads and changes the values that addresses name, in the texts of a project's files.

A match plays the changed texts, and `apply` saves the same ones. So what was confirmed is what the game gets.
"""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from workbench.backends.external.godot.projects import project_files
from workbench.backends.external.godot.scene_files import SceneSection, TextSpan, declaration, item, sections
from workbench.model.errors import InputError, located, quoted
from workbench.model.pointing import ROOT, Address, Pointing, project_path
from workbench.model.settings import Values

Literal = bool | int | float

_REFERENCE = re.compile(r"""(SubResource|ExtResource|preload|load)\(\s*["']?(.*?)["']?\s*\)""")
_EXTENDS = re.compile(r"""^\ufeff?(?:class_name\s+\w+\s+)?extends\s+(?:["'](.+?)["']|(\w+))""", re.M)
_NUMBER = re.compile(r"[-+]?(?:\d[\d_]*\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_ZEROS = {"int": "0", "float": "0.0", "bool": "false"}
_MOST_NAMED = 12


class _Object(NamedTuple):
    """A node or a resource, as one file has it."""

    file: str
    section: SceneSection


class _Site(NamedTuple):
    """Says how a property is written: `span` of the `file` becomes `before`, the value, and `after`."""

    file: str
    span: TextSpan
    present: str  # It is empty where only Godot knows the value.
    source: str  # This file has the present value, and so the resources that it refers to.
    before: str = ""
    after: str = ""
    last_lines: str = ""  # The file must also end with these.


class ProjectValues:
    def __init__(self, project: Path) -> None:
        self.project = project
        self.originals: dict[str, str] = {}  # These files were read, and are exactly as on the disk.
        self.changed: dict[str, str] = {}

    def get(self, address: Address) -> Literal | None:
        """Returns None for an engine's default or a formula, which only Godot can work out."""
        site, span = self._find(address)
        return _literal(span.of(site.present))

    def set(self, address: Address, value: Literal) -> None:
        site, span = self._find(address)
        if _literal(span.of(site.present)) == value:
            return
        text = self._text(site.file)
        number = str(value if isinstance(value, int) else float(f"{value:.12g}")).lower()
        written = site.present[: span.start] + number + site.present[span.end :]
        line_break = "\r\n" if "\r\n" in text else "\n"
        before, after, last = (
            each.replace("\n", line_break) for each in (site.before, site.after, site.last_lines)
        )
        self.changed[site.file] = (
            text[: site.span.start] + before + written + after + text[site.span.end :] + last
        )

    def set_all(self, pointing: Pointing, params: Values, rules: Values) -> None:
        """A formula or an engine's default stays as it is while its slider does."""
        for places, values in (pointing.params, params), (pointing.rules, rules):
            for name, (address, default) in places.items():
                if name in values and (values[name] != default or self.get(address) is not None):
                    self.set(address, values[name])

    def _text(self, file: str) -> str:
        if file not in self.originals:
            try:
                self.originals[file] = (self.project / file).read_bytes().decode()
            except (OSError, ValueError):
                raise InputError(f"{self.project} has no text file {quoted(file)}") from None
        return self.changed.get(file, self.originals[file])

    def _find(self, address: Address) -> tuple[_Site, TextSpan]:
        """Returns the property that holds the value, and where in that property it is."""
        with located(quoted(str(address))):
            name, *keys = address.path
            site = self._site_at(address.file, address.node, name)
            span = TextSpan(0, len(site.present))
            for key in keys:
                if reference := _REFERENCE.fullmatch(span.of(site.present)):
                    site = self._site_in(self._resource(site.source, *reference.groups()), key)
                    span = TextSpan(0, len(site.present))
                elif inner := item(site.present, span, key):
                    span = inner
                else:
                    raise InputError(f"{name} has no {quoted(key)} that the project's files state")
                name = key
            if re.match(r"""[\[{"'&^]|(?:Sub|Ext)Resource|Array|Packed|Vector""", span.of(site.present)):
                raise InputError(
                    f"{name} is not a number or a switch; for one inside it, add :0, :x or :NAME"
                )
            if site.file != site.source and _REFERENCE.search(site.present):
                raise InputError(f"it is set in {site.source}; name that file")
            return site, span

    def _site_at(self, file: str, node: str, name: str) -> _Site:
        if file.endswith(".gd"):
            if found := self._declared(file, name):
                return found[0]
            raise InputError(f"the script declares no variable or constant {quoted(name)}")
        if file.endswith(".tres"):
            return self._site_in(self._resource(file, "load", f"res://{file}"), name)
        layers = list(self._layers(file, node))
        if not layers:
            known = [each.node_path for each in sections(self._text(file)) if each.kind == "node"]
            raise InputError(f"the scene has no node {quoted(node)}; it has {', '.join(known[:_MOST_NAMED])}")
        site = self._site_in(layers, name)
        is_inherited = layers[0].file != file and not site.file.endswith(".gd")
        return self._new_override(file, node, name, site) if is_inherited else site

    def _site_in(self, layers: list[_Object], name: str) -> _Site:
        """Each layer overrides the rest. A value goes into the first, unless only a script can hold it."""
        own = layers[0]
        present = source = ""
        if holder := next((each for each in layers if name in each.section.values), None):
            span = holder.section.values[name]
            present, source = span.of(self._text(holder.file)), holder.file
            if holder is own:
                return _Site(source, span, present, source)
        elif (script := self._script_of(layers)) and (declared := self._declared(script, name)):
            site, is_exported = declared
            if not is_exported:  # The editor would drop it from a scene.
                return site
            present, source = site.present, site.source
        end = own.section.end
        return _Site(own.file, TextSpan(end, end), present, source or own.file, f"\n{name} = ")

    def _new_override(self, file: str, node: str, name: str, inherited: _Site) -> _Site:
        """The node is inside an instance. Changing that instance's own scene would change the others too."""
        text = self._text(file)
        parent, _, own_name = node.rpartition("/")
        end = [each for each in sections(text) if each.kind == "node"][-1].end
        editable = {each.attributes.get("path") for each in sections(text) if each.kind == "editable"}
        instances = [
            path
            for path in _ancestors(node)[1:-1]
            if path not in editable
            and any("instance" in each.section.attributes for each in self._layers(file, path))
        ]
        return inherited._replace(
            file=file,
            span=TextSpan(end, end),
            before=f'\n\n[node name="{own_name}" parent="{parent or ROOT}"]\n{name} = ',
            last_lines="".join(f'\n[editable path="{path}"]\n' for path in reversed(instances)),
        )

    def _layers(self, file: str, node: str, within: tuple[str, ...] = ()) -> Iterator[_Object]:
        """Yields the node as this scene has it, and as each scene does that it is an instance of."""
        nodes = {each.node_path: each for each in sections(self._text(file)) if each.kind == "node"}
        if node in nodes:
            yield _Object(file, nodes[node])
        for path in _ancestors(node):
            if path in nodes and (instance := nodes[path].attributes.get("instance")):
                base = self._external(file, instance)
                if base.endswith(".tscn") and base not in within:
                    yield from self._layers(base, posixpath.relpath(node, path), (*within, file))

    def _resource(self, file: str, kind: str, name: str) -> list[_Object]:
        wanted = "sub_resource", name
        if kind != "SubResource":
            file = self._external(file, name) if kind == "ExtResource" else _joined(file, name)
            wanted = "resource", ""
        for section in sections(self._text(file)) if file.endswith((".tscn", ".tres")) else ():
            if (section.kind, section.attributes.get("id", "")) == wanted:
                return [_Object(file, section)]
        raise InputError(f"{file} is not a resource in text form; save it as .tres")

    def _external(self, file: str, id: str) -> str:
        for section in sections(self._text(file)):
            if section.kind == "ext_resource" and section.attributes.get("id") == id:
                return _joined(file, section.attributes.get("path", ""))
        raise InputError(f"{file} refers to a resource that it does not list; save it again in Godot")

    def _script_of(self, layers: list[_Object]) -> str:
        for file, section in layers:
            if span := section.values.get("script"):
                found = _REFERENCE.fullmatch(span.of(self._text(file)))
                return self._external(file, found[2]) if found and found[1] == "ExtResource" else ""
        return ""

    def _declared(self, script: str, name: str) -> tuple[_Site, bool] | None:
        """Looks in the scripts that it extends too. It also tells whether the variable is exported."""
        seen = set()
        while script.endswith(".gd") and script not in seen:
            seen.add(script)
            text = self._text(script)
            if found := declaration(text, name):
                written = found.value.of(text)
                present = written or _ZEROS.get(found.type, "")
                return _Site(
                    script, found.value, present, script, "" if written else " = "
                ), found.is_exported
            base = _EXTENDS.search(text)
            script = "" if not base else _joined(script, base[1]) if base[1] else self._class(base[2])
        return None

    def _class(self, name: str) -> str:
        """Returns the script with that `class_name`, or nothing for a class of the engine's."""
        named = re.compile(rf"^\W*(?:@\w+\s+|extends\s+\S+\s+)?class_name\s+{name}\b".encode(), re.M)
        scripts = (path for path in project_files(self.project) if path.endswith(".gd"))
        existing = (path for path in scripts if (self.project / path).is_file())
        return next((path for path in existing if named.search((self.project / path).read_bytes())), "")


def _ancestors(node: str) -> list[str]:
    """Lists the node, its parent and so on, up to the root."""
    parts = [] if node == ROOT else node.split("/")
    return [*("/".join(parts[:count]) for count in range(len(parts), 0, -1)), ROOT]


def _joined(file: str, path: str) -> str:
    inside = path if path.startswith("res://") else posixpath.join(posixpath.dirname(file), path)
    return project_path(posixpath.normpath(inside.removeprefix("res://")))


def _literal(code: str) -> Literal | None:
    if _NUMBER.fullmatch(code):
        digits = code.replace("_", "")
        return float(digits) if re.search("[.e]", digits) else int(digits)
    return {"true": True, "false": False}.get(code)
