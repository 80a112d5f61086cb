"""What a match costs, and how many matches each kind of work can afford at that cost.

A game has an assumed cost, which is the same on every machine, so it sets the defaults of every command and
function. The measured cost of `backends/cost_meter.py` picks only sizes that the user sees and can change.
"""

from enum import Enum
from typing import NamedTuple


class Budgets(NamedTuple):
    """Gives the usual size of each kind of work, in matches."""

    run: int
    check: int  # This is the most against each opponent.
    search: int  # This is the most for a tuning, or for each rung of a ladder.
    calibration: int
    reach: int  # So many find how far the sliders can move one figure.
    point: int  # Each point of a sweep gets so many.
    samples: int  # A sensitivity analysis tries so many settings for each parameter.
    setting: int  # Each of those settings gets so many.


class Cost(Enum):
    """Sorts the time that one worker takes for a match into three classes."""

    LOW = Budgets(10_000, 100_000, 200_000, 20_000, 6_000, 1_000, 512, 64)
    MEDIUM = Budgets(3_000, 20_000, 30_000, 10_000, 3_000, 400, 128, 16)
    HIGH = Budgets(1_000, 2_000, 5_000, 600, 1_200, 100, 128, 8)

    @classmethod
    def of(cls, seconds: float) -> "Cost":
        """The limits keep a whole search under about four minutes of one core, except at the highest cost."""
        return cls.LOW if seconds < 0.0008 else cls.MEDIUM if seconds < 0.008 else cls.HIGH

    @property
    def budgets(self) -> Budgets:
        return self.value
