"""My game: runners race for coins. Replace `play` with a match of your own game, using any library."""

import cmath
import math
import random
from dataclasses import dataclass
from typing import Any

from workbench.model import Choice, MatchRules, Metric, Number, PythonGame, Settings, Sketch, Whole, role_of

FPS = 30
SPEED = 4.0
REACH = 0.45
TIME_LIMIT = 30


class Params(Settings):
    reaction = Number(0.4, 0.05, 1.5, unit="s", help="How long it keeps to a course before it looks again.")
    wobble = Number(15, 0, 90, unit="°", step=1, help="How far off its course may be.")
    goes_for = Choice(
        "nearest", ("nearest", "safest"), help="The safest is the one that it leads to by most."
    )


class Rules(MatchRules):
    coins = Whole(4, 1, 20, help="So many for each runner, and one more to break a tie.")


@dataclass
class Runner:
    params: dict[str, Any]
    place: complex
    course: complex = 0
    looks_at: float = 0
    coins: int = 0
    metres: float = 0

    def think(self, now: float, coins: list[complex], rivals: list["Runner"]) -> None:
        if now >= self.looks_at:
            caution = 0.5 if self.params["goes_for"] == "safest" else 0
            goal = min(coins, key=lambda coin: abs(coin - self.place) - caution * distance(coin, rivals))
            error = math.radians(random.uniform(-1, 1) * self.params["wobble"])
            angle = math.atan2((goal - self.place).imag, (goal - self.place).real) + error
            self.course = complex(math.cos(angle), math.sin(angle))
            self.looks_at = now + self.params["reaction"] * random.uniform(0.5, 1.5)

    def run(self) -> None:
        self.place += self.course * SPEED / FPS
        self.metres += SPEED / FPS


def distance(coin: complex, runners: list[Runner]) -> float:
    return min(abs(coin - runner.place) for runner in runners)


def play(players: list[dict[str, Any]], rules: dict[str, Any], sketch: Sketch | None) -> dict[str, Any]:
    """One match. `random` and NumPy's global generator are already seeded; ask for `seed` to seed others.

    `players` and the result are by seat. There is a `sketch` only when somebody is watching.
    """
    apart = math.tau / len(players)  # on a ring around the coins, so that no seat is better than another
    runners = [Runner(params, -cmath.rect(4.6, seat * apart)) for seat, params in enumerate(players)]
    count = rules["coins"] * len(players) + 1
    coins = [cmath.rect(4 * random.random() ** 0.5, random.uniform(0, math.tau)) for _ in range(count)]
    if sketch:  # what is drawn before the first frame is the stage
        sketch.view(-7, 5, 7, -5, FPS)
        sketch.rect(-7, -5, 14, 10, ink="floor")
    frame = 0
    while coins and frame < TIME_LIMIT * FPS:
        frame += 1
        for runner in runners:
            runner.think(frame / FPS, coins, [other for other in runners if other is not runner])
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
        "outcome": "timeout" if coins else None,  # without one, the highest score wins
        "scores": [runner.coins for runner in runners],
        "seconds": frame / FPS,
        "metrics": [{"metres": runner.metres, "coins": runner.coins} for runner in runners],
    }


def draw(sketch: Sketch, runners: list[Runner], coins: list[complex]) -> None:
    sketch.frame()
    sketch.scores(*(runner.coins for runner in runners))
    for coin in coins:
        sketch.circle(coin.real, coin.imag, 0.15, ink="#d9b310")
    for seat, runner in enumerate(runners):
        sketch.circle(runner.place.real, runner.place.imag, 0.3, seat=seat)


GAME = PythonGame(
    name="my_game",
    title="My game",
    seats=2,
    roles=(role_of(Params, [Metric("effort", "Run for each coin", count="metres", per="coins", unit="m")]),),
    rules=Rules,
    play=play,
    sources=("*.py",),  # the window reloads the game when one of these is saved
)
