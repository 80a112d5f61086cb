"""Sets up sweeps and sensitivity analyses, and plays them.

Each has a `plan_` function, which returns the result before any match, and a `follow_` function, which yields
ever fuller ones. The window calls those two, and so do `sweep` and `sensitivity`, which the commands call.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from workbench.backends.cancellation import CancelToken, time_limit
from workbench.backends.tasks import last_of, paced
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.design.api import DesignChoice, open_design
from workbench.features.explore.figures import default_metric, seen_by_a
from workbench.features.explore.grids import Grid, SweepAxis, read_axis, read_factor
from workbench.features.explore.sensitivities import Sensitivity, Study, StudySettings
from workbench.features.explore.sobol import SobolIndices
from workbench.features.explore.sweeps import Sweep, sweeps
from workbench.features.explore.swings import Swings
from workbench.features.explore.tables import write_csv
from workbench.features.run.api import Changes, PresetChoice, set_up
from workbench.model.designs import Design
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import SIDES, Game
from workbench.model.gauges import Gauge, find_gauge
from workbench.model.jobs import Job, Matchup, Setup
from workbench.model.knobs import OWNERS, RULES, Knob, find_knob, knobs_of
from workbench.model.names import plain
from workbench.optimize.distributions import Distribution
from workbench.storage.disk import replacing, require_free
from workbench.storage.games import GameChoice

T = TypeVar("T")
Found = TypeVar("Found", Sweep, Sensitivity)
Varied = str | Iterable[str] | Mapping[str, object]  # It is "KEY", "KEY=VALUES", several of those, or a dict.
_Pairs = list[tuple[str, object]]  # Each key has its values, or None.


def sweep(
    game: GameChoice | Setup,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    vary: Varied = (),
    metric: str | None = None,
    design: DesignChoice | None = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    minutes: float | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    csv: str | Path | None = None,
    force: bool = False,
    progress: Callable[[Sweep], object] | None = None,
) -> Sweep:
    """Plays A against B at every combination of some values.

    Args:
        game: A game, its name or its path, or a setup from `set_up`.
        a: The preset of player A, or its name or path.
        b: The preset of player B, or its name or path. A game with one seat has none.
        vary: What to vary, such as "a.max_t=0.2:0.6:5", several of those, or {"rules.drag": [0, 1]}.
        metric: The one to rank the points by, which may be a percentile. Each point has every mean. The
            default is A's win rate, or the score or length in a one-seat game that is never won.
        design: A design to judge each point by, or its name or path.
        set: Changes to make first, such as {"b.max_t": 0.4}.
        matches: How many to play at each point. The default depends on the game.
        minutes: A time limit, after which it returns what it has.
        seed: This picks the matches. The default is 0.
        workers: How many matches to play at once, or a `Workers`. The default is one for each core.
        csv: A file to write every figure to.
        force: Whether to replace a file that is already at `csv`.
        progress: This is called with each result on the way.
    """
    setup = set_up(game, a, b, set=set, matches=matches, seed=seed)
    job = setup.job
    axes = _each_varied(job.matchup, _pairs(vary), read_axis)
    judge = None if design is None else _under(setup, open_design(design), set or {})
    each = job.matchup.game.budgets.point if matches is None else len(job.matches)
    first = plan_sweep(job, axes, each, metric or default_metric(job.matchup.game), judge)
    with time_limit(minutes) as token:
        return _finish(first, follow_sweep(first, Workers.of(workers), token), progress, csv, force)


def plan_sweep(
    job: Job,
    axes: Iterable[SweepAxis],
    matches: int,
    metric: str | None,
    design: Design | None,
    pushing: bool = False,
) -> Sweep:
    """With `pushing`, a value moves one that it may not pass, as its slider does."""
    game = job.matchup.game
    gauge = None if metric is None else find_gauge(game, metric)
    percentiles = {seen_by_a(each, design.side) for each in design.percentiles} if design else set[Gauge]()
    percentiles.update([gauge] if gauge and gauge.percentile else [])
    job = replace(job, matches=range(_in_every_seat(game, matches)))
    return Sweep(Grid(job, tuple(axes), design, pushing, frozenset(percentiles)), gauge)


def follow_sweep(first: Sweep, workers: Workers, token: CancelToken, shown: bool = False) -> Iterator[Sweep]:
    """Of results that are `shown` it yields only a few a second, already judged."""
    played = sweeps(first, workers, token)
    return paced(played, lambda found: [point.met for point in found.reached.values()]) if shown else played


def sensitivity(
    game: GameChoice | Setup,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    vary: Varied | None = None,
    together: bool | None = None,
    samples: int | str | None = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    minutes: float | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    csv: str | Path | None = None,
    force: bool = False,
    progress: Callable[[Sensitivity], object] | None = None,
) -> Sensitivity:
    """Ranks parameters by how far each moves each metric.

    Args:
        game: A game, its name or its path, or a setup from `set_up`.
        a: The preset of player A, or its name or path.
        b: The preset of player B, or its name or path. A game with one seat has none.
        vary: What to rank, as for `sweep`, or "a", "b" or "rules" for all of those. The default is "a".
        together: Whether to draw all at random over their ranges, for Sobol indices, or to move each with the
            others as they stand. The default is together once `vary` gives any a range or values.
        samples: How many settings to play for each parameter. More narrows the intervals.
        set: Changes to make first, such as {"b.max_t": 0.4}.
        matches: How many to play at each setting. The default depends on the game.
        minutes: A time limit, after which it returns what it has.
        seed: This picks the matches. The default is 0.
        workers: How many matches to play at once, or a `Workers`. The default is one for each core.
        csv: A file to write every figure to.
        force: Whether to replace a file that is already at `csv`.
        progress: This is called with each result on the way.
    """
    job = set_up(game, a, b, set=set, seed=seed).job
    pairs = _pairs(SIDES[0] if vary is None else vary)
    factors = _each_varied(job.matchup, pairs, read_factor, whole_owners=True)
    if together is None:
        together = any(given is not None for _, given in pairs)
    first = plan_sensitivity(job, factors, samples, matches, together)
    with time_limit(minutes) as token:
        return _finish(first, follow_sensitivity(first, Workers.of(workers), token), progress, csv, force)


def plan_sensitivity(
    job: Job,
    factors: Iterable[Distribution],
    samples: int | str | None,
    matches: int | str | None,
    together: bool,
) -> Sensitivity:
    usual = job.matchup.game.budgets
    samples = usual.samples if samples is None else samples
    sizes = StudySettings.read({"samples": samples, "matches": usual.setting if matches is None else matches})
    each = _in_every_seat(job.matchup.game, sizes["matches"], parts=2 if together else 1)
    study = Study(job.matchup, tuple(factors), sizes["samples"], each, job.seed, together)
    return SobolIndices.of(study) if together else Swings.of(study)


def follow_sensitivity(
    first: Sensitivity, workers: Workers, token: CancelToken, shown: bool = False
) -> Iterator[Sensitivity]:
    """Of results that are `shown` it yields only a few a second, already ranked."""
    played = first.continued(workers, token)
    return paced(played, lambda found: found.rankings) if shown else played


def save_csv(found: Sweep | Sensitivity, path: Path) -> None:
    with replacing(path) as file:
        write_csv(file, found)


def _in_every_seat(game: Game, matches: int, parts: int = 1) -> int:
    """With three seats or more, it rounds so that each of the `parts` has A equally often in every seat."""
    return parts * game.in_rotations(matches / parts) if game.seats > 2 else matches


def _each_varied(
    matchup: Matchup, pairs: _Pairs, read: Callable[[Knob, object], T], whole_owners: bool = False
) -> tuple[T, ...]:
    """With `whole_owners`, "a", "b" and "rules" stand for all their parameters that are not named too."""
    found = list[tuple[Knob, T]]()
    owners = [plain(key) for key, given in pairs if whole_owners and given is None and plain(key) in OWNERS]
    if SIDES[1] in owners:
        matchup.game.require_b()
    for key, given in pairs:
        if given is not None or plain(key) not in owners:
            with located(f"vary {quoted(key)}"):
                knob = find_knob(matchup, key)
                found.append((knob, read(knob, given)))
    named = {replace(knob, share=None) for knob, _ in found}
    rest = (knob for owner in dict.fromkeys(owners) for knob in knobs_of(matchup, owner) if knob not in named)
    return *(each for _, each in found), *(read(knob, None) for knob in rest)


def _pairs(vary: object) -> _Pairs:
    if isinstance(vary, Mapping):
        return [(str(key), given) for key, given in vary.items()]
    pairs: _Pairs = []
    for text in [vary] if isinstance(vary, str) or not isinstance(vary, Iterable) else vary:
        if not isinstance(text, str):
            raise InputError(f'vary takes texts such as "a.max_t=0.2:0.6:5", or a dict, not {quoted(text)}')
        key, has_values, values = text.partition("=")
        pairs.append((key.strip(), values if has_values else None))
    return pairs


def _under(setup: Setup, design: Design, changes: Changes) -> Design:
    """Returns it as `check` would have it for the swept preset, with any rules that were tuned with that.

    The rules that it fixes stay, unless they are set here. The others are the setup's, but for those that
    came with the other side's preset.
    """
    design.require_goals()
    if design.game is not setup.game:
        return design  # The grid refuses it.
    rules = {key: value for key, value in changes.items() if plain(key.partition(".")[0]) == RULES}
    foreign = setup.presets[1 - design.side].rules if design.opponents else {}
    others = {name: value for name, value in setup.matchup.rules.items() if name not in foreign}
    start = setup.as_preset(design.side)
    return open_design(replace(design, start=start, other_rules={**design.other_rules, **others}), set=rules)


def _finish(
    first: Found,
    played: Iterator[Found],
    progress: Callable[[Found], object] | None,
    csv: str | Path | None,
    force: bool,
) -> Found:
    with ExitStack() as stack:
        if csv:  # It is opened first, so that a file that cannot be written is refused before the long wait.
            require_free(Path(csv), force)
            file = stack.enter_context(replacing(Path(csv)))
        found = last_of(played, progress, first)
        if not (found.finished or found.has_figures):
            raise InputError("the time ran out before there were any figures; give it more minutes")
        if isinstance(found, Sweep) and not found.matches:
            raise InputError(f"no point of the sweep is valid: {found.points[0].problem}")
        if isinstance(found, Sensitivity) and not found.valid:
            raise InputError(f"too few of the settings are valid: {found.problem}; vary narrower ranges")
        if csv:
            write_csv(file, found)
    return found
