"""The options that commands share. Values arrive as text, and the declarations check them."""

from typing import Annotated

import typer

from workbench.model.errors import InputError, quoted
from workbench.model.names import require_once

_GAME = "A name from `workbench list`, or the path of your own."

Game = Annotated[str, typer.Argument(help=_GAME)]
GameName = Annotated[str | None, typer.Argument(metavar="[GAME]", help=_GAME)]
Preset = Annotated[str, typer.Argument(help="A preset's name, its path, or `default`.")]
PresetName = Annotated[str | None, typer.Argument(help="A preset's name, its path, or `default`.")]
Matches = Annotated[
    str | None,
    typer.Option(
        "--matches", "-n", metavar="N", help="How many to play.  [default: 10000; 1000 of a program]"
    ),
]
Seed = Annotated[str | None, typer.Option(metavar="N", help="Picks the matches.  [default: 0]")]
Match = Annotated[str, typer.Option(metavar="K", help="Which match of the run. The first is 0.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Such as a.max_t=0.4, b.brain=idle or rules.drag=0.5."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that are already there.")]


def parse_changes(texts: list[str]) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise InputError(f"--set {quoted(text)} has no value; write it like --set a.max_t=0.4")
    pairs = [text.split("=", 1) for text in texts]
    require_once(key.strip() for key, _ in pairs)
    return {key.strip(): value for key, value in pairs}
