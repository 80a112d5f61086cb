"""My game: two players race for coins. The first to collect enough wins."""

import math
from collections.abc import Iterator
from typing import Annotated

from workbench import model as wb
from workbench.model import kernel

TICK_RATE = 30
HALF_WIDTH, HALF_HEIGHT, RADIUS = 8.0, 5.0, 0.5
METALS = ("copper", "silver", "gold")  # one coin of each, worth 1, 2 and 3
COINS = len(METALS)
TINTS = wb.Tint("#b4552d", "#c8693f"), wb.Tint("#8b95a5", "#cfd6e0"), wb.Tint("#d4a800", "#ffdf4d")


class Rules(wb.MatchRules):
    speed = wb.Number(5, 1, 12, unit="m/s", help="How fast both players run.")
    goal = wb.Whole(15, 1, 50, help="The worth of coins that wins.")
    stock_limit = 120.0  # seconds, and then it is a draw


class Spot(wb.Record):
    x: float
    y: float


class State(wb.Stock):
    players: wb.Pair[Spot]
    coins: Annotated[wb.Array[Spot], COINS]
    target: wb.Pair[int]  # the coin that each runs to
    wealth: wb.Pair[int]
    turns: wb.Pair[int]


class View(wb.Record):
    """All that a brain can know."""

    me: Spot
    my_distance: Annotated[wb.Array[float], COINS]
    foe_distance: Annotated[wb.Array[float], COINS]


class Tally(wb.Record):
    """One player's totals over a match. Metrics are made of them."""

    wealth: int
    turns: int


# The rules. A kernel is compiled, so it keeps to numbers, tuples and records.


@kernel
def distance(a: Spot, b: Spot) -> float:
    return math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y))


@kernel
def scatter(coin: Spot, stream: wb.Stream) -> None:
    coin.x = wb.uniform(stream, RADIUS - HALF_WIDTH, HALF_WIDTH - RADIUS)
    coin.y = wb.uniform(stream, RADIUS - HALF_HEIGHT, HALF_HEIGHT - RADIUS)


@kernel
def start(state: State, rules: Rules) -> None:
    state.players[0].x, state.players[1].x = -HALF_WIDTH / 2, HALF_WIDTH / 2
    for coin in range(COINS):
        scatter(state.coins[coin], state.stream)


@kernel
def observe(state: State, rules: Rules, seat: int, view: View) -> None:
    wb.overwrite(view.me, state.players[seat])
    for coin in range(COINS):
        view.my_distance[coin] = distance(state.players[seat], state.coins[coin])
        view.foe_distance[coin] = distance(state.players[1 - seat], state.coins[coin])


@kernel
def act(state: State, rules: Rules, seat: int, coin: int) -> None:
    if wb.allowed(state, 0 <= coin < COINS):
        state.turns[seat] += coin != state.target[seat]
        state.target[seat] = coin


@kernel
def advance(state: State, rules: Rules, ticks: int) -> int:
    for tick in range(1, ticks + 1):
        first = wb.below(state.stream, 2)  # so that a dead heat favours neither seat
        for seat in (first, 1 - first):
            me = state.players[seat]
            coin = state.coins[state.target[seat]]
            gap = distance(me, coin)
            if gap > RADIUS:
                stride = rules.speed / TICK_RATE / gap
                me.x, me.y = me.x + (coin.x - me.x) * stride, me.y + (coin.y - me.y) * stride
                continue
            state.wealth[seat] += state.target[seat] + 1
            scatter(coin, state.stream)
            if state.wealth[seat] >= rules.goal:
                wb.kill(state, 1 - seat, 0, state.players[1 - seat].x, state.players[1 - seat].y)
                return tick
    return ticks


@kernel
def count(state: State, rules: Rules, seat: int, tally: Tally) -> None:
    tally.wealth += state.wealth[seat]
    tally.turns += state.turns[seat]


# The AI. Each parameter becomes a control in the window, and something to tune.


class Params(wb.Settings):
    reaction = wb.Number(0.5, 0.05, 2, unit="s", help="The time between decisions.")
    taste = wb.Mix((1, 2, 3), METALS, help="How much it wants each coin.")
    rivalry = wb.Choice("ignore", ("ignore", "avoid", "contest"), help="Of a coin that the foe is nearer to.")
    doubt = wb.Order(METALS, help="Which coins it misjudges most, from most to least.")
    sloppy = wb.Switch("on", help="Whether it misjudges distances at all.")


@kernel
def think(view: View, rules: Rules, params: Params, memory: wb.Record, stream: wb.Stream) -> tuple[int, int]:
    """Returns its action, and how many ticks to wait before it thinks again."""
    best, best_appeal = 0, -1.0
    for rank in range(COINS):
        coin = params.doubt[rank]
        error = params.sloppy * wb.uniform(stream, 0.0, 2.0 * (COINS - rank))
        appeal = params.taste[coin] / (RADIUS + view.my_distance[coin] + error)
        if view.foe_distance[coin] < view.my_distance[coin]:
            appeal *= (1.0, 0.2, 2.0)[params.rivalry]
        if appeal > best_appeal:
            best, best_appeal = coin, appeal
    return best, wb.to_ticks(wb.roughly(stream, params.reaction), TICK_RATE)


@kernel
def obey(
    view: View, rules: Rules, params: wb.Settings, hands: wb.Hands, stream: wb.Stream
) -> tuple[int, int]:
    """A person is one more brain, which each of their keys wakes."""
    return hands.button, wb.FOREVER


# The scene is plain Python.

FACES = [wb.Figure(0.4, (wb.Circle((0, 0), 0.2 + 0.08 * coin, TINTS[coin]),)) for coin in range(COINS)]


def stage(rules: Rules) -> wb.Stage:
    floor = wb.rectangle((-HALF_WIDTH, -HALF_HEIGHT), (HALF_WIDTH, HALF_HEIGHT), "floor")
    return wb.Stage(HALF_WIDTH, HALF_HEIGHT, (floor,))


def draw(state: State, rules: Rules) -> Iterator[wb.Sprite]:
    for number, coin in enumerate(state.coins):
        yield wb.Sprite(METALS[number], (coin.x, coin.y), (FACES[number],), about=METALS[number])
    for seat, me in enumerate(state.players):
        shapes = wb.Circle((0, 0), RADIUS, "player"), wb.Label((0, 0.9), str(state.wealth[seat]), "text")
        yield wb.Sprite("player", (me.x, me.y), shapes, seat, trail=RADIUS)


def explain(view: View, rules: Rules, params: Params, memory: wb.Record, wait: float) -> list[wb.Sprite]:
    countdown = wb.Dial((0, 0), 1.3 * RADIUS, min(1.0, wait / params.reaction), "player")
    return [wb.Sprite("countdown", (view.me.x, view.me.y), (countdown,))]


COLLECTOR = wb.SteppedBrain(name="collector", label="Collector", params=Params, think=think, explain=explain)
BUTTONS = [wb.Button(coin, METALS[coin].title(), (str(coin + 1),), FACES[coin]) for coin in range(COINS)]
CONTROLS = wb.Controls("Choose the coin to run to. They are worth 1, 2 and 3.", lambda rules, params: BUTTONS)
PERSON = wb.SteppedBrain(
    name="person", label="Person", controls=CONTROLS, memory=wb.Hands, begin=wb.await_gesture, think=obey
)
METRICS = (
    wb.Metric("wealth", "Wealth", help="The worth of the coins collected in a match."),
    wb.Metric("turns_per_second", "Changes of mind", count="turns", per="seconds", unit="/s"),
)
GAME = wb.SteppedGame(
    name="my_game",
    title="My game",
    tick_rate=TICK_RATE,
    roles=(
        wb.SteppedRole(
            brains=(COLLECTOR,), view=View, observe=observe, act=act, own_metrics=METRICS, person=PERSON
        ),
    ),
    rules=Rules,
    state=State,
    tally=Tally,
    causes=("Outraced",),
    start=start,
    advance=advance,
    count=count,
    stage=stage,
    draw=draw,
)
