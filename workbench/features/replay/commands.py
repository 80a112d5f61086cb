"""`workbench find`, `record`, `replay`, `measure` and `gif`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.backends.workers import Workers
from workbench.cli.options import Changes, Force, Game, Json, Match, Matches, Preset, Seed, parse_changes
from workbench.cli.terminal import print_json, print_lines, print_table, progress_bar
from workbench.features.replay.api import find, measure, open_replay, record, save_gif, save_replay
from workbench.features.run.api import set_up
from workbench.model.replays import Replay
from workbench.stats.results import as_dicts
from workbench.stats.wording import failed_text, interval_text, matches_text, value_text, winner_text
from workbench.storage.disk import require_free
from workbench.storage.games import load_game

ReplayFile = Annotated[Path, typer.Argument(metavar="FILE", help="A .replay file.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]

_LISTED = 20
_WHAT = (
    "longest, shortest, shutouts, comebacks, all, a metric such as a.blunder_rate, "
    "b.deaths=X,Y, seconds=2:3 or margin=-1."
)


def find_command(
    game: Game,
    a: Preset,
    b: Preset,
    what: Annotated[str, typer.Argument(help=_WHAT)] = "longest",
    matches: Matches = None,
    seed: Seed = None,
    changes: Changes = None,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """List stocks or matches of a run that are worth watching."""
    setup = set_up(game, a, b, set=parse_changes(changes or []), matches=matches, seed=seed)
    with progress_bar(setup.game) as progress:
        found = find(setup, what=what, workers=workers, progress=progress)
    if as_json:
        print_json(found.to_dict(), workers.failures)
        return
    rows = []
    for clip in found.clips[:_LISTED]:
        score = "{:g}-{:g}".format(*clip.scores)
        rows.append((clip.note, str(clip.match), str(clip.stock or ""), f"{clip.seconds:.2f} s", score))
    title = f"{found.title}: {found.count:,} in {matches_text(found.matches)}"
    print_table(title, ("What happened", "Match", "Stock", "Length", "Score"), rows, figures=True)
    if found.failed:
        failed = failed_text(found.failed, found.matches)
        print_lines(f"{failed}, and any of those could belong in this list.")


def record_command(
    game: Game,
    a: Preset,
    b: Preset,
    output: Output,
    match: Match = "0",
    seed: Seed = None,
    changes: Changes = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Save one match of a run as a replay."""
    require_free(output, force)
    with progress_bar(load_game(game)):
        replay = record(game, a, b, match=match, set=parse_changes(changes or []), seed=seed)
        save_replay(replay, output, force=force)
    if as_json:
        print_json(replay.to_dict())
    else:
        print_lines(f"{_outcome(replay)} Saved as {output}")


def replay_command(file: ReplayFile, as_json: Json = False) -> None:
    """Check a replay, and list its stocks. `workbench FILE` plays it."""
    replay = open_replay(file)
    if as_json:
        print_json(replay.to_dict())
        return
    about = replay.synopsis
    print_lines(f"{about.game} version {about.game_version}, seed {about.seed}. {_outcome(replay)}", "")
    endings: dict[int, list[str]] = {}
    for event in about.endings:
        endings.setdefault(event.frame, []).append(str(event))
    rows = []
    for number, span in enumerate(about.stocks, start=1):
        seconds = (span.last - span.first) / about.tick_rate
        rows.append((str(number), f"{seconds:.2f} s", ", ".join(endings.get(span.last, ["Broken off"]))))
    print_table("", ("Stock", "Length", "Ending"), rows)


def measure_command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Replays of one game, or their folder.")
    ],
    as_json: Json = False,
) -> None:
    """Print the metrics of some replays: the person's, or A's where no person played."""
    found = measure(files)
    if as_json:
        metrics = {name: as_dicts(getattr(found, name)) for name in ("metrics", "opponent_metrics")}
        print_json({"game": found.game.name, "replays": found.replays, **metrics})
        return
    if left_out := found.left_out:
        print_lines(f"{left_out} left out as copies, changed midway, or of another version of the game.", "")
    rows = []
    for name, metric in found.game.metrics.items():
        cells = [
            show(metric, estimates[name]) if name in estimates else ""
            for estimates in (found.metrics, found.opponent_metrics)
            for show in (value_text, interval_text)
        ]
        rows.append([name, *cells])
    print_table("", ("Metric", "Player", "95% interval", "Opponent", "95% interval "), rows, figures=True)


def _outcome(replay: Replay) -> str:
    about = replay.synopsis
    result = winner_text(about.winner) if about.over else "Unfinished"
    score = ", {}-{}".format(*about.scores) if len(about.stocks) > 1 else ""
    return f"Match {about.match}, {' v '.join(about.names)}: {result}{score}."


def gif_command(
    file: ReplayFile,
    output: Output,
    stock: Annotated[int, typer.Option(metavar="N", help="Which stock. The first is 1.")] = 1,
    why: Annotated[bool, typer.Option(help="Show why each AI acts.")] = True,
    force: Force = False,
) -> None:
    """Save one stock of a replay as an animated GIF."""
    speed = save_gif(file, output, stock=stock, why=why, force=force)
    print_lines(f"Saved {output}" + (f", at {speed}× speed" if speed > 1 else ""))
