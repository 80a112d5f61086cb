"""A person with one mouse button, which moves in their own half and throws in the other."""

from collections.abc import Iterator

from workbench.games.dodgeball.physics import (
    MOVE_TO,
    NOBODY,
    NOTHING,
    THROW_AT,
    Command,
    View,
    can_throw,
    home,
    is_resting,
    within_half,
)
from workbench.games.dodgeball.rules import BALLS, Rules
from workbench.model import (
    FOREVER,
    Controls,
    Dial,
    Hands,
    Settings,
    Sprite,
    SteppedBrain,
    Stream,
    await_gesture,
    kernel,
    large_kernel,
)


class Destination(Hands):
    """Where they were last sent, for the overlay."""

    goal_x: float
    goal_y: float


@large_kernel
def _click(
    view: View, rules: Rules, params: Settings, hands: Destination, stream: Stream
) -> tuple[Command, int]:
    if hands.x * home(view.seat) >= 0:
        x, y = within_half(hands.x, hands.y, view.seat, 0.0, rules)
        hands.goal_x, hands.goal_y = x, y
        return Command(MOVE_TO, x, y, _resting_at(x, y, view, rules)), FOREVER
    in_gym = abs(hands.x) <= rules.half_width and abs(hands.y) <= rules.half_height
    held = _in_hand(view, rules)
    return Command(THROW_AT if in_gym and held != NOBODY else NOTHING, hands.x, hands.y, held), FOREVER


@kernel
def _in_hand(view: View, rules: Rules) -> int:
    for number in range(BALLS):
        if can_throw(view.balls.items[number], view.me, view.seat, rules):
            return number
    return NOBODY


@kernel
def _resting_at(x: float, y: float, view: View, rules: Rules) -> int:
    """A move that would end on a ball counts as going for it."""
    for number in range(BALLS):
        ball = view.balls.items[number]
        dx, dy = ball.x - x, ball.y - y
        if is_resting(ball, view.seat, rules) and dx * dx + dy * dy < rules.reach * rules.reach:
            return number
    return NOBODY


def _explain(view: View, rules: Rules, params: Settings, hands: Destination, wait: float) -> Iterator[Sprite]:
    if view.me.vx or view.me.vy:
        goal = hands.goal_x, hands.goal_y
        yield Sprite(f"goal {goal}", goal, (Dial((0, 0), rules.player_radius / 3, 1, "player"),))
    if (held := _in_hand(view, rules)) != NOBODY:
        ball = view.balls.items[held]
        yield Sprite(f"ball {held}", (ball.x, ball.y), (Dial((0, 0), 1.55 * rules.ball_radius, 1, "player"),))


PERSON = SteppedBrain(
    name="person",
    label="Person",
    controls=Controls(
        "Click in your half to run there. While you touch a ball, click in the other half to throw it: "
        "the further the click, the harder the throw.",
        clicks=True,
    ),
    memory=Destination,
    begin=await_gesture,
    think=_click,
    explain=_explain,
)
