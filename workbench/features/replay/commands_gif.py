"""`workbench gif`."""

from typing import Annotated

import typer

from workbench.cli.options import Force
from workbench.cli.terminal import print_lines
from workbench.features.replay.api_gif import save_gif
from workbench.features.replay.commands import Output, ReplayFile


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
