"""Tunes a design, to one preset or to a ladder of them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from workbench.backends.budgets import budgets
from workbench.backends.cancellation import Halt
from workbench.backends.following import best_so_far
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.design.api import DesignChoice, open_design, seed_and_budget
from workbench.features.design.ladders import begin_ladder, ladders
from workbench.features.design.outcomes import Ladder, Tuned
from workbench.features.design.tuning import begin_tuning, tunings
from workbench.features.run.api import Changes, PresetChoice
from workbench.model.designs import read_level
from workbench.model.errors import located
from workbench.model.gauges import find_gauge
from workbench.model.names import file_stem
from workbench.storage.presets import SearchOutput


def tune(
    design: DesignChoice,
    start: PresetChoice = None,
    *,
    output: str | Path | None = None,
    name: str | None = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    force: bool = False,
    progress: Callable[[Tuned], object] | None = None,
) -> Tuned:
    """Search with up to `matches`. The result is saved to `output`, also if it is only the nearest."""
    design, workers = open_design(design, start, set=set), Workers.of(workers)
    first = begin_tuning(design, *seed_and_budget(seed, matches, budgets(design.game).search))
    file = SearchOutput(Path(output), design.game, force, first.to_dict()) if output else None
    tuned = best_so_far(first, tunings(first, workers, Halt()), progress)
    if file and tuned is not first:
        file.save(tuned.preset(name or file.path.stem), tuned.finished)
    return tuned


def ladder(
    design: DesignChoice,
    values: Sequence[float | str],
    *,
    metric: str = "win_rate",
    names: Sequence[str] | None = None,
    against: str | None = None,
    tolerance: float | str | None = None,
    start: PresetChoice = None,
    output: str | Path | None = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    force: bool = False,
    progress: Callable[[Ladder], object] | None = None,
) -> Ladder:
    """A preset for each of the `values` of a metric, against one of the design's opponents or its first."""
    design, workers = open_design(design, start, set=set), Workers.of(workers)
    gauge = find_gauge(design.game, metric, design.side)
    with located("values"):
        levels = [
            read_level(gauge, each)
            for each in ([values] if isinstance(values, str | float | int) else values)
        ]
    with located("tolerance"):
        tolerance = None if tolerance is None else read_level(gauge, tolerance)
    opponent = 0 if against is None else design.find_opponent(against)
    first = begin_ladder(
        design,
        gauge,
        levels,
        names,
        opponent,
        tolerance,
        *seed_and_budget(seed, matches, budgets(design.game).search),
    )
    paths = rung_paths(first, Path(output)) if output else []
    files = [SearchOutput(path, design.game, force, first.to_dict()) for path in paths]
    found = best_so_far(first, ladders(first, workers, Halt()), progress)
    for file, rung in zip(files, found.rungs, strict=False):
        if rung.tuned:
            file.save(rung.tuned.preset(rung.name), found.finished)
    return found


def rung_paths(ladder: Ladder, folder: Path) -> list[Path]:
    return [folder / f"{file_stem(rung.name)}.toml" for rung in ladder.rungs]
