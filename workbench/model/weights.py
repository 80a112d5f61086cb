"""A parameter that is a vector of weights, which only evolution sets."""

import hashlib
import re
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from workbench.model.errors import InputError
from workbench.model.parameters import Number, Parameter, Value
from workbench.model.records import Array, Record, dtype_of, record_type

LARGEST_WEIGHT = 1000
MAX_WEIGHTS = 5000

_WEIGHT = Number(0, -LARGEST_WEIGHT, LARGEST_WEIGHT)


class Vector(Record):
    """Kernels see weights as this. Past the weights, `values` holds zeros."""

    units: int
    values: Array[float]


@dataclass
class Weights(Parameter[Vector]):
    """There are as many as in the default, or for a network, `shared` and `per_unit` for each hidden unit."""

    kind = "weights"
    searchable = False

    default: tuple[float, ...]
    _: KW_ONLY
    shared: int = 0
    per_unit: int = 0
    most_units: int = 0

    def __post_init__(self) -> None:
        self.shared = self.shared if self.per_unit else len(self.default)
        if not 0 < self.length(self.most_units) <= MAX_WEIGHTS:
            raise InputError(f"there must be 1 to {MAX_WEIGHTS:,} weights")

    @cached_property
    def field_type(self) -> Any:
        room = self.length(self.most_units)
        return record_type("Vector", units=int, values=Annotated[Array[float], room])

    @property
    def allowed(self) -> str:
        more = f", and {self.per_unit} more for each of 1 to {self.most_units} hidden units"
        return f"a list of {self.shared} numbers within ±{LARGEST_WEIGHT}{more if self.per_unit else ''}"

    def length(self, units: int) -> int:
        return self.shared + self.per_unit * units

    def units(self, length: int) -> int:
        return (length - self.shared) // self.per_unit if self.per_unit else 0

    def convert(self, given: object) -> Value:
        items = re.findall(r"[^\s,;\[\]()]+", given) if isinstance(given, str) else given
        if not isinstance(items, list | tuple | np.ndarray):
            return None
        units = self.units(len(items))
        if len(items) != self.length(units) or not bool(self.per_unit) <= units <= self.most_units:
            return None
        weights = tuple(map(_WEIGHT.convert, items))
        return None if None in weights else weights

    def encode(self, value: Value) -> Any:
        return self.encode_rows(np.array([value]))[0]

    def encode_rows(self, rows: NDArray[np.float64]) -> NDArray[Any]:
        vectors = np.zeros(len(rows), dtype_of(self.field_type))
        vectors["units"] = self.units(rows.shape[1])
        vectors["values"][:, : rows.shape[1]] = rows
        return vectors

    def show(self, value: Value) -> str:
        """There are too many to read, so they get a tag that tells them from others."""
        size = f"{self.units(len(value))} units" if self.per_unit else f"{len(value)} numbers"
        return f"{size}, #{hashlib.sha256(repr(tuple(value)).encode()).hexdigest()[:4]}"
