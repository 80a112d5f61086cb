"""Plays one generation after another.

Each draws its dice from the seed and its own number, so a resumed evolution is the one that was broken off.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial, reduce
from operator import add

import numpy as np

from workbench.backends.batches import play_each, shrinking_blocks
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.evolve.evolutions import Champion, Evolution, Milestone
from workbench.features.evolve.plans import EvolutionPlan
from workbench.features.evolve.selection import Standing, bred, diversity, founders, mutation_sizes
from workbench.model.costs import Cost
from workbench.model.errors import InputError
from workbench.model.gauges import find_gauge
from workbench.model.jobs import Job, Tournament
from workbench.stats.intervals import Floats
from workbench.stats.readings import readings

_MILESTONES, _CHAMPIONS = 64, 4  # that are kept in each doubling of the generations
_BENCHMARK_MATCHES = {Cost.LOW: 1000, Cost.HIGH: 100}
_OWN_MATCHES = 16  # that a member plays against itself, after one of its matches has failed
_BREEDING, _PLAYING, _MEASURING, _BLAMING = range(4)


class ChangedGameError(InputError):
    """The game is no longer the one that an evolution was bred in."""


def evolutions(
    evolution: Evolution, workers: Workers, token: CancelToken
) -> Generator[Evolution, None, None]:
    """One for each generation after `evolution`, until it is finished or halted."""
    while not evolution.finished and (later := _next(evolution, workers, token)):
        yield (evolution := later)


def extended(evolution: Evolution, plan: EvolutionPlan) -> Evolution:
    """As it would stand had it followed `plan`, which may be longer, from the start."""
    if differences := evolution.plan.differences(plan):
        raise InputError(f"it has other settings: {', '.join(differences)}")
    if plan.settings["generations"] == evolution.generations:
        return evolution
    if plan.settings["generations"] < evolution.generation:
        raise InputError(f"it has played {evolution.generation:,} generations already")
    history = tuple(each for each in evolution.history if _is_kept(each.generation, _MILESTONES))
    champions = tuple(each for each in evolution.champions if _is_kept(each.generation, _CHAMPIONS))
    return replace(evolution, plan=plan, history=history, champions=champions)


def remeasured(evolution: Evolution, workers: Workers, token: CancelToken) -> Evolution:
    """With its latest champion measured anew, since a user's game can change though no known file does."""
    plan = evolution.plan
    if not (evolution.champions and (plan.game.can.change_unseen or plan.game.origin)):
        return evolution
    *earlier, before = evolution.champions
    now = _measured(plan, np.array(before.weights), before.generation, workers, token)
    if token.cancelled:
        return evolution
    for preset, old, new in zip(plan.benchmarks, before.win_rates, now.win_rates, strict=True):
        if new.minus(old).excludes_zero:
            raise ChangedGameError(
                f"the game plays differently now: against {preset.name}, the champion's win rate has gone "
                f"from {old.value:.0%} to {new.value:.0%}"
            )
    return replace(evolution, champions=(*earlier, now._replace(undecided=before.undecided)))


def _next(evolution: Evolution, workers: Workers, token: CancelToken) -> Evolution | None:
    plan, number, weights = evolution.plan, evolution.generation + 1, _offspring(evolution)
    history, champions = evolution.history, evolution.champions
    if number > evolution.generations and evolution.weights is not None:
        # It was cut short at a generation that named no champion, so that one is played again.
        number, weights = evolution.generation, evolution.weights
        history = tuple(each for each in history if each.generation < number)
    is_last = number == evolution.generations
    if not (standing := _play(plan, weights, number, workers, token)):
        return None
    members = weights.reshape(-1, weights.shape[-1])
    own_failures = _own_failures(plan, members, standing.suspects, number, workers, token)
    if token.cancelled:
        return None
    totals = standing.wins if plan.is_duel else standing.worth
    fitness = standing.mean(totals, own_failures).reshape(weights.shape[:2])
    if is_last or _is_kept(number, _MILESTONES):
        length = standing.seconds / max(1, standing.stocks)
        history += (Milestone(number, tuple(fitness.max(axis=1).tolist()), length, *diversity(weights)),)
    if is_last or _is_kept(number, _CHAMPIONS):
        fittest = int(fitness.argmax())
        champion = _measured(plan, members[fittest], number, workers, token)
        champions += (champion._replace(undecided=standing.could_be_passed(fittest, totals)),)
    failed = evolution.failed + len(standing.failed) * (number > evolution.generation)
    return None if token.cancelled else Evolution(plan, number, weights, fitness, history, champions, failed)


def _offspring(evolution: Evolution) -> Floats:
    plan, fitness = evolution.plan, evolution.fitness
    random = _dice(plan, evolution.generation + 1, _BREEDING)
    if evolution.weights is None or fitness is None:
        return founders(plan.shape, random)
    dependence = 0 if plan.is_duel else plan.settings["dependence"]
    return bred(
        evolution.weights, fitness, mutation_sizes(fitness, plan.settings["mutation"], dependence), random
    )


def _play(
    plan: EvolutionPlan, weights: Floats, number: int, workers: Workers, token: CancelToken
) -> Standing | None:
    tournament = Tournament(plan.parameter().name, weights.reshape(-1, weights.shape[-1]), plan.pairs)
    job = Job(plan.matchup, _seed(plan, number, _PLAYING), range(plan.matches), tournament=tournament)
    blocks = ((None, replace(job, matches=block)) for block in shrinking_blocks(job))
    with closing(
        play_each(blocks, partial(Standing.of, haste=plan.settings["haste"]), workers, token)
    ) as played:
        standings = [standing for _, standing in played]
    return None if token.cancelled else reduce(add, standings)


def _own_failures(
    plan: EvolutionPlan,
    members: Floats,
    suspects: list[int],
    number: int,
    workers: Workers,
    token: CancelToken,
) -> dict[int, float]:
    """How often each fails against itself. All play the same seeds, so a game's own faults hit all alike."""
    seed, players = _seed(plan, number, _BLAMING), {each: plan.player(members[each]) for each in suspects}
    jobs = (
        (member, Job(replace(plan.matchup, players=(player, player)), seed, range(_OWN_MATCHES)))
        for member, player in players.items()
    )
    with closing(
        play_each(jobs, lambda rows: len(rows.failures), workers, token, allow_copies=True)
    ) as played:
        return {member: failed / _OWN_MATCHES for member, failed in played}


def _measured(
    plan: EvolutionPlan, weights: Floats, number: int, workers: Workers, token: CancelToken
) -> Champion:
    ours, seed = plan.matchup.with_player(0, plan.player(weights)), _seed(plan, number, _MEASURING)
    matches = range(_BENCHMARK_MATCHES[plan.game.assumed_cost])
    jobs = [Job(ours.with_player(1, each.behaviour), seed, matches) for each in plan.benchmarks]
    found = list(readings(jobs, workers, token))
    rates = tuple(each.estimate(find_gauge(plan.game, "win_rate")) for each in found)
    return Champion(number, tuple(weights.tolist()), rates, tuple(each.failed for each in found))


def _is_kept(generation: int, for_each_doubling: int) -> bool:
    """Ever more sparsely, so that a long evolution stays small."""
    return generation % max(1, (1 << generation.bit_length() - 1) // for_each_doubling) == 0


def _dice(plan: EvolutionPlan, generation: int, purpose: int) -> np.random.Generator:
    return np.random.default_rng([plan.settings["seed"], generation, purpose])


def _seed(plan: EvolutionPlan, generation: int, purpose: int) -> int:
    return int(_dice(plan, generation, purpose).integers(2**62))
