"""Records: annotated classes that stand for NumPy records, so that mypy and Numba read the same code."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

from workbench.model.errors import InputError
from workbench.model.memos import memoized

T = TypeVar("T")
R = TypeVar("R", bound="Record")

SMALL_RECORD = 256  # So many bytes are about what a processor's registers hold.


class Array(Protocol[T]):
    """This field holds a fixed number of items, and is declared as `Annotated[Array[float], 8]`.

    In place of the number there may be a tuple with a name for each item.
    """

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, item: T, /) -> None: ...
    def __iter__(self) -> Iterator[T]: ...
    def __len__(self) -> int: ...


Pair = Annotated[Array[T], 2]


class Record:
    """Fields are `float`, `int`, `bool`, NumPy numbers, other records, or arrays of those."""

    @classmethod
    @memoized
    def fields(cls) -> dict[str, Any]:
        return get_type_hints(cls, include_extras=True)


def record_type(name: str, /, **fields: Any) -> type[Record]:
    """Makes a record class whose fields are known only at run time."""
    return type(name, (Record,), {"__annotations__": fields})


def _layout(kind: Any) -> Any:
    if get_origin(kind) is Annotated:
        (item,) = get_args(get_args(kind)[0])
        # Numba has no arrays of bool inside records.
        return np.dtype((_layout(np.uint8 if item is bool else item), (len(_item_names(kind)),)))
    if not issubclass(kind, Record):
        return np.dtype(kind)
    fields = kind.fields() or {"unused": int}  # Numba cannot take an empty record's address.
    return np.dtype([(name, _layout(field)) for name, field in fields.items()], align=True)


class _Fields(np.void):  # type: ignore[misc]
    """Uncompiled code sees a record as this. It reads a field five times as fast as `np.record` does."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name not in (self.dtype.names or ()):
            raise AttributeError(f"the record has no field named {name}")
        # A property spares every later read the failed search for an ordinary attribute.
        setattr(_Fields, name, property(_reader(name)))
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        getattr(self, name)  # A misspelt field raises the same error as in a read.
        self[name] = value


def _reader(name: str) -> Callable[[_Fields], Any]:
    def read(record: _Fields) -> Any:
        try:
            return record[name]
        except ValueError:  # The field is another record's.
            raise AttributeError(name) from None

    return read


def _with_attributes(layout: Any) -> Any:
    """This is a second step, because NumPy forgets a layout's alignment once its fields are attributes."""
    if layout.subdtype:
        return np.dtype((_with_attributes(layout.base), layout.shape))
    if not layout.names:
        return layout
    fields = {name: (_with_attributes(field), offset) for name, (field, offset) in layout.fields.items()}
    formats, offsets = zip(*fields.values(), strict=True)
    spec: Any = {"names": layout.names, "formats": formats, "offsets": offsets, "itemsize": layout.itemsize}
    return np.dtype((_Fields, np.dtype(spec, align=True)))


@memoized
def dtype_of(kind: type[Record]) -> np.dtype[Any]:
    layout: np.dtype[Any] = _with_attributes(_layout(kind))
    return layout


def require_attributes(layout: np.dtype[Any]) -> None:
    """Kernels read fields as attributes, so none may be named as one that NumPy's records have."""
    for name in layout.base.names or ():
        if hasattr(np.void, name):
            raise InputError(f"a field or parameter cannot be named {name!r}, which NumPy uses; rename it")
        require_attributes(layout.base[name])


def _item_names(field: Any) -> list[str]:
    """Lists the names of an array's items, or else their numbers. Any other field has none."""
    length = get_args(field)[1] if get_origin(field) is Annotated else 0
    return list(map(str, range(length) if isinstance(length, int) else length))


@memoized
def columns_of(kind: type[Record]) -> dict[str, tuple[str, Any]]:
    """Names each number of a flat record, and gives its field and its index in a table of that field.

    An array such as `damage` has a column for each item, such as `damage_ladybug`.
    """
    columns: dict[str, tuple[str, Any]] = {}
    for name, field in kind.fields().items():
        if items := _item_names(field):
            columns |= {f"{name}_{item}": (name, np.s_[:, n]) for n, item in enumerate(items)}
        else:
            columns[name] = name, np.s_[:]
    return columns


def blank(kind: type[R]) -> R:
    """Returns a record of zeros."""
    return cast(R, np.zeros(1, dtype_of(kind))[0])


def clear(record: Any) -> None:
    """Sets every field of `record` to zero. Kernels may call this."""
    for name in record.dtype.names:
        record[name] = 0


def overwrite(target: Any, source: Any) -> None:
    """Copies the record `source` onto `target`, which is of the same kind. Kernels may call this."""
    for name in source.dtype.names:
        target[name] = source[name]


def local_copy(record: R) -> R:
    """Copies a small record, so that the compiler may keep it in registers. A large one is given as it is.

    So that its size makes no difference, leave the original unread until it is overwritten with the result.
    """
    original: Any = record
    return cast(R, original.copy()) if original.itemsize <= SMALL_RECORD else record
