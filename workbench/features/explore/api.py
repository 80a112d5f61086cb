"""Sets up sweeps and sensitivity analyses, and plays them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TextIO, TypeVar

from workbench.backends.cancellation import CancelToken
from workbench.backends.tasks import last_of, paced
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.design.api import DesignChoice, open_design
from workbench.features.explore.axes import read_axis
from workbench.features.explore.grids import Grid
from workbench.features.explore.sensitivities import Factor, Sensitivity, Study, StudySettings
from workbench.features.explore.sobol import SobolIndices
from workbench.features.explore.sweeps import Sweep, sweeps
from workbench.features.explore.swings import Swings
from workbench.features.explore.tables import write_sensitivity, write_sweep
from workbench.features.run.api import Changes, PresetChoice, set_up
from workbench.model.designs import Design
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import SIDES
from workbench.model.gauges import find_gauge
from workbench.model.jobs import Matchup
from workbench.model.knobs import OWNERS, RULES, Knob, find_knob, knobs_of
from workbench.model.names import plain
from workbench.model.setups import Setup
from workbench.storage.catalogue import GameChoice
from workbench.storage.disk import replacing, require_free

T = TypeVar("T")
Varied = str | Iterable[str] | Mapping[str, object]  # "KEY", "KEY=VALUES", several of those, or a dict
_Pairs = list[tuple[str, object]]  # each key, and its values or None


def sweep(
    game: GameChoice | Setup,
    a: PresetChoice = None,
    b: PresetChoice = None,
    *,
    vary: Varied = (),
    metric: str = "win_rate",
    design: DesignChoice | None = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    csv: str | Path | None = None,
    force: bool = False,
    progress: Callable[[Sweep], object] | None = None,
) -> Sweep:
    """Play `matches` at every combination of the values, and judge each by the `design` if there is one."""
    job = set_up(game, a, b, set=set, matches=matches, seed=seed).job
    job = replace(job, matches=range(job.matchup.game.budgets.point)) if matches is None else job
    axes = _each_varied(job.matchup, _pairs(vary), read_axis)
    judge = None if design is None else _under(job.matchup, open_design(design), set or {})
    first = Sweep(Grid(job, axes, judge), find_gauge(job.matchup.game, metric))

    def require_valid(found: Sweep) -> None:
        if not found.matches:
            raise InputError(f"no point of the sweep is valid: {found.points[0].problem}")

    played = sweeps(first, Workers.of(workers), CancelToken())
    return _follow(played, progress, require_valid, csv, force, write_sweep)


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
    seed: int | str | None = None,
    workers: WorkerChoice = None,
    csv: str | Path | None = None,
    force: bool = False,
    progress: Callable[[Sensitivity], object] | None = None,
) -> Sensitivity:
    """Rank parameters, A's by default, by how far each moves each metric with the others as they stand.

    With `together`, all are drawn at random over their ranges instead, and are ranked by their Sobol indices.
    That is the default once `vary` gives any of them a range or values.
    """
    job = set_up(game, a, b, set=set, seed=seed).job
    usual = job.matchup.game.budgets
    sizes = StudySettings.read(
        {
            "samples": usual.samples if samples is None else samples,
            "matches": usual.setting if matches is None else matches,
        }
    )
    pairs = _pairs(SIDES[0] if vary is None else vary)
    factors = _each_varied(job.matchup, pairs, Factor.read, whole_owners=True)
    if together is None:
        together = any(given is not None for _, given in pairs)
    study = Study(job.matchup, factors, sizes["samples"], sizes["matches"], job.seed, together)

    def require_valid(found: Sensitivity) -> None:
        if not found.valid:
            raise InputError(f"too few of the settings are valid: {found.problem}; vary narrower ranges")

    played = start_sensitivity(study).continued(Workers.of(workers), CancelToken())
    return _follow(played, progress, require_valid, csv, force, write_sensitivity)


def start_sensitivity(study: Study) -> Sensitivity:
    """Before any match."""
    return SobolIndices.of(study) if study.together else Swings.of(study)


def follow_sweep(start: Sweep, workers: Workers, token: CancelToken) -> Iterator[Sweep]:
    """For a window: a few a second, already judged."""
    return paced(sweeps(start, workers, token), lambda found: [point.met for point in found.reached.values()])


def follow_sensitivity(start: Sensitivity, workers: Workers, token: CancelToken) -> Iterator[Sensitivity]:
    """For a window: a few a second, already ranked."""
    return paced(start.continued(workers, token), lambda found: found.rankings)


def _each_varied(
    matchup: Matchup, pairs: _Pairs, read: Callable[[Knob, object], T], whole_owners: bool = False
) -> tuple[T, ...]:
    """With `whole_owners`, "a", "b" and "rules" stand for all their parameters that are not named too."""
    found = list[tuple[Knob, T]]()
    owners = [plain(key) for key, given in pairs if whole_owners and given is None and plain(key) in OWNERS]
    for key, given in pairs:
        if given is not None or plain(key) not in owners:
            with located(f"vary {quoted(key)}"):
                found.append((knob := find_knob(matchup, key), read(knob, given)))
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


def _under(matchup: Matchup, design: Design, changes: Changes) -> Design:
    """The rules that it fixes stay, unless they are set here. The others are the matchup's."""
    design.require_goals()
    if design.game is not matchup.game:
        return design  # the grid refuses it
    rules = {key: value for key, value in changes.items() if plain(key.partition(".")[0]) == RULES}
    return open_design(replace(design, other_rules=matchup.rules), set=rules)


def _follow(
    played: Iterator[T],
    progress: Callable[[T], object] | None,
    require_valid: Callable[[T], None],
    csv: str | Path | None,
    force: bool,
    write: Callable[[TextIO, T], None],
) -> T:
    with ExitStack() as stack:
        if csv:  # opened first, so that a file that cannot be written is refused before the long wait
            require_free(Path(csv), force)
            file = stack.enter_context(replacing(Path(csv)))
        found = last_of(played, progress)
        require_valid(found)
        if csv:
            write(file, found)
    return found
