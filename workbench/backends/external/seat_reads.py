"""Notices a parameter that a symmetric game reads from one seat only.

A and B take turns in that seat, so B's value would decide some of A's matches. Equals play the same seeds,
with the parameter changed in the first seat and then in the last, until both changes have made a difference.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from workbench.backends.external.protocol import MatchRequest, ResultsByRequest, requests_of
from workbench.backends.extremes import ends, towards
from workbench.model.errors import GameError
from workbench.model.jobs import Job, Matchup
from workbench.model.presets import Behaviour

Play = Callable[[Sequence[MatchRequest]], ResultsByRequest]

_MOST_GROUPS = 12  # In a run, more parameters than so many are tried in as many groups.
_ROUNDS = 1, 3, 12, 48  # Each has so many seeds.
_ROUNDS_WITHOUT_EFFECT = 3  # A change that has made no difference in any seat by then is let be.
# If both seats were alike, so many differences would all be in one with a chance of 1 in 30,000.
_LEAST_DIFFERENCES = 16


class _Probe(NamedTuple):
    names: tuple[str, ...]
    seat: int


def require_both_ends_read(
    matchup: Matchup, names: Sequence[str], play: Play, most_groups: int = _MOST_GROUPS
) -> None:
    """Raises a GameError with the remedy if one of these parameters matters in only one of the two seats."""
    game = matchup.game
    seats = 0, game.seats - 1
    groups = [tuple(names[first::most_groups]) for first in range(min(len(names), most_groups))]
    differences = Counter[_Probe]()
    equals = matchup.with_player(1, matchup.players[0])
    for number, count in enumerate(_ROUNDS):
        usual = list(requests_of(Job(equals, number, range(count))))
        probes = [_Probe(group, seat) for group in groups for seat in seats]
        changed = {probe: _changed(equals, probe, usual) for probe in probes}
        results = play([*usual, *(request for requests in changed.values() for request in requests)])
        for probe, requests in changed.items():
            pairs = zip(usual, requests, strict=True)
            differences[probe] += sum(results.get(one) != results.get(other) for one, other in pairs)
        counts = {group: [differences[_Probe(group, seat)] for seat in seats] for group in groups}
        is_patient = number + 1 < _ROUNDS_WITHOUT_EFFECT
        groups = [group for group, each in counts.items() if not all(each) and (any(each) or is_patient)]
        if not groups:
            return
    unread_in = {group: seats[counts[group].index(0)] for group in groups}
    if lopsided := [
        group
        for group in groups
        if sum(counts[group]) >= _LEAST_DIFFERENCES
        and not _is_ever_read(equals, _Probe(group, unread_in[group]), play)
    ]:
        read, unread = ("first", "last") if counts[lopsided[0]][0] else ("last", "first")
        named = ", ".join(name for group in lopsided for name in group)
        raise GameError(
            f"{game.title} reads {named} from the {read} seat and not from the {unread}. "
            "A and B take turns in the seats, so B's value would decide some of "
            "A's matches. If the game has one player, declare seats = 1. If the value belongs to the whole "
            "match, make it a rule. If the seats are meant to differ, declare two roles or seat_advantage"
        )


def _is_ever_read(equals: Matchup, probe: _Probe, play: Play) -> bool:
    """Where the higher value simply wins, a change shows only in one direction, or against another value."""
    player = equals.players[0]
    extremes = [_moved(player, probe.names, lambda options, _, at=at: options[at]) for at in (0, -1)]
    usual = list(requests_of(Job(equals, 0, range(_ROUNDS[-2]))))
    pairs = [
        [_seated(replace(equals, players=(own, other)), probe.seat, usual) for own in extremes]
        for other in (player, *extremes)
    ]
    results = play([request for pair in pairs for requests in pair for request in requests])
    return any(
        results.get(one) != results.get(other) for pair in pairs for one, other in zip(*pair, strict=True)
    )


def _changed(equals: Matchup, probe: _Probe, usual: list[MatchRequest]) -> list[MatchRequest]:
    """Returns those matches with the parameters of one seat at the far ends of their sliders."""
    return _seated(equals.with_player(0, _moved(equals.players[0], probe.names, _far_end)), probe.seat, usual)


def _far_end(options: Sequence[Any], present: Any) -> Any:
    others = [end for end in options if end != present] or [present]
    return max(others, key=lambda end: abs(end - present)) if isinstance(present, int | float) else others[0]


def _moved(player: Behaviour, names: Sequence[str], choose: Callable[..., Any]) -> Behaviour:
    """`choose` picks one of a parameter's ends, and is also given its present value."""
    settings = player.brain.params
    values = player.params
    for name in names:
        end = choose(ends(settings.parameters()[name], usual=True), values[name])
        values = towards(settings, values, name, end)
    return replace(player, params=values)


def _seated(matchup: Matchup, seat: int, usual: list[MatchRequest]) -> list[MatchRequest]:
    """Returns matches with the seeds of `usual`, and A in that seat."""
    (request,) = requests_of(Job(matchup, 0, range(seat, seat + 1)))
    return [replace(each, settings=request.settings) for each in usual]
