"""Crossing: a turret shoots at a runner who must cross its field. The turret is the AI to tune."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from workbench import model as wb
from workbench.model import kernel

TICK_RATE = 30
TURRET, RUNNER = range(2)  # their seats
SHOT, OVERRUN = range(2)  # the causes of death
TURRET_X, FINISH_X, START_X, HALF_HEIGHT, RADIUS = 9.0, 5.0, -9.0, 4.0, 0.45


class Rules(wb.MatchRules):
    run_speed = wb.Number(3, 1, 8, unit="m/s", help="Forwards, and also sideways.")
    shell_speed = wb.Number(11, 5, 30, unit="m/s")
    points_to_win = 3
    max_stocks = 5


class Body(wb.Record):
    x: float
    y: float
    vx: float
    vy: float


class Field(wb.Record):
    """Both roles see everything."""

    runner: Body
    shell: Body
    flying: bool


class State(wb.Stock):
    field: Field
    shots: int
    swerves: int


class Tally(wb.Record):
    shots: int
    hits: int
    swerves: int


class Shot(NamedTuple):
    """The turret's action. The runner's is -1, 0 or 1: down, straight on or up."""

    fire: bool
    y: float  # where the shell is to cross the runner's path


@kernel
def start(state: State, rules: Rules) -> None:
    runner = state.field.runner
    runner.x, runner.y, runner.vx = START_X, wb.uniform(state.stream, -2.0, 2.0), rules.run_speed


@kernel
def observe(state: State, rules: Rules, seat: int, view: Field) -> None:
    wb.overwrite(view, state.field)


@kernel
def flight_seconds(runner: Body, rules: Rules) -> float:
    return (TURRET_X - runner.x) / (rules.shell_speed + runner.vx)


@kernel
def shoot(state: State, rules: Rules, seat: int, shot: Shot) -> None:
    field, shell = state.field, state.field.shell
    if shot.fire and wb.allowed(state, not field.flying):
        shell.x, shell.y = TURRET_X, 0.0
        shell.vx, shell.vy = -rules.shell_speed, shot.y / flight_seconds(field.runner, rules)
        field.flying = True
        state.shots += 1


@kernel
def steer(state: State, rules: Rules, seat: int, heading: int) -> None:
    if wb.allowed(state, -1 <= heading <= 1):
        state.swerves += heading * rules.run_speed != state.field.runner.vy
        state.field.runner.vy = heading * rules.run_speed


@kernel
def move(body: Body) -> None:
    body.x += body.vx / TICK_RATE
    body.y += body.vy / TICK_RATE


@kernel
def advance(state: State, rules: Rules, ticks: int) -> int:
    field, runner, shell = state.field, state.field.runner, state.field.shell
    for tick in range(1, ticks + 1):
        move(runner)
        runner.y = max(RADIUS - HALF_HEIGHT, min(HALF_HEIGHT - RADIUS, runner.y))
        if field.flying:
            move(shell)
            field.flying = shell.x > runner.x
            if not field.flying and abs(shell.y - runner.y) < RADIUS:
                wb.kill(state, RUNNER, SHOT, runner.x, runner.y)
                return tick
        if runner.x >= FINISH_X:
            wb.kill(state, TURRET, OVERRUN, TURRET_X, 0.0)
            return tick
    return ticks


@kernel
def count(state: State, rules: Rules, seat: int, tally: Tally) -> None:
    tally.shots += state.shots
    tally.hits += state.fates[RUNNER].dead
    tally.swerves += state.swerves


class Gunner(wb.Settings):
    lead = wb.Number(0.5, 0, 1, help="How far it aims towards where the runner is heading.")
    spread = wb.Number(1, 0, 4, unit="m", help="The most that its aim is off.")
    patience = wb.Number(0.5, 0.1, 2, unit="s", help="The time between looks for a chance to fire.")


@kernel
def aim(view: Field, rules: Rules, params: Gunner) -> float:
    ahead = view.runner.y + params.lead * view.runner.vy * flight_seconds(view.runner, rules)
    return max(-HALF_HEIGHT, min(HALF_HEIGHT, ahead))


@kernel
def gun(view: Field, rules: Rules, params: Gunner, memory: wb.Record, stream: wb.Stream) -> tuple[Shot, int]:
    y = aim(view, rules, params) + wb.uniform(stream, -params.spread, params.spread)
    return Shot(not view.flying, y), wb.to_ticks(params.patience, TICK_RATE)


def show_aim(view: Field, rules: Rules, params: Gunner, memory: wb.Record, wait: float) -> list[wb.Sprite]:
    bracket = wb.Line((0, -params.spread), (0, params.spread), "player")
    return [wb.Sprite("aim", (view.runner.x + 2 * RADIUS, aim(view, rules, params)), (bracket,))]


class Dodger(wb.Settings):
    reaction = wb.Number(0.45, 0.1, 1.5, unit="s", help="The time between decisions.")
    alertness = wb.Number(0.5, 0, 1, help="The chance that it notices a shell.")


@kernel
def dodge(view: Field, rules: Rules, params: Dodger, memory: wb.Record, stream: wb.Stream) -> tuple[int, int]:
    heading, runner, shell = wb.below(stream, 3) - 1, view.runner, view.shell
    if view.flying and wb.uniform(stream) < params.alertness:
        impact = shell.y + shell.vy * (shell.x - runner.x) / (runner.vx - shell.vx)
        heading = 1 if runner.y > impact else -1
    return heading, wb.to_ticks(wb.roughly(stream, params.reaction), TICK_RATE)


@kernel
def obey(
    view: Field, rules: Rules, params: wb.Settings, hands: wb.Hands, stream: wb.Stream
) -> tuple[int, int]:
    return hands.button - 1, wb.FOREVER


def stage(rules: Rules) -> wb.Stage:
    floor = wb.rectangle((-10, -HALF_HEIGHT), (10, HALF_HEIGHT), "floor")
    finish = wb.Line((FINISH_X, -HALF_HEIGHT), (FINISH_X, HALF_HEIGHT), "marking")
    return wb.Stage(10, HALF_HEIGHT, (floor, finish))


def draw(state: State, rules: Rules) -> Iterator[wb.Sprite]:
    runner, shell = state.field.runner, state.field.shell
    yield wb.Sprite("turret", (TURRET_X, 0), (wb.rectangle((-0.5, -0.5), (0.5, 0.5), "player"),), TURRET)
    yield wb.Sprite("runner", (runner.x, runner.y), (wb.Circle((0, 0), RADIUS, "player"),), RUNNER, RADIUS)
    if state.field.flying and abs(shell.y) < HALF_HEIGHT:
        yield wb.Sprite(f"shell {state.shots}", (shell.x, shell.y), (wb.Circle((0, 0), 0.15, "hazard"),))


def happenings(before: State, after: State, rules: Rules) -> list[wb.Happening]:
    return [wb.Happening("Shot", TURRET)] * int(after.shots - before.shots)


KEYS = (
    wb.Button(0, "Down", ("Down", "S")),
    wb.Button(1, "Straight on", ("Right", "D")),
    wb.Button(2, "Up", ("Up", "W")),
)
PERSON = wb.SteppedBrain(
    name="person",
    label="Person",
    controls=wb.Controls("Steer with Up, Down and Right, and reach the line.", lambda rules, params: KEYS),
    memory=wb.Hands,
    begin=wb.await_gesture,
    think=obey,
)
GAME = wb.SteppedGame(
    name="crossing",
    title="Crossing",
    help="A turret shoots at a runner who must cross its field.",
    tick_rate=TICK_RATE,
    roles=(
        wb.SteppedRole(
            name="turret",
            brains=(
                wb.SteppedBrain(name="gunner", label="Gunner", params=Gunner, think=gun, explain=show_aim),
            ),
            view=Field,
            observe=observe,
            act=shoot,
            own_metrics=(
                wb.Metric("accuracy", "Accuracy", count="hits", per="shots", share=True),
                wb.Metric("shots_per_second", "Shots", count="shots", per="seconds", unit="/s"),
            ),
        ),
        wb.SteppedRole(
            name="runner",
            brains=(wb.SteppedBrain(name="dodger", label="Dodger", params=Dodger, think=dodge),),
            person=PERSON,
            view=Field,
            observe=observe,
            act=steer,
            own_metrics=(wb.Metric("swerves", "Swerves", per="stocks"),),
        ),
    ),
    rules=Rules,
    state=State,
    tally=Tally,
    causes=("Shot", "Overrun"),
    start=start,
    advance=advance,
    count=count,
    stage=stage,
    draw=draw,
    happenings=happenings,
    headline=("win_rate", "accuracy"),
    plots=(wb.WinRate(), wb.StockLengths(), wb.FinalScores(), wb.DeathMap()),
    presets=Path(__file__).parent / "presets",
    opening=("medium", "regular"),
)
