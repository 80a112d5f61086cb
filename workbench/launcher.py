"""The `workbench` program: a command if one is named, else the window."""

import argparse
import atexit
import gc
import io
import os
import re
import signal
import sys
from pathlib import Path

from workbench import system_libraries
from workbench.cli.commands import all_commands, command_line

_window_options = argparse.ArgumentParser("workbench", add_help=False, allow_abbrev=False)
_window_options.add_argument("--game", action="append", type=Path, default=[], metavar="PATH")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A console that lacks a letter is no reason to fail.
    first = sys.argv[1] if len(sys.argv) > 1 else ""
    if re.match("-(?!-game)", first):  # An option such as --help need not wait for NumPy.
        command_line(first)(sys.argv[1:2], prog_name="workbench")
    else:
        _run(first)


def _run(first: str) -> None:
    from workbench.model.errors import GameError, InputError, quoted
    from workbench.model.names import printable

    try:
        if first in all_commands():
            # This unwinds, so no half-written file stays.
            signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
            atexit.register(gc.freeze)  # Python would spend 0.2 s on Numba's garbage before it left.
            command_line(first)(prog_name="workbench")
            return
        given, arguments = _window_options.parse_known_args()
        if len(arguments) > 1 or (arguments and not os.path.exists(arguments[0])):  # noqa: PTH110
            raise InputError(
                f"unknown command {quoted(arguments[0])}; use one of: {', '.join(all_commands())}, "
                "or give the path of one game, project, preset, design or replay"
            )
        sys.exit(_open_window(Path(arguments[0]) if arguments else None, given.game))
    except (InputError, GameError, OSError) as error:  # The disk may be full, for instance.
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)


def _open_window(path: Path | None, games: list[Path]) -> int | str:
    # Qt would abort over either of these, without saying what to do.
    if missing := system_libraries.missing():
        return system_libraries.advice(missing)
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys():
        return (
            "There is no screen for the window (DISPLAY is not set). `workbench --help` lists the commands."
        )
    from workbench.gui.application import run_window

    return run_window(path, games)
