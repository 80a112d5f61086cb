"""`workbench sweep` and `workbench sensitivity`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.backends.workers import Workers
from workbench.cli.options import (
    Changes,
    Force,
    Game,
    Json,
    Minutes,
    Preset,
    PresetName,
    Seed,
    parse_changes,
    require_opponent,
)
from workbench.cli.terminal import print_json, print_lines, print_table, print_wide, progress_bar
from workbench.features.explore.api import sensitivity, sweep
from workbench.features.explore.sensitivities import EffectRanking, Sensitivity, find_mean
from workbench.features.explore.sweeps import Point, Sweep
from workbench.features.explore.wording import (
    design_text,
    doubts_text,
    each_point_text,
    extreme_texts,
    fair_share_text,
    index_texts,
    name_text,
    range_text,
    ranking_text,
    scope_text,
    size_text,
    study_notes,
    swing_texts,
    unranked_text,
    values_text,
    verdict_text,
)
from workbench.features.run.api import set_up
from workbench.stats.wording import DASH, band_text, interval_text, matches_text, setup_text, value_text

_BAR = 24  # The longest bar has so many characters.

Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write every figure as CSV.")]


def sweep_command(
    game: Game,
    a: Preset,
    b: PresetName = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY[=VALUES]",
            help="Such as a.max_t=0.15:0.6:10, rules.drag=0,0.5,1, or a.ball_order for all its values.",
        ),
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The one to print, such as match_seconds.median.  [default: win_rate]"
        ),
    ] = None,
    design: Annotated[
        str | None, typer.Option("--design", metavar="DESIGN", help="Judge each point by this design.")
    ] = None,
    matches: Annotated[
        str | None,
        typer.Option(
            "--matches", "-n", metavar="N", help="For each point.  [default: 1000; 100 of a program]"
        ),
    ] = None,
    minutes: Minutes = None,
    seed: Seed = None,
    changes: Changes = None,
    csv: Csv = None,
    force: Force = False,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Play A against B at every combination of some values, up to 4,096 points."""
    require_opponent(game, b)
    changed = parse_changes(changes or [])
    setup = set_up(game, a, b, set=changed, seed=seed)
    with progress_bar(setup.game) as progress:
        found = sweep(
            setup, vary=vary or (), metric=metric, design=design, set=changed, matches=matches,
            minutes=minutes, workers=workers, csv=csv, force=force, progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(found.to_dict(), workers.failures)
        return
    grid = found.grid
    gauge = found.gauge
    print_lines(f"{setup_text(setup)}: {each_point_text(found)}", *_time_notes(found), "")
    (_print_map if len(grid.axes) == 2 else _print_points)(found)
    for note in filter(None, (doubts_text(found), fair_share_text(found))):
        print_lines(note)
    if band := grid.band(gauge, grid.design):
        print_lines(f"The target for {name_text(gauge)} is {band_text(gauge.metric, band)}.")
    if grid.design:
        print_lines(design_text(found, *(("+", "*") if len(grid.axes) == 2 else ("On target", "Met"))))
    if refused := [point for point in found.points if point.problem]:
        first = f"{values_text(grid.values(refused[0].place))}: {refused[0].problem}"
        print_lines(f"Not valid: {len(refused):,} of {len(found.points):,} points, such as {first}.")


def sensitivity_command(
    game: Game,
    a: Preset,
    b: PresetName = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY[=VALUES]",
            help="Such as b.lead or rules.drag=0:1; or a, b or rules for all of those.  [default: a]",
        ),
    ] = None,
    together: Annotated[
        bool | None,
        typer.Option(
            "--together/--alone",
            help="Draw all at random over their ranges, for Sobol indices; or move each with the rest as "
            "they stand.  [default: alone, unless --vary gives values]",
            show_default=False,
        ),
    ] = None,
    metrics: Annotated[
        list[str] | None,
        typer.Option("--metric", metavar="NAME", help="One to print in full.  [default: win_rate]"),
    ] = None,
    samples: Annotated[
        str | None,
        typer.Option(metavar="N", help="More narrows the intervals.  [default: 512; 128 of a program]"),
    ] = None,
    matches: Annotated[
        str | None,
        typer.Option("--matches", "-n", metavar="N", help="For each setting.  [default: 64; 8 of a program]"),
    ] = None,
    minutes: Minutes = None,
    seed: Seed = None,
    changes: Changes = None,
    csv: Csv = None,
    force: Force = False,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Rank parameters by how far each moves the metrics of A against B."""
    require_opponent(game, b)
    setup = set_up(game, a, b, set=parse_changes(changes or []), seed=seed)
    wanted = [find_mean(setup.game, name).name for name in metrics or []]
    with progress_bar(setup.game) as progress:
        found = sensitivity(
            setup, vary=vary or None, together=together, samples=samples, matches=matches, minutes=minutes,
            workers=workers, csv=csv, force=force, progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(found.to_dict(), workers.failures)
        return
    print_lines(f"{scope_text(found, setup_text(setup))}: {matches_text(found.matches)}")
    print_lines(*_time_notes(found), *study_notes(found), "")
    for ranking in [found.ranking(name) for name in wanted] or [found.ranking()]:
        (_print_indices if found.study.together else _print_swings)(found, ranking)
        print_lines(ranking_text(found, ranking), "")
    if not metrics:
        rows = (_summary(found, each) for each in found.beside(found.ranking()))
        title = f"Every metric, by {'total share' if found.study.together else 'swing'}"
        print_table(title, ("Metric", "Largest first", "Order"), rows)


def _time_notes(found: Sweep | Sensitivity) -> list[str]:
    played = f"{found.matches:,} of {matches_text(found.matches_wanted)}"
    return [] if found.finished else [f"The time ran out after {played}."]


def _print_swings(found: Sensitivity, ranking: EffectRanking) -> None:
    gauge = ranking.gauge
    rows = [
        [
            effect.knob.key,
            effect.knob.show(effect.knob.value_in(found.study.matchup)),
            *swing_texts(gauge, effect.swing),
            *extreme_texts(gauge, effect),
            *([f"{effect.failed:,}"] if found.failed else []),
        ]
        for effect in ranking.effects
    ]
    headers = ["Parameter", "Now", "Swing", "95% interval", "Lowest", "Highest"]
    title = f"How far each moves {name_text(gauge)}, which is now {value_text(gauge.metric, ranking.now)}"
    print_table(title, [*headers, "Failed"] if found.failed else headers, rows, figures=True)


def _print_indices(found: Sensitivity, ranking: EffectRanking) -> None:
    ranges = {factor.knob: range_text(found, factor) for factor in found.study.factors}
    rows = [
        (effect.knob.key, ranges[effect.knob], *index_texts(effect.total), *index_texts(effect.first_order))
        for effect in ranking.effects
    ]
    headers = "Parameter", "Drawn from", "Total", "95% interval", "First order", "95% interval"
    print_table(f"Share of the variance of {name_text(ranking.gauge)}", headers, rows, figures=True)


def _summary(found: Sensitivity, ranking: EffectRanking) -> tuple[str, str, str]:
    leaders = ", ".join(f"{each.knob.key} {size_text(ranking.gauge, each)}" for each in ranking.effects[:3])
    order = "settled" if ranking.settled else "not settled" if ranking.effects else ""
    return name_text(ranking.gauge), leaders or unranked_text(found, ranking), order


def _print_points(found: Sweep) -> None:
    grid = found.grid
    gauge = found.gauge
    points = found.points if any(knob.is_number for knob in grid.knobs) else found.ranked
    largest = max(abs(point.value(gauge) or 0) for point in points) or 1
    failures = any(point.failed for point in points)
    rows = []
    for point in points:
        estimate = point.estimate(gauge)
        figures = value_text(gauge.metric, estimate), interval_text(gauge.metric, estimate)
        rows.append(
            [
                *(knob.show(value) for knob, value in grid.values(point.place).items()),
                *(("not valid", "") if point.problem else figures),
                ("█" * round(_BAR * abs(estimate.value or 0) / largest)).ljust(_BAR, "·"),
                *([f"{point.failed:,} !" if point.failed else "0  "] if failures else []),
                *([verdict_text(point)] if grid.design else []),
            ]
        )
    headers = [*(knob.key for knob in grid.knobs), name_text(gauge), "95% interval", ""]
    headers += [title for title, shown in (("Failed", failures), ("Design", grid.design)) if shown]
    print_table("", headers, rows, figures=True)


def _print_map(found: Sweep) -> None:
    across, down = found.grid.axes

    def cell(point: Point | None) -> str:
        if point is None:
            return DASH
        mark = "*" if point.met else "+" if point.on_target else ""
        figure = value_text(found.gauge.metric, point.estimate(found.gauge))
        failed = f" ({point.failed:,}!)" if point.failed else ""
        return "x" if point.problem else mark + figure + failed

    rows = [
        (
            down.knob.show(value),
            [cell(found.reached.get((column, row))) for column in range(len(across.values))],
        )
        for row, value in enumerate(down.values)
    ]
    title = f"{name_text(found.gauge)}, with {across.knob.key} across and {down.knob.key} down"
    invalid = " (x is not valid)" if any(point.problem for point in found.points) else ""
    print_wide(title + invalid, list(map(across.knob.show, across.values)), rows)
