"""Tag: a small game with two roles, which uses the parts of the contract that Bump! does not.

A hunter must catch a runner on a line before the runner has lasted long enough.
"""

from typing import NamedTuple

from workbench.model import (
    Circle,
    MatchRules,
    Metric,
    Number,
    Pair,
    Record,
    Settings,
    Sprite,
    Stage,
    SteppedBrain,
    SteppedGame,
    SteppedRole,
    Stock,
    allowed,
    clear,
    kernel,
    kill,
    someone_died,
    uniform,
)

HUNTER, RUNNER = range(2)


class Rules(MatchRules):
    survive_seconds = Number(2, 0.5, 10)
    points_to_win = 3
    max_stocks = 5


class State(Stock):
    x: Pair[float]
    speed: Pair[float]
    moves: Pair[int]


class HunterView(Record):
    gap: float


class RunnerView(Record):
    x: float
    hunter_x: float
    hunter_speed: float


class Stride(NamedTuple):
    direction: float
    effort: float


class Tally(Record):
    moves: int


@kernel
def start(state, rules):
    state.x[HUNTER], state.x[RUNNER] = -4.0, uniform(state.stream, -1.0, 4.0)


@kernel
def advance(state, rules, ticks):
    for tick in range(1, ticks + 1):
        for seat in range(2):
            state.x[seat] = max(-5.0, min(5.0, state.x[seat] + state.speed[seat] / 30))
        if abs(state.x[HUNTER] - state.x[RUNNER]) < 0.5:
            kill(state, RUNNER, 0, state.x[RUNNER], 0.0)
        elif state.tick + tick >= rules.survive_seconds * 30:
            kill(state, HUNTER, 1, state.x[HUNTER], 0.0)
        if someone_died(state):
            return tick
    return ticks


@kernel
def hunter_sees(state, rules, seat, view):
    view.gap = state.x[RUNNER] - state.x[HUNTER]


@kernel
def runner_sees(state, rules, seat, view):
    view.x, view.hunter_x, view.hunter_speed = state.x[RUNNER], state.x[HUNTER], state.speed[HUNTER]


@kernel
def stride(state, rules, seat, action):
    state.speed[seat] = action.direction * min(action.effort, 8.0)
    state.moves[seat] += 1


@kernel
def dash(state, rules, seat, direction):
    if allowed(state, abs(direction) <= 1):
        state.speed[seat] = 2.0 * direction
        state.moves[seat] += 1


@kernel
def count(state, rules, seat, tally):
    tally.moves += state.moves[seat]


class Pace(Settings):
    pace = Number(3.5, 0, 8)


@kernel
def hunt(view, rules, params, memory, stream):
    return Stride(1.0 if view.gap > 0 else -1.0, params.pace * uniform(stream, 0.5, 1.5)), 5


class Imagination(Record):
    state: State


@kernel
def plan(view, rules, params, memory, stream):
    """Rebuilds the state from what it sees, and plays each choice ahead with the game's own functions."""
    best, longest = 0, -1
    for direction in range(-1, 2):
        state = memory.state
        clear(state)
        state.x[RUNNER], state.x[HUNTER], state.speed[HUNTER] = view.x, view.hunter_x, view.hunter_speed
        dash(state, rules, RUNNER, direction)
        lasted = advance(state, rules, 45)
        if lasted > longest:
            best, longest = direction, lasted
    return best, 6


@kernel
def freeze(view, rules, params, memory, stream):
    return 0, 100


GAME = SteppedGame(
    name="tag",
    title="Tag",
    tick_rate=30,
    roles=(
        SteppedRole(
            name="hunter",
            brains=(SteppedBrain(name="hunt", label="Hunt", params=Pace, think=hunt),),
            view=HunterView,
            observe=hunter_sees,
            act=stride,
            own_metrics=(Metric("strides", "Strides", count="moves", per="stocks"),),
        ),
        SteppedRole(
            name="runner",
            brains=(
                SteppedBrain(name="plan", label="Plan", memory=Imagination, think=plan),
                SteppedBrain(name="freeze", label="Freeze", think=freeze),
            ),
            view=RunnerView,
            observe=runner_sees,
            act=dash,
            own_metrics=(Metric("dashes", "Dashes", count="moves", per="stocks"),),
        ),
    ),
    rules=Rules,
    state=State,
    tally=Tally,
    causes=("Caught", "Outlasted"),
    start=start,
    advance=advance,
    count=count,
    stage=lambda rules: Stage(5.5, 1),
    draw=lambda state, rules: [
        Sprite("body", (state.x[seat], 0), (Circle((0, 0), 0.25, "player"),), seat) for seat in range(2)
    ],
)
