"""Air hockey on pymunk's physics, as a Python function. It needs `pip install pymunk`."""

import random

import pymunk
from pymunk import Vec2d

from workbench.model import Choice, MatchRules, Metric, Number, PythonGame, Settings, Whole, role_of

FPS, STEPS_A_FRAME = 30, 3
LENGTH, WIDTH = 8.0, 4.5  # from the centre
PUCK, MALLET = 0.35, 0.6
LONGEST_RALLY = 12  # seconds


class Params(Settings):
    reaction = Number(0.25, 0.05, 0.8, unit="s", help="The time between two looks at the puck.")
    speed = Number(8, 2, 14, unit="m/s", step=0.1, help="The fastest that it moves its mallet.")
    aim_error = Number(0.2, 0, 1, unit="m", help="How far from the right spot it may strike.")
    shot = Choice("straight", ("straight", "banked"), help="A banked shot comes off the side.")


class Rules(MatchRules):
    rallies = Whole(3, 1, 9)
    goal_width = Number(4, 2, 8, unit="m", step=0.1)


class Mallet:
    def __init__(self, space, seat, params):
        self.params, self.end = params, -1 if seat == 0 else 1
        self.body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        self.body.position = self.target = self.home = Vec2d(self.end * (LENGTH - 1.2), 0)
        self.looks_at = 0.0
        _add(space, self.body, pymunk.Circle(self.body, MALLET))

    def think(self, now, puck):
        if now >= self.looks_at:
            self.looks_at = now + self.params["reaction"] * random.uniform(0.7, 1.3)
            coming = puck.position + puck.velocity * 0.15
            ours, behind = coming.x * self.end > -PUCK, (self.body.position.x - coming.x) * self.end > 0
            self.target = self._strike(coming) if ours and behind else self.home + Vec2d(0, 0.3 * coming.y)
        x = self.end * max(MALLET, min(LENGTH - MALLET, self.target.x * self.end))
        way = Vec2d(x, max(MALLET - WIDTH, min(WIDTH - MALLET, self.target.y))) - self.body.position
        self.body.velocity = way.normalized() * min(self.params["speed"], way.length * FPS)

    def _strike(self, puck):
        # The goal's mirror image in the nearer side is where a banked shot must be aimed.
        goal = Vec2d(
            -self.end * LENGTH, 0 if self.params["shot"] == "straight" else WIDTH * (2 if puck.y > 0 else -2)
        )
        error = Vec2d(0, random.gauss(0, self.params["aim_error"]))
        return puck - (goal - puck).normalized() * 0.5 * MALLET + error


def play(players, rules, sketch):
    goals, attacking, frames = [0, 0], [0.0, 0.0], 0
    if sketch:
        draw_table(sketch, rules)
    for _ in range(rules["rallies"]):
        space, puck = table(rules)
        mallets = [Mallet(space, seat, params) for seat, params in enumerate(players)]
        for frame in range(LONGEST_RALLY * FPS):
            for mallet in mallets:
                mallet.think(frame / FPS, puck)
            for _ in range(STEPS_A_FRAME):
                space.step(1 / FPS / STEPS_A_FRAME)
            puck.velocity = puck.velocity.normalized() * min(puck.velocity.length, 22)
            attacker, scored = int(puck.position.x < 0), abs(puck.position.x) > LENGTH + PUCK
            frames += 1
            attacking[attacker] += 1
            goals[attacker] += scored
            if sketch:
                draw(sketch, puck, mallets, goals, attacker if scored else None)
            if scored:
                break
    metrics = [{"attacking": each, "frames": frames} for each in attacking]
    return {"scores": goals, "seconds": frames / FPS, "metrics": metrics}


def table(rules):
    space, puck = pymunk.Space(), pymunk.Body(1, float("inf"))
    space.damping = 0.8
    puck.velocity = Vec2d(random.choice((-1, 1)) * random.uniform(3, 6), random.uniform(-4, 4))
    _add(space, puck, pymunk.Circle(puck, PUCK))
    for x1, y1, x2, y2 in walls(rules, out=1):
        _add(space, pymunk.Segment(space.static_body, (x1, y1), (x2, y2), 1))
    return space, puck


def walls(rules, out=0):
    """Moved `out` by their own thickness, which keeps a squeezed puck from passing through."""
    x, y, post = LENGTH + out, WIDTH + out, rules["goal_width"] / 2 + out
    sides = [(-x, up * y, x, up * y) for up in (-1, 1)]
    return sides + [(end * x, up * post, end * x, up * y) for end in (-1, 1) for up in (-1, 1)]


def _add(space, *parts):
    parts[-1].elasticity = 0.95
    space.add(*parts)


def draw_table(sketch, rules):
    sketch.view(-LENGTH - 0.8, WIDTH + 0.3, LENGTH + 0.8, -WIDTH - 0.3, FPS)
    sketch.line(0, -WIDTH, 0, WIDTH)
    for wall in walls(rules):
        sketch.line(*wall, ink="text")


def draw(sketch, puck, mallets, goals, scorer):
    sketch.frame()
    sketch.scores(*goals)
    sketch.circle(*puck.position, PUCK, ink="text")
    for seat, mallet in enumerate(mallets):
        sketch.circle(*mallet.body.position, MALLET, seat=seat)
    if scorer is not None:
        sketch.event("Goal", scorer)


PRESSURE = Metric(
    "pressure", "Pressure", count="attacking", per="frames", share=True,
    help="Share of the time that the puck is in the other half.",
)  # fmt: skip

GAME = PythonGame(
    name="air_hockey",
    title="Air hockey",
    help="Two mallets and a puck, on pymunk.",
    roles=(role_of(Params, [PRESSURE]),),
    rules=Rules,
    play=play,
    sources=("game.py",),
)
