"""Sets up a contest between presets, and plays it."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, TypeGuard

from workbench.backends.cancellation import CancelToken, time_limit
from workbench.backends.tasks import last_of, paced
from workbench.backends.workers import WorkerChoice, Workers
from workbench.features.compare.comparisons import Comparison, comparisons
from workbench.features.compare.contests import Contest, Entrant, require_few
from workbench.features.compare.report import write_report, write_table
from workbench.features.run.api import Changes, require_changes, rules_named, set_up
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import SIDES
from workbench.model.jobs import Setup
from workbench.model.names import numbered, plain
from workbench.model.presets import Preset
from workbench.storage.disk import replacing, require_free
from workbench.storage.games import GameChoice
from workbench.storage.presets import PresetLibrary
from workbench.storage.projects import enclosing_project

PresetChoice = str | Path | Preset


def compare(
    game: GameChoice | Setup,
    *presets: PresetChoice | Sequence[PresetChoice],
    against: PresetChoice | None = None,
    set: Changes | None = None,
    matches: int | str | None = None,
    seed: int | str | None = None,
    minutes: float | str | None = None,
    workers: WorkerChoice = None,
    csv: str | Path | None = None,
    html: str | Path | None = None,
    force: bool = False,
    progress: Callable[[Comparison], object] | None = None,
) -> Comparison:
    """Plays each preset against each other, or each against one opponent, and rates them.

    In a game with one seat, each plays alone on the same seeds. A preset's own rules apply where it plays.

    Args:
        game: A game or its name, or a setup whose rules, seed and number of matches are to be used.
        *presets: Up to 64 presets, each by its name, by its path or as a `Preset`. They may be in a list.
        against: One opponent for all of them. Without it, they play a round robin.
        set: Changes by key. `a.` changes every preset, `b.` the common opponent, and `rules.` the rules,
            including those that presets bring.
        matches: The number of matches in each pairing.
        seed: The seed, which all the pairings share.
        minutes: A time after which it returns what has been played.
        workers: How many workers play the matches, or which. The figures do not depend on it.
        csv: A file to write every figure to.
        html: A file to write a report with plots to.
        force: Whether `csv` and `html` may replace files that exist.
        progress: A function that is called with the comparison so far, as matches arrive.
    """
    listed: list[Any] = [each for item in presets for each in (item if _is_many(item) else [item])]
    contest = _contest(game, listed, against, require_changes(set), matches, seed)
    workers = Workers.of(workers)
    if csv and html and Path(csv).resolve() == Path(html).resolve():
        raise InputError(f"the CSV and the report cannot both be {csv}; name another file")
    for path in filter(None, (csv, html)):
        require_free(Path(path), force)

    def play() -> Comparison:
        first = Comparison.of(contest)
        with time_limit(minutes) as token:
            last = last_of(comparisons(first, workers, token), progress, first)
        if not last.standings:
            raise InputError(f"the time ran out before every {contest.unit} had a result; allow more minutes")
        return last

    return _save(play, csv, html)


def save_comparison(comparison: Comparison, *, csv: Path | None = None, html: Path | None = None) -> None:
    """Replaces these files. Every pairing must have begun."""
    _save(lambda: comparison, csv, html)


def contest_under(
    setup: Setup, entrants: Iterable[Entrant], opponent: Entrant | None = None, settled: Container[str] = ()
) -> Contest:
    """Takes the rules, seed and matches from `setup`. Entrants that share a name are told apart.

    The rules that are `settled` have the setup's values, whatever the entrants bring.
    """
    named: dict[str, Entrant] = {}
    for entrant in *entrants, *filter(None, [opponent]):
        name = next(name for name in numbered(entrant.name, " ({})") if name not in named)
        own = {rule: value for rule, value in entrant.rules.items() if rule not in settled}
        named[name] = replace(entrant, name=name, rules=own)
    job = setup.job
    rules = {
        **setup.common_rules,
        **{rule: value for rule, value in job.matchup.rules.items() if rule in settled},
    }
    return Contest(setup.game, (*named.values(),), bool(opponent), rules, job.seed, job.matches)


def follow_comparison(start: Comparison, workers: Workers, token: CancelToken) -> Iterator[Comparison]:
    """Goes on from `start`. Each comparison is already analysed, so showing it costs little."""
    first = replace(start)  # The caller tells this analysed one from its own.
    played = chain([first], comparisons(start, workers, token))
    return paced(played, lambda found: (found.cells, found.conclusions, found.distributions))


def _save(play: Callable[[], Comparison], csv: str | Path | None, html: str | Path | None) -> Comparison:
    """The files are opened first, so that one that cannot be written is refused before the long wait."""
    with ExitStack() as stack:
        wanted = (csv, write_table), (html, write_report)
        files = {write: stack.enter_context(replacing(Path(path))) for path, write in wanted if path}
        comparison = play()
        for write, file in files.items():
            write(file, comparison)
    return comparison


def _is_many(item: object) -> TypeGuard[Iterable[Any]]:
    return isinstance(item, Iterable) and not isinstance(item, str)


def _contest(
    game: GameChoice | Setup,
    presets: Sequence[PresetChoice],
    against: PresetChoice | None,
    changes: Changes,
    matches: int | str | None,
    seed: int | str | None,
) -> Contest:
    require_few(len(presets))
    owners = {key: plain(key.partition(".")[0]) for key in changes}
    own = [{key: changes[key] for key in changes if owners[key] == side} for side in SIDES]
    shared = {key: changes[key] for key in changes if owners[key] not in SIDES}
    setup = set_up(game, set=shared, matches=matches, seed=seed)
    game = setup.game
    library = PresetLibrary(game, enclosing_project(Path()))
    if against is not None or own[1]:
        game.require_b()
    if game.symmetric and against is None and own[1]:
        raise InputError(f"{quoted(next(iter(own[1])))}: a round robin has no B; a. changes every preset")

    def enter(wanted: PresetChoice, side: int) -> Entrant:
        preset = wanted if isinstance(wanted, Preset) else library.find(wanted, side)
        side = side if game.symmetric else game.side_of(preset.behaviour.brain)
        with located(quoted(preset.name)):
            seated = set_up(setup.with_preset(side, replace(preset, rules={})), set=own[side])
        return Entrant(seated.title(side), preset, seated.matchup.players[side], preset.rules)

    entrants = [enter(wanted, 0) for wanted in presets]
    other_side = 1 - game.side_of(entrants[0].player.brain) if entrants else 1
    opponent = None if against is None else enter(against, other_side)
    return contest_under(setup, entrants, opponent, rules_named(game, shared))
