"""What every game declares, however it is played. stepped.py and external.py add the two ways to play."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from workbench.model.costs import Budgets, Cost
from workbench.model.errors import InputError, quoted
from workbench.model.metrics import COMMON_METRICS, Metric
from workbench.model.names import find_name, plain, require_name
from workbench.model.people import Controls
from workbench.model.plots import FinalScores, Plot, StockLengths, WinRate
from workbench.model.scenes import Stage
from workbench.model.settings import MatchRules, Settings

SIDES = ("a", "b")  # They are the AI being tuned, and its opponent.
LETTERS = ("A", "B")  # People read the sides as these.
MAX_SEATS = 8


def require_side(side: int) -> int:
    if side not in (0, 1):
        raise InputError(f"side must be 0 for A or 1 for B, not {side!r}")
    return side


@dataclass(frozen=True, kw_only=True, eq=False)
class Brain:
    """A brain is an AI algorithm."""

    name: str
    label: str
    help: str = ""
    params: type[Settings] = Settings
    controls: Controls | None = None  # Only the brain that stands for a person has them.


@dataclass(frozen=True, kw_only=True, eq=False)
class Role:
    """A role is a kind of player, with its brains and what is measured about it."""

    name: str = "player"
    brains: tuple[Brain, ...]  # The first is the default.
    person: Brain | None = None
    own_metrics: tuple[Metric, ...] = ()

    @cached_property
    def all_brains(self) -> tuple[Brain, ...]:
        return (*self.brains, self.person) if self.person else self.brains

    @property
    def common_metrics(self) -> tuple[Metric, ...]:
        return COMMON_METRICS

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for metric in (*self.common_metrics, *self.own_metrics)}


@dataclass(frozen=True)
class Origin:
    """Says where a user's game was loaded from."""

    path: Path
    files: tuple[Path, ...]  # These were read to declare it, and `path` is among them.
    digest: str  # It is a hash of what they held at the time.


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """Says what a game can do. Features ask `game.can`, and only the backends ask what kind a game is."""

    # The workbench advances it tick by tick, so it has stocks, and a match can be changed midway.
    be_stepped: bool = False
    # A match can be watched as it is played. Any other is shown afterwards, if it turns out to report scenes.
    be_watched: bool = False
    be_played: bool = False  # A person can take a side.
    open_window: bool = False  # It can show a match in a window of its own.
    play_live: bool = False  # It can be played in that window, with values that change as it runs.
    take_values: bool = False  # Tuned values can be written into its project's own files.
    train_bot: bool = False  # Its player is the supplied bot.
    fail: bool = False  # A match may crash or hang, and so give no result.
    # It may play differently although its declaration is the same, so old figures are not to be trusted.
    change_unseen: bool = False


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Game:
    assumed_cost: ClassVar[Cost] = Cost.LOW

    name: str
    title: str
    help: str = ""
    version: int = 1  # It is raised whenever the same settings and seed would play differently.
    origin: Origin | None = None  # An installed game has none.
    tick_rate: int = 60
    # If it is known that no rare match outweighs many others, a few matches give intervals.
    light_tails: bool = False

    # With one role, A takes each seat in turn and B fills the others. Two roles keep a seat each.
    roles: tuple[Role] | tuple[Role, Role]
    seats: int = 2
    seat_advantage: bool = False  # The seats are meant to differ, as where one moves first.
    rules: type[MatchRules] = MatchRules
    causes: tuple[str, ...] = ()  # These are the causes of death.
    stage: Callable[[Any], Stage] = lambda rules: Stage(1, 1)

    headline: tuple[str, ...] = ("win_rate", "stock_seconds")  # The window shows these of A's metrics large.
    plots: tuple[Plot, ...] = (WinRate(), StockLengths(), FinalScores())
    presets: Path | None = None  # These two folders hold what is shipped with the game.
    designs: Path | None = None
    opening: tuple[str, str] = ("default", "default")  # The window starts on these presets.

    def __post_init__(self) -> None:
        require_name(self.name, "a game's name")
        if len(self.roles) not in (1, 2):
            raise InputError(f"a game has one role or two, not {len(self.roles)}")
        if type(self.seats) is not int or not 1 <= self.seats <= MAX_SEATS:
            raise InputError(f"seats must be a whole number from 1 to {MAX_SEATS}, not {quoted(self.seats)}")
        if len(self.roles) == 2 and self.seats != 2:
            raise InputError(f"two roles have a seat each; remove seats = {self.seats}, or keep one role")
        if not isinstance(self.seat_advantage, bool):
            raise InputError(f"seat_advantage must be true or false, not {quoted(self.seat_advantage)}")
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
        """Returns the sizes that apply unless the user gives one. They are the same on every machine."""
        return self.assumed_cost.budgets

    @property
    def symmetric(self) -> bool:
        """Tells whether A and B are of one kind, and so take turns in the seats."""
        return len(self.roles) == 1 and self.seats > 1

    @property
    def sides(self) -> range:
        """A game with one seat has no B."""
        return range(min(self.seats, len(SIDES)))

    @property
    def player_side(self) -> int | None:
        """Returns the side that stands for the person who will play the game, if one does."""
        return None

    @property
    def seats_matter(self) -> bool:
        """Tells whether placings and each seat's advantage are worth showing."""
        return self.symmetric and (self.seats > 2 or self.seat_advantage)

    @property
    def rotation(self) -> int:
        """In so many matches in a row, A has each of its seats equally often."""
        return max(2, self.seats)

    def in_rotations(self, matches: float) -> int:
        """Rounds a number of matches down, so that every seat counts alike. It leaves one rotation."""
        return max(1, int(matches) // self.rotation) * self.rotation

    def seating(self, match: int) -> tuple[int, ...]:
        """Returns the side in each seat."""
        own = match % self.seats if self.symmetric else 0
        return tuple(int(seat != own) for seat in range(self.seats))

    def require_b(self) -> None:
        if self.seats == 1:
            raise InputError(f"{self.title} has one seat, so there is no B and no opponent; leave it out")

    @property
    def brains(self) -> dict[str, Brain]:
        return {brain.name: brain for role in self.roles for brain in role.brains}

    @property
    def metrics(self) -> dict[str, Metric]:
        """Returns the metrics of both roles."""
        return self.role(0).metrics | self.role(1).metrics

    def answers_to(self, typed: str) -> bool:
        return plain(typed) in (plain(self.name), plain(self.title))

    def brain(self, name: str) -> Brain:
        return self.brains[find_name(name, self.brains, "brain")]

    def side_of(self, brain: Brain) -> int:
        """Returns the side that a brain can take. In a symmetric game it can take either, and this is 0."""
        return int(brain not in self.role(0).all_brains)

    def role(self, side: int) -> Role:
        return self.roles[side % len(self.roles)]
