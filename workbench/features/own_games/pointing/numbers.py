"""The numbers of a project that could be tuned, and the name, range and group that each gets."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any
from unicodedata import normalize

from workbench.backends.external.godot.values import ProjectValues
from workbench.features.own_games.pointing.checks import find_file, find_node, unknown
from workbench.features.own_games.pointing.surveys import Survey, SurveyedNode, SurveyedNumber
from workbench.model.errors import InputError
from workbench.model.names import numbered, plain
from workbench.model.pointing import ROOT, Address

_LONGEST_NAME = 56
_STEPS = 50  # A slider has at least so many.
_SHARE = re.compile(r"chance|probab|ratio|share|fraction")


@dataclass(frozen=True)
class Tunable:
    address: Address
    node: SurveyedNode
    number: SurveyedNumber
    is_stated: bool = True  # If it is not, only Godot knows the value.

    @property
    def group(self) -> str:
        """The scene enemy_bat.tscn is a Bat, since all the numbers are the enemy's."""
        stem = snake(PurePosixPath(self.address.file).stem)
        return sentence(re.sub(r"^enemy_(?!bullet|shot|spawn|projectile)(?=[a-z])", "", stem))

    @property
    def label(self) -> str:
        """Tells it from the others in its group."""
        _, node, path = self.address
        is_enough = node == ROOT or len(path) > 2
        if path == ("wait_time",) and snake(node).endswith("timer"):
            # One that is called just Timer is known by its parent.
            return sentence(" ".join(node.split("/")[-2 if node.endswith("/Timer") else -1 :]))
        return sentence(
            " ".join(
                dict.fromkeys(
                    path if is_enough else [snake(PurePosixPath(node).name).removesuffix("_component"), *path]
                )
            )
        )

    def table(self, survey: Survey) -> dict[str, Any]:
        """Returns it as game.toml has it."""
        notes = {
            "group": self.group,
            "help": comment_on(survey.code(self.node), self.address.path[0]),
        }
        table = {"at": str(self.address)} | {key: text for key, text in notes.items() if text}
        is_time = self.address.path == ("wait_time",)
        table |= slider(self.number) | ({"unit": "s"} if is_time else {})
        return table if self.is_stated else table | {"default": self.number.value}


def tunables(survey: Survey) -> list[Tunable]:
    """Lists each number once, at the place where the project sets it."""
    values = ProjectValues(survey.project)
    found: dict[Address, Tunable] = {}
    for each in _candidates(survey):
        with suppress(InputError):
            is_stated = values.get(each.address) is not None
            if is_stated or each.number.origin in ("export", "engine"):
                found.setdefault(each.address, replace(each, is_stated=is_stated))
    return list(found.values())


def _candidates(survey: Survey) -> Iterator[Tunable]:
    # Other scripts get their exports from the scenes that use them.
    alone = {
        nodes[ROOT].own.scripts[0]
        for nodes in survey.autoloads.values()
        if nodes[ROOT].own.scripts and not nodes[ROOT].instance
    }
    in_scenes = {
        script for each in survey.exported if not each.file.endswith(".gd") for script in each.scripts
    }
    for file, nodes in survey.files.items():
        for node in nodes.values() if not file.endswith(".scn") else ():
            inherited = _inherited(survey, nodes, node)
            for number in node.numbers:
                if not file.endswith(".gd"):
                    is_set_here = number.origin == "export" or number.path == ("wait_time",)
                elif number.origin == "export":
                    is_set_here = file in alone or file not in in_scenes
                else:  # A variable that starts at nothing is the state of a match, and no setting.
                    is_set_here = (
                        bool(number.value)
                        and not isinstance(number.value, bool)
                        and number.origin != "engine"
                    )
                if is_set_here and not (number.options or number in inherited):
                    yield Tunable(Address(file, node.path, number.path), node, number)


def _inherited(survey: Survey, nodes: dict[str, SurveyedNode], node: SurveyedNode) -> list[SurveyedNumber]:
    """Returns what the node has in its own scene, if it is in an instance of one."""
    path = PurePosixPath(node.path)
    for top in (path, *path.parents)[:-1]:
        scene = survey.files.get(nodes[str(top)].instance, {}) if str(top) in nodes else {}
        if same := scene.get(str(path.relative_to(top))):
            return same.numbers
    return []


def find_tunable(survey: Survey, typed: str) -> Tunable:
    file, _, rest = typed.removeprefix("res://").partition(":")
    address = Address.read(f"{find_file(survey, file, [*survey.files]) if rest else file}:{rest}".rstrip(":"))
    nodes = survey.files[address.file]
    node = nodes[find_node(nodes, address.node)]
    address = address._replace(node=node.path)
    numbers = {each.path: each for each in (*map(SurveyedNumber.read, node.engine.numbers), *node.numbers)}
    if address.path[0] not in node.variables:
        raise unknown("property", address.path[0], [*node.own.variables] or [*node.variables])
    value = ProjectValues(survey.project).get(address)
    if number := numbers.get(address.path):
        if value is not None:  # The survey has the engine's default for a built-in property.
            number = replace(number, value=type(number.value)(value))
        elif number.origin == "variable" and not number.value:
            raise InputError(
                f"{address.path[0]} gets its value as the game runs; name the number that it comes from"
            )
    elif elsewhere := _in_resource(survey, address):
        return elsewhere
    elif value is None:
        raise unknown("number", ":".join(address.path), map(":".join, numbers))
    else:
        number = SurveyedNumber(address.path, value, "variable")
    return Tunable(address, node, number, value is not None)


def _in_resource(survey: Survey, address: Address) -> Tunable | None:
    """An address may lead into a resource with a file of its own, where all its users share the value."""
    values = ProjectValues(survey.project)
    values.get(address)
    resources = [file for file in values.originals if file.endswith(".tres") and file != address.file]
    for file in resources[-1:]:
        for node in survey.files.get(file, {}).values():
            for number in node.numbers:
                if number.path == address.path[-len(number.path) :]:
                    return find_tunable(survey, str(Address(file, ROOT, number.path)))
    return None


def names_for(places: Sequence[Sequence[str]], taken: Iterable[str]) -> list[str]:
    """Each place lists ever longer names, and gets the first that no other could have."""
    used = {*map(plain, taken), "brain"}
    options = [list(dict.fromkeys(map(identifier, each))) for each in places]
    counts = Counter(name for each in options for name in each)
    names = []
    for each in options:
        free = (name for name in each if counts[name] == 1 and plain(name) not in used)
        names.append(next(free, None) or next(n for n in numbered(each[-1], "_{}") if plain(n) not in used))
        used.add(plain(names[-1]))
    return names


def snake(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", text)
    return re.sub(r"[\W_]+", "_", spaced).strip("_").lower()


def sentence(text: str) -> str:
    return snake(text).replace("_", " ").capitalize()


def identifier(text: str) -> str:
    words = snake(normalize("NFKD", text).encode("ascii", "ignore").decode()).split("_")
    name = "_".join(dict.fromkeys(words))[-_LONGEST_NAME:].strip("_")
    return name if name[:1].isalpha() else f"value_{name}".rstrip("_")


def slider(number: SurveyedNumber) -> dict[str, Any]:
    """The range is the editor's where a script gives one, and otherwise from half the value to double."""
    value = number.value
    if isinstance(value, bool):
        return {}
    kind = type(value)
    given, unit = hinted_range(number)
    if not given or (number.origin == "engine" and value):  # The engine's own ranges are vast.
        given = _guessed_range(value, bool(_SHARE.search(number.path[-1].lower())))
    low, high = kind(min(given[0], value)), kind(max(given[1], value))
    fine = 10.0 ** math.floor(math.log10((high - low) / _STEPS))
    step = kind(given[2] if len(given) > 2 and 0 < given[2] <= high - low else fine if kind is float else 1)
    table = {"kind": "whole" if kind is int else "number", "min": low, "max": high}
    return table | ({"step": step} if kind is float or step > 1 else {}) | ({"unit": unit} if unit else {})


def hinted_range(number: SurveyedNumber) -> tuple[list[float], str]:
    """Returns the ends and any step that the editor gives it, and its unit."""
    hints = [each.strip() for each in number.range.split(",")]
    given = [float(each) for each in hints if re.fullmatch(r"[-+]?[\d.]+(?:e[-+]?\d+)?", each)]
    unit = next((each.removeprefix("suffix:").strip() for each in hints if each.startswith("suffix:")), "")
    if {"radians", "radians_as_degrees"} & set(hints):  # The range is in degrees, and the value is not.
        given, unit = list(map(math.radians, given[:2])), "rad"
    elif "degrees" in hints:
        unit = "°"
    if number.options:
        given = [0, number.options.count(",")]
    kind = type(number.value)
    return given if len(given) > 1 and kind(given[0]) < kind(given[1]) else [], unit


def _guessed_range(value: float, is_share: bool) -> list[float]:
    if is_share and isinstance(value, float) and 0.5 < value <= 1:
        return [value / 2, 1]
    if not value:
        return [0, 10 if isinstance(value, int) else 1]
    if isinstance(value, int) and value > 0:
        return [max(1, value // 2), max(2 * value, value + 2)]
    return sorted(float(f"{each:.6g}") for each in (value / 2, value * 2))


def comment_on(code: str, name: str) -> str:
    """Returns the ## comment above or beside a declaration. Godot keeps those only in its editor."""
    found = re.search(
        rf"^((?:##.*\n)*)(?:@(?!.*\bvar ).*\n)*?(?:@.* )?(?:var|const) +{re.escape(name)}\b[^#\n]*(##.*)?",
        code,
        re.M,
    )
    return " ".join(f"{found[1]}{found[2] or ''}".replace("##", " ").split()) if found else ""
