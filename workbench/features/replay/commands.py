"""`workbench find`, `record`, `replay`, `measure` and `gif`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.backends.workers import Workers
from workbench.cli.options import (
    Changes,
    Force,
    Game,
    Json,
    Match,
    Matches,
    Preset,
    PresetName,
    Seed,
    parse_changes,
    require_opponent,
)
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
    "longest, shortest, shutouts, comebacks, won, lost, timeouts, all, a metric such as a.blunder_rate, "
    "b.deaths=X,Y, seconds=2:3 or margin=-1.  [default: longest]"
)


def find_command(
    game: Game,
    a: Preset,
    b: PresetName = None,
    what: Annotated[str | None, typer.Argument(help=_WHAT)] = None,
    matches: Matches = None,
    seed: Seed = None,
    changes: Changes = None,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """List stocks or matches of a run that are worth watching."""
    if what is None and load_game(game).seats == 1:  # There is no B, so the third word is the search.
        b, what = None, b
    require_opponent(game, b)
    setup = set_up(game, a, b, set=parse_changes(changes or []), matches=matches, seed=seed)
    with progress_bar(setup.game) as progress:
        found = find(setup, what="longest" if what is None else what, workers=workers, progress=progress)
    if as_json:
        print_json(found.to_dict(), workers.failures)
        return
    clips = found.clips[:_LISTED]
    columns = {
        "What happened": [clip.note for clip in clips],
        "Match": [str(clip.match) for clip in clips],
        "Stock": [str(clip.stock or "") for clip in clips],
        "Length": [f"{clip.seconds:.2f} s" for clip in clips],
        "Score": ["-".join(f"{score:g}" for score in clip.scores) for clip in clips],
    }
    shown = {name: cells for name, cells in columns.items() if setup.game.can.be_stepped or any(cells)}
    title = f"{found.title}: {found.count:,} in {matches_text(found.matches)}"
    print_table(title, list(shown), zip(*shown.values(), strict=True), figures=True)
    if found.failed:
        failed = failed_text(found.failed, found.matches)
        print_lines(f"{failed}, and any of those could belong in this list.")


def record_command(
    game: Game,
    a: Preset,
    b: PresetName = None,
    *,
    output: Output,
    match: Match = "0",
    seed: Seed = None,
    changes: Changes = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Save one match of a run as a replay."""
    require_opponent(game, b)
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
    if about.result:  # It is of a game without stocks.
        print_lines(f"It lasts {(about.frames - 1) / about.tick_rate:.2f} s.")
        return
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
        names = ("metrics", "opponent_metrics")[: found.game.seats]
        metrics = {name: as_dicts(getattr(found, name)) for name in names}
        print_json({"game": found.game.name, "replays": found.replays, **metrics})
        return
    if left_out := found.left_out:
        print_lines(f"{left_out} left out as copies, changed midway, or of another version of the game.", "")
    rows = []
    for name, metric in found.telling.items():
        cells = [
            show(metric, estimates[name]) if name in estimates else ""
            for estimates in (found.metrics, found.opponent_metrics)[: found.game.seats]
            for show in (value_text, interval_text)
        ]
        rows.append([name, *cells])
    owners = ["Player", "Opponent"][: found.game.seats]
    if found.game.player_side == 1:
        roles = map(found.game.role, (found.side, 1 - found.side))
        owners = [role.name.replace("_", " ").capitalize() for role in roles]
    headers = (header for owner in owners for header in (owner, "95% interval"))
    print_table("", ("Metric", *headers), rows, figures=True)


def _outcome(replay: Replay) -> str:
    about = replay.synopsis
    result = about.result or winner_text(about.winner) if about.over else "Unfinished"
    score = f", {'-'.join(map(str, about.scores))}" if len(about.stocks) > 1 else ""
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
