"""JSON files, which a person may have edited."""

import json
from pathlib import Path
from typing import Any

from workbench.model.errors import InputError, quoted
from workbench.storage.disk import MAX_BYTES, read_text


def read_json(path: Path, limit: int = MAX_BYTES) -> dict[str, Any]:
    text = read_text(path, limit)
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats, parse_float=_number)
        json.dumps(content, ensure_ascii=False).encode()
    except InputError:
        raise
    except UnicodeEncodeError:
        raise InputError("a \\u escape stands for only half of a letter; remove it") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"damaged, or not valid JSON: {error}; use straight double quotes and decimal points, and no "
            "comments or comma before a closing bracket"
        ) from None
    if not isinstance(content, dict):
        raise InputError("the file must hold one JSON object, from { to }")
    return content


def _number(text: str) -> float:
    """JSON has one kind of number, and some engines write 3 back as 3.0."""
    return int(number) if (number := float(text)).is_integer() else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"{quoted(key)} is given twice; remove one")
        table[key] = value
    return table
