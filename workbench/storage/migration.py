"""Fits unsaved work to a game that has been edited since, so that as much of it as can be carries on."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.model.settings import Settings, stored
from workbench.storage.setups import PlayerTable, SetupTable

_RULES = "(rules)"


class Migration:
    """Fits stored settings to a game that has been edited since, so that as much as possible carries on.

    A value that stood at its default follows that default. `lost` names the edits that no longer fit.
    """

    def __init__(self, game: Game, old_defaults: Mapping[str, Mapping[str, Any]]) -> None:
        self.lost: list[str] = []
        self.game = game
        self._old_defaults = old_defaults

    def setup(self, table: SetupTable) -> dict[str, Any]:
        """Returns the fields of the table that change."""
        a, b = (self.player(each, side) if each else None for side, each in enumerate((table.a, table.b)))
        return {"a": a, "b": b, "rules": self._values(self.game.rules, table.rules, _RULES)}

    def player(self, table: PlayerTable, side: int) -> PlayerTable:
        brains = self.game.role(side).brains
        brain = next((each for each in brains if each.name == table.brain), brains[0])
        # The values in a preset's file are not defaults, though they may equal them.
        owner = "" if table.preset else table.brain or ""
        return table.model_copy(
            update={"brain": brain.name, "params": self._values(brain.params, table.params, owner)}
        )

    def _values(self, settings: type[Settings], old: Mapping[str, Any], owner: str) -> dict[str, object]:
        defaults = self._old_defaults.get(owner, {})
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
