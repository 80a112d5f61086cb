"""Saves a player as a preset, and tells when a preset meets other conditions than it was tuned under."""

from dataclasses import replace
from pathlib import Path

from workbench.model.errors import InputError
from workbench.model.game import SIDES, require_side
from workbench.model.presets import Preset
from workbench.model.settings import Values
from workbench.model.setups import Setup
from workbench.stats.wording import changed_values
from workbench.storage.library import Library
from workbench.storage.lookup import Scope
from workbench.storage.presets import write_preset


def save_preset(
    setup: Setup, path: str | Path, *, side: int = 0, name: str | None = None, notes: str | None = None
) -> Preset:
    """Saves a player as it stands, and returns the preset as its file then reads.

    Args:
        setup: The setup that holds the player. Its rules and its other player are recorded too.
        path: The .toml file to write. The preset's own file keeps its comments, and any other is replaced.
        side: 0 saves A, and 1 saves B.
        name: The preset's name. In a new file it defaults to the file's name.
        notes: The preset's notes. By default its own file keeps them, and a new file has none.
    """
    path = Path(path)
    preset = setup.as_preset(require_side(side))
    if path.resolve() != preset.path:
        preset = replace(preset, name=path.stem, notes="")
    preset = replace(preset, name=name or preset.name, notes=preset.notes if notes is None else notes)
    return write_preset(path, setup.game, preset)


def add_preset(library: Library, preset: Preset) -> Preset:
    """Saves it where new presets go. It replaces none, and saving it twice makes no second file."""
    for entry in library.entries(Scope.PROJECT if library.project else Scope.USER):
        saved = entry.preset
        if saved and saved.behaviour == preset.behaviour and saved.name.startswith(preset.name):
            return saved
    name = library.free_name(preset.name)
    return write_preset(library.free_path(name), library.game, replace(preset, name=name, path=None))


def other_rules(setup: Setup, side: int) -> Values | None:
    """Returns the rules that a side's preset was tuned under, if they differ and can still be played."""
    tuning = setup.presets[side].tuned_under
    try:
        rules = setup.game.rules.read(tuning.rules) if tuning and tuning.rules else None
    except InputError:
        return None
    return rules if rules != setup.matchup.rules else None


def tuning_note(setup: Setup, side: int) -> str:
    """Says what has changed since a side's preset was tuned. It is empty if nothing has."""
    preset = setup.presets[side]
    game = setup.game
    if rules := other_rules(setup, side):
        changes = ", ".join(changed_values(game.rules, rules, setup.matchup.rules))
        return f"{preset.name} was saved under other rules: {changes}."
    tuning = preset.tuned_under
    if tuning and tuning.game_version not in (None, game.version):
        return f"{preset.name} was saved under version {tuning.game_version} of the game, not {game.version}."
    return ""


def idle_notes(setup: Setup, side: int) -> list[str]:
    """Says which parameters were changed from their defaults to no effect, and why."""
    player = setup.matchup.players[side]
    return [
        f"{SIDES[side]}.{name}: {why}"
        for name, item in player.brain.params.parameters().items()
        if item.idle_because
        and player.params[name] != item.default
        and (why := item.idle_because(player.params))
    ]
