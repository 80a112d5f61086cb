"""What every game declares, however it is played. stepped.py and external.py add the two ways to play."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from workbench.model.costs import Budgets, Cost
from workbench.model.errors import InputError
from workbench.model.metrics import COMMON_METRICS, Metric
from workbench.model.names import find_name, plain, require_name
from workbench.model.people import Controls
from workbench.model.plots import FinalScores, Plot, StockLengths, WinRate
from workbench.model.scenes import Stage
from workbench.model.settings import MatchRules, Settings

SIDES = ("a", "b")  # the AI being tuned, and its opponent
LETTERS = ("A", "B")  # as people read them


def require_side(side: int) -> int:
    if side not in (0, 1):
        raise InputError(f"side must be 0 for A or 1 for B, not {side!r}")
    return side


@dataclass(frozen=True, kw_only=True, eq=False)
class Brain:
    """An AI algorithm."""

    name: str
    label: str
    help: str = ""
    params: type[Settings] = Settings
    controls: Controls | None = None  # for the brain that stands for a person


@dataclass(frozen=True, kw_only=True, eq=False)
class Role:
    """A kind of player: its brains, and what is measured about it."""

    common_metrics: ClassVar[tuple[Metric, ...]] = COMMON_METRICS

    name: str = "player"
    brains: tuple[Brain, ...]  # the first is the default
    person: Brain | None = None
    own_metrics: tuple[Metric, ...] = ()

    @cached_property
    def all_brains(self) -> tuple[Brain, ...]:
        return (*self.brains, self.person) if self.person else self.brains

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for metric in (*self.common_metrics, *self.own_metrics)}


@dataclass(frozen=True)
class Origin:
    """Where a user's game was loaded from."""

    path: Path
    files: tuple[Path, ...]  # all that were read to declare it, `path` among them
    digest: str  # of what those held at the time


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """What a game can do. Features ask `game.can`, and only the backends ask what kind of game it is."""

    # The workbench advances it tick by tick, so it has stocks, and a match can be changed midway.
    be_stepped: bool = False
    be_watched: bool = False  # It may draw its matches as scenes.
    be_played: bool = False  # A person can take a side.
    open_window: bool = False  # It can show a match in a window of its own.
    fail: bool = False  # A match may crash or hang, and so give no result.
    # It may play differently although its declaration is the same, so old figures are not to be trusted.
    change_unseen: bool = False


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Game:
    assumed_cost: ClassVar[Cost] = Cost.LOW

    name: str
    title: str
    help: str = ""
    version: int = 1  # raised whenever the same settings and seed would play differently
    origin: Origin | None = None  # an installed game has none
    tick_rate: int = 60
    # Whether it is known that no rare match outweighs many others, so that a few matches give intervals.
    light_tails: bool = False

    # One role makes a symmetric game, whose sides swap seats every match. Two roles never swap.
    roles: tuple[Role] | tuple[Role, Role]
    rules: type[MatchRules] = MatchRules
    causes: tuple[str, ...] = ()  # of death
    stage: Callable[[Any], Stage] = lambda rules: Stage(1, 1)

    headline: tuple[str, ...] = ("win_rate", "stock_seconds")  # A's metrics that the window shows large
    plots: tuple[Plot, ...] = (WinRate(), StockLengths(), FinalScores())
    presets: Path | None = None  # the folder of those shipped with the game
    designs: Path | None = None  # likewise
    opening: tuple[str, str] = ("default", "default")  # the presets that the window starts on

    def __post_init__(self) -> None:
        require_name(self.name, "a game's name")
        if len(self.roles) not in (1, 2):
            raise InputError(f"a game has one role or two, not {len(self.roles)}")
        if len(self.brains) < sum(len(role.brains) for role in self.roles):
            raise InputError("two brains or roles have the same name; rename one")
        for name in self.headline:
            find_name(name, self.role(0).metrics, "headline metric")

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    @property
    def can(self) -> Capabilities:
        return Capabilities()

    @property
    def budgets(self) -> Budgets:
        """The sizes that apply unless the user gives one. They are the same on every machine."""
        return self.assumed_cost.budgets

    @property
    def symmetric(self) -> bool:
        return len(self.roles) == 1

    @property
    def brains(self) -> dict[str, Brain]:
        return {brain.name: brain for role in self.roles for brain in role.brains}

    @property
    def metrics(self) -> dict[str, Metric]:
        """Those of either role."""
        return self.role(0).metrics | self.role(1).metrics

    def answers_to(self, typed: str) -> bool:
        return plain(typed) in (plain(self.name), plain(self.title))

    def brain(self, name: str) -> Brain:
        return self.brains[find_name(name, self.brains, "brain")]

    def side_of(self, brain: Brain) -> int:
        """The side that a brain can take. In a symmetric game it can take either, and this is 0."""
        return int(brain not in self.role(0).all_brains)

    def role(self, side: int) -> Role:
        return self.roles[side % len(self.roles)]
