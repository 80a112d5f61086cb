"""A person's recorded matches as a design, whose targets are the intervals of their metrics."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from workbench.features.design.outcomes import Calibration
from workbench.features.replay.api import is_measurable, measures
from workbench.model.designs import MAX_GOALS, Band, Design, Opponent
from workbench.model.errors import InputError
from workbench.model.game import SIDES, Game
from workbench.model.gauges import Gauge
from workbench.model.names import numbered, plain
from workbench.model.presets import Behaviour, Preset
from workbench.model.replays import Synopsis
from workbench.optimize.search_space import SearchSpace
from workbench.stats.intervals import Estimate

FEWEST_MATCHES = 3  # Fewer matches against one opponent say nothing of how much a person varies.

_MOST_OPPONENTS = 4
_FINEST = 0.02  # No model follows a person more closely than this share of an amount.


def person_side(game: Game, synopses: Iterable[Synopsis]) -> int:
    """Returns the side that a model of the person takes."""
    return 0 if game.symmetric else max((each.person or 0 for each in synopses), default=0)


def begin_calibration(
    game: Game, synopses: Iterable[Synopsis], start: Preset, seed: int, budget: int
) -> Calibration:
    """It uses the matches under the rules that were played most. With no person in them, A stands in."""
    given = [*{repr(each): each for each in synopses}.values()]
    side = game.side_of(start.behaviour.brain)
    usable = [each for each in given if is_measurable(game, each) and person_side(game, [each]) == side]
    usable = [each for each in usable if each.person is not None] or usable
    alike = next(iter(_groups(usable, lambda each: (each.start["rules"], _player(each, 0)["params"]))), [])
    groups = _groups(alike, lambda each: (_player(each, 1)["brain"], _player(each, 1)["params"]))
    groups = [group for group in groups if sum(each.over for each in group) >= FEWEST_MATCHES]
    groups = groups[:_MOST_OPPONENTS]
    if not groups:
        raise InputError(
            f"calibration needs {FEWEST_MATCHES} or more whole matches of {game.title} against one opponent, "
            "under the same rules and with no slider moved midway; "
            f"play more ({len(usable)} of these {len(given)} count)"
        )
    opponents: dict[str, Opponent] = {}
    figures: list[Estimate] = []
    for group in groups:
        found = dict([*_figures(game, side, group).items()][: MAX_GOALS // len(groups)])
        foe = _player(group[0], 1)
        name = next(name for name in numbered(foe["name"], " ({})") if plain(name) not in opponents)
        preset = Preset(name, Behaviour.of(game.brain(foe["brain"]), foe["params"]))
        targets = {gauge: Band(each.low or 0, each.high or 0) for gauge, each in found.items()}
        opponents[plain(name)] = Opponent(name, preset, targets)
        figures += found.values()
    # What the person chose, such as a family, is known and need not be fitted.
    chosen = _player(alike[0], 0)["params"] if alike[0].person is not None else {}
    known = {name: value for name, value in chosen.items() if name in start.behaviour.params}
    design = Design(
        game,
        replace(start, behaviour=start.behaviour.changed(known)),
        tuple(opponents.values()),
        vary=tuple(name for name in start.behaviour.params if name not in known),
        rules=game.rules.read(alike[0].start["rules"]),
    )
    SearchSpace.of(design)  # It refuses a model that has no parameter to fit.
    used = sum(map(len, groups))
    model = Preset("You", design.player, f"A simulated player, fitted to {used} recorded matches.")
    return Calibration(design, used, len(given) - used, model, seed, budget, tuple(figures))


def _player(synopsis: Synopsis, opponent: int) -> Mapping[str, Any]:
    player: Mapping[str, Any] = synopsis.start[SIDES[(synopsis.person or 0) ^ opponent]]
    return player


def _groups(synopses: list[Synopsis], key: Callable[[Synopsis], object]) -> list[list[Synopsis]]:
    """The largest comes first."""
    groups = defaultdict(list)
    for each in synopses:
        groups[repr(key(each))].append(each)
    return sorted(groups.values(), key=len, reverse=True)


def _figures(game: Game, side: int, synopses: list[Synopsis]) -> dict[Gauge, Estimate]:
    """Leaves out what never happened, which says little, and repeats, which would count twice."""
    figures: dict[Gauge, Estimate] = {}
    for name, each in measures(game, synopses, rough=True).metrics.items():
        gauge = Gauge(game.role(side).metrics[name])
        if each.value is None or each.low is None or each.high is None:
            continue
        if not gauge.metric.share:
            least = _FINEST * abs(each.value)
            each = Estimate(each.value, min(each.low, each.value - least), max(each.high, each.value + least))
        if (each.value != 0 or name == "win_rate") and each not in figures.values():
            figures[gauge] = each
    return figures
