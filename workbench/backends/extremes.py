"""Finds settings at the ends of their ranges, for any game."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from workbench.model.errors import InputError
from workbench.model.game import Brain, Game
from workbench.model.jobs import Matchup, Setup
from workbench.model.knobs import RULES, owners_of, settings_of, values_of
from workbench.model.parameters import Choice, Mix, Order, Parameter, Ranged, Value
from workbench.model.presets import Behaviour, Preset
from workbench.model.settings import Settings, Values
from workbench.model.weights import LARGEST_WEIGHT, Weights

_STEPS_BACK = 40


def ends(parameter: Parameter[Any], usual: bool = False) -> list[Value]:
    """Returns the ends of its slider if `usual`, and otherwise of all that it allows."""
    match parameter:
        case Ranged():
            return list(parameter.track if usual else (parameter.low, parameter.high))
        case Order():
            return [parameter.default, parameter.default[::-1]]
        case Mix():
            return [parameter.read({option: 1}) for option in parameter.options]
        case Weights():
            largest = [LARGEST_WEIGHT] * parameter.length(parameter.most_units)
            negated = [-each for each in parameter.default]
            return [parameter.default, parameter.read(negated if usual else largest)]
    assert isinstance(parameter, Choice)
    return list(parameter.options)


def towards(settings: type[Settings], values: Values, name: str, end: Value) -> Values:
    """Moves one of the `values` to `end`, or as far towards it as the others allow."""
    for _ in range(_STEPS_BACK):
        try:
            return settings.moved(values, name, end)
        except InputError:
            if not isinstance(start := values[name], int | float):
                break
            end = type(start)(start + 0.8 * (end - start))
    return values


def extreme_values(settings: type[Settings]) -> Iterator[Values]:
    """Puts each parameter alone at each end, then all of them at their first end, and at their last."""
    defaults = settings.defaults()
    parameters = settings.parameters()
    for name, parameter in parameters.items():
        yield from (towards(settings, defaults, name, end) for end in ends(parameter))
    for which in 0, -1:
        values = defaults
        for name, parameter in parameters.items():
            values = towards(settings, values, name, ends(parameter)[which])
        yield values


def usual_matchup(game: Game, brain: Brain | None = None) -> Matchup:
    """Returns the matchup of all the defaults, with this brain on its side."""
    players = tuple(Behaviour.of(game.role(side).brains[0]) for side in game.sides)
    usual = Matchup(game, players, game.rules.defaults())
    return usual.with_player(game.side_of(brain), Behaviour.of(brain)) if brain else usual


def usual_setup(game: Game, brain: Brain | None = None) -> Setup:
    return Setup.of(game, *(Preset("Default", player) for player in usual_matchup(game, brain).players))


def extreme_matchups(game: Game, brains: list[Brain]) -> list[Matchup]:
    """Puts each of these brains at the limits of its parameters, and at those of the rules."""
    found = list[Matchup]()
    all_rules = list(extreme_values(game.rules))
    for brain in brains:
        usual = usual_matchup(game, brain)
        side = game.side_of(brain)
        found += (usual.with_player(side, Behaviour(brain, each)) for each in extreme_values(brain.params))
        found += (replace(usual, rules=rules) for rules in all_rules)
    return list(dict.fromkeys(found))


def as_options(matchup: Matchup) -> str:
    """Says how it differs from the usual matchup, in the options of `run`."""
    changes = []
    for side, owner in enumerate(owners_of(matchup.game)):
        if owner != RULES and (brain := matchup.players[side].brain) is not matchup.game.role(side).brains[0]:
            changes.append(f"{owner}.brain={brain.name}")
        values = values_of(matchup, owner)
        for name, parameter in settings_of(matchup, owner).parameters().items():
            if values[name] != parameter.default:
                changes.append(f"{owner}.{name}={parameter.show(values[name]).replace(' ', '')}")
    return " ".join(f"--set {change}" for change in changes) or "the defaults"
