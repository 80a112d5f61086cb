"""Checks that each parameter changes something. Both ends of its slider play the same seeds."""

import math
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from workbench.backends.extremes import ends, towards, usual_matchup
from workbench.features.own_games.checking.checkups import Status, StepResult
from workbench.features.own_games.checking.samples import Sample, Sampler, differing
from workbench.model.costs import Cost
from workbench.model.game import Brain, Game
from workbench.model.jobs import Job, Matchup
from workbench.model.parameters import Parameter
from workbench.model.pointing import BotLimits
from workbench.model.presets import Behaviour
from workbench.model.settings import Settings, Values

# Each round plays so many matches at each end. The first two are at the defaults, and the rest elsewhere.
_ROUNDS = {Cost.LOW: (4, 64, *[8] * 150, 2000), Cost.HIGH: (2, 8, *[4] * 6)}
_SECONDS = {Cost.LOW: math.inf, Cost.HIGH: 60}  # The rounds are cut to fit this time.
_NOISY_ROUNDS = (16, 48, 128)  # A game that does not repeat gets these instead.
_COARSE_ROUND = 200  # A game whose results hardly differ, as with outcomes alone, gets this one more.
_RISK = 0.01  # This is the chance that noise passes for one parameter's effect.
_CHANGED = 3  # About so many other settings are moved, to see if a parameter matters there.


@dataclass(frozen=True, eq=False)
class _Probe:
    """Tests one parameter of a brain, or else one rule."""

    game: Game
    brain: Brain | None
    parameter: Parameter[Any]

    def __str__(self) -> str:
        return f"{self.brain.name if self.brain else 'rules'}.{self.parameter.name}"

    def idle_because(self, matchup: Matchup) -> str:
        values = matchup.players[self.game.side_of(self.brain)].params if self.brain else matchup.rules
        return self.parameter.idle_because(values) if self.parameter.idle_because else ""

    def at_its_ends(self, matchup: Matchup) -> Iterator[Matchup]:
        name = self.parameter.name
        for end in ends(self.parameter, usual=True):
            if self.brain:
                side = self.game.side_of(self.brain)
                params = towards(self.brain.params, matchup.players[side].params, name, end)
                yield matchup.with_player(side, Behaviour(self.brain, params))
            else:
                yield replace(matchup, rules=towards(self.game.rules, matchup.rules, name, end))

    def setting(self, number: int, usual: bool) -> Matchup:
        """Looks for settings under which it is not idle. A parameter may matter only together with others."""
        rng = random.Random(number)
        matchup = usual_matchup(self.game, self.brain)
        if usual and not self.idle_because(matchup):
            return matchup
        for _ in range(20):
            for side in self.game.sides:
                own = self.brain if self.brain and side == self.game.side_of(self.brain) else None
                brain = own or rng.choice(self.game.role(side).brains)
                matchup = matchup.with_player(side, Behaviour(brain, _perturbed(brain.params, rng)))
            matchup = replace(matchup, rules=_perturbed(self.game.rules, rng))
            if not self.idle_because(matchup):
                break
        return matchup


def _perturbed(settings: type[Settings], rng: random.Random) -> Values:
    values = settings.defaults()
    parameters = settings.parameters()
    for name, parameter in parameters.items():
        if rng.random() < min(0.6, _CHANGED / len(parameters)):
            values = towards(settings, values, name, rng.choice(ends(parameter, usual=True)))
    return values


def own_parameters(game: Game, brain: Brain) -> list[Parameter[Any]]:
    """Leaves out the sliders of the supplied bot, which are no part of the user's game."""
    is_bot = game.can.train_bot and game.side_of(brain) == game.player_side
    supplied = BotLimits.parameters() if is_bot else {}
    return [each for name, each in brain.params.parameters().items() if name not in supplied]


def responds(sampler: Sampler, exact: bool, coarse: bool) -> StepResult:
    game = sampler.game
    probes = [
        _Probe(game, brain, each) for brain in game.brains.values() for each in own_parameters(game, brain)
    ]
    probes += [_Probe(game, None, each) for each in game.rules.parameters().values()]
    if not probes:
        return StepResult(Status.SKIPPED, "It has no parameters.")
    rounds = _ROUNDS[game.assumed_cost] if exact else _NOISY_ROUNDS
    if coarse and max(rounds) < _COARSE_ROUND:
        rounds = (*rounds, _COARSE_ROUND)
    deadline = time.monotonic() + _SECONDS[game.assumed_cost]
    unmoved = dict.fromkeys(probes, 0)  # Each has its number of matches so far.
    for number, least in enumerate(rounds):
        usual = not exact or number < 2 or least == max(rounds)
        unplayed = range(game.in_rotations(least + game.rotation - 1))  # It may matter in some seats only.
        settings = {probe: probe.setting(number, usual) for probe in unmoved}
        tried = {
            probe: list(probe.at_its_ends(setting))
            for probe, setting in settings.items()
            if not probe.idle_because(setting)
        }
        while unplayed and tried:
            affordable = sampler.pace * (deadline - time.monotonic()) / sum(map(len, tried.values()))
            if affordable < game.rotation and any(unmoved.values()):
                return _result(unmoved, exact, hurried=True)
            matches = unplayed[: game.in_rotations(int(min(max(affordable, 2), len(unplayed))))]
            unplayed = unplayed[len(matches) :] if exact else range(0)  # Each test of noise adds a risk.
            jobs = [Job(each, number, matches) for some in tried.values() for each in some]
            samples = iter(sampler.play(jobs, "bounds"))
            for probe, some in list(tried.items()):
                unmoved[probe] += len(matches)
                first, *others = islice(samples, len(some))
                risk = _RISK / len(rounds) / len(some)
                if any(
                    differing(first.totals, each.totals)
                    if exact
                    else _differ_significantly(first, each, risk)
                    for each in others
                ):
                    del unmoved[probe], tried[probe]
        if not unmoved:
            return StepResult(Status.PASSED, f"All {len(probes)} change the results.")
    return _result(unmoved, exact)


def _result(unmoved: dict[_Probe, int], exact: bool, hurried: bool = False) -> StepResult:
    dead = ", ".join(str(probe) for probe, played in unmoved.items() if played)
    idle = ", ".join(str(probe) for probe, played in unmoved.items() if not played)
    aside = f" Not tried, as idle_because never let them matter: {idle}." if idle else ""
    if not dead:
        return StepResult(Status.PASSED, f"The others change the results.{aside}")
    matches = f"{max(unmoved.values()):,} matches at each end"
    if hurried:
        advice = "Matches are too slow to try more here. Check that the game reads each, or sweep it."
        return StepResult(Status.WARNING, f"No effect has shown in {matches}: {dead}. {advice}{aside}")
    if not exact:
        return StepResult(Status.WARNING, f"No effect stood out from the noise in {matches}: {dead}.{aside}")
    remedy = "Check that the game reads each, or report a metric that it moves."
    return StepResult(Status.FAILED, f"These changed nothing in {matches}: {dead}. {remedy}{aside}")


def _differ_significantly(one: Sample, other: Sample, risk: float) -> bool:
    """Makes a paired t-test of each total."""
    from scipy.special import stdtrit

    gaps = one.totals - other.totals
    matches, totals = gaps.shape
    needed = stdtrit(matches - 1, 1 - risk / totals / 2) * gaps.std(axis=0, ddof=1) / np.sqrt(matches)
    return bool((abs(gaps.mean(axis=0)) > needed).any())
