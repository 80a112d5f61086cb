"""Records of parameters: a brain's settings, and a game's rules."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar, cast

from workbench.model.errors import InputError
from workbench.model.memos import memoized, memoized_last
from workbench.model.names import respelled
from workbench.model.parameters import Parameter, Ranged, Value
from workbench.model.records import Record, blank

T = TypeVar("T")
Values = Mapping[str, Value]


def stored(values: Values) -> dict[str, object]:
    """Returns the values as JSON and TOML hold them."""
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}


class Settings(Record):
    """This record's attributes are parameters. Annotated fields are constants, or are set by `prepare`."""

    def prepare(self) -> None:
        """Raises `InputError` if the values do not go together, and fills in the fields derived from them."""

    @classmethod
    def declare(cls, parameters: Mapping[str, Parameter[Any]]) -> None:
        """Adds parameters that are generated, as from a table. Call it right after the class statement."""
        for name, parameter in parameters.items():
            setattr(cls, f"_{name}_parameter", parameter)  # Its own name might hide a method.
            parameter.__set_name__(cls, name)

    @classmethod
    @memoized
    def parameters(cls) -> dict[str, Parameter[Any]]:
        attributes = (item for base in reversed(cls.__mro__) for item in vars(base).values())
        return {item.name: item for item in attributes if isinstance(item, Parameter)}

    @classmethod
    @memoized
    def fields(cls) -> dict[str, Any]:
        return super().fields() | {name: item.field_type for name, item in cls.parameters().items()}

    @classmethod
    @memoized
    def titles(cls) -> dict[str, str]:
        return {name: item.title for name, item in cls.parameters().items()}

    @classmethod
    def searchable(cls) -> list[str]:
        return [name for name, item in cls.parameters().items() if item.searchable]

    @classmethod
    def require_searchable(cls, typed: str) -> str:
        """Returns the name of the parameter that was meant, if it can be tuned and swept."""
        if (name := cls.find(typed)) not in cls.searchable():
            raise InputError(f"{name} cannot be tuned or swept; use `workbench evolve` to train them")
        return name

    @classmethod
    def defaults(cls) -> Values:
        return {name: item.default for name, item in cls.parameters().items()}

    @classmethod
    def respelled(cls, given: Mapping[str, T]) -> dict[str, T]:
        """Turns each key, which may be a label, into the name of a parameter."""
        return respelled(given, cls.titles(), "parameter", cls.titles())

    @classmethod
    def find(cls, typed: str) -> str:
        """Returns the name of the parameter that was meant."""
        return next(iter(cls.respelled({typed: None})))

    @classmethod
    def read(cls, given: Mapping[str, object], base: Values | None = None) -> Values:
        """Returns a checked value for each parameter: the given one, or that of `base`, or the default."""
        parameters = cls.parameters()
        given = cls.respelled(given)
        values: dict[str, Any] = {**cls.defaults(), **(base or {})}
        values |= {name: parameters[name].read(value) for name, value in given.items()}
        for lower, upper in cls.ordered_pairs():
            if values[lower] > values[upper]:
                raise InputError(
                    f"{lower} ({values[lower]}) must not be above {upper} ({values[upper]}); "
                    f"lower {lower} or raise {upper}"
                )
        cls.pack(values)
        return values

    @classmethod
    def read_some(cls, given: Mapping[str, object]) -> Values:
        """Checks each of these by itself, for laying over other values later."""
        return {name: cls.parameters()[name].read(value) for name, value in cls.respelled(given).items()}

    @classmethod
    def moved(cls, values: Values, name: str, given: object) -> Values:
        """Changes one of the `values` as a slider does: it pushes along any value that it may not pass."""
        value: Any = cls.parameters()[name].read(given)
        changes = {name: value}
        for lower, upper in cls.ordered_pairs():
            if name == lower:
                changes[upper] = max(value, values[upper])
            elif name == upper:
                changes[lower] = min(value, values[lower])
        return cls.read(changes, values)

    @classmethod
    @memoized
    def ordered_pairs(cls) -> list[tuple[str, str]]:
        ranged = (item for item in cls.parameters().values() if isinstance(item, Ranged))
        return [(item.at_least, item.name) for item in ranged if item.at_least]

    @classmethod
    @memoized_last
    def pack(cls, values: Values) -> Self:
        """Returns the record that kernels read. It is shared, so nothing may write to it."""
        parameters = cls.parameters()
        record: Any = blank(cls)
        for name in cls.fields():
            record[name] = (
                parameters[name].encode(values[name]) if name in parameters else getattr(cls, name, 0)
            )
        cls.prepare(record)
        return cast(Self, record)


class MatchRules(Settings):
    """Holds a game's constants. The engine reads these four, which a game may redeclare as parameters."""

    points_to_win: Any = 1
    lead_to_win: Any = 1
    max_stocks: Any = 1  # After so many, the match is a draw.
    stock_limit: Any = 60.0  # After so many seconds, nobody scores.

    @classmethod
    @memoized
    def fields(cls) -> dict[str, Any]:
        read_by_engine = {"points_to_win": int, "lead_to_win": int, "max_stocks": int, "stock_limit": float}
        return super().fields() | read_by_engine
