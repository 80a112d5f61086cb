"""Finds the stocks and matches worth watching."""

import math
from collections.abc import Callable

from workbench.backends.cancellation import Halt
from workbench.backends.following import last_of
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.replay.clips import Findings, findings
from workbench.features.run.api import Changes, PresetChoice, set_up
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import SIDES, Game
from workbench.model.names import find_name, plain
from workbench.model.plots import Spread
from workbench.model.setups import Setup
from workbench.stats.queries import Search, behind, dying, lasting, notable, with_margin, with_total
from workbench.storage.catalogue import GameChoice


def find(
    game: GameChoice | Setup,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    what: str = "longest",
    set: Changes | None = None,
    matches: int | None = None,
    seed: int | None = None,
    workers: WorkerChoice = None,
    progress: Callable[[Findings], object] | None = None,
) -> Findings:
    """Look through the matches that `run` counts."""
    setup, workers = set_up(game, a, b, set=set, matches=matches, seed=seed), Workers.of(workers)
    with located(quoted(what)):
        search = _parse(setup.game, str(what))
    return last_of(findings(setup.job, search, workers, Halt()), progress)


def _parse(game: Game, text: str) -> Search:
    key, _, value = text.partition("=")
    spreads = [plot.total for plot in game.plots if isinstance(plot, Spread)]
    own = {plain(name) for name in ("deaths", *game.role(0).metrics) if not (value and name in spreads)}
    prefix, dot, name = (f"a.{key}" if plain(key) in own else key).partition(".")
    if dot:
        side = SIDES.index(find_name(prefix, SIDES, "prefix"))
        name = find_name(name, ["deaths", *game.role(side).metrics], "metric")
        cause = "" if name == "deaths" else game.role(side).metrics[name].cause
        if name == "deaths" or cause:
            place = _numbers(value, ",", f"{key}=X,Y") if value else None
            return dying(game, side, cause, place)
        search = behind(game, side, name)
    else:
        name = find_name(
            key, [*notable(game), "seconds", "margin", *spreads, "a.METRIC", "b.METRIC"], "search"
        )
        if name == "seconds":
            low, high = _numbers(value + "inf" * value.endswith(":"), ":", "seconds=2:3 or seconds=10:")
            if low >= high:
                raise InputError("give the shorter length first")
            return lasting(low, high)
        if name == "margin" or name in spreads:
            return (
                with_margin(_whole(value, name))
                if name == "margin"
                else with_total(name, _whole(value, name))
            )
        search = notable(game)[name]
    if value:
        raise InputError(f"{name} takes no value")
    return search


def _numbers(text: str, separator: str, example: str) -> tuple[float, float]:
    try:
        first, second = map(float, text.split(separator))
        if abs(first) < 1e9 and (abs(second) < 1e9 or (second == math.inf and separator == ":")):
            return first, second
    except ValueError:
        pass
    raise InputError(f"give two numbers, as in {example}")


def _whole(text: str, name: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(f"give a whole number, as in {name}=-2") from None
