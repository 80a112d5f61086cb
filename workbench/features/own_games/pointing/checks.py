"""Holds choices against what the project has, so that a slip is refused with the nearest names."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from workbench.backends.external.godot.installs import unquoted
from workbench.features.own_games.pointing.choices import NamedPlace, ProjectChoices
from workbench.features.own_games.pointing.surveys import Survey, SurveyedNode
from workbench.model.errors import InputError, located, quoted
from workbench.model.pointing import ROOT, project_path

_NEAREST = 5
_ALIKE = 0.6
_WORDS = {"and", "or", "not", "in", "true", "false", "null", "self", "instances"}
# A name that is neither called nor a member of something else. Capitals may be the engine's own names.
_VARIABLE = re.compile(r"""\"[^"]*"|'[^']*'|(?<![\w.])([a-z_]\w*)\b(?!\s*\()""")


def checked(survey: Survey, choices: ProjectChoices) -> ProjectChoices:
    """Returns them as game.toml has them. `numbers` checks those to tune."""
    if not choices.scene:
        return choices
    with located("--scene"):
        scene = find_file(survey, choices.scene, survey.scenes)
    nodes = survey.reachable(scene)

    def watched(flag: str, typed: str) -> str:
        with located(f"--{flag} {quoted(typed)}"):
            return _watched(survey, nodes, typed)

    with located("--player"):
        player = choices.player and find_node(nodes, choices.player, may_come_later=survey)
    with located("--start"):
        start = choices.start and tuple(_step(survey, nodes, each) for each in choices.start)
    return replace(
        choices,
        scene=scene,
        player=player,
        start=start,
        won=choices.won and tuple(watched("won", each) for each in choices.won),
        lost=choices.lost and tuple(watched("lost", each) for each in choices.lost),
        score=choices.score and watched("score", choices.score),
        metric=choices.metric
        and tuple(NamedPlace(name, watched("metric", at)) for name, at in choices.metric),
    )


def unknown(what: str, typed: str, names: Iterable[str]) -> InputError:
    def likeness(name: str) -> float:
        spellings = name, PurePosixPath(name).name
        return max(
            difflib.SequenceMatcher(None, typed[:200].lower(), each.lower()).ratio() for each in spellings
        )

    nearest = sorted(dict.fromkeys(names), key=likeness, reverse=True)[:_NEAREST]
    nearest = [name for name in nearest if likeness(name) > _ALIKE] or nearest
    return InputError(
        f"there is no {what} {quoted(typed)}" + (f"; the nearest are {', '.join(nearest)}" if nearest else "")
    )


def find_file(survey: Survey, typed: str, among: list[str]) -> str:
    """Its path may also be from the working folder, as a shell completes it."""
    text = survey.uids.get(typed, unquoted(typed))
    file = text.removeprefix("res://").replace("\\", "/")
    if (
        file not in among
        and "\0" not in text
        and (whole := Path(text).resolve()).is_relative_to(survey.project.resolve())
    ):
        file = whole.relative_to(survey.project.resolve()).as_posix()
    if (file := project_path(file)) not in among:
        raise unknown("file", text, among)
    if not survey.files[file]:
        raise InputError(f"Godot cannot load {file}; open it in the editor to see why")
    return file


def find_node(nodes: Mapping[str, SurveyedNode], typed: str, may_come_later: Survey | None = None) -> str:
    """Returns its path. With a survey, it may also be a node that the game adds as it runs."""
    path = PurePosixPath(typed.strip().removeprefix("$").removeprefix("/root/")).as_posix()
    if path in nodes:
        return path
    for known, node in nodes.items():
        if path == f"%{node.name}" and node.is_unique:
            return known
    first, _, rest = path.partition("/")
    if first == nodes[ROOT].name and (rest or ROOT) in nodes:
        return rest or ROOT
    if may_come_later and not any(node.name == path for node in nodes.values()):
        # The add-on knows a node that comes later by its name, wherever it is added.
        parts = path.split("/")
        later = ("/".join(parts[n:]) for n in range(len(parts)) if not n or "/".join(parts[:n]) in nodes)
        for each in later:
            if each in may_come_later.added_later or _is_named_in_code(may_come_later, each):
                return each
    raise unknown("node", typed, nodes)


def _is_named_in_code(survey: Survey, name: str) -> bool:
    naming = re.compile(rf'\b[Nn]ame *= *&?"{re.escape(name)}"')
    return any(naming.search(text) for path, text in survey.texts.items() if path.endswith((".gd", ".cs")))


def _watched(survey: Survey, nodes: Mapping[str, SurveyedNode], typed: str) -> str:
    parts = typed.strip().removeprefix("res://").split(":")
    file = [find_file(survey, parts.pop(0), survey.scenes)] if parts[0].endswith((".tscn", ".scn")) else []
    if len(parts) < 2 or not (what := ":".join(parts[1:]).strip()):
        raise InputError('give NODE:SIGNAL, NODE:freed or a comparison such as "Boss:hp <= 0"')
    nodes = survey.files[file[0]] if file else nodes
    path = find_node(nodes, parts[0], None if file else survey)
    node = nodes.get(path) or survey.added_later.get(path)
    if node and what != "freed" and what not in node.signals:
        for name in [what] if what.isidentifier() else filter(None, _VARIABLE.findall(what)):
            if name not in _WORDS and name not in node.variables:
                kind = "signal or property" if name == what else "property"
                own = [*(node.own.signals if name == what else []), *node.own.variables]
                raise unknown(kind, name, _offered(name, own, [*node.signals, *node.variables]))
        if re.search(r"(?<![=!<>])=(?!=)", what):
            raise InputError("a comparison has ==, and not =")
    return ":".join([*file, path, what])


def _step(survey: Survey, nodes: Mapping[str, SurveyedNode], typed: str) -> str:
    path, has_node, name = (each.strip() for each in typed.partition(":"))
    if not has_node:
        if path not in survey.actions and not re.fullmatch(r"(?:KEY|MOUSE_BUTTON)_[A-Z0-9_]+", path):
            raise InputError(f"{unknown('input action', path, survey.actions)}. Or give NODE:METHOD")
        return path
    path, name = find_node(nodes, path), name.removesuffix("()")
    node = nodes[path]
    if name not in node.signals and name not in node.methods:
        own = [*node.own.signals, *node.own.methods]
        raise unknown(
            f"method or signal of {path} called", name, _offered(name, own, [*node.signals, *node.methods])
        )
    if name not in node.signals and node.methods[name]:
        raise InputError(f"{name} needs arguments; name a method that needs none, or a button's signal")
    return f"{path}:{name}"


def _offered(typed: str, own: list[str], inherited: list[str]) -> list[str]:
    """The engine has hundreds of names, which would crowd out the script's."""
    return own + difflib.get_close_matches(typed, inherited, cutoff=0.75) or inherited
