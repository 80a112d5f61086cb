"""Waves: one player holds a gate against runners, archers and brutes. The enemies are what is tuned.

The player is a simple simulation. It shoots at whatever is nearest, and misses more at a distance.
"""

import random
from dataclasses import dataclass
from pathlib import Path

from workbench import model as wb

TICK = 0.1
LANE = 20  # Enemies start so many metres from the gate.
HEALTH = 100
RELOAD = 0.5
TIME_LIMIT = 120
KINDS = "runner", "archer", "brute"
INKS = {"runner": "warning", "archer": "#4fb286", "brute": "hazard"}


class Enemies(wb.Settings):
    runner_speed = wb.Number(5, 2, 9, step=0.5, unit="m/s")
    runner_damage = wb.Whole(4, 1, 20, help="The damage of one bite.")
    archer_range = wb.Whole(12, 6, 18, unit="m")
    archer_damage = wb.Whole(6, 1, 20, help="The damage of one arrow. Half of them hit.")
    brute_health = wb.Whole(6, 3, 14, help="How many hits a brute takes.")
    brute_damage = wb.Whole(10, 2, 40, help="The damage of one blow.")


class Rules(wb.MatchRules):
    wave = wb.Whole(4, 1, 10, help="Each wave has more enemies than the last.")
    growth = wb.Number(2, 0.5, 4, step=0.25, help="How many more enemies each wave has.")
    spawn_gap = wb.Number(2, 1, 4, step=0.1, unit="s", help="The mean time between two enemies.")


@dataclass
class Enemy:
    kind: str
    health: int
    speed: float
    reach: float
    pause: float  # It waits so long between two attacks.
    distance: float = LANE
    ready: float = 0


def spawn(kind: str, params: dict) -> Enemy:
    if kind == "runner":
        return Enemy(kind, 1, params["runner_speed"], 1, 0.5)
    if kind == "archer":
        return Enemy(kind, 2, 2, params["archer_range"], 1.5)
    return Enemy(kind, params["brute_health"], 2.5, 1, 1.5)


def play(players: list[dict], rules: dict, sketch: wb.Sketch | None) -> dict:
    (params,) = players
    coming = random.choices(KINDS, k=10 + round(rules["growth"] * rules["wave"]))
    enemies: list[Enemy] = []
    damage = dict.fromkeys(KINDS, 0)
    next_spawn = next_shot = 0.0
    if sketch:
        sketch.view(-3, 5, LANE + 1, -4, fps=round(1 / TICK))
        sketch.line(0, -3, 0, 3)

    def result(outcome: str) -> dict:
        totals = {f"{kind}_damage": dealt for kind, dealt in damage.items()}
        return {"outcome": outcome, "seconds": now, "metrics": {**totals, "damage": sum(damage.values())}}

    for tick in range(1, round(TIME_LIMIT / TICK) + 1):
        now = round(tick * TICK, 1)
        if coming and now >= next_spawn:
            enemies.append(spawn(coming.pop(), params))
            next_spawn = now + random.expovariate(1 / rules["spawn_gap"])
        for enemy in enemies:
            if enemy.distance > enemy.reach:
                enemy.distance -= enemy.speed * TICK
            elif now >= enemy.ready:
                enemy.ready = now + enemy.pause
                if enemy.kind != "archer" or random.random() < 0.5:
                    damage[enemy.kind] += params[f"{enemy.kind}_damage"]
        if enemies and now >= next_shot:
            next_shot = now + RELOAD
            target = min(enemies, key=lambda enemy: enemy.distance)
            target.health -= random.random() < 0.9 - 0.6 * target.distance / LANE
            enemies = [enemy for enemy in enemies if enemy.health]
        health = HEALTH - sum(damage.values())
        if sketch:
            draw(sketch, enemies, health)
        if health <= 0:
            return result("lost")
        if not coming and not enemies:
            return result("won")
    return result("timeout")


def draw(sketch: wb.Sketch, enemies: list[Enemy], health: int) -> None:
    sketch.frame()
    sketch.circle(-1, 0, 0.7, ink="text")
    sketch.text(1, 4, f"Health {max(0, health)}")
    for enemy in enemies:
        size = 0.8 if enemy.kind == "brute" else 0.45
        sketch.circle(enemy.distance, 2 - 2 * KINDS.index(enemy.kind), size, ink=INKS[enemy.kind])


SHARES = [
    wb.Metric(f"{kind}_share", f"Damage by {kind}s", count=f"{kind}_damage", per="damage", share=True)
    for kind in KINDS
]
GAME = wb.PythonGame(
    name="waves",
    title="Waves",
    help="One player holds a gate against runners, archers and brutes.",
    seats=1,
    roles=(wb.role_of(Enemies, [wb.Metric("damage", "Damage taken"), *SHARES], name="enemies"),),
    rules=Rules,
    play=play,
    presets=Path(__file__).parent / "presets",
)
