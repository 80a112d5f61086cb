"""What a brain of Nectar is saving for, and where it might put it."""

import re

from workbench.games.nectar.board import NO_TILE, View
from workbench.games.nectar.layout import BOARD_HALF_WIDTH, INTENTION_Y, SAVING_Y, outwards, spot
from workbench.games.nectar.plays import KINDS, PLAYS, SINGLE
from workbench.games.nectar.rules import OWN_COLUMNS, ROWS, Rules
from workbench.games.nectar.scene import gauge
from workbench.model import Dial, Label, Shape, Sprite, rectangle


def intention(
    view: View, rules: Rules, play: int, candidates: int, chosen: int = NO_TILE, why: str = ""
) -> Sprite:
    """`candidates` has a bit for each tile."""
    seat = int(view.seat)
    cost = rules.play_costs[play]
    saved = min(cost, view.mine.resources)
    title = f"{why or KINDS[PLAYS[play].kind].capitalize()}: {PLAYS[play].title}"
    shapes: list[Shape] = [
        Label((outwards(seat) * BOARD_HALF_WIDTH / 2, INTENTION_Y), title, "player", backed=False),
        *gauge(seat, SAVING_Y, saved / cost, f"Saved {int(10 * saved) / 10} of {cost:g}", "player"),
    ]
    opacity = 0.07 if PLAYS[play].kind == SINGLE else 0.17  # a random bug may go anywhere
    for row in range(ROWS):
        columns = "".join(str(candidates >> row * OWN_COLUMNS + column & 1) for column in range(OWN_COLUMNS))
        for run in re.finditer("1+", columns):
            (left, y), (right, _) = spot(seat, row, run.start() + 0.04), spot(seat, row, run.end() - 0.04)
            shapes.append(rectangle((left, y - 0.44), (right, y + 0.44), "player", opacity))
    if chosen != NO_TILE:
        shapes.append(Dial(spot(seat, chosen // OWN_COLUMNS, chosen % OWN_COLUMNS + 0.5), 0.3, 1, "player"))
    return Sprite("intention", (0, 0), tuple(shapes))
