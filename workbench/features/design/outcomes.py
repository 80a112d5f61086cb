"""What tuning, a ladder, a reach and calibration have found, so far or in the end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from math import hypot, inf, sqrt
from typing import Any, NamedTuple

from workbench.features.design.scorecards import Scorecard
from workbench.model.designs import Design, Goal
from workbench.model.gauges import Gauge
from workbench.model.jobs import Job, Matchup
from workbench.model.parameters import Value
from workbench.model.presets import UNCONFIRMED, Behaviour, Preset, Tuning
from workbench.model.replays import Synopsis
from workbench.model.settings import Values, stored
from workbench.stats.intervals import Estimate, estimate
from workbench.stats.readings import Reading

_Z_LIKELY = 1.645  # A forecast's range is meant to hold nine times in ten.


class Phase(StrEnum):
    SEARCHING = "Searching"
    CONFIRMING = "Confirming on fresh seeds"
    EXPLAINING = "Finding which targets conflict"
    DONE = "Done"


class Compromise(NamedTuple):
    result: Preset
    values: tuple[Estimate, Estimate]  # They are measured, for the two goals of its trade-off.
    missed: tuple[Goal, ...] = ()  # The measured values of these other goals are off.
    nearest: bool = False  # This marks the result of the tuning.

    @classmethod
    def of(
        cls,
        design: Design,
        clash: Sequence[Goal],
        result: Preset,
        readings: Mapping[int, Reading] | Sequence[Reading],
    ) -> "Compromise":
        """There is a reading for each condition that is played."""
        found = {goal: readings[goal.condition].estimate(goal.gauge) for goal in design.goals}
        missed = tuple(goal for goal in design.other_goals(clash[:2]) if goal.band.miss(found[goal].value))
        return cls(result, (found[clash[0]], found[clash[1]]), missed)


@dataclass(frozen=True)
class Conflict:
    """Goals that the search could not meet together, though it could meet any fewer of them."""

    goals: tuple[Goal, ...]  # A single one is out of reach by itself. The first two are traded off.
    trade_off: tuple[Compromise, ...] = ()  # It runs from the best for the first goal to that for the second.

    def to_dict(self, design: Design) -> dict[str, Any]:
        return {
            "targets": [design.goal_dict(goal) for goal in self.goals],
            "trade_off": [
                {"params": stored(result.behaviour.params), "rules": stored(result.rules)}
                | {"values": [each.to_dict() for each in values]}
                | {"also_missed": [design.goal_dict(goal) for goal in missed], "nearest": nearest}
                for result, values, missed, nearest in self.trade_off
            ],
        }


@dataclass(frozen=True, eq=False, repr=False)
class Tuned:
    design: Design
    seed: int
    budget: int  # The search may play so many matches.
    stage: Phase
    result: Preset  # This is the best so far: the start, with other parameters and any rules that are tuned.
    forecast: tuple[Estimate, ...] = ()  # The search expects these values of its goals, which proves nothing.
    scorecard: Scorecard | None = None  # It judges `result` on fresh seeds.
    conflict: Conflict | None = None
    search_matches: int = 0  # Failed confirmations count here, since the search learns from them.
    out_of_time: bool = False  # A time limit has ended the search.
    game_changed: bool = False  # The game has been edited since, and this is for the game as it was.
    stopped_by: str = ""  # This says why the search could not go on after that edit.

    def __repr__(self) -> str:
        return f"<Tuned: {'met' if self.met else 'not met'} after {self.matches} matches>"

    @property
    def finished(self) -> bool:
        return self.stage is Phase.DONE

    @property
    def met(self) -> bool:
        return self.scorecard is not None and self.scorecard.met

    @property
    def out_of_matches(self) -> bool:
        """Tells whether it has ended unmet for want of a larger budget, not for a conflict or failures."""
        failed = self.scorecard and self.scorecard.failed
        return self.finished and not (self.met or self.conflict or failed or self.out_of_time)

    @property
    def player(self) -> Behaviour:
        return self.result.behaviour

    @property
    def rules(self) -> Values:
        """These are the rules that the result keeps."""
        return self.result.rules

    @property
    def params(self) -> Values:
        return self.player.params

    @property
    def confirmation_matches(self) -> int:
        return self.scorecard.matches if self.scorecard else 0

    @property
    def matches(self) -> int:
        return self.search_matches + self.confirmation_matches

    @property
    def matches_wanted(self) -> int:
        """This is an upper limit, as things stand. Most searches end long before."""
        return max(self.budget, self.matches)

    def for_earlier_game(self, stopped_by: str = "") -> "Tuned":
        """The matches just before a stop may be those of another game, so their verdicts are dropped."""
        if stopped_by and not self.finished:
            forecast = () if self.scorecard else self.forecast  # It may be of another point than was checked.
            return replace(self, game_changed=True, stopped_by=stopped_by, scorecard=None, forecast=forecast)
        return replace(self, game_changed=True)

    def preset(self, name: str) -> Preset:
        """Returns the result, ready to save. Its notes say only what was confirmed."""
        design = self.design
        notes = f"Tuned for {design.name}, {'and confirmed' if self.met else UNCONFIRMED} to meet it."
        if (card := self.scorecard) and card.failed:
            notes += f" In that check {card.failed:,} of {card.matches:,} matches failed."
        if self.game_changed:
            notes += " The game was edited meanwhile, and this is for the game as it was."
        foes = (each.preset for each in design.opponents)
        against = next(({"name": each.name, **each.behaviour.to_dict()} for each in foes), {})
        tuning = Tuning(design.game.version, design.matchup(0, self.result).rules, against)
        return Preset(name, self.player, notes, tuning, rules=self.rules)

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench tune --json` prints."""
        card = self.scorecard or Scorecard.of(replace(self.design, start=self.result))
        return card.to_dict() | {
            "seed": self.seed,
            "confirmation_seed": card.seed if self.scorecard else None,
            "finished": self.finished,
            **({"game_changed": True} if self.game_changed else {}),
            "tuned_rules": stored(self.rules),
            "matches": self.matches,
            "search_matches": self.search_matches,
            "confirmation_matches": self.confirmation_matches,
            "forecast": [
                self.design.goal_dict(goal) | vars(at)
                for goal, at in zip(self.design.goals, self.forecast, strict=False)
                if not self.scorecard
            ],
            "conflict": self.conflict and self.conflict.to_dict(self.design),
        }


class Rung(NamedTuple):
    name: str
    value: float
    tuned: Tuned | None = None  # It is None until the rung's turn comes.


@dataclass(frozen=True, eq=False, repr=False)
class Ladder:
    design: Design
    gauge: Gauge
    condition: int  # The values are measured under this one.
    rungs: tuple[Rung, ...]  # They stand in the order given.
    tolerance: float
    seed: int
    budget: int  # The search for each rung may play so many matches.
    search_matches: int = 0
    game_changed: bool = False  # These two are as in `Tuned`.
    stopped_by: str = ""

    def __repr__(self) -> str:
        verdict = "met" if self.met else "not met"
        return f"<Ladder of {len(self.rungs)}: {verdict} after {self.matches} matches>"

    @property
    def finished(self) -> bool:
        return all(rung.tuned and rung.tuned.finished for rung in self.rungs)

    @property
    def met(self) -> bool:
        return all(rung.tuned and rung.tuned.met for rung in self.rungs)

    @property
    def matches(self) -> int:
        return self.search_matches + sum(rung.tuned.confirmation_matches for rung in self.rungs if rung.tuned)

    @property
    def matches_wanted(self) -> int:
        return max(self.budget * len(self.rungs), self.matches)

    @property
    def set_aside(self) -> list[Goal]:
        """Each rung's own goal takes the place of these, the design's goals on the ladder's metric."""
        return [goal for goal in self.design.goals if goal.gauge == self.gauge]

    def for_earlier_game(self, stopped_by: str = "") -> "Ladder":
        rungs = (
            rung._replace(tuned=rung.tuned and rung.tuned.for_earlier_game(stopped_by)) for rung in self.rungs
        )
        return replace(self, rungs=tuple(rungs), game_changed=True, stopped_by=stopped_by or self.stopped_by)

    def with_rung(self, number: int, tuned: Tuned, search_matches: int) -> "Ladder":
        rungs = list(self.rungs)
        rungs[number] = rungs[number]._replace(tuned=tuned)
        return replace(self, rungs=tuple(rungs), search_matches=search_matches)

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench ladder --json` prints."""
        return {
            "game": self.design.game.name,
            "seed": self.seed,
            "met": self.met,
            "matches": self.matches,
            **({"game_changed": True} if self.game_changed else {}),
            "metric": self.gauge.name,
            **self.design.conditions[self.condition].to_dict(),
            "tolerance": self.tolerance,
            "set_aside": [self.design.goal_dict(goal) for goal in self.set_aside],
            "rungs": [
                {"name": name, "value": value} | (tuned.to_dict() if tuned else {"met": False})
                for name, value, tuned in self.rungs
            ],
        }


class End(NamedTuple):
    result: Preset
    value: Estimate  # It is measured on fresh seeds.


@dataclass(frozen=True, eq=False)
class Reach:
    """How far the sliders that may vary can move one figure, whatever happens to the targets."""

    design: Design  # It has only the condition that is asked about, and no targets.
    gauge: Gauge
    seed: int
    matches_wanted: int
    matches: int = 0
    least: End | None = None  # Each is None until it is found.
    most: End | None = None

    @property
    def finished(self) -> bool:
        return self.most is not None

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench reach --json` prints."""
        design = self.design
        ends = {
            name: end
            and end.value.to_dict()
            | {"params": stored(end.result.behaviour.params), "rules": stored(end.result.rules)}
            for name, end in (("least", self.least), ("most", self.most))
        }
        where = design.conditions[design.played[0]].to_dict()
        return {
            "game": design.game.name,
            "metric": self.gauge.name,
            **where,
            "seed": self.seed,
            "matches": self.matches,
            **ends,
        }


class Pin(NamedTuple):
    """How far a person's matches pin one parameter down."""

    name: str
    plausible: tuple[Value, ...]  # A number or a mix has its two ends here, and others the values that fit.
    share: float  # This share of its slider, or of its options, fits the matches.
    verdict: str  # It is "pinned down", "loosely" or "not at all".


class Fit(NamedTuple):
    """One metric of the person beside the model's, at the settings that the person played at."""

    gauge: Gauge
    person: Estimate
    model: Estimate  # It is measured on fresh seeds.
    agrees: bool


class RecordedMatch(NamedTuple):
    synopsis: Synopsis
    side: int  # The person has this side in the synopsis.
    matchup: Matchup  # A model has the person's place in it.


class Standing(NamedTuple):
    """How good a person is."""

    above: str | None  # This names the best of the game's player models that the person is as good as.
    below: str | None  # This names the next one up.
    beyond: str | None  # The person is "better" or "worse" than the model is with any parameters.
    others: tuple[Behaviour, ...]  # These are a weak and a strong likely model, and then other styles.


@dataclass(frozen=True, eq=False)
class Forecast:
    """How a person would do at some settings."""

    jobs: tuple[Job, ...]  # The first is of the best fit, and the rest are of `Standing.others`.
    side: int
    has_won: bool  # The person has won a match, so the game can be won.
    readings: tuple[Reading, ...] = ()  # Each job has one, once it is finished.

    @property
    def matches(self) -> int:
        return sum(each.matches for each in self.readings)

    @property
    def finished(self) -> bool:
        return bool(self.readings)

    def answers(self, other: "Forecast") -> bool:
        return self.jobs == other.jobs

    @property
    def estimates(self) -> dict[str, Estimate]:
        """Gives each metric by name. Its range allows for doubt about skill and style, and for luck."""
        metrics = self.jobs[0].matchup.game.role(self.side).metrics
        return {name: self._estimate(Gauge(metric)) for name, metric in metrics.items()}

    @property
    def can_win(self) -> bool:
        return self.has_won or any(each.estimates()["win_rate"].value for each in self.readings)

    def _estimate(self, gauge: Gauge) -> Estimate:
        """It leaves rare matches out of account, so that a few matches give a range in any game."""
        best, weakest, strongest, *unlike = (
            estimate(each.moments(gauge), gauge.metric, light_tails=True, z=_Z_LIKELY)
            for each in self.readings
        )
        if (value := best.value) is None:
            return best
        ends = [each.value for each in (weakest, best, strongest) if each.value is not None]
        gaps = [each.value - value for each in unlike if each.value is not None]
        style = hypot(*gaps) / sqrt(len(gaps) or 1)
        below = hypot(value - min(ends), style, 0 if best.low is None else value - best.low)
        above = hypot(max(ends) - value, style, 0 if best.high is None else best.high - value)
        least, most = 0 if min(ends) >= 0 else -inf, 1 if gauge.metric.share else inf
        return Estimate(value, max(least, value - below), min(most, value + above))


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    design: Design  # It says which parameters are fitted, and from where.
    recorded: tuple[RecordedMatch, ...]  # The latest comes last.
    left_out: int  # These replays were broken off, changed midway, or too old.
    peers: tuple[Preset, ...]  # These are the game's own player models.
    preset: Preset  # This is the best player model so far, ready to save.
    seed: int
    matches_wanted: int
    matches: int = 0
    standing: Standing | None = None  # Without one, nothing has been fitted yet.
    fits: tuple[Fit, ...] = ()  # These two are empty until it is finished.
    pins: tuple[Pin, ...] = ()
    forecast: Forecast | None = None  # It is for the settings of the latest match.

    @property
    def replays(self) -> int:
        return len(self.recorded)

    @property
    def finished(self) -> bool:
        return bool(self.fits)

    def __repr__(self) -> str:
        return f"<Calibration to {self.replays} replays, after {self.matches} matches>"

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench calibrate --json` prints."""
        standing, forecast = self.standing, self.forecast
        return {
            "game": self.design.game.name,
            "seed": self.seed,
            "replays": self.replays,
            "matches": self.matches,
            **self.preset.behaviour.to_dict(),
            "standing": standing
            and {"above": standing.above, "below": standing.below, "beyond": standing.beyond},
            "forecast": forecast and {name: vars(each) for name, each in forecast.estimates.items()},
            "pins": {
                name: stored({"plausible": plausible, "share": share, "verdict": verdict})
                for name, plausible, share, verdict in self.pins
            },
            "fits": [
                {"metric": gauge.name, "person": vars(person), "model": vars(model), "agrees": agrees}
                for gauge, person, model, agrees in self.fits
            ],
        }
