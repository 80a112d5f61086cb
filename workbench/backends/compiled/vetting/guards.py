"""Checks what a game's functions give back, which the engine otherwise takes on trust."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, ClassVar, get_args

import numpy as np

from workbench.backends.compiled.layout import SEATS, mind_field, seatings
from workbench.backends.compiled.vetting.trials import Aspect
from workbench.backends.extremes import usual_matchup
from workbench.model.errors import MistakeError, quoted
from workbench.model.kernels import kernel
from workbench.model.scenes import Figure, Ink, Scene, Shape, Sprite, Tint
from workbench.model.stepped import SteppedBrain, SteppedGame, SteppedRole

_INKS = get_args(get_args(Ink)[0])


class ContractError(Exception):
    """Compiled code can raise it, because it carries nothing."""

    aspect: ClassVar[Aspect]
    message: ClassVar[str]

    def mistake(self, game: SteppedGame) -> MistakeError:
        return MistakeError.of(_unguarded(game), self.message.format(causes=game.causes))


class _TicksError(ContractError):
    aspect = "ends"
    message = "advance must return how many ticks it played, which is from 1 to `ticks`"


class _CauseError(ContractError):
    aspect = "bounds"
    message = "kill was given a cause that is no position in the game's causes, {causes}"


def guarded(game: SteppedGame) -> SteppedGame:
    """Returns the same game, except that it raises ContractError."""
    advance = game.advance
    causes = len(game.causes)

    @kernel
    def guarded_advance(state: Any, rules: Any, ticks: int) -> int:
        played = advance(state, rules, ticks)
        if played is None or not 1 <= played <= ticks:
            raise _TicksError
        for seat in range(2):
            if not 0 <= state.fates[seat].cause < causes:
                raise _CauseError
        return played

    guarded_advance.__dict__["unguarded"] = advance
    return replace(game, advance=guarded_advance)


def _unguarded(game: SteppedGame) -> Any:
    return vars(game.advance)["unguarded"]


@np.errstate(all="ignore")
def require_actions(game: SteppedGame) -> None:
    """Calls each kernel that returns something once, uncompiled, to see what kind of thing that is."""
    for role in game.roles:
        first, *others = role.all_brains
        action = _first_action(game, role, first)
        for brain in others:
            other = _first_action(game, role, brain)
            if _shape(other) != _shape(action):
                why = f"its action is like {_shown(other)}, but that of {first.name} is like {_shown(action)}"
                raise MistakeError.of(brain.think, f"all brains of a role must return one type; {why}")
    match = seatings(usual_matchup(game))[0]
    game.start(match.state, match.rules)
    if not isinstance(_unguarded(game)(match.state, match.rules, 1), Integral):
        raise _TicksError


def _first_action(game: SteppedGame, role: SteppedRole, brain: SteppedBrain) -> object:
    match = seatings(usual_matchup(game, brain))[0]
    number = game.side_of(brain)
    seat = match[SEATS[number]]
    mind = seat.minds[mind_field(seat.brain)]
    game.start(match.state, match.rules)
    if not isinstance(brain.begin(mind.params, mind.memory, seat.stream), Integral):
        raise MistakeError.of(brain.begin, "begin must return the tick of its first thought, a whole number")
    role.observe(match.state, match.rules, number, seat.seen)
    thought: object = brain.think(seat.seen, match.rules, mind.params, mind.memory, seat.stream)
    if not (isinstance(thought, tuple) and len(thought) == 2 and isinstance(thought[1], Integral)):
        message = f"think must return (action, ticks to wait), not {_shown(thought)}"
        raise MistakeError.of(brain.think, message)
    return thought[0]


def _shape(value: object) -> object:
    if isinstance(value, tuple):
        return type(value), [isinstance(item, Integral) or _shape(item) for item in value]
    return Real if isinstance(value, Real) else type(value)


def _shown(value: object) -> str:
    return re.sub(r"np\.\w+\((.*?)\)", r"\1", quoted(value))


def require_scene(game: SteppedGame, scene: Scene) -> None:
    if flaw := _flaw_in_shapes(scene.stage.shapes):
        raise MistakeError.of(game.stage, flaw)
    for sprite in scene.sprites:
        if flaw := _flaw_in_sprite(sprite):
            raise MistakeError.of(game.draw, flaw)
    for sprite in scene.reasons:
        if flaw := _flaw_in_sprite(sprite):
            raise MistakeError(f"explain: {flaw}")


def _flaw_in_sprite(sprite: object) -> str:
    if not isinstance(sprite, Sprite):
        return f"it must give Sprites, not {quoted(sprite)}"
    if sprite.seat not in (0, 1):
        return f"a Sprite's seat is 0 or 1, not {_shown(sprite.seat)}"
    return _flaw_in_points([sprite.position]) or _flaw_in_shapes(sprite.shapes)


def _flaw_in_shapes(shapes: object) -> str:
    if not isinstance(shapes, tuple | list):
        return f"shapes must be a tuple, as in (shape,), not {quoted(shapes)}"
    return next(filter(None, map(_flaw_in_shape, shapes)), "")


def _flaw_in_shape(shape: object) -> str:
    if isinstance(shape, Figure):
        return _flaw_in_shapes(shape.shapes)
    if not isinstance(shape, Shape):
        return f"{quoted(shape)} is not a shape"
    parts = vars(shape)
    if not (parts["ink"] in _INKS or isinstance(parts["ink"], Tint)):
        return f"an ink is a Tint or one of {', '.join(_INKS)}, not {quoted(parts['ink'])}"
    if not isinstance(parts.get("text", ""), str):
        return f"a Label's text must be a str, not {_shown(parts['text'])}"
    points = [parts[name] for name in ("centre", "start", "end") if name in parts]
    return _flaw_in_points([*points, *parts.get("points", ())])


def _flaw_in_points(points: Iterable[Any]) -> str:
    for point in points:
        try:
            x, y = point
            if math.isfinite(x + y):
                continue
        except (TypeError, ValueError):
            pass
        return f"a point is two finite numbers, not {_shown(point)}"
    return ""
