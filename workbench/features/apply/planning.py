"""Works out the patch that applies a preset, and the one that undoes it. It writes nothing."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

from workbench.backends.external.godot.starts import project_folder
from workbench.backends.external.godot.values import ProjectValues
from workbench.features.apply.backups import backups, last_written, read_backup
from workbench.features.apply.defaults import with_defaults
from workbench.features.apply.patches import Patch, PatchedFile, PatchedValue
from workbench.features.apply.wording import shown
from workbench.features.run.api import Changes
from workbench.model.errors import InputError, located, quoted
from workbench.model.external import ProgramGame
from workbench.model.game import Game
from workbench.model.jobs import Setup
from workbench.model.knobs import RULES
from workbench.model.names import find_name
from workbench.model.pointing import Address
from workbench.model.presets import UNCONFIRMED, Behaviour, Preset
from workbench.storage.games import read_own_game
from workbench.storage.presets import project_values


def can_undo(game: Game) -> bool:
    return bool(game.origin and backups(game.origin.path))


def preset_of(setup: Setup) -> Preset:
    """Returns A as it stands, with every rule that has been moved."""
    preset = setup.as_preset(0)
    usual = setup.game.rules.defaults()
    moved = {name: value for name, value in setup.matchup.rules.items() if value != usual[name]}
    return replace(preset, name=setup.title(0), rules={**moved, **preset.rules})


def plan_patch(game: Game, preset: Preset, changes: Changes) -> Patch:
    """It goes by the files as they are now, though the game and the preset may be of an earlier version."""
    path = require_pointed(game)
    known = project_values(game, preset)
    if preset.behaviour.brain.name != game.role(0).brains[0].name:
        raise InputError(
            f"{quoted(preset.name)} is a preset of the {preset.behaviour.brain.name}, which has no values "
            f"in the project; name one of the {game.role(0).name}"
        )
    game = read_own_game(path)
    require_pointed(game)
    pointing = cast(ProgramGame, game).pointing
    given = _given(game, changes)
    with located(quoted(preset.name)):
        params = Behaviour.of(game.role(0).brains[0], preset.behaviour.params).changed(given["a"]).params
        rules = game.rules.read(given[RULES], game.rules.read(preset.rules))
    files = _project_of(game, path)
    places = pointing.places
    sites = {key: files.find(each.address) for key, each in places.items()}
    files.set_all(pointing, params, rules)
    after = {each.address: files.get(each.address) for each in places.values()}
    values = tuple(
        PatchedValue(key, str(address), default, new, site.code if site.value is None else "")
        for key, (address, default) in places.items()
        if (new := after[address]) is not None and new != (site := sites[key]).value
    )
    settled = [*given["a"], *(f"{RULES}.{name}" for name in given[RULES])]
    ours = last_written(path)
    edits = tuple(
        each
        for each in values
        if each.key not in settled
        and each.before not in (known.get(each.key, each.before), ours.get(each.at))
    )
    played = replace(preset, behaviour=replace(preset.behaviour, params=params), rules=rules)
    notes = _notes(game, played, places, [*settled, *preset.values])
    declared = exact_text(path)
    stated = with_defaults(declared, {at: value for at, value in after.items() if value is not None})
    read = (*_files(files), PatchedFile(path, declared, stated))
    return Patch(path, files.project, preset.name, values, read, notes, edits)


def plan_undo(game: Game) -> Patch:
    """A file that is as it was left gets its old text back. In any other, only the values go back."""
    path = game.origin.path if game.origin and can_undo(game) else require_pointed(game)
    if not (kept := backups(path)):
        raise InputError(
            f"nothing has been applied to {game.title} on this machine, so nothing can be undone"
        )
    backup = read_backup(kept[-1])
    files = _project_of(game, path)
    old = {
        file.path: file.before for file in backup.files if exact_text(file.path) in (file.before, file.after)
    }
    files.changed = {each.relative_to(files.project).as_posix(): old[each] for each in old if each != path}
    now = ProjectValues(files.project)
    # Where a base and what inherits from it both go back, one pass could leave the latter moved.
    for each in backup.values * 2 if len(old) < len(backup.files) else ():
        site = files.find(address := Address.read(each.at))
        if site.value not in (each.before, None):
            if each.formula or now.get(address) not in (each.before, each.after):
                was = f"the formula {quoted(each.formula)}" if each.formula else shown(each.before)
                raise InputError(
                    f"{site.home.file} was edited after {quoted(backup.preset)} was applied, and {each.key} "
                    f"cannot go back by itself, so nothing was written. "
                    f"Set {each.at} to {was}, and undo again"
                )
            files.set(address, each.before)
    declared = exact_text(path)
    before = {Address.read(each.at): each.before for each in backup.values}
    stated = old[path] if path in old else with_defaults(declared, before)
    values = tuple(PatchedValue(each.key, each.at, each.after, each.before) for each in backup.values)
    read = (*_files(files), PatchedFile(path, declared, stated))
    return Patch(path, files.project, backup.preset, values, read, undoes=kept[-1])


def require_pointed(game: Game) -> Path:
    """Returns its game.toml."""
    if not (game.can.take_values and game.origin):
        raise InputError(
            f"{game.title} does not say where its values live, as a Godot game does with `at` in game.toml. "
            f"To get a preset into your game, use `workbench export {game.name} PRESET -o DIR`"
        )
    return game.origin.path


def _project_of(game: Game, path: Path) -> ProjectValues:
    return ProjectValues(project_folder(cast(ProgramGame, game).command, path).resolve())


def _given(game: Game, changes: Changes) -> dict[str, dict[str, object]]:
    """Sorts changes into A's and the rules', by their true names."""
    declared = {"a": game.role(0).brains[0].params, RULES: game.rules}
    given: dict[str, dict[str, object]] = {owner: {} for owner in declared}
    for key, value in changes.items():
        owner, _, name = key.rpartition(".")
        with located(key):
            owner = find_name(owner or "a", declared, "prefix")
            given[owner][declared[owner].find(name)] = value
    return given


def _notes(game: Game, played: Preset, places: Mapping[str, object], wanted: list[str]) -> tuple[str, ...]:
    """Says in what the game will differ from the matches of the tuning, or that those proved nothing."""
    usual = Preset("", Behaviour.of(game.role(0).brains[0]), rules=game.rules.defaults()).values
    notes = [
        f"{key} has no `at` in game.toml, so it is not written. Set it to {shown(value)} yourself."
        for key, value in played.values.items()
        if key not in places and value != usual[key]
    ]
    for name, value in played.tuned_under.rules.items() if played.tuned_under else ():
        if (key := f"{RULES}.{name}") in places and key not in wanted and value != usual[key]:
            notes.append(
                f"It was tuned with {key} = {shown(value)}, which is not its own rule, "
                f"so the project keeps {shown(usual[key])}."
            )
    return (*notes, *([played.notes] if UNCONFIRMED in played.notes else []))


def _files(values: ProjectValues) -> list[PatchedFile]:
    texts = {name: exact_text(values.project / name) for name in values.changed} | values.originals
    return [
        PatchedFile(values.project / name, text, values.changed.get(name, text))
        for name, text in sorted(texts.items())
    ]


def exact_text(path: Path) -> str:
    """Returns it letter for letter. A file that is gone or is no text equals none that was read."""
    with suppress(OSError, ValueError):
        return path.read_bytes().decode()
    return ""
