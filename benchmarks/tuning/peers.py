"""Optuna on a design, set up as well as we know how."""

import warnings
from itertools import count, permutations

import numpy as np
import optuna

from benchmarks.tuning.designs import play
from workbench.optimize.distributions import ChoiceAxis, OrderAxis
from workbench.optimize.search_space import Space

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
warnings.simplefilter("ignore", FutureWarning)  # about x0, which gives CMA-ES the same start as the others


def recommendations(design, method, matches_a_trial, seed):
    """After each trial: the matches so far, and the player of the best trial. The first is the start."""
    space = Space(design)
    # TPE has categories of its own. CMA-ES has none, so it ranks a number for each option or item.
    options = {name: _options(axis) for name, axis in space.axes.items() if method == "TPE"}
    options = {name: values for name, values in options.items() if values}
    numbers = [column for column, owner in enumerate(space.owners) if [*space.axes][owner] not in options]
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
    least, best = np.inf, design.player
    for number in count():
        trial = study.ask()
        player = _suggested(trial, space, numbers, options)
        matches = range(number * matches_a_trial, (number + 1) * matches_a_trial)
        study.tell(trial, loss := _loss(design, play(design, player, seed, matches)))
        if loss < least:
            least, best = loss, player
        yield matches.stop, best


def _options(axis):
    if isinstance(axis, OrderAxis):
        return list(permutations(axis.parameter.default))
    return list(axis.parameter.options) if isinstance(axis, ChoiceAxis) else None


def _suggested(trial, space, numbers, options):
    point = space.origin.copy()
    point[numbers] = [trial.suggest_float(str(column), 0, 1) for column in numbers]
    values = {
        name: axis.value(axis.snap(point[None, space.columns[name]])[0]) for name, axis in space.axes.items()
    }
    values |= {
        name: each[trial.suggest_categorical(name, range(len(each)))] for name, each in options.items()
    }
    for lower, upper in space.start.brain.params.ordered_pairs():  # so that no trial is wasted
        values[lower], values[upper] = sorted((values[lower], values[upper]))
    return space.start.changed(values)


def _loss(design, reading):
    """The squared distance from the middle of the targets, in half-widths."""
    loss = 0
    for goal in design.goals:
        value, (low, high) = reading.estimate(goal.gauge).value, vars(goal.band).values()
        loss += 1e6 if value is None else ((2 * value - low - high) / (high - low)) ** 2
    return loss
