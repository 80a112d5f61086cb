"""One match of a game that is played live: what was in force when, how it ended, and its replay."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from workbench.backends.external.drawings import Drawings
from workbench.backends.external.protocol import (
    ExternalRows,
    MatchRequest,
    MatchResult,
    requests_of,
    score_text,
)
from workbench.backends.external.replays import ExternalReplay
from workbench.model.errors import GameError
from workbench.model.jobs import Job, Setup
from workbench.model.presets import Preset
from workbench.model.replays import Cue, Script, stored_settings
from workbench.stats.wording import winner_text

_NO_SCENES = {"view": [-4, -3, 4, 3], "frames": [[{"text": "The game drew nothing", "at": [0, 0]}]]}


class Change(NamedTuple):
    """These were in force from that game time on."""

    seconds: float
    setup: Setup
    speed: float


@dataclass(frozen=True)
class FinishedMatch:
    match: int
    changes: tuple[Change, ...]  # The first is how it began.
    result: MatchResult
    by_person: bool
    resized: bool = False  # The game reads its window's size, and the person has changed that.
    felt: str = ""
    path: Path | None = None  # A person's match is kept here, once it has been written.

    @property
    def setup(self) -> Setup:
        """Returns the settings at its end."""
        return self.changes[-1].setup

    @property
    def changed(self) -> bool:
        """Tells whether the settings moved midway, or a person had another speed or size than the bots."""
        return len(self.changes) > 1 or (self.by_person and (self.resized or self.changes[0].speed != 1))

    @property
    def text(self) -> str:
        rows = ExternalRows.of(one_match(self.setup, self.match), [self.result])
        winner = int(rows.outcomes[0]["winner"])
        ending = rows.result_text(0) or winner_text(winner if winner >= 0 else None)
        if self.by_person and winner >= 0:
            player = self.setup.game.sides[-1]
            ending = "You won" if winner == player else "You lost"
        length = "" if self.result.seconds is None else f" after {self.result.seconds:.1f} s"
        scores = self.result.scores if self.result.outcome else ()  # Otherwise they are the ending.
        return ending + length + (f", with a score of {score_text(scores[-1])}" if scores else "")

    def to_dict(self) -> dict[str, Any]:
        game = self.setup.game
        rows = ExternalRows.of(one_match(self.setup, self.match), [self.result])
        return {
            "match": self.match,
            "result": self.text,
            "outcome": self.result.outcome,
            "seconds": self.result.seconds,
            "totals": [rows.totals_of_first(side) for side in game.sides],
            "settings": stored_settings(self.setup),
            "changed": self.changed,
            "person": self.by_person,
            "felt": self.felt or None,
            "replay": self.path and str(self.path),
        }

    def replay(self, scenes: object) -> ExternalReplay:
        """Returns it as the person's. A drawing that makes no sense must not cost them the match."""
        game = self.setup.game
        try:
            drawings = Drawings.read(scenes, game.seats)
        except GameError:
            drawings = Drawings.read(_NO_SCENES, game.seats)
        last = len(drawings.frames) - 1
        first, *later = self.changes
        cues = (Cue(min(last, round(each.seconds * drawings.fps)), _with_you(each.setup)) for each in later)
        script = Script(_with_you(first.setup), self.match, tuple(cues))
        replay = ExternalReplay(script, self.result, drawings, game.sides[-1])
        replay.synopsis = replace(replay.synopsis, changed=self.changed)
        return replay


def one_match(setup: Setup, match: int) -> Job:
    return replace(setup.job, matches=range(match, match + 1))


def request_for(setup: Setup, match: int) -> MatchRequest:
    return next(requests_of(one_match(setup, match)))


def _with_you(setup: Setup) -> Setup:
    """With one seat, A's parameters are the level's, and keep their name."""
    return setup if setup.game.seats == 1 else setup.with_origin(1, Preset("You", setup.matchup.players[1]))
