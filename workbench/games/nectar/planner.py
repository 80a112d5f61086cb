"""The AI that the article wishes for: it tries placements in its head, and makes the best."""

from collections.abc import Iterator

from workbench.games.nectar.board import NO_TILE, Camp, Placement, State, View, copy_camp, place
from workbench.games.nectar.combat import advance
from workbench.games.nectar.overlay import intention
from workbench.games.nectar.plays import KINDS, NO_PLAY, PLAY_KINDS, random_play
from workbench.games.nectar.rules import COLUMNS, ROWS, TICK_RATE, Rules
from workbench.games.nectar.strategist import Intention, begin
from workbench.games.nectar.tactics import Allegiance, choose_tile, ticks_to_afford
from workbench.model import (
    Number,
    Sprite,
    SteppedBrain,
    Stream,
    Whole,
    below,
    large_kernel,
    to_ticks,
    uniform,
)

_HEALTH_WORTH = 3.0  # This is somewhat more resources than it costs to take a point of health unopposed.


class Params(Allegiance):
    candidates = Whole(8, 1, 64, usual=(1, 24), help="How many placements it tries for each play.")
    horizon = Number(8, 0.1, 60, usual=(0.5, 20), step=0.5, unit="s", help="How far ahead it plays each one.")
    mistake_rate = Number(0, 0, 1, help="The chance that it takes any candidate instead of the best.")


class Plan(Intention):
    tile: int
    tried: int  # It has a bit for each tile.
    imagined: State


@large_kernel
def _think(view: View, rules: Rules, params: Params, plan: Plan, stream: Stream) -> tuple[Placement, int]:
    """It picks a play to save for. The board moves on, so it picks the tile again when it can pay."""
    cost = rules.play_costs[max(0, plan.play)]
    if plan.play == NO_PLAY or view.mine.resources >= cost:
        _choose(view, rules, params, plan, stream)
        cost = rules.play_costs[plan.play]
    if view.mine.resources < cost or plan.tile == NO_TILE:
        return Placement(NO_PLAY, NO_TILE), ticks_to_afford(cost, view.mine)
    play, plan.play = plan.play, NO_PLAY
    return Placement(play, plan.tile), 1


@large_kernel
def _choose(view: View, rules: Rules, params: Params, plan: Plan, stream: Stream) -> None:
    saved_for, best, plan.tried = plan.play, 0.0, 0
    for candidate in range(1 if uniform(stream) < params.mistake_rate else params.candidates):
        play = saved_for
        if play == NO_PLAY:
            play = random_play(params.family, below(stream, len(KINDS)), stream)
        tile = choose_tile(view, PLAY_KINDS[play], stream)
        worth = _lead_after(
            view, rules, Placement(play, tile), to_ticks(params.horizon, TICK_RATE), plan.imagined
        )
        plan.tried |= 1 << tile if tile != NO_TILE else 0
        if candidate == 0 or worth > best:
            best = worth
            plan.play = play
            plan.tile = tile


@large_kernel
def _lead_after(view: View, rules: Rules, placement: Placement, ticks: int, state: State) -> float:
    """How far ahead it would be, in resources, if it bought this on credit and the opponent did nothing."""
    mine, theirs, cost = state.camps[0], state.camps[1], rules.play_costs[placement.play]
    copy_camp(mine, view.mine)
    copy_camp(theirs, view.theirs)
    state.fates[0].dead = state.fates[1].dead = False
    mine.resources += cost
    place(state, rules, 0, placement)
    advance(state, rules, ticks)
    return _worth(mine, rules) - _worth(theirs, rules) - cost


@large_kernel
def _worth(camp: Camp, rules: Rules) -> float:
    """A hurt bug is worth less, and a walker more as it nears the health that it will take."""
    worth = camp.resources + _HEALTH_WORTH * (camp.health if camp.health > 0 else -100)
    for row in range(ROWS):
        lane = camp.lanes[row]
        for number in range(lane.count):
            bug = lane.bugs[number]
            stats = rules.stats[bug.species]
            progress = bug.at / COLUMNS
            full = 0.7 * stats.cost * (1 - progress) + _HEALTH_WORTH * stats.bite * progress
            worth += full * (1 + bug.health / stats.health) / 2
    return worth


def _explain(view: View, rules: Rules, params: Params, plan: Plan, wait: float) -> Iterator[Sprite]:
    if plan.play != NO_PLAY:
        yield intention(view, rules, plan.play, plan.tried, plan.tile, f"Best of {params.candidates}")


PLANNER = SteppedBrain(
    name="planner",
    label="Planner",
    help="Plays a few candidate placements some seconds ahead from what it sees, and takes the best.",
    params=Params,
    memory=Plan,
    heavy=True,
    begin=begin,
    think=_think,
    explain=_explain,
)
