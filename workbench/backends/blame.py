"""Describes an error in a user's game by the user's own line."""

import traceback
from pathlib import Path
from types import FunctionType

from workbench.model.errors import MistakeError, explained
from workbench.model.stepped import SteppedGame

_PACKAGE = Path(__file__).parents[1]


def in_plain_words(error: BaseException, path: Path) -> str:
    """Names the last line that the error passed through in the game at `path`, or in a file beside it."""
    if isinstance(error, MistakeError):
        return str(error)
    if isinstance(error, SyntaxError):
        place = f"{error.filename or path}, line {error.lineno or 1}"
        return ": ".join(filter(None, [place, error.msg, (error.text or "").strip()]))
    what = " ".join(explained(error).split()).removesuffix(":")
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if is_own(frame.filename, path)]
    return str(MistakeError.at(own[-1].filename, own[-1].lineno or 1, what)) if own else what


def is_own(filename: str, path: Path) -> bool:
    """A library in a .venv beside the game is not the user's own, and neither is the workbench."""
    file = Path(filename)
    folder = path.parent
    return file == path or (
        file.is_relative_to(folder)
        and "site-packages" not in file.relative_to(folder).parts
        and (folder.is_relative_to(_PACKAGE) or not file.is_relative_to(_PACKAGE))
    )


def is_shipped(function: object) -> bool:
    return str(function.__module__).startswith("workbench.")


def functions_of(game: SteppedGame) -> list[FunctionType]:
    declarations = game, *game.roles, *(brain for role in game.roles for brain in role.all_brains)
    return [
        value for each in declarations for value in vars(each).values() if isinstance(value, FunctionType)
    ]


def file_of(game: SteppedGame) -> Path:
    """Returns the file in which the user's part of the game is written."""
    if game.origin:
        return game.origin.path
    return Path(min(functions_of(game), key=is_shipped).__code__.co_filename)
