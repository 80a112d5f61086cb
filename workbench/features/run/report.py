"""A result in words and tables, as `workbench run` prints it."""

from typing import NamedTuple

from workbench.model.game import LETTERS, Game
from workbench.model.metrics import WIN_RATE
from workbench.stats.headlines import LENGTH, spreads
from workbench.stats.intervals import Estimate
from workbench.stats.lifetimes import median_lifetime
from workbench.stats.results import Result, any_failed
from workbench.stats.wording import (
    change_text,
    count_text,
    estimate_text,
    interval_text,
    matches_text,
    no_interval_text,
    place_text,
    role_text,
    value_text,
)

_COMMONEST_SCORES = 6
_INTERVAL = "95% interval"


class Figures(NamedTuple):
    headers: list[str]
    rows: list[list[str]]


def record_lines(result: Result) -> list[str]:
    """They say how the matches ended, for the player where there is one."""
    game = result.job.matchup.game
    side = game.player_side
    who = "A" if side is None else f"the {role_text(game, side)}"
    won, lost = (result.losses, result.wins) if side else (result.wins, result.losses)
    endings = [f"{who} won {won:,}"]
    endings += [f"drew {result.draws:,}"] if game.seats > 1 and result.is_meaningful("draw_rate") else []
    endings += [f"lost {lost:,}"]
    endings += [f"timed out {result.timeouts:,}"] if result.summary.stated_outcomes else []
    has_winners = result.lead_rate.value is not None
    parts = [", ".join(endings)] if has_winners or game.symmetric else []
    parts += [f"{len(result.failures):,} failed"] if result.failures else []
    played = matches_text(result.played)
    played += f" of A against {count_text(game.seats - 1)} of B" if game.seats > 2 else ""
    lines = [f"{played}: {'; '.join(parts)}" if parts else played]

    rate = estimate_text(WIN_RATE, result.lead_rate)
    if has_winners and game.seats > 2:
        lines.append(f"A wins {rate}, and a fair share is {value_text(WIN_RATE, Estimate(1 / game.seats))}.")
    elif has_winners and side is not None:
        lines.append(f"The {role_text(game, side)} wins {rate}." if won else f"{who.capitalize()} never won.")
    if side is not None and (median := median_lifetime(result)).value is not None:
        length = estimate_text(game.metrics[LENGTH], median)
        lines.append(f"Half of the matches are {'lost' if has_winners else 'over'} within {length}.")
    return lines


def tables(result: Result, baseline: Result | None) -> list[Figures]:
    found = _metrics(result, baseline), _percentiles(result), _placings(result), _seats(result)
    return [each for each in found if each.rows]


def closing_lines(result: Result) -> list[str]:
    matchup = result.job.matchup
    lines = []
    if any(each.value is not None and each.low is None for each in result.metrics.values()):
        why = no_interval_text(matchup.game, result.matches, len(result.failures))
        lines.append(f"Some have no interval: {why}.")
    if matchup.packed_rules.max_stocks != 1 and result.final_scores:
        commonest = result.summary.final_scores.most_common(_COMMONEST_SCORES)
        scores = ", ".join(f"{a}-{b} ({n / result.matches:.0%})" for (a, b), n in commonest)
        lines.append(f"Commonest scores: {scores}")
    return lines


def _metrics(result: Result, baseline: Result | None) -> Figures:
    game = result.job.matchup.game
    sides = game.sides[::-1] if game.player_side else game.sides
    headers = ["Metric"]
    columns = []
    for side in sides:
        shown = {_heading(game, side): value_text}
        shown |= {} if baseline and side != sides[0] else {_INTERVAL: interval_text}
        headers += shown
        columns += [(side, show) for show in shown.values()]
    compared = [] if baseline is None else sides if game.player_side else [0]
    changes = [result.minus(baseline, side) for side in compared if baseline]
    headers += [f"{_heading(game, side)} against baseline" for side in compared]
    failures = any_failed(result, baseline)
    rows = []
    for name, metric in game.metrics.items():
        if not result.matches or any(each and each.is_meaningful(name) for each in (result, baseline)):
            found = [(result.metrics_of(side).get(name), show) for side, show in columns]
            rows.append([name, *(show(metric, estimate) if estimate else "" for estimate, show in found)])
            rows[-1] += [
                change_text(metric, each[name], failures) if name in each else "" for each in changes
            ]
    return Figures(headers, rows)


def _heading(game: Game, side: int) -> str:
    if game.player_side is not None:
        return role_text(game, side).capitalize() if game.seats > 1 else "Value"
    return "Each B" if side and game.seats > 2 else LETTERS[side]


def _percentiles(result: Result) -> Figures:
    game = result.job.matchup.game
    rows = []
    for amount, gauges in sorted(spreads(game).items(), key=lambda each: not each[0].of_opponent):
        name = amount.metric.name
        owner = f"{amount.role}." if game.player_side and name != LENGTH else ""
        if result.summary.histograms[amount].cases:
            rows.append(
                [owner + name, *(value_text(each.metric, result.reading.estimate(each)) for each in gauges)]
            )
    return Figures(["A's percentiles" if game.symmetric else "Percentiles", "p10", "median", "p90"], rows)


def _placings(result: Result) -> Figures:
    seating = result.summary.seating
    shares = seating.placings if seating and result.matches and result.job.matchup.game.seats > 2 else []
    rows = [[place_text(place), *_cells(share)] for place, share in enumerate(shares)]
    return Figures(["Place", "A finishes there", _INTERVAL], rows)


def _seats(result: Result) -> Figures:
    seating = result.summary.seating
    rates = zip(seating.win_rates, seating.own_win_rates, strict=True) if seating and result.matches else ()
    rows = [[str(seat), *_cells(of_any), *_cells(of_a)] for seat, (of_any, of_a) in enumerate(rates, 1)]
    return Figures(["Seat", "Whoever sits there wins", _INTERVAL, "A wins there", _INTERVAL], rows)


def _cells(share: Estimate) -> list[str]:
    return [value_text(WIN_RATE, share), interval_text(WIN_RATE, share)]
