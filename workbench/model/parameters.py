"""Parameters, declared once. Widgets, validation, `--set` and files all derive from these."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from workbench.model.errors import InputError, quoted
from workbench.model.names import plain, respelled
from workbench.model.records import Array

Value = Any  # It is a number, a name, or a tuple of those, as its parameter has it.
T = TypeVar("T")
N = TypeVar("N", float, int)


@dataclass
class Parameter(ABC, Generic[T]):
    """A parameter is an attribute of a `Settings` class. Kernels read it as a `T`."""

    kind: ClassVar[str]
    searchable: ClassVar[bool] = True  # Tuning and sweeps may vary it.

    default: Value
    _: KW_ONLY
    label: str = ""
    help: str = ""
    unit: str = ""
    group: str = ""  # The window shows one group at a time. "Section: Group" also files it.
    restarts: bool = False  # If so, a stock that is being watched starts again when this changes.
    # Given all the values, it says why this one has no effect just now, or else nothing.
    idle_because: Callable[[Mapping[str, Any]], str] | None = None
    name: str = field(default="", init=False)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.label = self.label or name.replace("_", " ").capitalize()
        self.default = self.read(self.default)

    def __get__(self, record: object, owner: type) -> T:
        raise AttributeError(f"{self.name} has a value only inside a record")

    def named(self, name: str) -> Self:
        """Names one that is no attribute of a class, and only checks what is typed."""
        self.name = name
        return self

    @property
    @abstractmethod
    def field_type(self) -> Any:
        """Returns its type inside a record."""

    @property
    @abstractmethod
    def allowed(self) -> str:
        """Describes the allowed values in words."""

    @abstractmethod
    def convert(self, given: object) -> Value:
        """Returns the value that `given` stands for, or None if it is not allowed."""

    @property
    def title(self) -> str:
        """Returns the label for where its group is not on show."""
        group = self.group.rpartition(": ")[2]
        is_named = not group or f"{self.label} ".lower().startswith(f"{group} ".lower())
        return self.label if is_named else f"{group} {self.label.lower()}"

    def read(self, given: object) -> Value:
        """Checks and converts a value from a file, a program or typed text."""
        value = self.convert(given)
        if value is None:
            raise InputError(f"{self.name} {self.refusal(given)}")
        return value

    def refusal(self, given: object) -> str:
        """Returns what follows its name in the message when `given` is not allowed."""
        return f"must be {self.allowed}, not {quoted(given)}"

    def encode(self, value: Value) -> Any:
        """Returns the value as kernels see it."""
        return value

    def show(self, value: Value) -> str:
        """Returns the value as a person would type it."""
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


@dataclass
class Ranged(Parameter[N]):
    _ambiguous: ClassVar[str]  # This pattern matches a text that could mean two of its values.

    low: N
    high: N
    _: KW_ONLY
    usual: tuple[N, N] | None = None  # The slider covers this, but any allowed value can be typed.
    step: float = 1
    at_least: str = ""  # It names another parameter, which this one may not fall below.

    @property
    def allowed(self) -> str:
        low, high = (
            f"{end:,}" if self.field_type is int else self.show(end) for end in (self.low, self.high)
        )
        return f"a {self.kind} from {low} to {high} {self.unit}".rstrip()

    @property
    def track(self) -> tuple[N, N]:
        """Returns the ends of its slider."""
        return self.usual or (self.low, self.high)

    def first_stop(self, step: float) -> float:
        """Round values are multiples of the step, unless the default shows that they count from `low`."""
        return (
            0
            if _is_multiple(self.default, step) or not _is_multiple(self.default - self.low, step)
            else self.low
        )

    def convert(self, given: object) -> Value:
        if isinstance(given, str):
            given = None if self._is_ambiguous(given) else _parse_number(self._bare(given))
        if isinstance(given, bool) or not isinstance(given, int | float | np.integer | np.floating):
            return None
        if not self.low <= given <= self.high:
            return None
        value: N = self.field_type(given) + 0  # Adding 0 turns -0.0 into 0.0.
        return value if value == given else None

    def refusal(self, given: object) -> str:
        if isinstance(given, str) and self._is_ambiguous(given):
            thousands = re.sub("[,.]", "", self._bare(given))
            decimal = _parse_number(self._bare(given))
            return f"could be {thousands} or {self.show(decimal)} when written {quoted(given)}; write either"
        return super().refusal(given)

    def _bare(self, text: str) -> str:
        return text.strip().removesuffix(self.unit).strip()

    def _is_ambiguous(self, text: str) -> bool:
        """1,250 is over a thousand to some people, and so is 2.000 to others."""
        takes_thousands = max(-self.low, self.high) >= 1000
        return takes_thousands and bool(re.fullmatch(self._ambiguous, self._bare(text)))


@dataclass
class Number(Ranged[float]):
    kind = "number"
    field_type = float
    _ambiguous = r"[+-]?[1-9]\d{0,2},\d{3}"
    _: KW_ONLY
    step: float = 0  # By default it is 0.01, or a smaller power of ten on a slider of under 20 such steps.

    def __post_init__(self) -> None:
        length = self.track[1] - self.track[0]
        finer = 10.0 ** math.floor(math.log10(length / 20) + 1e-9) if 0 < length < 1 else 0.01
        self.step = self.step or min(0.01, finer)


@dataclass
class Whole(Ranged[int]):
    kind = "whole number"
    field_type = int
    _ambiguous = r"[+-]?[1-9]\d{0,2}\.000"

    def convert(self, given: object) -> Value:
        grouped = isinstance(given, str) and re.fullmatch(r"\s*[1-9]\d{0,2}(,\d{3})+\s*", given)
        return super().convert(str(given).replace(",", "") if grouped else given)


@dataclass
class Choice(Parameter[int]):
    """A choice is one of a few names. Kernels see its position among them."""

    kind = "choice"
    field_type = int

    options: tuple[str, ...]

    @property
    def allowed(self) -> str:
        return f"one of {', '.join(self.options)}"

    def convert(self, given: object) -> Value:
        return _option(given, self.options)

    def encode(self, value: Value) -> int:
        return self.options.index(value)

    def show(self, value: Value) -> str:
        return str(value).replace("_", " ").title()


@dataclass
class Switch(Choice):
    """A switch is false or true. Kernels see 0 or 1."""

    kind = "switch"

    options: tuple[Any, ...] = field(default=(False, True), init=False)

    @property
    def allowed(self) -> str:
        return "true or false"

    def convert(self, given: object) -> Value:
        return {"false": False, "off": False, "true": True, "on": True}.get(plain(str(given)))

    def show(self, value: Value) -> str:
        return "On" if value else "Off"


@dataclass
class Order(Parameter[Array[int]]):
    """An order has the items of the default, rearranged. Kernels see the position that each had there."""

    kind = "order"

    default: tuple[int | str, ...]

    @property
    def field_type(self) -> Any:
        return Annotated[Array[int], len(self.default)]

    @property
    def allowed(self) -> str:
        return f"{self.show(self.default)} in any order, each once"

    def convert(self, given: object) -> Value:
        items = self._split(given) if isinstance(given, str) else _items(given)
        order = [_option(item, self.default) for item in items]
        whole = len(order) == len(self.default) and set(order) == set(self.default)
        return tuple(item for item in order if item is not None) if whole else None

    def _split(self, text: str) -> list[str]:
        """Splits at commas if that gives its items, which may then hold spaces or signs, else at any sign."""
        items = text.split(",")
        is_known = all(_option(item.strip(), self.default) is not None for item in items)
        return [item.strip() for item in items] if is_known else re.findall(r"[\w.-]+", text)

    def encode(self, value: Any) -> list[int]:
        return [self.default.index(item) for item in value]

    def show(self, value: Any) -> str:
        return ", ".join(map(str, value))


@dataclass
class Mix(Parameter[Array[float]]):
    """A mix has shares that add up to 1. They may be given as any ratio, such as 5:4:1."""

    kind = "mix"

    options: tuple[str, ...]
    _: KW_ONLY
    step: float = 0.01  # Tuning keeps each share to multiples of this.

    def __post_init__(self) -> None:
        if not (0 < self.step <= 0.5 and _is_multiple(1, self.step)):
            raise InputError(f"the step of a mix must go evenly into 1, as 0.1 does, unlike {self.step:g}")

    @property
    def field_type(self) -> Any:
        return Annotated[Array[float], len(self.options)]

    @property
    def allowed(self) -> str:
        return f"a ratio of {' : '.join(self.options)}, none negative and not all zero"

    def convert(self, given: object) -> Value:
        if isinstance(given, Mapping):
            named = respelled(given, self.options, f"share of {self.name}")
            given = [named.get(option, 0) for option in self.options]
        elif isinstance(given, str):
            separator = "[:;/]" if re.search("[:;/]", given) else ","
            given = re.split(separator, given.strip("[]() ").replace("%", ""))
        parts = [part for part in map(_WEIGHT.convert, _items(given)) if isinstance(part, float)]
        total = math.fsum(parts)
        if not len(parts) == len(_items(given)) == len(self.options) or not total:
            return None
        # Shares that already add up are left alone, so that saving and reading never changes a digit.
        return tuple(parts) if abs(total - 1) < 1e-9 else tuple(part / total for part in parts)

    def show(self, value: Any) -> str:
        return ":".join(f"{100 * share:.4g}" for share in value)


_WEIGHT = Number(0, 0, 1e9)


def _is_multiple(value: float, step: float) -> bool:
    return abs(math.remainder(value, step)) < 1e-6 * step


def _items(given: object) -> list[object]:
    return list(given) if isinstance(given, list | tuple | np.ndarray) else []


def _option(given: object, options: Iterable[T]) -> T | None:
    def means(option: T) -> bool:
        if isinstance(option, str):
            return plain(str(given)) == plain(option)
        return str(given).removesuffix(".0") == str(option)

    return next(filter(means, options), None)


def _parse_number(text: str) -> float | None:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text.replace(",", "."))
    return None
