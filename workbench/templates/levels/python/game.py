"""My game: the player gathers coins while a guard gives chase. Replace `play` with your own game's match."""

import random
from typing import Any

from workbench.model import MatchRules, Metric, Number, PythonGame, Settings, Sketch, Whole, role_of

FPS = 30
PLAYER_SPEED = 3.0
WARY_WITHIN = 2.0
REACH = 0.5
TIME_LIMIT = 60


class Guard(Settings):
    speed = Number(2.2, 1, 5, unit="m/s", step=0.1)
    reaction = Number(0.7, 0.1, 1.5, unit="s", step=0.05, help="How long it keeps to a course.")


class Rules(MatchRules):
    coins = Whole(8, 1, 40)


def direction(start: complex, goal: complex) -> complex:
    return (goal - start) / (abs(goal - start) or 1)


def bot(player: complex, guard: complex, coins: list[complex]) -> complex:
    """Stands in for the person: it runs for the nearest coin, and swerves when the guard is near."""
    goal = min(coins, key=lambda coin: abs(coin - player))
    fear = max(0, 2 - 2 * abs(player - guard) / WARY_WITHIN)
    return direction(0, direction(player, goal) + fear * direction(guard, player))


def play(players: list[dict[str, Any]], rules: dict[str, Any], sketch: Sketch | None) -> dict[str, Any]:
    """One match. `random` and NumPy's global generator are already seeded; ask for `seed` to seed others.

    `players` has the parameters of the only seat. There is a `sketch` only when somebody is watching.
    """
    (params,) = players
    player, guard, course = -6 + 0j, 6 + 0j, 0j
    looks_at = 0.0
    coins = [complex(random.uniform(-5, 5), random.uniform(-4, 4)) for _ in range(rules["coins"])]
    if sketch:  # what is drawn before the first frame is the stage
        sketch.view(-7, 5, 7, -5, FPS)
        sketch.rect(-7, -5, 14, 10, ink="floor")
    outcome = "timeout"
    for frame in range(1, TIME_LIMIT * FPS + 1):
        now = frame / FPS
        if now >= looks_at:
            course = direction(guard, player)
            looks_at = now + params["reaction"] * random.uniform(0.5, 1.5)
        guard += course * params["speed"] / FPS
        player += bot(player, guard, coins) * PLAYER_SPEED / FPS
        coins = [coin for coin in coins if abs(coin - player) > REACH]
        if sketch:
            draw(sketch, player, guard, coins)
        if not coins or abs(player - guard) < 2 * REACH:
            outcome = "lost" if coins else "won"
            break
    return {"outcome": outcome, "seconds": now, "metrics": {"coins": rules["coins"] - len(coins)}}


def draw(sketch: Sketch, player: complex, guard: complex, coins: list[complex]) -> None:
    sketch.frame()
    for coin in coins:
        sketch.circle(coin.real, coin.imag, 0.15, ink="#d9b310")
    sketch.circle(player.real, player.imag, 0.4, ink="text")
    sketch.circle(guard.real, guard.imag, 0.6, seat=0)  # in the colour of its sliders


GAME = PythonGame(
    name="my_game",
    title="My game",
    seats=1,
    roles=(role_of(Guard, [Metric("coins", "Coins taken")], name="enemy"),),
    rules=Rules,
    play=play,
    sources=("*.py",),  # the window reloads the game when one of these is saved
)
