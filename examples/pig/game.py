"""Pig for four: roll a die as often as you dare, and bank the sum. A 1 loses what the turn has gathered.

The first to bank enough wins, so the first seat is meant to have an edge.
"""

import random
from itertools import count

from workbench import model as wb

SEATS = 4
ROLLS_A_SECOND = 3


class Params(wb.Settings):
    hold_at = wb.Whole(20, 2, 50, help="It banks once the turn has gathered this much.")
    catch_up = wb.Number(0, 0, 1, step=0.05, help="It rolls on for this share of what it is behind.")
    slip = wb.Number(0, 0, 0.5, step=0.05, help="The chance, after each roll, that it does the opposite.")


class Rules(wb.MatchRules):
    goal = wb.Whole(100, 20, 200, step=10, help="The first to bank this much wins.")


def play(players: list[dict], rules: dict, sketch: wb.Sketch | None) -> dict:
    scores = [0] * SEATS
    totals = [{"turns": 0, "busts": 0} for _ in range(SEATS)]
    rolls = 0
    if sketch:
        sketch.view(-0.5, -0.5, 10.5, SEATS + 0.25, fps=ROLLS_A_SECOND)
        sketch.line(10, -0.25, 10, SEATS)
    for turn in count():
        seat = turn % SEATS
        params = players[seat]
        wanted = params["hold_at"] + params["catch_up"] * (max(scores) - scores[seat])
        totals[seat]["turns"] += 1
        gathered = 0
        while scores[seat] + gathered < rules["goal"]:
            rolls += 1
            die = random.randint(1, 6)
            gathered = 0 if die == 1 else gathered + die
            totals[seat]["busts"] += die == 1
            if sketch:
                draw(sketch, scores, seat, gathered, rules["goal"])
            if die == 1 or (gathered >= wanted) != (random.random() < params["slip"]):
                break
        scores[seat] += gathered
        if scores[seat] >= rules["goal"]:
            break
    if sketch:
        draw(sketch, scores, seat, 0, rules["goal"])
    return {"scores": scores, "seconds": rolls / ROLLS_A_SECOND, "metrics": totals}


def draw(sketch: wb.Sketch, scores: list[int], rolling: int, gathered: int, goal: int) -> None:
    sketch.frame()
    sketch.scores(*scores)
    sketch.rect(10 * scores[rolling] / goal, rolling, 10 * gathered / goal, 0.7, ink="warning")
    for seat, score in enumerate(scores):
        sketch.rect(-0.2, seat, 0.2 + 10 * score / goal, 0.7, seat=seat)


BUSTS = wb.Metric("bust_rate", "Busts", count="busts", per="turns", share=True, help="Turns lost to a 1.")
GAME = wb.PythonGame(
    name="pig",
    title="Pig",
    help="Four players roll a die as often as they dare.",
    seats=SEATS,
    seat_advantage=True,
    roles=(wb.role_of(Params, [BUSTS]),),
    rules=Rules,
    play=play,
)
