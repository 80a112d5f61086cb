"""A gauge is the address of one figure in a result: whose metric it is, and its mean or a percentile."""

import re
from dataclasses import dataclass, field, replace
from typing import Self

from workbench.model.errors import InputError, quoted
from workbench.model.game import SIDES, Game
from workbench.model.metrics import Metric
from workbench.model.names import find_name, plain

OPPONENT = "opponent"
MEDIAN = 50
_STATISTIC = re.compile(r"mean|median|p(0?[1-9]|[1-9][0-9])")


@dataclass(frozen=True)
class Gauge:
    metric: Metric
    of_opponent: bool = False
    percentile: int | None = None  # Without one it is the mean.
    role: str = field(default="", compare=False)  # Its label names this role, in a game that has a player.
    prefix: str = field(default="", compare=False)  # The user wrote this role's name before the metric's.

    @property
    def name(self) -> str:
        prefix = self.prefix or (OPPONENT if self.of_opponent else "")
        return ".".join(filter(None, (prefix, self.metric.name, self.statistic)))

    @property
    def statistic(self) -> str:
        """Returns "median" or a name such as "p90", and nothing for the mean."""
        if self.percentile is None:
            return ""
        return "median" if self.percentile == MEDIAN else f"p{self.percentile}"

    @property
    def label(self) -> str:
        role = self.role.replace("_", " ")
        if role and self.metric.name == "win_rate":
            return f"{role.capitalize()} wins"
        label = ", ".join(filter(None, (self.metric.label, self.statistic)))
        return f"{label} ({role or OPPONENT})" if self.of_opponent else label

    @property
    def mean(self) -> Self:
        return replace(self, percentile=None)

    @property
    def bounded(self) -> bool:
        """Tells whether no match can move it more than any other, however far out that match lies."""
        return self.percentile is not None or self.metric.bounded


def gauges(game: Game, side: int = 0) -> dict[str, Gauge]:
    """Returns the mean of every metric by name, as the player on `side` sees them. Its own come first."""
    found = (
        Gauge(metric, bool(other), role=_role_label(game, side ^ other))
        for other in game.sides
        for metric in game.role(side ^ other).metrics.values()
    )
    return {gauge.name: gauge for gauge in found}


def find_gauge(game: Game, typed: str, side: int = 0) -> Gauge:
    """Finds one by a name such as "win_rate", "opponent.accuracy" or "player.match_seconds.median"."""
    first, *rest = str(typed).split(".")
    prefix = ""
    owner = side
    if rest and _is_owner(game, side, first, rest[0]):
        owner = _side_named(game, side, first, ".".join(rest))
        names = game.role(owner).name, _role_label(game, owner)
        prefix = (
            "" if plain(first) == OPPONENT else next(each for each in names if plain(each) == plain(first))
        )
        first, *rest = rest
    metrics = game.role(owner).metrics
    metric = metrics[find_name(first, metrics, "metric")]
    percentile = _percentile(metric, ".".join(rest)) if rest else None
    return Gauge(metric, owner != side, percentile, _role_label(game, owner), prefix)


def _role_label(game: Game, side: int) -> str:
    """With one seat, an outcome is the player's whatever the parameters belong to."""
    if game.player_side is None:
        return ""
    return "player" if game.seats == 1 else game.role(side).name


def _is_owner(game: Game, side: int, word: str, following: str) -> bool:
    """A metric may have the name of a role, and is then told by the statistic that follows it."""
    owners = OPPONENT, *SIDES, *(role.name for role in game.roles), _role_label(game, side)
    is_metric = plain(word) in map(plain, game.role(side).metrics) and _STATISTIC.fullmatch(plain(following))
    return plain(word) in map(plain, filter(None, owners)) and not is_metric


def _side_named(game: Game, side: int, owner: str, name: str) -> int:
    roles = [plain(role.name) for role in game.roles]
    if plain(owner) == OPPONENT or (plain(owner) == SIDES[1] and game.seats == 1):
        game.require_b()
        return 1 - side
    if not game.symmetric and plain(owner) in (*roles, _role_label(game, side)):
        return roles.index(plain(owner)) if len(roles) > 1 else 0
    meant = f"{OPPONENT}.{name}" if plain(owner) == SIDES[1 - side] else name
    raise InputError(
        f"unknown metric {quoted(f'{owner}.{name}')}; the AI's have no prefix and its opponent's have "
        f"`{OPPONENT}.`, so write {quoted(meant)}"
    )


def _percentile(metric: Metric, typed: str) -> int | None:
    if not (found := _STATISTIC.fullmatch(plain(typed))):
        raise InputError(
            f"unknown statistic {quoted(typed)} of {metric.name}; use median, or a percentile from p1 to p99"
        )
    if found[0] == "mean":
        return None
    if metric.share:
        raise InputError(f"{metric.name} is a share, and only an amount has percentiles; remove .{typed}")
    return int(found[1] or MEDIAN)
