"""The command `workbench apply`."""

import shlex
from typing import Annotated

import typer

from workbench.cli.options import Game, Json, PresetName, parse_changes
from workbench.cli.terminal import print_json, print_lines, print_table
from workbench.features.apply.api import apply, undo_apply
from workbench.features.apply.wording import NOTHING_TO_DO, RELOAD, done_text, edits_text, extent, value_rows
from workbench.model.errors import InputError


def apply_command(
    game: Game,
    preset: PresetName = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Such as speed=80 or rules.gap=2."),
    ] = None,
    preview: Annotated[bool, typer.Option("--preview", help="Print the diff, and write nothing.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last apply.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace values that you edited after the preset was made.")
    ] = False,
    # Scripts give these to every command, though this one plays no match.
    _seed: Annotated[str | None, typer.Option("--seed", hidden=True)] = None,
    _workers: Annotated[str | None, typer.Option("--workers", hidden=True)] = None,
    as_json: Json = False,
) -> None:
    """Write a preset's values into a Godot project's own scenes, resources and scripts."""
    if undo and (preset or changes or force):
        raise InputError("--undo takes back the last apply, whatever it wrote; give it only the game")
    if undo:
        patch = undo_apply(game, preview=preview)
    else:
        patch = apply(game, preset, set=parse_changes(changes or []), force=force, preview=preview)
    if as_json:
        print_json(patch.to_dict() | {"written": bool(patch.files) and not preview})
        return
    if patch.files:
        print(patch.diff)
        print_table("", ["Value", "Before", "After", "At"], value_rows(patch))
    lines = [*patch.notes]
    if not patch.files:
        lines.append(NOTHING_TO_DO)
    elif preview:
        lines += [f"{edits_text(patch)}. That needs --force."] if patch.edits and not force else []
        lines.append(f"This would change {extent(patch)}. Nothing was written.")
    else:
        way_back = "" if undo else f" To go back: workbench apply {shlex.quote(game)} --undo"
        lines += [done_text(patch) + way_back, RELOAD]
    print_lines(*lines)
