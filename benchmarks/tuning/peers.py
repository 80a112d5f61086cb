"""Optuna on a design, set up as well as we know how."""

import warnings
from itertools import count

import numpy as np
import optuna

from benchmarks.tuning.designs import play
from workbench.optimize.search_space import SearchSpace

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
warnings.simplefilter("ignore", FutureWarning)  # about x0, which gives CMA-ES the same start as the others


def recommendations(design, method, matches_a_trial, seed):
    """Yields the matches so far and the best trial's player, after each trial. The first is the start."""
    space = SearchSpace.of(design)
    # TPE has categories of its own. CMA-ES has none, so it ranks a number for each option or item.
    options = {
        knob.name: list(each.grid(steps=0))
        for knob, each in space.distributions.items()
        if method == "TPE" and knob.parameter.kind in ("choice", "switch", "order")
    }
    names = [knob.name for knob in space.distributions]
    numbers = [column for column, dimension in enumerate(space.dims) if names[dimension] not in options]
    start = {str(column): float(space.origin[column]) for column in numbers}
    sampler = (
        optuna.samplers.TPESampler(multivariate=True, seed=seed)
        if method == "TPE"
        else optuna.samplers.CmaEsSampler(x0=start, seed=seed)
    )
    study = optuna.create_study(sampler=sampler)
    study.enqueue_trial(
        start | {name: each.index(design.player.params[name]) for name, each in options.items()}
    )
    least = np.inf
    best = design.player
    for number in count():
        trial = study.ask()
        player = _suggested(trial, design.player, space, numbers, options)
        matches = range(number * matches_a_trial, (number + 1) * matches_a_trial)
        loss = _loss(design, play(design, player, seed, matches))
        study.tell(trial, loss)
        if loss < least:
            least = loss
            best = player
        yield matches.stop, best


def _suggested(trial, start, space, numbers, options):
    point = space.origin.copy()
    point[numbers] = [trial.suggest_float(str(column), 0, 1) for column in numbers]
    values = {
        each.knob.name: each.decode(each.snap(point[None, at])[0]) for each, at in space.columns.items()
    }
    values |= {
        name: each[trial.suggest_categorical(name, range(len(each)))] for name, each in options.items()
    }
    for lower, upper in start.brain.params.ordered_pairs():  # This way no trial is wasted.
        values[lower], values[upper] = sorted((values[lower], values[upper]))
    return start.changed(values)


def _loss(design, reading):
    """Returns the squared distance from the middle of the targets, in half-widths."""
    loss = 0
    for goal in design.goals:
        value = reading.estimate(goal.gauge).value
        low, high = goal.band.low, goal.band.high
        loss += 1e6 if value is None else ((2 * value - low - high) / (high - low)) ** 2
    return loss
