"""The constants of DodgeBall."""

from workbench.model import InputError, MatchRules, Number, Whole

TICK_RATE = 60
BALLS = 4

# Where things start, as shares of the half width and half height.
PLAYER_START = 0.8
BALL_STARTS = ((0.5, 0.4), (0.25, -5 / 9))


class Rules(MatchRules):
    half_width = Number(
        8, 3, 50, usual=(5, 14), step=0.1, unit="m", help="From the centre line to a back wall."
    )
    half_height = Number(4.5, 2, 50, usual=(2, 9), step=0.1, unit="m", help="From the middle to a side wall.")
    player_radius = Number(
        0.45, 0.05, 5, usual=(0.2, 1), step=0.05, unit="m", help="A bigger one is hit more."
    )
    player_speed = Number(4, 0.1, 30, usual=(1, 10), step=0.1, unit="m/s", help="How fast both players run.")
    start_spread = Number(
        1, 0, 50, usual=(0, 4), step=0.1, unit="m", help="How far from the middle a player may start."
    )
    ball_radius = Number(0.35, 0.05, 5, usual=(0.1, 0.8), step=0.05, unit="m", help="The size of each ball.")
    throw_gain = Number(
        3, 0.1, 100, usual=(1, 6), step=0.1, unit="/s",
        help="A throw's speed for each metre from the ball to the point aimed at.",
    )  # fmt: skip
    top_throw_speed = Number(22, 1, 60, usual=(8, 40), step=0.5, unit="m/s", help="No throw is faster.")
    drag = Number(0.9, 0.05, 20, usual=(0.3, 2), unit="/s", help="How fast a ball slows down.")
    wall_bounce = Number(0.35, 0, 1, help="The share of its speed into a wall that a ball comes back with.")
    rest_speed = Number(
        2,
        0.1,
        60,
        usual=(0.1, 3),
        step=0.1,
        unit="m/s",
        help="A slower ball counts as resting, and is fetched.",
    )
    danger_speed = Number(
        3, 0.1, 60, usual=(2, 12), step=0.1, unit="m/s", at_least="rest_speed",
        help="A faster throw is dangerous. A slower ball can be thrown again.",
    )  # fmt: skip
    points_to_win = Whole(5, 1, 500, usual=(1, 15), help="The score that wins a match.")
    max_stocks = Whole(25, 1, 999, usual=(1, 50), help="After this many stocks the match is a draw.")
    stock_limit = Number(
        60, 0.1, 600, usual=(1, 120), step=1, unit="s", help="After this long a stock ends and nobody scores."
    )

    kept_per_tick: float  # A ball keeps this share of its velocity.
    reach: float  # A player and a ball touch when their centres are this near.

    def prepare(self) -> None:
        self.kept_per_tick = 1 - self.drag / TICK_RATE
        self.reach = self.player_radius + self.ball_radius
        if self.start_spread + self.player_radius > self.half_height:
            raise InputError(
                f"the players must start inside the gym, so half_height ({self.half_height:g}) must be at "
                f"least start_spread plus player_radius ({self.start_spread + self.player_radius:g})"
            )
        room = min((1 - PLAYER_START) * self.half_width, 0.4 * self.half_height)
        if max(self.player_radius, self.ball_radius) > room:
            raise InputError(f"in a gym of this size, player_radius and ball_radius must be at most {room:g}")
        if self.top_throw_speed > 2 * self.reach * TICK_RATE:
            raise InputError(
                f"a ball would pass through a player between two ticks; with these radii top_throw_speed "
                f"must be at most {2 * self.reach * TICK_RATE:g}"
            )
