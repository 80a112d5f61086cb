"""Games that play whole matches by themselves, in other processes: a Python function, or any program."""

import dis
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, ClassVar

from workbench.model.costs import Cost
from workbench.model.errors import InputError
from workbench.model.game import Brain, Capabilities, Game, Role
from workbench.model.metrics import COMMON_METRICS, MATCH_TIMEOUTS, WIN_RATE, Metric
from workbench.model.names import plain, require_name
from workbench.model.parameters import Mix, Order
from workbench.model.plots import Placings, Plot, Scores, SeatAdvantage, StockLengths, Survival, WinRate
from workbench.model.pointing import Pointing
from workbench.model.settings import Settings

REPORTED = "reported."  # It prefixes a game's own total, which may be named "points" like one of ours.

_OFFERED = "players", "rules", "seed", "sketch", "live"
_LONGEST_TIMEOUT = 86_400
_SHARED = {metric.name: metric for metric in COMMON_METRICS}
_SCORE = Metric("score", "Score", per="scored_matches", help="Mean final score.")
_LENGTH = replace(_SHARED["match_seconds"], per="timed_matches")
_MATCH_LENGTHS = StockLengths(title="Match length", counted="Matches")
_OF_A_DUEL = WIN_RATE, _SHARED["draw_rate"], _SHARED["shutout_rate"], _SCORE, _LENGTH
# A game that only reports a score is neither won nor lost, so its win rate has no cases.
_OF_ONE_SEAT = replace(WIN_RATE, per="outcomes", help="Share of matches won."), _SCORE, _LENGTH
_OF_A_FIELD = (
    replace(WIN_RATE, help="Share of matches won. Those who tie for first place share the win."),
    replace(_SHARED["draw_rate"], help="Share of matches in which it tied for first place."),
    Metric("placing", "Placing", per="ranked_matches", help="Mean final place. The winner's is 1."),
    _SCORE,
    _LENGTH,
)


class Outcome(StrEnum):
    """Says how a match ended for the player."""

    WON = "won"
    LOST = "lost"
    TIMEOUT = "timeout"


@dataclass(frozen=True, kw_only=True, eq=False)
class ExternalRole(Role):
    seats: int = 2  # Its game fills this in.

    @property
    def common_metrics(self) -> tuple[Metric, ...]:
        return *{1: _OF_ONE_SEAT, 2: _OF_A_DUEL}.get(self.seats, _OF_A_FIELD), MATCH_TIMEOUTS

    @property
    def totals(self) -> list[str]:
        """Lists the totals that the game must report for this role."""
        named = (total for metric in self.own_metrics for total in (metric.count, metric.per))
        return [total.removeprefix(REPORTED) for total in dict.fromkeys(named) if total.startswith(REPORTED)]


def role_of(
    params: type[Settings], metrics: Iterable[Metric] = (), name: str = "player", help: str = ""
) -> ExternalRole:
    """Declares a kind of player in a game that plays by itself.

    Args:
        params: The class that declares the player's parameters.
        metrics: What the game reports about the player, besides the score.
        name: The name of the role, and of its one brain.
        help: What the window says about that brain.
    """
    require_name(name, "a role's name")
    taken = {plain(metric.name) for metric in _OF_A_DUEL}  # A game may define the others in its own way.
    own = []
    for metric in metrics:
        for each in metric.name, metric.count, metric.per:
            require_name(each, "a metric's name")
        if plain(metric.name) in taken:
            raise InputError(f"there is a metric named {metric.name} already; remove or rename this one")
        taken.add(plain(metric.name))
        count, per = (
            total if total in ("matches", "seconds") else REPORTED + total
            for total in (metric.count, metric.per)
        )
        own.append(replace(metric, count=count, per=per))
    brain = Brain(name=name, label=name.replace("_", " ").capitalize(), help=help, params=params)
    return ExternalRole(name=name, brains=(brain,), own_metrics=tuple(own))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ExternalGame(Game):
    assumed_cost: ClassVar[Cost] = Cost.HIGH

    roles: tuple[ExternalRole] | tuple[ExternalRole, ExternalRole]
    timeout_seconds: float = 60  # The limit is for one match.
    sources: tuple[str, ...] = ()  # These patterns match the files that decide how it plays.

    tick_rate: int = 20  # It only sets the resolution of the histogram of lengths.
    # The window leaves out those that mean nothing in a game of this shape.
    plots: tuple[Plot, ...] = (WinRate(), Survival(), Scores(), Placings(), SeatAdvantage(), _MATCH_LENGTHS)
    headline: tuple[str, ...] = ()  # By default it is the win rate and the first of its own metrics.

    def __post_init__(self) -> None:
        object.__setattr__(self, "roles", tuple(replace(role, seats=self.seats) for role in self.roles))
        own = (metric.name for role in self.roles[:1] for metric in role.own_metrics)
        object.__setattr__(self, "headline", self.headline or ("win_rate", next(own, "match_seconds")))
        sources = (self.sources,) if isinstance(self.sources, str) else tuple(self.sources)
        object.__setattr__(self, "sources", sources)
        if not 0 < self.timeout_seconds <= _LONGEST_TIMEOUT:
            raise InputError(f"timeout_seconds must be above 0, and at most {_LONGEST_TIMEOUT}")
        super().__post_init__()

    @property
    def can(self) -> Capabilities:
        return Capabilities(fail=True, change_unseen=True)

    @property
    def player_side(self) -> int | None:
        return None if self.symmetric else self.sides[-1]

    def role(self, side: int) -> ExternalRole:
        return self.roles[side % len(self.roles)]

    @property
    def may_draw_unseen(self) -> bool:
        """Tells whether it may use its seed in a way that only its results could show."""
        return True


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ProgramGame(ExternalGame):
    command: tuple[str, ...]
    show: tuple[str, ...] = ()  # This command plays a match in the game's own window.
    pointing: Pointing = field(default_factory=Pointing)

    @property
    def can(self) -> Capabilities:
        match = self.pointing.match
        return replace(
            super().can,
            open_window=bool(self.show),
            play_live=bool(self.show),
            take_values=bool(self.pointing.params or self.pointing.rules),
            train_bot=bool(match and match.has_supplied_bot),
        )


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PythonGame(ExternalGame):
    # It plays one match, and returns a result as a program would.
    play: Callable[..., Mapping[str, Any]]

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            inspect.signature(self.play).bind(**dict.fromkeys(self.arguments))
        except TypeError as error:
            raise InputError(
                f"play can take {', '.join(_OFFERED)} by name, and needs no other: {error}"
            ) from None

    @property
    def can(self) -> Capabilities:
        return replace(super().can, play_live="live" in self.arguments)

    @property
    def may_draw_unseen(self) -> bool:
        """Its draws from `random` and `numpy.random` are seen, so only the argument `seed` is in question."""
        if "seed" not in self.arguments:
            return False
        own_arguments = inspect.signature(self.play, follow_wrapped=False).parameters
        if not inspect.isfunction(self.play) or "seed" not in own_arguments:
            return True
        steps = dis.get_instructions(self.play)
        return any("seed" in step.argrepr for step in steps if step.opcode in dis.haslocal + dis.hasfree)

    @property
    def sequences(self) -> dict[str, list[object]]:
        """Lists the items of each mix and order. Jobs rely on their being in one order in every process."""
        owners = {role.name: role.brains[0].params for role in self.roles} | {"rules": self.rules}
        return {
            f"{owner}.{name}": list(each.options if isinstance(each, Mix) else each.default)
            for owner, settings in owners.items()
            for name, each in settings.parameters().items()
            if isinstance(each, Mix | Order)
        }

    @property
    def arguments(self) -> list[str]:
        """Lists the arguments that `play` takes. Only a game that names `live` gets it."""
        wanted = inspect.signature(self.play).parameters
        takes_all = any(each.kind is each.VAR_KEYWORD for each in wanted.values())
        return [name for name in _OFFERED if name in wanted or (takes_all and name != "live")]


class Sketch:
    """A Python game draws its match on this, and it gathers the scenes that a program would report.

    What is drawn before the first `frame` is the stage. A `look` is a `seat` or an `ink`.
    """

    def __init__(self) -> None:
        self._items: list[dict[str, Any]] = []
        self.scenes: dict[str, Any] = {"stage": self._items, "frames": []}

    def view(self, left: float, top: float, right: float, bottom: float, fps: int = 60) -> None:
        self.scenes |= {"view": [left, top, right, bottom], "fps": fps}

    def frame(self) -> None:
        """Begins the next frame."""
        self._items = []
        self.scenes["frames"].append(self._items)

    def circle(self, x: float, y: float, radius: float, **look: Any) -> None:
        self._items.append({"circle": [x, y, radius], **look})

    def rect(self, x: float, y: float, width: float, height: float, **look: Any) -> None:
        self._items.append({"rect": [x, y, width, height], **look})

    def polygon(self, points: Iterable[Sequence[float]], **look: Any) -> None:
        self._items.append({"polygon": [place for point in points for place in point], **look})

    def line(self, x1: float, y1: float, x2: float, y2: float, **look: Any) -> None:
        self._items.append({"line": [x1, y1, x2, y2], **look})

    def text(self, x: float, y: float, text: str, **look: Any) -> None:
        self._items.append({"text": text, "at": [x, y], **look})

    def event(self, kind: str, seat: int | None = None) -> None:
        self._items.append({"event": kind, "seat": seat})

    def scores(self, first: int, second: int | None = None, *more: int) -> None:
        """Sets the scoreboard, with a score for each seat."""
        self._items.append({"scores": [first] if second is None else [first, second, *more]})
