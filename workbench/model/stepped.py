"""The contract of a game that the engine steps itself. docs/stepped-games.md shows how it is called."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from workbench.model.contract import require_brain, require_game, require_role, require_tuple
from workbench.model.errors import InputError
from workbench.model.game import Brain, Capabilities, Game, Role
from workbench.model.kernels import kernel
from workbench.model.metrics import Metric
from workbench.model.names import find_name
from workbench.model.records import Record
from workbench.model.scenes import Happening, Sprite
from workbench.model.settings import Settings
from workbench.model.states import Stock
from workbench.model.streams import Stream


@kernel
def _at_once(params: Settings, memory: Record, stream: Stream) -> int:
    return 1


@dataclass(frozen=True, kw_only=True, eq=False)
class SteppedBrain(Brain):
    """It is never handed the state, so it knows only what a player would."""

    memory: type[Record] = Record  # zeros at the start of a match
    heavy: bool = False  # too slow to watch until it has been compiled

    # Kernel (view, rules, params, memory, stream) -> (action, ticks until it thinks again).
    think: Callable[[Any, Any, Any, Any, Stream], tuple[Any, int]]
    # Kernel (params, memory, stream) -> the tick of a new stock, counted from 1, in which it first thinks.
    begin: Callable[[Any, Any, Stream], int] = _at_once
    # (view, rules, params, memory, seconds until it thinks) -> the overlay that shows why it acts.
    explain: Callable[[Any, Any, Any, Any, float], Iterable[Sprite]] | None = None

    def __post_init__(self) -> None:
        require_brain(self)


@dataclass(frozen=True, kw_only=True, eq=False)
class SteppedRole(Role):
    """What a kind of player sees, and what it can do."""

    brains: tuple[SteppedBrain, ...]
    person: SteppedBrain | None = None  # it has `controls`, and a memory of `Hands`
    view: type[Record]

    # Kernel (state, rules, seat, view): fill in what the seat can see.
    observe: Callable[[Any, Any, int, Any], None]
    # Kernel (state, rules, seat, action): apply an action, as far as it is legal.
    act: Callable[[Any, Any, int, Any], None]

    def __post_init__(self) -> None:
        require_tuple("brains", self.brains, SteppedBrain)
        require_tuple("own_metrics", self.own_metrics, Metric, may_be_empty=True)
        require_role(self)

    @cached_property
    def all_brains(self) -> tuple[SteppedBrain, ...]:
        return (*self.brains, self.person) if self.person else self.brains


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SteppedGame(Game):
    roles: tuple[SteppedRole] | tuple[SteppedRole, SteppedRole]
    state: type[Stock]
    # Totals of one player over one match. Where the score in stocks tells nothing, the fields `shutouts`
    # and `worst_deficit` replace the totals that are otherwise worked out from it.
    tally: type[Record] = Record
    causes: tuple[str, ...] = ("Death",)
    # Multiplying x and y by these shows a swapped match as if A had sat in the first seat.
    seat_mirror: tuple[int, int] = (-1, 1)

    # Kernel (state, rules): set up a stock.
    start: Callable[[Any, Any], None]
    # Kernel (state, rules, ticks) -> how many it played: at least one, and none after a death.
    advance: Callable[[Any, Any, int], int]
    # Kernel (state, rules, seat, tally): add a finished stock to the seat's tally.
    count: Callable[[Any, Any, int, Any], None]

    draw: Callable[[Any, Any], Iterable[Sprite]]  # (state, rules)
    # (state, the state a tick later, rules) -> what happened between them, apart from deaths.
    happenings: Callable[[Any, Any, Any], Iterable[Happening]] | None = None

    def __post_init__(self) -> None:
        require_tuple("roles", self.roles, SteppedRole)
        super().__post_init__()
        require_game(self)

    @property
    def can(self) -> Capabilities:
        return Capabilities(
            be_stepped=True, be_watched=True, be_played=any(role.person for role in self.roles)
        )

    def role(self, side: int) -> SteppedRole:
        return self.roles[side % len(self.roles)]

    def with_brains(self, *brains: SteppedBrain, role: str | None = None) -> Self:
        """The same game, with more brains for the role of this name, or else for the first."""
        name = find_name(role or self.roles[0].name, (each.name for each in self.roles), "role")
        roles: Any = tuple(
            replace(each, brains=(*each.brains, *brains)) if each.name == name else each
            for each in self.roles
        )
        return replace(self, roles=roles)


def stepped(game: Game) -> SteppedGame:
    """For what only such a game can do."""
    if not isinstance(game, SteppedGame):
        raise InputError(f"{game.title} plays whole matches by itself, so it cannot be stepped or taken over")
    return game
