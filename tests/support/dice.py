"""A tiny stepped game to break. `Rules.fault` is not compiled in, so all its faults share one cache."""

from workbench import model as wb

SOUND, INDEX, ENDLESS, NO_TICKS, TOO_MANY_TICKS, CAUSE, ILLEGAL, NAN, BIAS, FIXED, DEAF, NO_END = range(12)


class Rules(wb.MatchRules):
    fault: int = SOUND
    stock_limit = 1.0


class State(wb.Stock):
    rolls: wb.Pair[float]


class Tally(wb.Record):
    pips: float


class Thrower(wb.Settings):
    skill = wb.Number(0.5, 0, 1)


@wb.kernel
def start(state, rules):
    pass


@wb.kernel
def observe(state, rules, seat, view):
    pass


@wb.kernel
def luck(stream):
    return wb.uniform(stream)


@wb.kernel
def think(view, rules, params, memory, stream):
    roll = 0.5 if rules.fault == FIXED else luck(stream)
    while rules.fault == ENDLESS and roll < 0.1:
        roll = roll * roll
    return roll + params.skill * (rules.fault != DEAF), 5


@wb.kernel
def act(state, rules, seat, roll):
    if wb.allowed(state, rules.fault != ILLEGAL or roll < 1.5):
        state.rolls[seat + (rules.fault == INDEX and roll > 1.5)] += roll + (
            rules.fault == BIAS and seat == 0
        )


@wb.kernel
def advance(state, rules, ticks):
    if state.tick >= 20 and rules.fault != NO_END:
        wb.kill(state, int(state.rolls[0] > state.rolls[1]), int(rules.fault == CAUSE), 0.0, 0.0)
    return 0 if rules.fault == NO_TICKS else ticks + (rules.fault == TOO_MANY_TICKS)


@wb.kernel
def count(state, rules, seat, tally):
    tally.pips += state.rolls[seat] / (rules.fault != NAN)


def draw(state, rules):
    return [wb.Sprite("die", (0, 0), (wb.Label((0, 0), str(state.rolls[0]), "text"),))]


BRAINS = (wb.SteppedBrain(name="thrower", label="Thrower", params=Thrower, think=think),)
METRICS = (wb.Metric("pips", "Pips"),)
GAME = wb.SteppedGame(
    name="dice",
    title="Dice",
    roles=(wb.SteppedRole(brains=BRAINS, view=wb.Record, observe=observe, act=act, own_metrics=METRICS),),
    rules=Rules,
    state=State,
    tally=Tally,
    start=start,
    advance=advance,
    count=count,
    draw=draw,
)
