"""The standings in words."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from workbench.features.compare.contests import Contest
from workbench.features.compare.standings import Standings
from workbench.model.metrics import WIN_RATE
from workbench.stats.intervals import Estimate
from workbench.stats.wording import (
    DASH,
    changed_values,
    failed_text,
    interval_text,
    listed,
    matches_text,
    no_interval_text,
    value_text,
)

_MOST_LISTED = 4


class Conclusion(NamedTuple):
    topic: str
    text: str


def contest_text(contest: Contest) -> str:
    """Gives, for instance, "Bump! with Drag 0.5: round robin, 10,000 matches a pairing, seed 0"."""
    game = contest.game
    rules = ", ".join(changed_values(game.rules, contest.rules, game.rules.defaults())) or "the default rules"
    if contest.against:
        form = f"each against {contest.names[-1]}"
    elif game.symmetric:
        form = "round robin"
    else:
        form = " against ".join(f"each {role.name}" for role in game.roles)
    each = matches_text(len(contest.matches))
    return f"{game.title} with {rules}: {form}, {each} a pairing, seed {contest.seed}"


def scale_text(contest: Contest) -> str:
    zero = contest.names[-1] if contest.against else "the average"
    return f"Elo points, with {zero} at 0. A lead of 100 wins 64% of matches."


def rating_texts(rating: Estimate) -> tuple[str, str]:
    """Returns its value and its interval. The zero of the scale has an empty one."""
    value = DASH if rating.value is None else _points(rating.value)
    if rating.low is None or rating.high is None:
        return value, DASH
    return value, "" if rating.low == rating.high else f"{_points(rating.low)} to {_points(rating.high)}"


def conclusions(standings: Standings) -> list[Conclusion]:
    topics = {
        "Failures": _failures(standings),
        "Ranking": _ranking(standings),
        "Head to head": _head_to_head(standings),
        "Cycles": _cycles(standings),
        "Seats": _seats(standings),
        "Noise": _noise(standings),
    }
    return [Conclusion(topic, text) for topic, said in topics.items() if (text := " ".join(said))]


def metric_verdict(standings: Standings, metric: str) -> str:
    """Says which differences in one metric are real, or nothing if there are no two figures to compare."""
    pairs = [pair for peers in standings.contest.peers for pair in combinations(peers, 2)]
    pairs = [pair for pair in pairs if standings.comparable(*pair, metric)]
    real = [pair for pair in pairs if standings.differ(*pair, metric)]
    noise = [pair for pair in pairs if not standings.differ(*pair, metric)]
    if not pairs:
        return ""
    figures = [standings.metrics[each][metric] for pair in pairs for each in pair]
    if len({each.value for each in figures}) == 1:
        return "No difference in these matches."
    if any(each.low is None for each in figures):
        fewest = min(pairing.result.matches for pairing in standings.pairings)
        why = no_interval_text(standings.contest.game, fewest, standings.failed)
        if real:
            return f"Real: {_pairs(standings, real)}. The rest are undecided: {why}."
        return f"Undecided: {why}."
    doubt = _doubt(standings)
    if len(pairs) == 1:
        return "The difference is real." if real else f"The difference could be {doubt}."
    if not real or not noise:
        return "Every difference is real." if real else f"Every difference could be {doubt}."
    if len(real) < len(noise):
        return f"Real: {_pairs(standings, real)}. The other differences could be {doubt}."
    return f"Could be {doubt}: {_pairs(standings, noise)}. The other differences are real."


def entrant_verdict(standings: Standings, entrant: int, metric: str) -> list[str]:
    """Says from whom one entrant really differs in a metric, and from whom it may not."""
    others = [each for each in standings.contest.compared if standings.comparable(entrant, each, metric)]
    close = "Cannot be told from" if standings.failed else "Within noise of"
    lists: dict[str, list[str]] = {"Really differs from": [], close: []}
    for other in others:
        heading = "Really differs from" if standings.differ(entrant, other, metric) else close
        lists[heading].append(standings.contest.names[other])
    return [f"{heading}: {', '.join(names)}." for heading, names in lists.items() if names]


def _failures(standings: Standings) -> Iterator[str]:
    if not standings.failed:
        return
    results = dict(zip(standings.contest.pairs, (each.result for each in standings.pairings), strict=True))
    yield f"{failed_text(standings.failed, sum(each.played for each in results.values()))}."
    if len(results) > 1:
        worst = max(results, key=lambda pair: len(results[pair].failures))
        yield f"{_pairs(standings, [worst], ' v ')} lost the most: {len(results[worst].failures):,}."
    yield "Figures are of the other matches, so they may be biased."
    yield "Intervals, and all that is called real, hold whatever the failed ones would have given."


def _doubt(standings: Standings) -> str:
    """Says what a difference could be, if it is not real."""
    return "noise, or due to the failed matches" if standings.failed else "noise"


def _ranking(standings: Standings) -> Iterator[str]:
    names = standings.contest.names
    doubt = _doubt(standings)
    for peers in standings.contest.peers:
        ranked = standings.ranked(peers)
        if len(ranked) < 2:
            continue
        if not any(standings.differ(*pair) for pair in combinations(ranked, 2)):
            everyone = listed([names[each] for each in ranked], _MOST_LISTED)
            if standings.failed:
                yield f"Undecided. The differences between {everyone} could be {doubt}."
            else:
                yield f"{everyone} differ in strength by no more than noise."
            continue
        close = [pair for pair in pairwise(ranked) if not standings.differ(*pair)]
        rivals = [names[each] for each in ranked[1:] if not standings.differ(ranked[0], each)]
        if rivals:
            yield f"{names[ranked[0]]} is rated highest,"
            yield f"but its lead over {listed(rivals, _MOST_LISTED)} could be {doubt}."
        else:
            yield f"{names[ranked[0]]} is the strongest, and its lead is real."
        if not close and len(ranked) > 2:
            yield f"So is every step down from there: {', then '.join(names[each] for each in ranked[1:])}."
        elif lower := [pair for pair in close if pair[0] != ranked[0]]:
            yield f"Further down, these neighbours could be in either order: {_pairs(standings, lower)}."
    for entrant in standings.contest.compared:
        rate = standings.metrics[entrant]["win_rate"].value
        if rate in (0, 1) and not standings.failures_of(entrant):
            did, bound = ("won", "higher") if rate else ("lost", "lower")
            yield f"{names[entrant]} {did} every match, so its true rating may be far {bound}."


def _head_to_head(standings: Standings) -> Iterator[str]:
    pairs = standings.contest.pairs
    close = [pair for pair in pairs if not standings.decided(*pair)]
    if len(pairs) == 1:
        a, b = (standings.contest.names[each] for each in pairs[0])
        rate = standings.pairings[0].result.win_rate()
        verdict = f"could be {_doubt(standings)}" if close else "is real"
        yield f"{a} wins {share_text(rate)} against {b}. The difference from 50% {verdict}."
    elif len(close) == len(pairs):
        yield "Every pairing could be an even match."
    elif close:
        yield f"Could be even matches: {_pairs(standings, close, ' v ')}."
        yield "Elsewhere the winner's edge is real."
    else:
        yield f"In all {len(pairs):,} pairings the winner's edge is real."


def _cycles(standings: Standings) -> Iterator[str]:
    contest = standings.contest
    rings = standings.cycles()
    for ring in rings[:_MOST_LISTED]:
        yield " beats ".join(contest.names[each] for each in (*ring, ring[0])) + "."
    if len(rings) > _MOST_LISTED:
        yield f"That is {_MOST_LISTED} of the {len(rings):,} found."
    if rings:
        yield "No ranking can show that, so trust the matrix over the ratings."
    elif len(contest.pairs) >= len(contest.entrants):  # With fewer, there could not be one.
        yield "None among the edges that are real."


def _seats(standings: Standings) -> Iterator[str]:
    contest = standings.contest
    if not contest.game.symmetric:
        return
    overall = standings.seat_matters()
    verdict = "a real seat bias" if overall else "which could be even"
    yield f"Whoever has the first seat wins {share_text(standings.first_seat())}, {verdict}."
    biased = [pair for pair in contest.pairs if standings.seat_matters(pair)]
    if biased and len(contest.pairs) > 1:
        worst = max(biased, key=lambda pair: abs((standings.first_seat(pair).value or 0) - 0.5))
        yield f"The seat really matters in {len(biased):,} of {len(contest.pairs):,} pairings,"
        yield f"most in {_pairs(standings, [worst], ' v ')},"
        yield f"where the first wins {share_text(standings.first_seat(worst))}."
    if overall or biased:
        yield "Seats alternate, so the win rates are fair all the same."


def _noise(standings: Standings) -> Iterator[str]:
    if (count := len(standings.p_values)) > 1:
        yield f"“Real” allows for all {count:,} comparisons made here:"
    yield f"{'the' if count > 1 else 'The'} chance that any noise passes for real is at most 5%."
    yield "More matches can show smaller differences."


def share_text(rate: Estimate) -> str:
    return f"{value_text(WIN_RATE, rate)} ({interval_text(WIN_RATE, rate)})"


def _points(value: float) -> str:
    return f"{value:+z,.0f}".replace("-", "−") if round(value) else "0"


def _pairs(standings: Standings, pairs: Sequence[tuple[int, int]], link: str = " and ") -> str:
    named = [link.join(standings.contest.names[each] for each in pair) for pair in pairs[:_MOST_LISTED]]
    if len(pairs) > len(named):
        named.append(f"and {len(pairs) - len(named):,} more")
    return "; ".join(named)
