"""Makes the values that addresses name changeable while Godot runs. The add-on's live/values.gd changes them.

Scenes and resources can be changed in memory, and compiled scripts cannot. So in the copies that a live game
plays, a constant becomes a static variable, and a variable reads its initial value from a slot.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.backends.external.godot.projects import text_of
from workbench.backends.external.godot.scene_files import needs_constant
from workbench.backends.external.godot.values import ProjectValues, ValueSite
from workbench.model.pointing import Pointing


class LivePlaces:
    """Values go by the keys of `Preset.values`."""

    def __init__(self, project: Path, pointing: Pointing, first: Mapping[str, Any] | None) -> None:
        """`first` has the values that we start the game with. The editor starts it with the project's own."""
        self._places = pointing.places
        self._values = ProjectValues(project)
        self._sites = {key: self._values.find(each.address) for key, each in self._places.items()}
        self._is_ours = first is not None
        own = {key: each.default for key, each in self._places.items()}
        own |= {key: site.value for key, site in self._sites.items() if site.value is not None}
        self._first = self._spelled(first or own)
        self._fixed = {key for key, site in self._sites.items() if self._is_fixed(site)}

    @property
    def files(self) -> set[Path]:
        return {self._values.project / site.home.file for site in self._sites.values()}

    @property
    def plan(self) -> dict[str, Any]:
        def described(key: str, site: ValueSite) -> dict[str, Any]:
            return site.home._asdict() | {
                "static": bool(_words(site) & {"const", "static"}),
                "stated": site.value is not None,  # A formula stays as it is while its slider does.
                "slot": _slot(key),
                "first": self._first[key],
            }

        return {key: described(key, site) for key, site in self._sites.items() if key not in self._fixed}

    def codes(self, values: Mapping[str, Any]) -> dict[str, str]:
        """Spells those that can be set now as their files would, since JSON cannot tell 2 from 2.0."""
        return {key: code for key, code in self._spelled(values).items() if self._can_take(key, code)}

    def held_back(self, values: Mapping[str, Any]) -> list[str]:
        """Lists those that differ in the running game, and cannot be set there."""
        spelled = self._spelled(values).items()
        return [key for key, code in spelled if code != self._first[key] and not self._can_take(key, code)]

    def loosen(self, values: ProjectValues) -> None:
        for key in self.plan:
            site = values.find(self._places[key].address)
            file, words = site.home.file, _words(site)
            if "const" in words:
                constant = rf"(?m)^(\ufeff?)const(\s+{re.escape(site.home.path[0])}\b)([ \t]*=)?"
                values.changed[file] = re.sub(constant, _as_variable, values.text(file), count=1)
            elif words and "static" not in words:
                code = f'Engine.get_meta(&"{_slot(key)}", {site.code or self._first[key]})'
                kind = _inferred_type(site, self._first[key])
                values.write(site, f"({code} as {kind})" if kind else code)

    def _spelled(self, values: Mapping[str, Any]) -> dict[str, str]:
        return {key: site.spelled(values[key]) for key, site in self._sites.items() if key in values}

    def _can_take(self, key: str, code: str) -> bool:
        """A type that was inferred from the first value has to fit every later one."""
        site = self._sites[key]
        return key not in self._fixed and _inferred_type(site, code) == _inferred_type(site, self._first[key])

    def _is_fixed(self, site: ValueSite) -> bool:
        if not self._is_ours:
            return bool(_words(site) & {"const", "@onready"})
        if "const" not in _words(site):
            return False
        name, *keys = site.home.path
        scripts = (self._values.project / path for path in self._values.files if path.endswith(".gd"))
        return any(needs_constant(text_of(path), name, bool(keys)) for path in scripts)


def _words(site: ValueSite) -> frozenset[str]:
    """Returns those before its name in a script, and none if it lives in a scene or a resource."""
    return site.declared.words if site.declared and site.home.file.endswith(".gd") else frozenset()


def _slot(key: str) -> str:
    return f"_workbench_{key.encode().hex()}"


def _as_variable(found: re.Match[str]) -> str:
    return f"{found[1]}static var{found[2]}{' :=' if found[3] else ''}"


def _inferred_type(site: ValueSite, code: str) -> str:
    if not (_words(site) and site.declared and site.declared.type == ":=" and len(site.home.path) == 1):
        return ""
    return "bool" if code.isalpha() else "int" if code.lstrip("-").isdecimal() else "float"
