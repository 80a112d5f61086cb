"""The standings in words."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from workbench.features.compare.contests import RULE_MARK, Contest
from workbench.features.compare.standings import Standings
from workbench.model.gauges import find_gauge
from workbench.model.metrics import WIN_RATE
from workbench.stats.intervals import Estimate
from workbench.stats.ratings import Pair, chance_with
from workbench.stats.results import Result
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

# These name the clear leader, a doubtful one, and what they differ in. With one seat the presets may be the
# level's as well as the player's, so there none is called strong.
_RANKING_WORDS = {
    "": ("{} is the strongest", "{} is rated highest", "strength"),
    "win_rate": (*["The player wins most often with {}"] * 2, "how often the player wins"),
    "score": (*["The score is highest with {}"] * 2, "score"),
    "match_seconds": (*["Matches last longest with {}"] * 2, "how long matches last"),
    "timeout_rate": (*["The player holds out most often with {}"] * 2, "how often the player holds out"),
}


class Conclusion(NamedTuple):
    topic: str
    text: str


def contest_text(contest: Contest) -> str:
    """Gives, for instance, "Bump! with Drag 0.5: round robin, 10,000 matches a pairing, seed 0"."""
    game = contest.game
    differ = bool(contest.rule_differences)
    common = contest.rules if differ else contest.rules_by_pairing[0]
    rules = ", ".join(changed_values(game.rules, common, game.rules.defaults())) or "the default rules"
    rules += ", unless a preset brings its own" if differ else ""
    if contest.is_solo:
        form = "side by side on the same seeds"
    elif contest.has_fields:
        form = f"each in a field of {contest.names[-1] if contest.against else 'each other'}"
    elif contest.against:
        form = f"each against {contest.names[-1]}"
    elif game.symmetric:
        form = "round robin"
    else:
        form = " against ".join(f"each {role.name}" for role in game.roles)
    each = matches_text(len(contest.matches))
    return f"{game.title} with {rules}: {form}, {each} a {contest.unit}, seed {contest.seed}"


def scale_text(standings: Standings) -> str:
    contest = standings.contest
    zero = contest.names[-1] if contest.against else "the average"
    where = f"in a field, where {fair_text(contest)} is fair" if contest.has_fields else "of matches"
    text = f"A lead of 100 wins {chance_with(100, contest.game.seats):.0%} {where}."
    timeouts = " A time-out favours neither." if standings.timeouts else ""
    return f"Elo points, with {zero} at 0. {text}{timeouts}"


def fair_text(contest: Contest) -> str:
    return f"{100 / contest.game.seats:.3g}%"


def player_of(contest: Contest) -> str:
    """Returns "the player", or whatever its role is called, in a game of two roles that has one."""
    return f"the {contest.game.role(1).name.replace('_', ' ')}" if contest.game.player_side == 1 else ""


def matrix_texts(contest: Contest) -> tuple[str, str, str]:
    """Returns the matrix's heading, what its cells are, and what a ~ in one means."""
    if contest.has_fields:
        return "Win rate", "each row in a field of each column", f"~ could be a fair {fair_text(contest)}"
    heading = find_gauge(contest.game, WIN_RATE.name, 1).label if player_of(contest) else "Win rate"
    return heading, "each row against each column", "~ could be an even match"


def pooling_text(contest: Contest) -> str:
    if contest.has_fields:
        return "over each preset's matches in the fields of others"
    return (
        "each preset's own, over all its matches"
        if player_of(contest)
        else "over all of each preset's matches"
    )


def outcome_text(contest: Contest, result: Result) -> str:
    """Says how a pairing ended: for the player if there is one, and else for A."""
    side = contest.game.player_side or 0
    text = f"wins {share_text(result.win_rate(side))}"
    if not result.timeouts:
        return text
    lost, timeouts = (
        Estimate(each / result.matches) for each in ((result.losses, result.wins)[side], result.timeouts)
    )
    return (
        f"{text}, loses {value_text(WIN_RATE, lost)} and runs out of time in {value_text(WIN_RATE, timeouts)}"
    )


def rating_texts(rating: Estimate) -> tuple[str, str]:
    """Returns its value and its interval. The zero of the scale has an empty one."""
    value = DASH if rating.value is None else _points(rating.value)
    if rating.low is None or rating.high is None:
        return value, DASH
    return value, "" if rating.low == rating.high else f"{_points(rating.low)} to {_points(rating.high)}"


def conclusions(standings: Standings) -> list[Conclusion]:
    topics = {
        "Failures": _failures(standings),
        "Rules": _rules(standings.contest),
        "Ranking": _ranking(standings),
    }
    if standings.contest.has_fields:
        topics |= {"Fields": _fields(standings), "Cycles": _cycles(standings), "Seats": _each_seat(standings)}
    elif not standings.contest.is_solo:
        topics |= {
            "Head to head": _head_to_head(standings),
            "Cycles": _cycles(standings),
            "Seats": _seats(standings),
        }
    topics |= {"Time-outs": _timeouts(standings), "Noise": _noise(standings)}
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
        why = _why_undecided(standings)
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
        yield f"{standings.contest.title(worst)} lost the most: {len(results[worst].failures):,}."
    yield "Figures are of the other matches, so they may be biased."
    yield "Intervals, and all that is called real, hold whatever the failed ones would have given."


def _rules(contest: Contest) -> Iterator[str]:
    if not contest.rule_differences:
        return
    yield "They played under different rules, so not every difference is due to the parameters."
    brought = []
    for entrant, name in enumerate(contest.names):
        rules = [each for each in contest.rule_differences if each.values[entrant]]
        if values := [f"{each.title.removesuffix(RULE_MARK)} {each.values[entrant]}" for each in rules]:
            brought.append(f"{name}: {', '.join(values)}")
    yield f"{_some(brought)}."


def _why_undecided(standings: Standings) -> str:
    fewest = min(pairing.result.matches for pairing in standings.pairings)
    return no_interval_text(standings.contest.game, fewest, standings.failed)


def _doubt(standings: Standings) -> str:
    """Says what a difference could be, if it is not real."""
    return "noise, or due to the failed matches" if standings.failed else "noise"


def _ranking(standings: Standings) -> Iterator[str]:
    names = standings.contest.names
    doubt = _doubt(standings)
    best, ahead, differ = _RANKING_WORDS[standings.ranked_by if standings.contest.is_solo else ""]
    if standings.constant_win_rate is not None:
        yield f"The player {'always' if standings.constant_win_rate else 'never'} won."
    for peers in standings.contest.peers:
        ranked = standings.ranked(peers)
        if len(ranked) < 2:
            continue
        if not any(standings.differ(*pair) for pair in combinations(ranked, 2)):
            everyone = listed([names[each] for each in ranked], _MOST_LISTED)
            if standings.failed:
                yield f"Undecided. The differences between {everyone} could be {doubt}."
            elif standings.contest.is_solo and any(standings.standing(each).low is None for each in ranked):
                yield f"{ahead.format(names[ranked[0]])}, but that is undecided: {_why_undecided(standings)}."
            else:
                yield f"{everyone} differ in {differ} by no more than noise."
            continue
        close = [pair for pair in pairwise(ranked) if not standings.differ(*pair)]
        rivals = [names[each] for each in ranked[1:] if not standings.differ(ranked[0], each)]
        if rivals:
            yield f"{ahead.format(names[ranked[0]])},"
            yield f"but its lead over {listed(rivals, _MOST_LISTED)} could be {doubt}."
        else:
            yield f"{best.format(names[ranked[0]])}, and its lead is real."
        if not close and len(ranked) > 2:
            yield f"So is every step down from there: {', then '.join(names[each] for each in ranked[1:])}."
        elif lower := [pair for pair in close if pair[0] != ranked[0]]:
            yield f"Further down, these neighbours could be in either order: {_pairs(standings, lower)}."
    for entrant in standings.contest.compared if standings.ratings else ():
        rate = round(standings.standing(entrant).value or 0, 12)
        if rate in (0, 1) and not standings.failures_of(entrant):
            did, bound = ("won", "higher") if rate else ("lost", "lower")
            yield f"{names[entrant]} {did} every match, so its true rating may be far {bound}."


def _head_to_head(standings: Standings) -> Iterator[str]:
    pairs = standings.contest.pairs
    close = [pair for pair in pairs if not standings.decided(*pair)]
    if len(pairs) == 1:
        a, b = (standings.contest.names[each] for each in pairs[0])
        outcome = outcome_text(standings.contest, standings.pairings[0].result)
        if player := player_of(standings.contest):
            yield f"Against {a}, {player} ({b}) {outcome}."
        else:
            yield f"{a} {outcome} against {b}."
        difference = "between wins and losses" if standings.timeouts else "from 50%"
        yield f"The difference {difference} {f'could be {_doubt(standings)}' if close else 'is real'}."
    elif len(close) == len(pairs):
        yield "Every pairing could be an even match."
    elif close:
        yield f"Could be even matches: {_pairings(standings, close)}."
        yield "Elsewhere the winner's edge is real."
    else:
        yield f"In all {len(pairs):,} pairings the winner's edge is real."


def _fields(standings: Standings) -> Iterator[str]:
    contest = standings.contest
    pairs = contest.pairs
    close = [pair for pair in pairs if not standings.decided(*pair)]
    yield f"One plays against {contest.game.seats - 1} of the other, so a fair share is {fair_text(contest)}."
    if len(pairs) <= 2:
        for a, b in pairs:
            outcome = outcome_text(contest, standings.result(a, b))
            edge = standings.edge(a, b)
            verdict = (
                f"really wins {'more' if edge > 0 else 'less'} often than" if edge else "may win as often as"
            )
            yield f"In a field of {contest.names[b]}, {contest.names[a]} {outcome}."
            yield f"It {verdict} each of the others."
    elif len(close) == len(pairs):
        yield "Every pairing could be even."
    elif close:
        yield f"Could be even: {_pairings(standings, close)}. Elsewhere the difference is real."
    else:
        yield f"In all {len(pairs):,} pairings the difference is real."
    both_ways = [] if contest.against else list(combinations(contest.rows, 2))
    for sign, lesson in (1, "Being the odd one out pays"), (-1, "The odd one out suffers"):
        if odd := [
            (a, b) for a, b in both_ways if min(sign * standings.edge(a, b), sign * standings.edge(b, a)) > 0
        ]:
            yield f"{lesson}, whichever of the two it is: {_pairs(standings, odd)}. No rating can show that."


def _cycles(standings: Standings) -> Iterator[str]:
    contest = standings.contest
    rings = standings.cycles()
    for ring in rings[:_MOST_LISTED]:
        yield " beats ".join(contest.names[each] for each in (*ring, ring[0])) + "."
    if len(rings) > _MOST_LISTED:
        yield f"That is {_MOST_LISTED} of the {len(rings):,} found."
    if rings:
        yield "No ranking can show that, so trust the matrix over the ratings."
    elif len({frozenset(pair) for pair in contest.pairs}) >= len(contest.entrants):  # Fewer form no ring.
        yield "None among the edges that are real."


def _seats(standings: Standings) -> Iterator[str]:
    contest = standings.contest
    if not contest.game.symmetric:
        return
    overall = standings.seat_matters()
    verdict = _bias_text(contest) if overall else "which could be even"
    yield f"Whoever has the first seat wins {share_text(standings.seat_wins())}, {verdict}."
    biased = [pair for pair in contest.pairs if standings.seat_matters(pair)]
    if biased and len(contest.pairs) > 1:
        worst = max(biased, key=lambda pair: abs(standings.seat_lead(pair)))
        yield f"The seat really matters in {len(biased):,} of {len(contest.pairs):,} pairings,"
        yield f"most in {contest.title(worst)},"
        yield f"where the first wins {share_text(standings.seat_wins(worst))}."
    if overall or biased:
        yield "Seats alternate, so the win rates are fair all the same."


def _each_seat(standings: Standings) -> Iterator[str]:
    seats = range(standings.contest.game.seats)
    rates = listed(value_text(WIN_RATE, standings.seat_wins(seat=seat)) for seat in seats)
    biased = any(standings.seat_matters(seat=seat) for seat in seats)
    yield f"From first to last, the seats win {rates},"
    yield f"{_bias_text(standings.contest)}." if biased else "which could be even."
    if biased:
        yield "Each preset takes every seat in turn, so the win rates are fair all the same."


def _bias_text(contest: Contest) -> str:
    return "an advantage that the game intends" if contest.game.seat_advantage else "a real seat bias"


def _timeouts(standings: Standings) -> Iterator[str]:
    if not standings.timeouts:
        return
    matches = sum(pairing.result.matches for pairing in standings.pairings)
    yield f"{standings.timeouts:,} of {matches_text(matches)} ran out of time, and nobody won those."
    if standings.ranked_by == "match_seconds":
        yield "They count only as long as they had lasted, so the player could outlast these means."


def _noise(standings: Standings) -> Iterator[str]:
    if (count := len(standings.p_values)) > 1:
        yield f"“Real” allows for all {count:,} comparisons made here:"
    yield f"{'the' if count > 1 else 'The'} chance that any noise passes for real is at most 5%."
    yield "More matches can show smaller differences."


def share_text(rate: Estimate) -> str:
    return f"{value_text(WIN_RATE, rate)} ({interval_text(WIN_RATE, rate)})"


def _points(value: float) -> str:
    return f"{value:+z,.0f}".replace("-", "−") if round(value) else "0"


def _pairs(standings: Standings, pairs: Sequence[Pair]) -> str:
    return _some([" and ".join(standings.contest.names[each] for each in pair) for pair in pairs])


def _pairings(standings: Standings, pairs: Sequence[Pair]) -> str:
    return _some([standings.contest.title(pair) for pair in pairs])


def _some(items: list[str]) -> str:
    more = [f"and {len(items) - _MOST_LISTED:,} more"] if len(items) > _MOST_LISTED else []
    return "; ".join(items[:_MOST_LISTED] + more)
