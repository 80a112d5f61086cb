"""My game: two runners race for coins. Replace `play` with a match of your own game, using any library."""

import math
import random
from dataclasses import dataclass
from typing import Any

from workbench.model import Choice, MatchRules, Metric, Number, PythonGame, Settings, Sketch, Whole, role_of

FPS = 30
SPEED = 4.0
REACH = 0.45


class Params(Settings):
    reaction = Number(0.4, 0.05, 1.5, unit="s", help="How long it keeps to a course before it looks again.")
    wobble = Number(15, 0, 90, unit="°", step=1, help="How far off its course may be.")
    goes_for = Choice(
        "nearest", ("nearest", "safest"), help="The safest is the one that it leads to by most."
    )


class Rules(MatchRules):
    coins = Whole(9, 1, 40)


@dataclass
class Runner:
    params: dict[str, Any]
    place: complex
    course: complex = 0
    looks_at: float = 0
    coins: int = 0
    metres: float = 0

    def think(self, now: float, coins: list[complex], rival: "Runner") -> None:
        if now >= self.looks_at:
            caution = 0.5 if self.params["goes_for"] == "safest" else 0
            goal = min(coins, key=lambda coin: abs(coin - self.place) - caution * abs(coin - rival.place))
            error = math.radians(random.uniform(-1, 1) * self.params["wobble"])
            angle = math.atan2((goal - self.place).imag, (goal - self.place).real) + error
            self.course = complex(math.cos(angle), math.sin(angle))
            self.looks_at = now + self.params["reaction"] * random.uniform(0.5, 1.5)

    def run(self) -> None:
        self.place += self.course * SPEED / FPS
        self.metres += SPEED / FPS


def play(players: list[dict[str, Any]], rules: dict[str, Any], sketch: Sketch | None) -> dict[str, Any]:
    """One match. `random` and NumPy's global generator are already seeded; ask for `seed` to seed others.

    `players` and the result are by seat. There is a `sketch` only when somebody is watching.
    """
    runners = [Runner(params, x) for params, x in zip(players, (-6, 6), strict=True)]
    coins = [complex(random.uniform(-5, 5), random.uniform(-4, 4)) for _ in range(rules["coins"])]
    if sketch:  # what is drawn before the first frame is the stage
        sketch.view(-7, 5, 7, -5, FPS)
        sketch.rect(-7, -5, 14, 10, ink="floor")
    frame = 0
    while coins and frame < 30 * FPS:
        frame += 1
        for runner, rival in runners, runners[::-1]:
            runner.think(frame / FPS, coins, rival)
        for runner in runners:
            runner.run()
        for coin in list(coins):
            nearest = min(runners, key=lambda runner: abs(coin - runner.place))
            if abs(coin - nearest.place) < REACH:
                coins.remove(coin)
                nearest.coins += 1
        if sketch:
            draw(sketch, runners, coins)
    return {
        "scores": [runner.coins for runner in runners],
        "seconds": frame / FPS,
        "metrics": [{"metres": runner.metres, "coins": runner.coins} for runner in runners],
    }


def draw(sketch: Sketch, runners: list[Runner], coins: list[complex]) -> None:
    sketch.frame()
    sketch.scores(runners[0].coins, runners[1].coins)
    for coin in coins:
        sketch.circle(coin.real, coin.imag, 0.15, ink="#d9b310")
    for seat, runner in enumerate(runners):
        sketch.circle(runner.place.real, runner.place.imag, 0.3, seat=seat)


GAME = PythonGame(
    name="my_game",
    title="My game",
    roles=(role_of(Params, [Metric("effort", "Run for each coin", count="metres", per="coins", unit="m")]),),
    rules=Rules,
    play=play,
    sources=("*.py",),  # the window reloads the game when one of these is saved
)
