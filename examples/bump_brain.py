"""Bump! with one more brain. Its presets and its design stay as they are."""

from workbench import model as wb
from workbench.games import bump
from workbench.games.bump.physics import DOWN, LEFT, RIGHT, UP, View
from workbench.games.bump.rules import TICK_RATE, Rules


class Careful(wb.Settings):
    interval = wb.Number(0.2, 0.05, 1, unit="s", help="The time between presses.")
    foresight = wb.Number(0.4, 0, 1, unit="s", help="It brakes if it would reach the spikes this soon.")


@wb.kernel
def think(view: View, rules: Rules, params: Careful, memory: wb.Record, stream: wb.Stream) -> tuple[int, int]:
    me, wait = view.me, wb.to_ticks(wb.roughly(stream, params.interval), TICK_RATE)
    x, y = me.x + me.vx * params.foresight, me.y + me.vy * params.foresight
    if abs(x) + rules.radius > rules.half_width:
        return LEFT if x > 0 else RIGHT, wait
    if abs(y) + rules.radius > rules.half_height:
        return DOWN if y > 0 else UP, wait
    across, up = view.foe.x - me.x, view.foe.y - me.y
    if abs(across) > abs(up):
        return RIGHT if across > 0 else LEFT, wait
    return UP if up > 0 else DOWN, wait


GAME = bump.GAME.with_brains(wb.SteppedBrain(name="careful", label="Careful", params=Careful, think=think))
