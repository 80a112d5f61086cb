"""The constants of Bump!."""

from typing import Annotated

from workbench.model import Array, InputError, MatchRules, Number, Whole

TICK_RATE = 60
LONGEST_GLIDE = 63  # ticks


class Rules(MatchRules):
    half_width = Number(
        7, 0.1, 1000, usual=(2, 14), step=0.1, unit="m", help="From the centre to the side spikes."
    )
    half_height = Number(
        5, 0.1, 1000, usual=(2, 10), step=0.1, unit="m", help="From the centre to the top and bottom spikes."
    )
    radius = Number(0.6, 0.01, 100, usual=(0.1, 2), step=0.05, unit="m", help="The radius of each disc.")
    impulse = Number(6, 0, 1000, usual=(1, 15), step=0.1, unit="m/s", help="The speed that one press adds.")
    top_speed = Number(
        6, 0, 1e9, usual=(1, 20), step=0.1, unit="m/s",
        help="A press adds no speed beyond this along its direction. A bump can.",
    )  # fmt: skip
    drag = Number(
        0.1, 0, TICK_RATE, usual=(0, 3), unit="/s", help="How fast a disc slows down. It must be below 60."
    )
    bounce = Number(
        2, 0, 100, usual=(0, 4), step=0.05,
        help="Restitution between the discs. Above 1, they part faster than they met.",
    )  # fmt: skip
    start_spread = Number(
        2,
        0,
        1000,
        usual=(0, 4),
        step=0.1,
        unit="m",
        help="How far above or below the middle a disc may start.",
    )
    points_to_win = Whole(15, 1, 500, usual=(1, 30), help="The score that wins a match, given the lead.")
    lead_to_win = Whole(2, 1, 500, usual=(1, 5), help="How far ahead the winner must be.")
    max_stocks = Whole(99, 1, 999, usual=(1, 200), help="After this many stocks the match is a draw.")
    stock_limit = Number(
        30, 0.1, 600, usual=(1, 60), step=1, unit="s", help="After this long a stock ends and nobody scores."
    )

    room_x: float  # A disc's centre may go this far.
    room_y: float
    contact_squared: float  # Discs overlap when their squared distance is less.
    # After n ticks left alone, a disc has moved by reach[n] times its velocity, and has kept[n] of it.
    reach: Annotated[Array[float], LONGEST_GLIDE + 1]
    kept: Annotated[Array[float], LONGEST_GLIDE + 1]

    def prepare(self) -> None:
        if self.drag >= TICK_RATE:
            raise InputError(f"drag must be below {TICK_RATE}")
        if 2 * self.radius >= self.half_width:
            raise InputError(
                f"the discs must start apart, so half_width ({self.half_width:g}) must be above "
                f"twice the radius ({2 * self.radius:g})"
            )
        if self.start_spread + self.radius >= self.half_height:
            raise InputError(
                f"the discs must start clear of the spikes, so half_height ({self.half_height:g}) must be "
                f"above start_spread plus radius ({self.start_spread + self.radius:g})"
            )
        self.room_x, self.room_y = self.half_width - self.radius, self.half_height - self.radius
        self.contact_squared = 4 * self.radius * self.radius
        reach = self.reach
        kept = self.kept
        kept_per_tick = 1 - self.drag / TICK_RATE
        kept[0] = 1.0
        for ticks in range(1, LONGEST_GLIDE + 1):
            kept[ticks] = kept[ticks - 1] * kept_per_tick
            reach[ticks] = reach[ticks - 1] + kept[ticks] / TICK_RATE
