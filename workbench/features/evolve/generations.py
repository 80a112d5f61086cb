"""Plays one generation after another.

Each is seeded from the seed and its own number, so a resumed evolution is the one that was broken off.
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
from workbench.features.evolve.evolutions import Champion, Evolution, GenerationSummary, brief_text
from workbench.features.evolve.plans import EvolutionPlan
from workbench.features.evolve.selection import (
    MatchTotals,
    diversity,
    mutation_sizes,
    next_population,
    random_population,
)
from workbench.model.costs import Cost
from workbench.model.errors import InputError
from workbench.model.gauges import Gauge
from workbench.model.jobs import Job, Tournament
from workbench.stats.intervals import Floats, matches_to_see_rare
from workbench.stats.readings import readings

# So many are kept in each doubling of the generations.
_SUMMARIES_KEPT = 64
_CHAMPIONS_KEPT = 4

_BENCHMARK_MATCHES = {Cost.LOW: 1000, Cost.HIGH: 100}
_SELF_PLAY_MATCHES = 16  # A member plays these against itself, after one of its matches has failed.
_BREEDING, _PLAYING, _MEASURING, _BLAMING = range(4)  # Each has a random stream of its own.


class ChangedGameError(InputError):
    """The game is no longer the one that an evolution was bred in."""


def play_generations(
    evolution: Evolution, workers: Workers, token: CancelToken
) -> Generator[Evolution, None, None]:
    """Yields the evolution after each further generation, until it is finished or cancelled."""
    while not evolution.finished and (later := _next_generation(evolution, workers, token)):
        evolution = later
        yield evolution


def extend_to(evolution: Evolution, plan: EvolutionPlan) -> Evolution:
    """Returns the evolution as it would stand had it followed `plan`, which may be longer, from the start."""
    if differences := evolution.plan.differences(plan):
        raise InputError(f"it has other settings: {', '.join(differences)}")
    if plan.settings["generations"] == evolution.generations:
        return evolution
    if plan.settings["generations"] < evolution.generation:
        raise InputError(f"it has played {evolution.generation:,} generations already")
    history = tuple(each for each in evolution.history if _is_kept(each.generation, _SUMMARIES_KEPT))
    champions = tuple(each for each in evolution.champions if _is_kept(each.generation, _CHAMPIONS_KEPT))
    return replace(evolution, plan=plan, history=history, champions=champions)


def remeasure_champion(evolution: Evolution, workers: Workers, token: CancelToken) -> Evolution:
    """Measures the latest champion anew, since a user's game can change although no known file does."""
    plan = evolution.plan
    if not (evolution.champions and (plan.game.can.change_unseen or plan.game.origin)):
        return evolution
    *earlier, before = evolution.champions
    now = _measure_champion(plan, np.array(before.weights), before.generation, workers, token)
    if token.cancelled:
        return evolution
    for (name, metric), old, new in zip(plan.yardsticks.items(), before.figures, now.figures, strict=True):
        if new.minus(old).excludes_zero:
            against = "" if plan.is_solo else f"against {name}, "
            raise ChangedGameError(
                f"the game plays differently now: {against}the champion's {metric.label.lower()} has gone "
                f"from {brief_text(metric, old)} to {brief_text(metric, new)}"
            )
    return replace(evolution, champions=(*earlier, now._replace(undecided=before.undecided)))


def _next_generation(evolution: Evolution, workers: Workers, token: CancelToken) -> Evolution | None:
    plan = evolution.plan
    number = evolution.generation + 1
    weights = _offspring(evolution)
    history = evolution.history
    champions = evolution.champions
    if number > evolution.generations and evolution.weights is not None:
        # It was cut short at a generation that named no champion, so that one is played again.
        number = evolution.generation
        weights = evolution.weights
        history = tuple(each for each in history if each.generation < number)
    is_last = number == evolution.generations
    members = weights.reshape(-1, weights.shape[-1])
    if not (totals := _play(plan, members, number, workers, token)):
        return None
    suspects = {member: members[member] for member in totals.suspects}
    own_failures = _own_failures(plan, suspects, number, workers, token)
    if token.cancelled:
        return None
    scores = totals.wins if plan.is_duel and not plan.is_solo else totals.worth
    fitness = totals.mean(scores, own_failures).reshape(weights.shape[:2])
    if is_last or _is_kept(number, _SUMMARIES_KEPT):
        length = totals.seconds / max(1, totals.stocks)
        best = tuple(fitness.max(axis=1).tolist())
        history += (GenerationSummary(number, best, length, *diversity(weights)),)
    if is_last or _is_kept(number, _CHAMPIONS_KEPT):
        fittest = int(fitness.argmax())
        champion = _measure_champion(plan, members[fittest], number, workers, token)
        champions += (champion._replace(undecided=totals.could_be_passed(fittest, scores)),)
    failed = evolution.failed + (len(totals.failed) if number > evolution.generation else 0)
    return None if token.cancelled else Evolution(plan, number, weights, fitness, history, champions, failed)


def _offspring(evolution: Evolution) -> Floats:
    plan = evolution.plan
    fitness = evolution.fitness
    random = _random(plan, evolution.generation + 1, _BREEDING)
    if evolution.weights is None or fitness is None:
        return random_population(plan.shape, random)
    dependence = 0 if plan.is_duel else plan.settings["dependence"]
    sizes = mutation_sizes(fitness, plan.settings["mutation"], dependence)
    return next_population(evolution.weights, fitness, sizes, random)


def _play(
    plan: EvolutionPlan, members: Floats, number: int, workers: Workers, token: CancelToken
) -> MatchTotals | None:
    """Members that play alone each have a job, so that all get the same seeds and luck picks none of them."""
    seed = _seed(plan, number, _PLAYING)
    groups = np.split(plan.pairs, len(plan.pairs) if plan.is_solo else 1)
    tournaments = (Tournament(plan.parameter().name, members, pairs, plan.game.rotation) for pairs in groups)
    jobs = (
        Job(plan.matchup, seed, range(plan.matches // len(groups)), tournament=each) for each in tournaments
    )
    blocks = ((None, replace(job, matches=block)) for job in jobs for block in shrinking_blocks(job))
    add_up = partial(MatchTotals.of, haste=plan.settings["haste"])
    with closing(play_each(blocks, add_up, workers, token)) as played:
        parts = [totals for _, totals in played]
    return None if token.cancelled else reduce(add, parts)


def _own_failures(
    plan: EvolutionPlan, suspects: dict[int, Floats], number: int, workers: Workers, token: CancelToken
) -> dict[int, float]:
    """Measures how often each fails against itself. With the same seeds, a game's faults hit all alike."""
    seed = _seed(plan, number, _BLAMING)
    matches = range(_SELF_PLAY_MATCHES)
    jobs = ((member, Job(plan.among_itself(weights), seed, matches)) for member, weights in suspects.items())
    played = play_each(jobs, lambda rows: len(rows.failures), workers, token, allow_copies=True)
    with closing(played):
        return {member: failed / _SELF_PLAY_MATCHES for member, failed in played}


def _measure_champion(
    plan: EvolutionPlan, weights: Floats, number: int, workers: Workers, token: CancelToken
) -> Champion:
    ours = plan.matchup.with_player(0, plan.player(weights))
    seed = _seed(plan, number, _MEASURING)
    if plan.is_solo:  # Fewer matches would give a score no interval.
        jobs = [Job(ours, seed, range(matches_to_see_rare()))]
        metrics = list(plan.yardsticks.values())
    else:
        matches = range(plan.game.in_rotations(_BENCHMARK_MATCHES[plan.game.assumed_cost]))
        jobs = [Job(ours.with_player(1, each.behaviour), seed, matches) for each in plan.benchmarks]
        metrics = [plan.game.metrics["win_rate"]]
    found = list(readings(jobs, workers, token))
    figures = tuple(each.estimate(Gauge(metric)) for each in found for metric in metrics)
    return Champion(number, tuple(weights.tolist()), figures, tuple(each.failed for each in found))


def _is_kept(generation: int, for_each_doubling: int) -> bool:
    """Generations are kept ever more sparsely, so that a long evolution stays small."""
    return generation % max(1, (1 << generation.bit_length() - 1) // for_each_doubling) == 0


def _random(plan: EvolutionPlan, generation: int, purpose: int) -> np.random.Generator:
    return np.random.default_rng([plan.settings["seed"], generation, purpose])


def _seed(plan: EvolutionPlan, generation: int, purpose: int) -> int:
    return int(_random(plan, generation, purpose).integers(2**62))
