"""A setup is a job, and the presets that its players started from."""

from dataclasses import dataclass, replace
from typing import Self

from workbench.model.errors import InputError
from workbench.model.game import LETTERS, Game
from workbench.model.jobs import Job, Matchup
from workbench.model.presets import Behaviour, Preset, Tuning
from workbench.model.settings import Values

EDITED = " (edited)"


@dataclass(frozen=True)
class Setup:
    job: Job
    presets: tuple[Preset, Preset]  # These are as saved, whereas the job has the values as edited.

    @classmethod
    def of(cls, game: Game, a: Preset, b: Preset) -> Self:
        return cls(Job.of(Matchup(game, (a.behaviour, b.behaviour), game.rules.defaults())), (a, b))

    @property
    def matchup(self) -> Matchup:
        return self.job.matchup

    @property
    def game(self) -> Game:
        return self.job.matchup.game

    @property
    def person(self) -> int | None:
        """Returns the side that a person plays, if any."""
        return next((side for side, each in enumerate(self.matchup.players) if each.brain.controls), None)

    def edited(self, side: int) -> bool:
        return self.matchup.players[side] != self.presets[side].behaviour

    def title(self, side: int) -> str:
        return self.presets[side].name + (EDITED if self.edited(side) else "")

    def with_matchup(self, matchup: Matchup) -> Self:
        return replace(self, job=replace(self.job, matchup=matchup))

    def with_rules(self, rules: Values) -> Self:
        return self.with_matchup(replace(self.matchup, rules=rules))

    def with_player(self, side: int, player: Behaviour) -> Self:
        return self.with_matchup(self.matchup.with_player(side, player))

    def with_origin(self, side: int, preset: Preset) -> Self:
        """Keeps the same players, but counts one of them as an edit of `preset`."""
        return replace(self, presets=(preset, self.presets[1]) if side == 0 else (self.presets[0], preset))

    def with_preset(self, side: int, preset: Preset) -> Self:
        return self.with_origin(side, preset).with_player(side, preset.behaviour)

    def with_person(self, side: int) -> Self:
        """Puts a person in place of one player. What both have, such as a family, stays."""
        if (person := self.game.role(side).person) is None:
            raise InputError(f"a person cannot play {LETTERS[side]} in {self.game.title}")
        return self.with_preset(side, Preset("You", self.matchup.players[side].switched(person)))

    def as_preset(self, side: int) -> Preset:
        """Returns a player as it stands, ready to save, with what it was tuned under."""
        foe = self.matchup.players[1 - side]
        opponent = {"name": self.title(1 - side), **foe.to_dict()}
        tuning = Tuning(self.game.version, self.matchup.rules, opponent)
        return replace(self.presets[side], behaviour=self.matchup.players[side], tuned_under=tuning)
