"""Fits a player model to a person's matches, and finds which other values would fit as well."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from itertools import islice
from math import factorial

import numpy as np

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.design.calibration_targets import calibration_target
from workbench.features.design.outcomes import Calibration, Fit, Pin
from workbench.features.design.regions import Region
from workbench.model.game import Game
from workbench.model.presets import Preset
from workbench.model.replays import Synopsis
from workbench.optimize.distributions import Axis, ChoiceAxis, MixAxis, RangeAxis
from workbench.optimize.observations import Evidence, searching
from workbench.optimize.optimizer import Seeker
from workbench.optimize.search_space import Space
from workbench.stats.intervals import Floats

_SEEKING_ROUNDS, _ROUNDS, _POINTS_A_ROUND = 8, 10, 10
_PINNED, _LOOSE = 1 / 3, 4 / 5  # of a slider


def begin_calibration(
    game: Game, synopses: Iterable[Synopsis], start: Preset, seed: int = 0, budget: int | None = None
) -> Calibration:
    design, figures, replays, left_out = calibration_target(game, synopses, start)
    Space(design)
    budget = budget or game.budgets.calibration
    notes = f"A simulated player, fitted to {replays} recorded matches."
    return Calibration(design, replays, left_out, Preset("You", design.player, notes), seed, budget, figures)


def calibrations(
    found: Calibration, workers: Workers, token: CancelToken
) -> Generator[Calibration, None, None]:
    """The search finds the region that fits. Then matches are spread over it, to find where it ends."""
    design, budget = found.design, found.matches_wanted
    everyone = range(len(design.opponents))

    def at(point: Floats) -> Calibration:
        preset = replace(found.preset, behaviour=evidence.space.player(point))
        return replace(found, preset=preset, matches=evidence.matches)

    with searching():
        evidence = Evidence(design, found.seed, workers, token)
        for lead in islice(Seeker(evidence, design, budget * 3 // 5).leads(), _SEEKING_ROUNDS):
            yield at(lead.point)
        size = max(2, (budget * 4 // 5 - evidence.matches) // (_ROUNDS * _POINTS_A_ROUND * len(everyone)))
        region = Region(evidence, found.people, lead.point)
        for _ in range(_ROUNDS):
            region.explore()
            yield at(region.best)
            evidence.play([(point, dict.fromkeys(everyone, size)) for point in region.tries(_POINTS_A_ROUND)])
        region.explore(steps=40)
        played = evidence.play([(region.best, dict.fromkeys(everyone, max(2, budget // 5 // len(everyone))))])
        models = (played[goal.opponent].estimate(goal.gauge) for goal in design.goals)
        fits = tuple(
            Fit(goal, person, model, model.value is not None and not model.minus(person).excludes_zero)
            for goal, person, model in zip(design.goals, found.people, models, strict=True)
        )
        space = evidence.space
        pins = tuple(_pin(axis, region.points[:, space.columns[name]]) for name, axis in space.axes.items())
        yield replace(at(region.best), fits=fits, pins=pins)


def _pin(axis: Axis, places: Floats) -> Pin:
    if isinstance(axis, RangeAxis | MixAxis):
        widest = np.ptp(places, axis=0).argmax()
        ends = places[places[:, widest].argsort()[[0, -1]]]
        share = float(np.ptp(ends[:, widest]))
    else:
        ends, count = np.unique(places, axis=0), places.shape[1]
        share = (len(ends) - 1) / max(1, (count if isinstance(axis, ChoiceAxis) else factorial(count)) - 1)
    verdict = "pinned down" if share <= _PINNED else "loosely" if share <= _LOOSE else "not at all"
    return Pin(axis.parameter.name, tuple(map(axis.value, ends)), share, verdict)
