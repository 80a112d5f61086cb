"""Says what games offer."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.model.parameters import Choice, Mix, Ranged
from workbench.model.settings import Settings, stored
from workbench.storage.designs import design_paths, designs_beside, game_of_design, read_design
from workbench.storage.games import GameChoice, find_game, game_names, load_game, own_games
from workbench.storage.presets import PresetEntry, PresetLibrary
from workbench.storage.projects import enclosing_project


def list_games() -> list[dict[str, Any]]:
    """Returns what `workbench list --json` prints. It runs none of the user's own games."""
    own = own_games()
    return [
        {"name": name, **own[name].to_dict()} if name in own else _installed(name) for name in game_names()
    ]


def describe_game(game: GameChoice) -> dict[str, Any]:
    """Returns a game's brains, rules, metrics, presets and designs, as `workbench list GAME --json` does.

    `game` is a name, a path or a game that is loaded.
    """
    game = load_game(game)
    library = PresetLibrary(game, enclosing_project(Path()))
    return _identity(game) | {
        "brains": [
            _pick(brain, "name", "label", "help") | {"role": role.name, "params": _parameters(brain.params)}
            for role in game.roles
            for brain in role.brains
        ],
        "rules": _parameters(game.rules),
        "metrics": [
            _pick(metric, "name", "label", "help", "unit", "share") | {"role": role.name}
            for role in game.roles
            for metric in role.metrics.values()
        ],
        "presets": [_preset(entry) for entry in library.entries()],
        "designs": list(_designs(library)),
    }


def _installed(name: str) -> dict[str, Any]:
    try:
        return _identity(find_game(name))
    except InputError as error:
        return {"name": name, "title": name, "help": f"Broken: {error}"}


def _identity(game: Game) -> dict[str, Any]:
    return _pick(game, "name", "title", "help", "version", "seats") | {
        "roles": [role.name for role in game.roles]
    }


def _parameters(settings: type[Settings]) -> list[dict[str, Any]]:
    return [
        _pick(item, "name", "label", "help", "unit", "kind", "allowed", "group")
        | stored({"default": item.default, "default_text": item.show(item.default)})
        | ({"min": item.low, "max": item.high} if isinstance(item, Ranged) else {})
        | ({"options": list(item.options)} if isinstance(item, Choice | Mix) else {})
        for item in settings.parameters().values()
    ]


def _preset(entry: PresetEntry) -> dict[str, Any]:
    place = {"name": entry.path.stem, "source": entry.scope.value, "path": str(entry.path)}
    if preset := entry.preset:
        return place | {"title": preset.name, "notes": preset.notes} | preset.behaviour.to_dict()
    return place | {"problem": entry.problem}


def _designs(library: PresetLibrary) -> Iterator[dict[str, Any]]:
    game = library.game
    for path in design_paths([game], library.project):
        place = {"name": str(path) if path in designs_beside(game) else path.stem, "path": str(path)}
        try:
            if game.answers_to(game_of_design(path)):
                design = read_design(path, library.project, lambda _: game)
                against = [each.name for each in design.opponents]
                yield place | {"title": design.name, "notes": design.notes, "against": against}
        except InputError as error:
            yield place | {"problem": str(error)}


def _pick(source: object, *names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}
