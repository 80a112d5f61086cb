"""Fits a player model to a person's matches, and finds which other values would fit as well.

Many models play at the settings that the person played at, and likeness.py compares. How good the person is
follows only from the figures that tell of skill. Others, such as how often they press a key, then choose
among the models that are that good.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray

from workbench.backends.batches import play_each
from workbench.backends.rows import Rows
from workbench.features.design.likeness import Likeness, MatchFigures, Totals
from workbench.features.design.outcomes import Calibration, Fit, Forecast, Pin, RecordedMatch, Standing
from workbench.features.replay.api import is_measurable, measures
from workbench.model.designs import Design, Opponent
from workbench.model.errors import InputError
from workbench.model.game import SIDES, Game
from workbench.model.gauges import Gauge, gauges
from workbench.model.jobs import Job, Matchup
from workbench.model.presets import Behaviour, Preset
from workbench.model.replays import Synopsis
from workbench.optimize.distributions import Distribution
from workbench.optimize.observations import Observations
from workbench.optimize.search_space import SearchSpace
from workbench.stats.intervals import Floats, estimate
from workbench.stats.readings import Reading, readings

FEWEST_MATCHES = 3

_MOST_SETTINGS = 20  # Each needs simulated matches of its own, so only the latest so many count.
_ROUNDS = 0.35, 0.25  # These shares of the budget go to models of all kinds, and then to those that fit.
_CHECK = 0.1  # This share measures the best fit. The rest is for a forecast.
_FORECAST_BEST = 0.14
_FORECAST_OTHER = 0.04  # Each of the four other likely models gets this share.
_MOST_POINTS = 80  # A round has up to so many models, with at least two matches each.
_PRIOR_DRAWS = 2000  # A third come from all over, and the rest from around the game's own models.
_PRIOR_STEP = 0.2
_LIKELY = 0.05, 0.5, 0.95  # The models of a forecast have these quantiles of the person's skill.
_SKILL_REACH = 2.5  # A model fits only within so many standard deviations of the person's skill.
_SKILL_TOLERANCE = 0.15  # One that is chosen for its skill keeps about so close to it, in the same unit.
_LEAST_SPREAD = 0.01
_BEYOND = 2  # A person is out of the model's reach by so many standard errors.
_PINNED = 1 / 3  # A parameter is pinned down if at most this share of its values fit.
_LOOSE = 4 / 5  # It is pinned down loosely up to this share.
_WALKERS = 128  # So many points walk over the surrogates, from the best few and the outermost.
_LEADERS = 4
_STEPS = 20
# Values fit while their misfit is within this of the least. A 95% profile interval would take 3.84, but the
# surrogates are not exact.
_PLAUSIBLE = 6.0
# A slider's length adds this misfit, so what the matches leave open stays near the start.
_DISTANCE_PENALTY = 4.0


def person_side(game: Game, synopses: Iterable[Synopsis]) -> int:
    """Returns the side that a model of the person takes."""
    played = (each.person for each in synopses if each.person is not None)
    return 0 if game.symmetric else max(played, default=game.player_side or 0)


def begin_calibration(
    game: Game,
    synopses: Iterable[Synopsis],
    start: Preset,
    shipped: Iterable[Preset],
    seed: int,
    budget: int,
) -> Calibration:
    """The latest synopsis comes last. With no person in them, the player on the side of `start` stands in."""
    if game.seats == 1:
        raise InputError(f"{game.title} has one seat, so it has no player model to fit")
    given = [*{repr(each): each for each in synopses}.values()]
    side = game.side_of(start.behaviour.brain)
    usable = [each for each in given if each.over and is_measurable(game, each)]
    usable = [each for each in usable if each.person is not None] or usable
    played = []
    for each in usable:
        with suppress(InputError):  # The game may no longer have those settings.
            if each.person is None or person_side(game, [each]) == side:
                played.append(_person_match(game, each, start.behaviour))
    latest = [*dict.fromkeys(each.matchup for each in reversed(played))][:_MOST_SETTINGS]
    played = [each for each in played if each.matchup in latest]
    if len(played) < FEWEST_MATCHES:
        raise InputError(
            f"calibration needs {FEWEST_MATCHES} or more whole matches of {game.title}, with no slider moved "
            f"midway; play more ({len(played)} of these {len(given)} count)"
        )
    last = played[-1]
    # What the person chose, such as a family, is known. Nor is a person the bot that presses keys at random.
    own = last.synopsis.start[SIDES[last.side]]
    person = game.role(side).person
    known = {name: start.behaviour.params[name] for name in ("style",) if game.can.train_bot}
    known |= own["params"] if person and own["brain"] == person.name else {}
    known = {name: value for name, value in known.items() if name in start.behaviour.params}
    design = Design(
        game,
        replace(start, behaviour=start.behaviour.changed(known)),
        (Opponent("opponent", Preset("Opponent", last.matchup.players[1 - side])),),
        vary=tuple(name for name in start.behaviour.params if name not in known),
        rules=last.matchup.rules,
    )
    SearchSpace.of(design)  # It refuses a model that has no parameter to fit.
    peers = tuple(
        each
        for each in shipped
        if each.behaviour.brain is design.player.brain
        and each.behaviour.params.get("style") == design.player.params.get("style")
    )
    model = Preset("You", design.player, f"A simulated player, fitted to {len(played)} recorded matches.")
    return Calibration(design, tuple(played), len(given) - len(played), peers, model, seed, budget)


def _person_match(game: Game, synopsis: Synopsis, model: Behaviour) -> RecordedMatch:
    side = game.side_of(model.brain)
    own = side if synopsis.person is None else synopsis.person
    foe = synopsis.start[SIDES[1 - own]]
    players = [Behaviour.of(game.brain(foe["brain"]), foe["params"])]
    players.insert(side, model)
    return RecordedMatch(
        synopsis, own, Matchup(game, tuple(players), game.rules.read(synopsis.start["rules"]))
    )


def fitting_budget(found: Calibration) -> int:
    """Returns about how many matches `fit_model` plays."""
    return round(found.matches_wanted * (sum(_ROUNDS) + _CHECK))


def fit_model(found: Calibration, observations: Observations) -> Iterator[Calibration]:
    space, random = observations.space, observations.random
    rehearsal = _Rehearsal(found, observations)
    peers = np.reshape([_encoded(space, each) for each in found.peers], (-1, space.width))
    prior = _prior(space, np.vstack([space.origin, peers]), random)
    points = np.empty((0, space.width))
    candidates = np.vstack([peers, random.permutation(prior)])
    tables = []
    for share in _ROUNDS:
        matches = int(share * found.matches_wanted)
        first = len(points)
        points = np.vstack([points, *islice(filter(space.allows, candidates), _points_for(matches))])
        for table in rehearsal.play(points, first, matches):
            tables.append(table)
            yield replace(found, matches=observations.matches)
        likeness = Likeness(points, space.dims, MatchFigures.joined(tables), rehearsal.person, first)
        region = _Region(space, likeness, prior, random)
        best, *others = (observations.preset(each).behaviour for each in region.likely(points[first:]))
        standing = _standing(likeness, region, found.peers, peers, tuple(others))
        found = replace(found, preset=replace(found.preset, behaviour=best), standing=standing)
        candidates = region.inside[random.integers(len(region.inside), size=_PRIOR_DRAWS)]
    yield replace(found, matches=observations.matches)
    model = rehearsal.measure(found.preset.behaviour, int(_CHECK * found.matches_wanted))
    pins = tuple(_pin(each, region.inside[:, at]) for each, at in space.columns.items())
    yield replace(found, matches=observations.matches, fits=_fits(found, model), pins=pins)


def plan_forecast(found: Calibration, matchup: Matchup) -> Forecast:
    """The person takes the place of the player on their side."""
    assert found.standing
    side = found.design.side
    models = [(found.preset.behaviour, _FORECAST_BEST)]
    models += [(each, _FORECAST_OTHER) for each in found.standing.others]
    jobs = tuple(
        Job(matchup.with_player(side, model), found.seed, range(max(2, int(share * found.matches_wanted))))
        for model, share in models
    )
    has_won = any(each.synopsis.totals[each.side]["points"] for each in found.recorded)
    return Forecast(jobs, side, has_won)


class _Rehearsal:
    """Has models play at the person's settings, each as often as the person did."""

    def __init__(self, found: Calibration, observations: Observations) -> None:
        game = found.design.game
        self._observations = observations
        self._side = side = found.design.side
        self._seed = observations.fresh_seed()
        self._matchups = [*dict.fromkeys(each.matchup for each in found.recorded)]
        settings = [self._matchups.index(each.matchup) for each in found.recorded]
        self._turns = cycle(settings)
        self._begun = 0
        # The enemy's own metrics, such as the hits that it lands, are about the player too.
        theirs = () if game.symmetric else game.role(1 - side).own_metrics
        self._gauges = [
            each for each in gauges(game, side).values() if not each.of_opponent or each.metric in theirs
        ]
        self.person = MatchFigures.joined([
            MatchFigures.of(0, setting, (synopsis.totals[own], synopsis.totals[1 - own]), self._gauges)
            for setting, (synopsis, own, _) in zip(settings, found.recorded, strict=True)
        ])  # fmt: skip

    def play(self, points: Floats, first: int, matches: int) -> Iterator[MatchFigures]:
        """Shares the matches among the points from `first` on."""
        observations = self._observations
        size = max(2, matches // (len(points) - first))
        jobs = [
            ((player, setting, len(job.matches)), job)
            for player in range(first, len(points))
            for setting, job in self._jobs(observations.preset(points[player]).behaviour, size)
        ]
        jobs.sort(key=lambda each: each[0][1])  # An engine may have to start again for other settings.
        with closing(play_each(jobs, self._totals, observations.workers, observations.token)) as played:
            for (player, setting, count), totals in played:
                observations.matches += count
                yield MatchFigures.of(player, setting, totals, self._gauges)
        observations.token.raise_if_cancelled()

    def measure(self, model: Behaviour, matches: int) -> Reading:
        observations = self._observations
        rounds = max(1, matches // len(self.person.settings))
        jobs = [job for _, job in self._jobs(model, rounds * len(self.person.settings))]
        played = [*readings(jobs, observations.workers, observations.token, self._side)]
        observations.token.raise_if_cancelled()
        observations.matches += sum(each.matches for each in played)
        return sum(played[1:], played[0])

    def _jobs(self, model: Behaviour, matches: int) -> Iterator[tuple[int, Job]]:
        for setting, count in Counter(islice(self._turns, matches)).items():
            matchup = self._matchups[setting].with_player(self._side, model)
            yield setting, Job(matchup, self._seed, range(self._begun, self._begun + count))
            self._begun += count

    def _totals(self, rows: Rows) -> tuple[Totals, Totals]:
        return rows.totals(self._side), rows.totals(1 - self._side)


class _Region:
    """The points that are about as good as the person, and that play nearly as like them as any."""

    def __init__(
        self, space: SearchSpace, likeness: Likeness, prior: Floats, random: np.random.Generator
    ) -> None:
        self._space = space
        self._likeness = likeness
        self._points = prior
        self._skills, telling, self._misfits = likeness.judge(prior)
        self.reach = self._skills.min(), self._skills.max()
        weights = np.exp((telling.min() - telling) / 2)
        self._wanted = np.quantile(self._skills, _LIKELY, weights=weights, method="inverted_cdf")
        self.skill = float(self._wanted[1])
        self._spread = max(_LEAST_SPREAD, float(np.sqrt(np.cov(self._skills, aweights=weights, ddof=0))))
        for _ in range(_STEPS):
            moved = self._step(random)
            skills, _, misfits = likeness.judge(moved)
            self._points = np.vstack([self._points, moved])
            self._skills, self._misfits = np.hstack([(self._skills, self._misfits), (skills, misfits)])

    @property
    def inside(self) -> Floats:
        """A model that cannot match the person at all must not claim to know them all the better."""
        is_as_good = abs(self._skills - self.skill) <= _SKILL_REACH * self._spread
        least = float(self._misfits[is_as_good].min())
        fits: NDArray[np.bool_] = self._misfits <= least + _PLAUSIBLE * max(1, least / self._likeness.figures)
        return self._points[is_as_good & fits]

    def likely(self, played: Floats) -> list[Floats]:
        """Returns the best fit, a weak and a strong one, and two played points as good but unlike it.

        Players who are equally good at one setting may differ at another, so skill alone is too little doubt.
        """
        space = self._space
        weakest, best, strongest = (next(filter(space.allows, self._points[each])) for each in self._ranked())
        skills = self._likeness.judge(played)[0]
        rest = np.vstack([best, played[(self._wanted[0] <= skills) & (skills <= self._wanted[-1])]])
        unlike = [best]
        for _ in range(2):
            gaps = np.min([space.distance(rest, each) for each in unlike], axis=0)
            unlike.append(rest[gaps.argmax()])
        return [best, weakest, strongest, *unlike[1:]]

    def _ranked(self) -> NDArray[np.int64]:
        """Orders the points for each likely skill. No likeness in other things makes up for another skill."""
        distances = self._space.distance(self._points, self._space.origin)
        costs = self._misfits + _DISTANCE_PENALTY * distances
        gaps = abs(self._skills - self._wanted[:, None]) // (_SKILL_TOLERANCE * self._spread)
        return np.array([np.lexsort((costs, each)) for each in gaps])

    def _step(self, random: np.random.Generator) -> Floats:
        inside = self.inside
        best = self._points[self._ranked()[:, :_LEADERS].ravel()]
        leaders = np.vstack([best, inside[inside.argmin(0)], inside[inside.argmax(0)]])
        parents, ones, others = (
            each[random.integers(len(each), size=_WALKERS)] for each in (leaders, inside, inside)
        )
        # The gap between two points that fit runs along the region, however thin and slanted it is.
        sizes = np.exp(random.uniform(-3, 0, (2, _WALKERS, 1)))
        moves = (ones - others) * sizes[0] + random.normal(0, 0.2, parents.shape) * sizes[1]
        return self._space.mutate(parents, moves, self._space.origin, random)


def _points_for(matches: int) -> int:
    return min(_MOST_POINTS, max(4, matches // 2))


def _encoded(space: SearchSpace, preset: Preset) -> Floats:
    params = preset.behaviour.params
    return np.concatenate([each.encode(params[knob.name]) for knob, each in space.distributions.items()])


def _prior(space: SearchSpace, centres: Floats, random: np.random.Generator) -> Floats:
    around = centres[random.integers(len(centres), size=_PRIOR_DRAWS * 2 // 3)]
    around = space.mutate(around, random.normal(0, _PRIOR_STEP, around.shape), space.origin, random)
    return np.vstack([around, space.sample(_PRIOR_DRAWS // 3, random)])


def _standing(
    likeness: Likeness,
    region: _Region,
    peers: Sequence[Preset],
    points: Floats,
    others: tuple[Behaviour, ...],
) -> Standing:
    ranked = sorted(zip(likeness.judge(points)[0], (each.name for each in peers), strict=True))
    above = next((name for skill, name in reversed(ranked) if skill <= region.skill), None)
    below = next((name for skill, name in ranked if skill > region.skill), None)
    worst, best = map(likeness.lead_over, region.reach)
    return Standing(
        above, below, "better" if best > _BEYOND else "worse" if worst < -_BEYOND else None, others
    )


def _fits(found: Calibration, model: Reading) -> tuple[Fit, ...]:
    """Leaves out what never happened, which says little, and repeats."""
    game = found.design.game
    synopses = [replace(each.synopsis, person=each.side) for each in found.recorded]
    fits: list[Fit] = []
    for name, person in measures(game, synopses, rough=True).metrics.items():
        gauge = Gauge(game.role(model.side).metrics[name])
        modelled = estimate(model.moments(gauge), gauge.metric, light_tails=True)
        if (person.value or name == "win_rate") and person not in [each.person for each in fits]:
            agrees = modelled.value is not None and not modelled.minus(person).excludes_zero
            fits.append(Fit(gauge, person, modelled, agrees))
    return tuple(fits)


def _pin(distribution: Distribution, coordinates: Floats) -> Pin:
    ends, share = distribution.coverage(coordinates)
    verdict = "pinned down" if share <= _PINNED else "loosely" if share <= _LOOSE else "not at all"
    return Pin(distribution.knob.name, tuple(map(distribution.decode, ends)), share, verdict)
