"""Turns Numba's pages about a kernel that it cannot compile into one line."""

import dis
import os
import re
import traceback
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from types import FunctionType
from typing import Any

from workbench.backends.blame import file_of, is_own
from workbench.backends.compiled.caches import dependencies
from workbench.backends.compiled.loop import build_loop
from workbench.model.errors import MistakeError
from workbench.model.kernels import is_kernel
from workbench.model.stepped import SteppedGame

# Numba nests its reports, so the first place and the first complaint are the innermost.
_PLACE = re.compile(r'(?:File "(.+)", line (\d+):|(?:During: .*? at|Raised from) (.+) \((\d+)\))$', re.M)
_ALLOWED = "a kernel has only numbers, tuples, records, math and other kernels"
_COMPLAINTS = {
    r"Untyped global name 'breakpoint'": "breakpoint() works only with --uncompiled",
    r"Untyped global name '(\w+)':.*'function'": r"\1 is called by a kernel, so it needs @kernel too",
    r"Untyped global name '(\w+)'": rf"\1 cannot be used here, since {_ALLOWED}",
    r"name '(\w+)' is not defined": r"\1 is not defined",
    r"(?:^KeyError:|Field|Unknown attribute(?= '\w+' of type Record)) '(\w+)'": r"there is no field named \1",
    r"Cannot resolve setattr: \(Record.*\)\.(\w+) = (\w*)": r"there is no field named \1 that can hold this",
    r"Unknown attribute '(\w+)' of type Module": rf"\1 cannot be used here, since {_ALLOWED}",
    r"Unknown attribute '(\w+)'": r"this value has no \1",
    r"NRT required|only be used when NRT": f"nothing can be allocated here, since {_ALLOWED}",
    r"Can't unify return type|Unsupported constraint": "every way out of a kernel must return the same type",
    r"Type of variable '\$": "Numba cannot follow this kernel; write it without := or recursion",
    r"IMPORT_NAME": "a kernel cannot import; do that at the top of the file",
    r"Cannot unify .* for '(\w+)": r"\1 is given values of different types",
    r">>> (?:static_)?[gs]etitem\(.*, float\d+[,)]": "an index must be a whole number; use int(...) or //",
    r"(missing a required argument: '\w+'|too many positional arguments)": r"this call is wrong: \1",
}


def explain_compile_error(error: Exception, game: SteppedGame) -> MistakeError:
    path = file_of(game)
    text = re.sub(r"\x1b\[[\d;]*m", "", f"{type(error).__name__}: {error}")
    complaints = [
        (found, message) for pattern, message in _COMPLAINTS.items() if (found := re.search(pattern, text))
    ]
    found, message = min(complaints, key=lambda each: each[0].start(), default=(None, ""))
    what = found.expand(message) if found else f"this cannot be compiled{_call_in(text)}; {_ALLOWED}"

    kernels = filter(is_kernel, dependencies(build_loop(game).play_matches))
    own = {each.__name__: each for each in kernels if is_own(each.__code__.co_filename, path)}
    called = [own[name] for name in re.findall(r">>> (\w+)\(", text) if name in own]
    undefined = _uses(called[-1], found[1]) if called and found and "not defined" in message else ()
    for file, line in chain(undefined, _places_in(text), _places_reached(error)):
        if is_own(file, path):
            return MistakeError.at(file, line, what)
    if called:
        return MistakeError.of(called[-1], what)
    return MistakeError(f"{path}: {what if found else text.splitlines()[0][:200]}")


def _uses(kernel: FunctionType, name: str) -> Iterator[tuple[str, int]]:
    for step in dis.get_instructions(kernel):
        if step.argval == name and step.positions and step.positions.lineno:
            yield kernel.__code__.co_filename, step.positions.lineno


def _places_in(text: str) -> Iterator[tuple[str, int]]:
    for place in _PLACE.finditer(text):
        yield os.path.abspath(place[1] or place[3]), int(place[2] or place[4])  # noqa: PTH100


def _places_reached(error: Exception) -> Iterator[tuple[str, int]]:
    """Some errors escape Numba bare. Its objects on the way still know what they were working on."""
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        place: Any = getattr(frame.f_locals.get("self"), "loc", None)
        with suppress(AttributeError, TypeError):
            yield place.filename, int(place.line)


def _call_in(text: str) -> str:
    """Finds the innermost operation that failed, with the types that it was given."""
    calls = re.findall(r">>> (.+)", text)
    return f" ({calls[-1]})" if calls and len(calls[-1]) < 80 else ""
