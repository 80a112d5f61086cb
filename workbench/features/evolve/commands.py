"""The command `workbench evolve`."""

from itertools import chain, repeat
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.backends.external.source_hash import shows_changes
from workbench.backends.workers import Workers
from workbench.cli.options import Changes, Force, Game, Json, Minutes, Seed, parse_changes
from workbench.cli.terminal import print_json, print_lines, print_table, progress_bar, shortened
from workbench.features.evolve.api import champion_in, checkpoint_beside, evolve
from workbench.features.evolve.evolutions import UNDECIDED, Evolution, failures_note, length_label
from workbench.features.evolve.plans import EvolutionPlan, EvolutionSettings
from workbench.stats.wording import interval_text, played_text, value_text
from workbench.storage.games import load_game


def _setting(name: str, *flags: str) -> Any:
    declared = EvolutionSettings.parameters()[name]
    default = declared.show(declared.default).lower()
    help = f"{declared.help}  [default: {default}]"
    return typer.Option(f"--{name}", *flags, metavar=name[0].upper(), help=help)


def evolve_command(
    game: Game,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="PRESET.toml", help="Save the champion.")
    ] = None,
    scheme: Annotated[str | None, _setting("scheme")] = None,
    families: Annotated[str | None, _setting("families", "-N")] = None,
    survivors: Annotated[str | None, _setting("survivors", "-M")] = None,
    haste: Annotated[str | None, _setting("haste", "-S")] = None,
    hidden: Annotated[str | None, _setting("hidden")] = None,
    mutation: Annotated[str | None, _setting("mutation")] = None,
    dependence: Annotated[str | None, _setting("dependence")] = None,
    matches: Annotated[str | None, _setting("matches", "-n")] = None,
    generations: Annotated[str | None, _setting("generations")] = None,
    seed: Seed = None,
    start: Annotated[str | None, typer.Option(metavar="PRESET", help="It gives all but the weights.")] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="B", help="One to measure champions against. Repeat it for more."),
    ] = None,
    name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The preset's.  [default: its file's]")
    ] = None,
    champions: Annotated[Path | None, typer.Option(metavar="DIR", help="Save earlier champions too.")] = None,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="FILE", help="[default: beside the preset]")
    ] = None,
    minutes: Minutes = None,
    changes: Changes = None,
    force: Force = False,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Train a neural network by evolution. After Ctrl+C, --minutes or a crash, the same command goes on."""
    with progress_bar(load_game(game)) as progress:
        evolution = evolve(
            game, start, against=against or None, set=parse_changes(changes or []), output=output, name=name,
            champions=champions, checkpoint=checkpoint, force=force, workers=workers, progress=progress,
            scheme=scheme, families=families, survivors=survivors, haste=haste, hidden=hidden,
            mutation=mutation, dependence=dependence, matches=matches, generations=generations, seed=seed,
            minutes=minutes,
        )  # fmt: skip
    if as_json:
        print_json(evolution.to_dict(), workers.failures)
    else:
        _print_champions(evolution)
        kept = checkpoint or checkpoint_beside(output)
        going_on = f"goes on from {kept}" + ("" if shows_changes(evolution.plan.game) else " with --resume")
        if not evolution.generation:
            print_lines("Stopped before the first generation had been played, so nothing was kept.")
        elif not evolution.finished:
            choice = f"The same command {going_on}, or ends with --generations {evolution.generation}."
            ending = choice if kept else "Without -o, nothing was kept."
            print_lines(f"Stopped after generation {evolution.generation:,}. {ending}")
            if output and (saved := champion_in(output, evolution)):
                print_lines(f"{output} has the champion of generation {saved:,}.")
        elif output:
            print_lines(f"Saved as {output}. With a higher --generations, it {going_on}.")
        else:
            print_lines("Nothing was saved but what you named. -o PRESET.toml saves the champion.")
    if not evolution.finished:
        raise typer.Exit(1)


def _measuring_text(plan: EvolutionPlan) -> str:
    if plan.game.seats == 1:
        return "how they do on fresh seeds"
    fair = f" in a field, where {100 / plan.game.seats:.3g}% is fair" if plan.game.seats > 2 else ""
    return f"their win rates{fair}"


def _print_champions(evolution: Evolution) -> None:
    plan = evolution.plan
    summaries = {each.generation: each for each in evolution.history}
    families, members, _ = plan.shape
    who = "A duel" if plan.is_duel else f"{families} families of {members}"
    played = played_text(evolution.matches, evolution.failed)
    print_lines(f"{who} in {plan.game.title}, seed {plan.settings['seed']}: {played}", "")
    doublings = [each for each in evolution.champions[:-1] if each.generation.bit_count() == 1]
    listed = *doublings, *evolution.champions[-1:]
    is_timed = any(each.stock_seconds for each in evolution.history) and not plan.is_solo
    telling = evolution.telling
    rows = []
    for champion in listed:
        summary = summaries[champion.generation]
        figures = dict(zip(plan.yardsticks, champion.figures, strict=True))
        row = [f"{champion.generation:,}{champion.caveat}", f"{max(summary.best):+.3f}"]
        row += [f"{summary.stock_seconds:.2f} s"] * is_timed
        cells = zip(telling.items(), chain(champion.failed, repeat(0)), strict=False)
        rows.append(
            row + [value_text(each, figures[name]) + failures_note(failed) for (name, each), failed in cells]
        )
    if rows:
        intervals = ["  95% interval", "", *[""] * is_timed]
        intervals += [interval_text(each, evolution.figures[name]) for name, each in telling.items()]
        headers = ["Generation", "Best fitness", *[length_label(plan.game)] * is_timed]
        headers += [each.label if plan.is_solo else f"v {shortened(name)}" for name, each in telling.items()]
        print_table(f"Champions, and {_measuring_text(plan)}", headers, [*rows, intervals], figures=True)
    if any(each.undecided for each in listed):
        print_lines(f"Undecided: {UNDECIDED}")
