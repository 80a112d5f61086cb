"""The commands `new-game`, `check-game`, `add-game`, `remove-game` and `show`."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.options import Changes, Game, Json, PresetName, Seed, parse_changes
from workbench.cli.terminal import print_json, print_lines
from workbench.features.own_games.api import KINDS, ChoicesMissingError, check_game, new_game
from workbench.features.own_games.checking.checkups import LABELS, Checkup, Status, Step
from workbench.features.own_games.pointing.choices import ProjectChoices
from workbench.features.replay.api import show
from workbench.model.errors import GameError, InputError
from workbench.model.names import printable
from workbench.storage.games import add_game, remove_game


def add_game_command(
    path: Annotated[Path, typer.Argument(help="A .py file, a game.toml, or their folder.")],
) -> None:
    """Know your own game by name from now on. Presets and designs that name it will run it."""
    game = add_game(path)
    presets = " ".join("default" for _ in game.sides)
    print_lines(f"Added {game.title}. Try `workbench run {game.name} {presets}`.")


def remove_game_command(name: Annotated[str, typer.Argument(help="A name from `workbench list`.")]) -> None:
    """Forget a game that was added. Its files stay."""
    remove_game(name)
    print_lines(f"Removed {name} from the list.")


def show_command(
    game: Annotated[
        str, typer.Argument(help="Your own game's name or path, or a .replay file of a bot's match.")
    ],
    a: PresetName = None,
    b: PresetName = None,
    match: Annotated[
        str | None, typer.Option(metavar="K", help="Which match of the run.  [default: 0]")
    ] = None,
    seed: Seed = None,
    changes: Changes = None,
) -> None:
    """Have your own program play one match of a run, or that of a replay, in its own window."""
    if difference := show(game, a, b, match=match, set=parse_changes(changes or []), seed=seed):
        print_lines(difference)


def new_game_command(
    name: Annotated[str, typer.Argument(help="What presets and commands will call it, such as space_duel.")],
    kind: Annotated[str, typer.Option("--kind", metavar="KIND", help=f"{', '.join(KINDS)}.")],
    folder: Annotated[
        str | None, typer.Option("--output", "-o", metavar="DIR", help="The folder.  [default: NAME]")
    ] = None,
    into: Annotated[
        str | None, typer.Option(metavar="PROJECT", help="Add to this Godot or Unity project instead.")
    ] = None,
    scene: Annotated[
        str | None, typer.Option(metavar="FILE", help="The Godot scene that a match plays.")
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NODE", help="The player's path in that scene.")
    ] = None,
    start: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NODE:METHOD", help="What begins play. It may also be a signal or an input action."
        ),
    ] = None,
    won: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NODE:WHAT", help='A signal, freed, or a comparison: "Boss:hp <= 0". Repeat it.'
        ),
    ] = None,
    lost: Annotated[
        list[str] | None, typer.Option(metavar="NODE:WHAT", help="The same, as in Hero:died.")
    ] = None,
    seconds: Annotated[
        str | None, typer.Option(metavar="S", help="After which a match is a timeout.  [default: 120]")
    ] = None,
    score: Annotated[
        str | None, typer.Option(metavar="NODE:WHAT", help="The player's score, as in .:score.")
    ] = None,
    tune: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NAME=]FILE:NODE:PROPERTY", help="A number to tune. The root node is a dot. Repeat it."
        ),
    ] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]NODE:WHAT", help="A signal to count, or a property to read at the end."),
    ] = None,
    guess: Annotated[bool, typer.Option("--guess", help="Use the guesses for what is not given.")] = False,
    godot: Annotated[
        str | None, typer.Option(metavar="PATH", help="Godot, if it is not in a usual place.")
    ] = None,
    script: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Tune this Godot script's exports, with a match script of yours."),
    ] = None,
    seats: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="1 for one player against a level, or up to 8 rivals.  "
            "[default: 2; with --into, an enemy and the player's bot]",
        ),
    ] = None,
    seed: Seed = None,
    # Scripts give it to every command, though one match needs only one worker.
    _: Annotated[str | None, typer.Option("--workers", hidden=True)] = None,
    as_json: Json = False,
) -> None:
    """Start a game of your own from a working template, or connect an engine's project.

    With only --kind godot and --into, it prints its guesses about your project.
    """
    if into and Path(into, "project.godot").is_file() and not Path(into, ".godot").exists():
        print("Godot has to import the project first. With much art, that takes minutes.", file=sys.stderr)
    try:
        made = new_game(
            name,
            kind,
            folder,
            into,
            script,
            seats,
            scene=scene,
            player=player,
            start=start or None,
            won=won or None,
            lost=lost or None,
            seconds=seconds,
            score=score,
            tune=tune or None,
            metric=metric or None,
            guess=guess,
            godot=godot,
            seed=seed,
        )
    except ChoicesMissingError as error:
        if as_json:
            print_json(
                {"missing": error.missing, "guesses": error.guesses.to_dict(), "command": error.command}
            )
        else:
            _print_sections(
                {
                    "Guesses": _flag_lines(error.guesses),
                    "To use them, add --guess, or edit this": [error.command],
                }
            )
        raise InputError(f"nothing is set up yet; give {'; '.join(error.missing)}") from None
    has_failed = made.first_match and made.first_match.failure
    if as_json:
        print_json(made.to_dict())
    else:
        addon = made.path.with_name("addons") / "workbench"
        shown = (addon if path.is_relative_to(addon) else path for path in made.files)
        _print_sections(
            {
                "Written" if made.choices else "Created": list(map(str, dict.fromkeys(shown))),
                "Chosen": _flag_lines(made.choices) if made.choices else [],
                "One match, as proof": str(made.first_match or "").splitlines(),
                "Worth a look": made.notes,
                "Left for you": made.manual_steps,
                "Next": [] if has_failed else made.commands,
            }
        )
    if has_failed:
        raise GameError("the first match failed; mend the game, or give this command other choices")


def _flag_lines(choices: ProjectChoices) -> list[str]:
    words = list(choices.flags())
    return [f"{flag:<9} {value}" for flag, value in zip(words[::2], words[1::2], strict=True)]


def _print_sections(sections: Mapping[str, Sequence[str]]) -> None:
    print("\n\n".join(_section(title, lines) for title, lines in sections.items() if lines))


def _section(title: str, lines: Sequence[str]) -> str:
    return "\n  ".join([f"{title}:", *map(printable, lines)])


def check_game_command(
    game: Game,
    count: Annotated[
        str | None, typer.Option("--workers", metavar="N", help="[default: one for each core]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check that a game ends, repeats, responds to each parameter and is fair."""
    printed = set[Step]()

    def report(checkup: Checkup) -> None:
        """A step is printed again if a later one finds a fault of its kind."""
        for number, step in enumerate(checkup.steps, start=1):
            if step.status is Status.RUNNING:
                print(f"Step {number} of {len(checkup.steps)}: {step.name}", file=sys.stderr)
            elif not (as_json or step.status is Status.WAITING or step in printed):
                printed.add(step)
                _print_step(step)

    checkup = check_game(game, workers=count, progress=report)
    if as_json:
        print_json(checkup.to_dict())
    else:
        failure = checkup.first_failure
        print_lines("", f"{checkup.game} {f'first fails at: {failure.label}' if failure else 'passes'}.")
    if not checkup.passed:
        raise typer.Exit(1)


def _print_step(step: Step) -> None:
    width = max(map(len, LABELS.values()))
    first, *rest = step.detail.splitlines() or [""]
    heading = f"{step.status:<8} {step.label:<{width}}  {first}".rstrip()
    print_lines(heading, *(f"    {line}" for line in rest))
