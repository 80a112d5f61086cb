"""Keeps the defaults that a game.toml states equal to its project's values."""

import json
import re
import tomllib
from collections.abc import Mapping
from itertools import count

from workbench.backends.external.godot.values import Literal
from workbench.model.pointing import Address
from workbench.storage.game_files import GameFile

_DEFAULT = re.compile(r"""(\bdefault["']?[ \t]*=[ \t]*)([-+]?\d[\w.+-]*|true|false)""", re.I)


def with_defaults(text: str, values: Mapping[Address, Literal]) -> str:
    """Changes no other letter, which a library that writes TOML would not promise."""
    # Each default is replaced by its number in the text, and reading that tells which table has which.
    numbers = count()
    numbered = _DEFAULT.sub(lambda found: f"{found[1]}{next(numbers)}", text)
    marked, stated = (_stated(each) for each in (numbered, text))
    new = {marked[at]: value for at, value in values.items() if stated.get(at) not in (None, value)}
    numbers = count()

    def replaced(found: re.Match[str]) -> str:
        value = new.get(next(numbers))
        return found[0] if value is None else found[1] + json.dumps(value)

    return _DEFAULT.sub(replaced, text)


def _stated(text: str) -> dict[Address, object]:
    file = GameFile.read(tomllib.loads(text.removeprefix("\ufeff")))
    groups = file.rules, file.params, *(role.params for role in file.roles.values())
    return {Address.read(table.at): table.default for each in groups for table in each.values() if table.at}
