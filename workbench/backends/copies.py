"""Tells a game that ignores its seed, whose matches are all copies, from one that is only lopsided.

A lopsided game varies with its seed somewhere: between equals, at the end of a slider, or on the way from one
result to another.
"""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise, product

from workbench.backends.extremes import ends, towards, usual_matchup
from workbench.model.errors import GameError, InputError
from workbench.model.jobs import Job, Matchup
from workbench.model.knobs import owners_of, settings_of, values_of, with_values_of
from workbench.model.parameters import Ranged
from workbench.model.settings import Settings, Values

# These are the different results under one setting, each with its seating.
DistinctResults = frozenset[tuple[int, Hashable]]
Play = Callable[[Sequence[Matchup], range], list[DistinctResults]]

_FIRST_MATCHES = 16
_FEW_MATCHES = 4
_MOST_PARAMETERS = 8  # So many of each side's, and of the rules, are tried one at a time.
_MOST_BOUNDARIES = 3
_NARROWINGS = 3
_STEPS = 8
# Variation may be rare, so a game gets at least so many matches to show it, and more if they are quick.
_LEAST_MATCHES, _MOST_MATCHES = 500, 10_000
_SEARCH_SECONDS = 5


class _VariedError(Exception):
    """Two seeds gave different results, which ends the search."""


def uses_seed(job: Job, play: Play, may_draw: bool) -> bool:
    """Tells whether some seeds give different results. Raises a GameError if the game ignores its seed.

    If nothing at all changes the result, a game that `may_draw` unseen is given the benefit of the doubt.
    """
    search = _Search(play)
    matchup = _matchup_of(job)
    try:
        boundaries = search.find_boundaries(matchup)
        if may_draw and not boundaries:
            return False
        search.play_on([matchup, *(each for pair in boundaries for each in pair)])
    except _VariedError:
        return True
    raise GameError(
        f"{job.matchup.game.title} ignores its seed: in {search.matches:,} matches, the same settings always "
        "gave the same result. Such matches are copies, and many tell no more than one. Draw the game's luck "
        "from the seed, such as where the players start or how soon they react"
    )


def _varies(results: DistinctResults) -> bool:
    return len(results) > len({seating for seating, _ in results})


class _Search:
    def __init__(self, play: Play) -> None:
        self.matches = 0
        self._play = play
        self._results: dict[Matchup, DistinctResults] = {}

    def find_boundaries(self, matchup: Matchup) -> list[tuple[Matchup, Matchup]]:
        """Finds pairs of settings that are nearly the same, and yet give different results."""
        mirror = [matchup.with_player(1, matchup.players[0])] if matchup.game.symmetric else []
        self._try([matchup, *mirror, usual_matchup(matchup.game)], _FIRST_MATCHES)
        others = list(_at_the_ends(matchup))
        self._try(others, _FEW_MATCHES)
        pairs = [(matchup, other) for other in others if self._differ(matchup, other)][:_MOST_BOUNDARIES]
        for _ in range(_NARROWINGS):
            paths = [list(_between(*pair)) for pair in pairs]
            self._try([each for path in paths for each in path], _FEW_MATCHES)
            pairs = [self._first_change(path) for path in paths]
        return pairs

    def play_on(self, matchups: list[Matchup]) -> None:
        deadline = time.monotonic() + _SEARCH_SECONDS
        while self.matches < (_MOST_MATCHES if time.monotonic() < deadline else _LEAST_MATCHES):
            self._try(matchups, self.matches // len(matchups) + 2)

    def _first_change(self, path: list[Matchup]) -> tuple[Matchup, Matchup]:
        return next((pair for pair in pairwise(path) if self._differ(*pair)), (path[0], path[-1]))

    def _differ(self, one: Matchup, other: Matchup) -> bool:
        return _varies(self._results[one] | self._results[other])

    def _try(self, matchups: list[Matchup], count: int) -> None:
        matchups = list(dict.fromkeys(matchups))
        played = self._play(matchups, range(self.matches, self.matches + count))
        self.matches += count * len(matchups)
        for matchup, results in zip(matchups, played, strict=True):
            self._results[matchup] = results | self._results.get(matchup, frozenset())
            if _varies(self._results[matchup]):
                raise _VariedError


def _matchup_of(job: Job) -> Matchup:
    """For a tournament, this is the matchup of its first pair."""
    if not (tournament := job.tournament):
        return job.matchup
    players = (
        player.changed({tournament.parameter: tournament.weights[entrant].tolist()})
        for player, entrant in zip(job.matchup.players, tournament.pairs[0], strict=False)
    )
    return replace(job.matchup, players=tuple(players))


def _at_the_ends(matchup: Matchup) -> Iterator[Matchup]:
    """Puts some parameters alone at an end of their sliders, then all of an owner's, then both players'."""
    for owner in owners_of(matchup.game):
        settings = settings_of(matchup, owner)
        for name, parameter in islice(settings.parameters().items(), _MOST_PARAMETERS):
            for which in 0, -1:
                end = ends(parameter, usual=True)[which]
                yield with_values_of(matchup, owner, towards(settings, values_of(matchup, owner), name, end))
        yield from (with_values_of(matchup, owner, each) for each in _corners(settings))
    for corners in product(*(_corners(player.brain.params) for player in matchup.players)):
        pairs = zip(matchup.players, corners, strict=True)
        yield replace(matchup, players=tuple(replace(player, params=values) for player, values in pairs))


def _corners(settings: type[Settings]) -> Iterator[Values]:
    for which in 0, -1:
        with suppress(InputError):
            parameters = settings.parameters().items()
            yield settings.read({name: ends(each, usual=True)[which] for name, each in parameters})


def _between(one: Matchup, other: Matchup) -> Iterator[Matchup]:
    """Yields even steps from one to the other, in those parameters that are numbers."""
    yield one
    for part in range(1, _STEPS):
        with suppress(InputError):
            yield _blend(one, other, part / _STEPS)
    yield other


def _blend(one: Matchup, other: Matchup, share: float) -> Matchup:
    blend = one
    for owner in owners_of(one.game):
        settings = settings_of(one, owner)
        start, end = values_of(one, owner), values_of(other, owner)
        moved = {
            name: parameter.field_type(start[name] + share * (end[name] - start[name]))
            for name, parameter in settings.parameters().items()
            if isinstance(parameter, Ranged)
        }
        blend = with_values_of(blend, owner, settings.read(moved, start))
    return blend
