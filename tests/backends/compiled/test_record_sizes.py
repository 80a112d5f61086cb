"""The engine keeps small records in registers and large ones in memory. Play must not tell which."""

from typing import Annotated

import pytest

import workbench
from workbench import model as wb
from workbench.backends.compiled import compilation

THOUGHTS = 10


class Tally(wb.Record):
    stale: int
    alarms: int
    truths: int


def game_of(padding):
    class State(wb.Stock):
        stale: wb.Pair[int]
        alarms: wb.Pair[int]
        truths: int
        unused: Annotated[wb.Array[float], padding]

    class View(wb.Record):
        alarm: int
        scribble: int
        unused: Annotated[wb.Array[float], padding]

    metrics = tuple(wb.Metric(name, name) for name in Tally.fields())
    brain = wb.SteppedBrain(name="guard", label="Guard", think=think, explain=explain)
    role = wb.SteppedRole(brains=(brain,), view=View, observe=observe, act=act, own_metrics=metrics)
    rules = type("Rules", (wb.MatchRules,), {"stock_limit": float(THOUGHTS)})
    return wb.SteppedGame(
        name="sizes", title="Sizes", tick_rate=1, roles=(role,), rules=rules, state=State, tally=Tally,
        start=start, advance=advance, count=count, draw=lambda state, rules: [],
    )  # fmt: skip


@wb.kernel
def start(state, rules):
    state.truths = (state.tick == 0) + (state.refused == 0)  # NumPy would add these as `or`


@wb.kernel
def observe(state, rules, seat, view):
    if state.tick == 3:
        view.alarm = 1


@wb.kernel
def think(view, rules, params, memory, stream):
    seen = view.scribble, view.alarm
    view.scribble = 1
    return seen, 1


def explain(view, rules, params, memory, wait):
    return [wb.Sprite("seen", (0, 0), (wb.Label((0, 0), f"{view.scribble} {view.alarm}", "text"),))]


@wb.kernel
def act(state, rules, seat, seen):
    state.stale[seat] += seen[0]
    state.alarms[seat] += seen[1]


@wb.kernel
def advance(state, rules, ticks):
    return ticks


@wb.kernel
def count(state, rules, seat, tally):
    tally.stale += state.stale[seat]
    tally.alarms += state.alarms[seat]
    tally.truths += state.truths
    wb.kill(state, 1, 0, 0.0, 0.0)


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("padding", [1, 500])
def test_every_look_starts_blank_and_count_may_end_the_stock(padding, compiled, monkeypatch):
    monkeypatch.setattr(compilation, "_compiling", compiled)
    game = game_of(padding)
    if compiled:
        compilation.compile_unvetted(game)
    result = workbench.run(game, matches=1)
    assert (result.metrics["stale"].value, result.metrics["alarms"].value, result.wins) == (0, 1, 1)

    match, labels = workbench.watch(workbench.set_up(game)), []
    for _ in range(5):
        match.play()
        labels.append(match.scene().reasons[0].shapes[0].text)
    assert labels == ["0 0", "0 0", "0 1", "0 0", "0 0"]
    match.next_stock()
    if compiled:
        assert match.outcome.tallies[0].truths == result.metrics["truths"].value == 2
