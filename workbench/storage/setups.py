"""A setup as a table, for projects and for unsaved work, and how to fit it to an edited game."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import model_validator

from workbench.model.errors import InputError, located
from workbench.model.game import SIDES, Game
from workbench.model.jobs import Job, Matchup, Setup, enough_matches
from workbench.model.names import plain
from workbench.model.presets import Behaviour, Preset
from workbench.model.settings import Settings, stored
from workbench.storage.disk import stored_path
from workbench.storage.presets import DEFAULT, PresetLibrary, is_preset_path
from workbench.storage.tables import Table

T = TypeVar("T", bound="SetupTable")
_RULES = "(rules)"


class PlayerTable(Table):
    """A preset, with `brain`, `params` and values for the rules that it brings laid over it."""

    preset: str | None = None
    name: str | None = None
    brain: str | None = None
    params: dict[str, Any] = {}
    rules: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"preset": given} if isinstance(given, str) else given


class SetupTable(Table):
    seed: Any = None
    matches: Any = None
    precision: Any = None
    a: PlayerTable | None = None
    b: PlayerTable | None = None
    rules: dict[str, Any] = {}


def read_setup(table: SetupTable, library: PresetLibrary) -> Setup:
    game = library.game
    if table.b:
        with located(SIDES[1]):
            game.require_b()
    presets = list[Preset]()
    players = list[Behaviour]()
    with located("rules"):
        rules = game.rules.read(table.rules)
    for side in reversed(game.sides):  # Where both bring a rule, A's comes last and so holds.
        with located(SIDES[side]):
            player = (table.a, table.b)[side] or PlayerTable(preset=game.opening[side])
            preset = read_player_preset(player, library, side)
            presets.insert(0, preset)
            edited = read_behaviour(player, game) if player.brain else preset.behaviour.changed(player.params)
            players.insert(0, edited)
            followed = {} if player.brain else preset.rules  # A table with a brain has every value.
            rules = game.rules.read({**followed, **game.rules.read_some(player.rules)}, rules)
    matchup = Matchup(game, tuple(players), rules)
    matches = enough_matches(table.precision or 0) if table.matches is None else table.matches
    job = Job.of(matchup, seed=table.seed, matches=matches, precision=table.precision)
    return Setup(job, tuple(presets))


def read_behaviour(player: PlayerTable, game: Game) -> Behaviour:
    return Behaviour.of(game.brain(player.brain or ""), player.params)


def read_player_preset(player: PlayerTable, library: PresetLibrary, side: int) -> Preset:
    """Returns the preset that a player started from."""
    wanted: str | Path = player.preset or DEFAULT
    if library.project and is_preset_path(str(wanted)):
        wanted = stored_path(str(wanted), library.project)
    if not player.brain:
        try:
            return library.find(wanted, side)
        except InputError as error:
            gone = isinstance(wanted, Path) and not os.path.exists(wanted)  # noqa: PTH110, as it never raises
            remedy = "; restore it, or name another preset here" if gone else ""
            raise InputError(f"{error}{remedy}") from None
    # The table has every value, so it can do without its file. Only shipped presets are saved by name.
    with suppress(InputError):
        if isinstance(wanted, str) and (shipped := library.shipped(wanted)):
            return shipped
        if player.preset or plain(player.name or "") == DEFAULT:
            return library.find(wanted, side)
    rules = library.game.rules.read_some(player.rules)
    return Preset(player.name or "Unnamed", read_behaviour(player, library.game), rules=rules)


def setup_table(
    setup: Setup, library: PresetLibrary, *, follow: bool = False, portable: bool = True
) -> dict[str, Any]:
    table: dict[str, Any] = {"seed": setup.job.seed, "matches": len(setup.job.matches)}
    if setup.job.precision:
        table["precision"] = setup.job.precision
    for side, (preset, player) in enumerate(zip(setup.presets, setup.matchup.players, strict=True)):
        entry = player_table(preset, player, library, follow=follow, portable=portable)
        saved = {} if "brain" in entry else preset.rules  # A table that follows its preset has only edits.
        rules = {name: value for name, value in setup.own_rules(side).items() if value != saved.get(name)}
        table[SIDES[side]] = entry | ({"rules": stored(rules)} if rules else {})
    return table | {"rules": stored(setup.matchup.rules)}


def player_table(
    preset: Preset, player: Behaviour, library: PresetLibrary, *, follow: bool = False, portable: bool = True
) -> dict[str, Any]:
    """Writes every value, except that with `follow` a preset of the project supplies those that it has.

    A `portable` table mentions no file outside the project.
    """
    entry = {"name": preset.name, **player.to_dict()}
    if preset.path and library.is_shipped(preset):
        return {"preset": preset.path.stem} | entry
    if preset.path and library.project and preset.path.is_relative_to(library.project):
        if follow and preset.path.exists() and player.brain is preset.behaviour.brain:
            saved = preset.behaviour.params
            edits = {name: value for name, value in player.params.items() if value != saved[name]}
            entry = {"params": stored(edits)} if edits else {}
        return {"preset": preset.path.relative_to(library.project).as_posix()} | entry
    return {"preset": str(preset.path)} | entry if preset.path and not portable else entry


@dataclass
class Migration:
    """Fits stored settings to a game that has been edited since, so that as much as possible carries on.

    A value that stood at its old default follows that default. `lost` names the edits that no longer fit.
    """

    game: Game
    old_defaults: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    lost: list[str] = field(default_factory=list)

    def setup(self, table: T) -> T:
        tables = enumerate((table.a, table.b))
        a, b = (
            self.player(each, side) if each and side in self.game.sides else None for side, each in tables
        )
        rules = self._values(self.game.rules, table.rules, _RULES)
        return table.model_copy(update={"a": a, "b": b, "rules": rules})

    def player(self, table: PlayerTable, side: int) -> PlayerTable:
        brains = self.game.role(side).brains
        brain = next((each for each in brains if each.name == table.brain), brains[0])
        # The values in a preset's file are not defaults, though they may equal them.
        owner = "" if table.preset else table.brain or ""
        params = self._values(brain.params, table.params, owner)
        fitting = self._values(self.game.rules, table.rules, "")
        rules = {name: value for name, value in fitting.items() if name in table.rules}
        return table.model_copy(update={"brain": brain.name, "params": params, "rules": rules})

    def _values(self, settings: type[Settings], old: Mapping[str, Any], owner: str) -> dict[str, object]:
        defaults = self.old_defaults.get(owner, {})
        wanted = {
            name: value for name, value in old.items() if name not in defaults or value != defaults[name]
        }
        values = settings.defaults()
        left = dict(wanted)
        for name in [*wanted] * 2:  # It takes two passes, since one value may have to make room for another.
            with suppress(InputError):
                values = settings.read({name: wanted[name]}, values)
                left.pop(name, None)
        self.lost += [f"{name} = {value}" for name, value in left.items()]
        return stored(values)


def defaults_of(game: Game) -> dict[str, dict[str, object]]:
    """Returns the defaults of each brain and of the rules, for a later `Migration`."""
    declared = {name: brain.params for name, brain in game.brains.items()} | {_RULES: game.rules}
    return {owner: stored(settings.defaults()) for owner, settings in declared.items()}
