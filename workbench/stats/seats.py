"""How each seat did, and where A finished, in a game whose seats matter."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.backends.rows import Rows, places_of, points_of
from workbench.stats.intervals import Estimate, Floats, wilson


@dataclass(frozen=True, eq=False)
class Seating:
    """Each array has an entry for each seat, or for each place. Those who tie share their places."""

    points: Floats  # These are the wins from that seat, whoever sat there.
    own_points: Floats  # These are A's.
    own_matches: Floats
    places: Floats  # A finished there so often. A match that ran out of time has no places.

    @classmethod
    def of(cls, rows: Rows) -> "Seating":
        standings = rows.standings()
        positions = np.arange(standings.shape[1])
        own = rows.seats[:, None] == positions
        points = points_of(standings)
        better, level = (each[own][:, None] for each in places_of(standings))
        places = ((better <= positions) & (positions < better + level)) / np.maximum(level, 1)
        return cls(*(each.sum(axis=0, dtype=float) for each in (points, points * own, own, places)))

    def __add__(self, other: "Seating") -> "Seating":
        return Seating(*(ours + vars(other)[name] for name, ours in vars(self).items()))

    @property
    def win_rates(self) -> list[Estimate]:
        """A has each seat equally often, so in a fair game these are all the same."""
        return [_share(points, self.own_matches.sum()) for points in self.points]

    @property
    def own_win_rates(self) -> list[Estimate]:
        return list(map(_share, self.own_points, self.own_matches))

    @property
    def placings(self) -> list[Estimate]:
        """Returns the share of matches in which A came first, second and so on."""
        return [_share(count, self.own_matches.sum()) for count in self.places]

    def to_dict(self) -> dict[str, Any]:
        rates = zip(self.win_rates, self.own_win_rates, strict=True)
        return {
            "seats": [{"win_rate": any_one.to_dict(), "a_win_rate": own.to_dict()} for any_one, own in rates],
            "placings": [each.to_dict() for each in self.placings],
        }


def _share(count: float, matches: float) -> Estimate:
    if not matches:
        return Estimate()
    share = min(1.0, float(count / matches))
    return Estimate(share, *wilson(share, float(matches)))
