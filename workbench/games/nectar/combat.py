"""A tick of Nectar. In each row every bug first picks its fight, and only then does any die or move."""

from workbench.games.nectar.board import LANE_ROOM, Bug, Camp, Counters, Lane, State
from workbench.games.nectar.bugs import EXPLODE, HARVEST, HEAL, HOP, KILL, PUSH, RALLY, SLOW, TOUCH
from workbench.games.nectar.layout import BOARD_HALF_WIDTH
from workbench.games.nectar.rules import COLUMNS, FASTEST, ROWS, TICK_RATE, Rules
from workbench.model import kernel, kill, large_kernel, overwrite, someone_died

TICK = 1 / TICK_RATE
_BACK_EDGE = 0.1  # A bug that is pushed this far falls off.


@large_kernel
def advance(state: State, rules: Rules, ticks: int) -> int:
    first, second = state.camps[0], state.camps[1]
    for tick in range(ticks):
        for seat in range(2):
            camp = state.camps[seat]
            state.counters[seat].resource_ticks += camp.resources
            camp.resources += camp.income * TICK
            camp.income = rules.income  # Harvesters add theirs as they move.
        for row in range(ROWS):
            if first.lanes[row].count > 0 and second.lanes[row].count > 0:
                for seat in range(2):
                    _fight(state.camps[seat].lanes[row], state.camps[1 - seat], row, rules)
            for seat in range(2):
                if state.camps[seat].lanes[row].count > 0:
                    _move(state.camps[seat], state.camps[1 - seat], state.counters[seat], row, rules)
        for seat in range(2):
            deficit = state.camps[1 - seat].health - state.camps[seat].health
            state.counters[seat].worst_deficit = max(state.counters[seat].worst_deficit, deficit)
            if state.camps[seat].health == 0:
                kill(state, seat, 0, (2 * seat - 1) * BOARD_HALF_WIDTH, 0.0)
        if someone_died(state):
            return tick + 1
    return ticks


@kernel
def _fight(lane: Lane, enemy: Camp, row: int, rules: Rules) -> None:
    foes = enemy.lanes[row]
    for number in range(lane.count):
        bug = lane.bugs[number]
        stats = rules.stats[bug.species]
        nearest, least = -1, stats.reach
        for other in range(foes.count):
            gap = _gap(bug, foes.bugs[other])
            if (gap > -TOUCH) & (gap < least) & (foes.bugs[other].hatches_in == 0):
                nearest, least = other, gap
        if nearest < 0 or bug.hatches_in > 0:
            continue
        target = foes.bugs[nearest]
        bug.engaged = True
        if stats.ability == HOP and bug.hops < stats.power and rules.stats[target.species].speed == 0:
            bug.hop = _emptier_side(enemy, row)
            continue
        target.health -= stats.damage * (1 + lane.rally) * bug.vigour * TICK
        if stats.ability == SLOW:
            target.slowed = max(target.slowed, stats.power)
        elif stats.ability == PUSH:
            target.shove += stats.power * TICK
            bug.shove -= stats.power * TICK
        elif stats.ability == KILL:
            target.health = bug.health = 0.0
        elif stats.ability == EXPLODE:
            bug.health = 0.0
            _explode(bug, foes, stats.power, rules)


@kernel
def _gap(bug: Bug, foe: Bug) -> float:
    """The gap is negative once they have passed each other."""
    return COLUMNS - (bug.at + foe.at)


@kernel
def _emptier_side(enemy: Camp, row: int) -> int:
    """It is towards the middle of the board when both are alike."""
    inwards = 1 if row < ROWS // 2 else -1
    outer = row - inwards
    if 0 <= outer < ROWS and enemy.lanes[outer].count < enemy.lanes[row + inwards].count:
        return -inwards
    return inwards


@kernel
def _explode(bug: Bug, foes: Lane, damage: float, rules: Rules) -> None:
    for number in range(foes.count):
        foe = foes.bugs[number]
        if foe.hatches_in == 0 and abs(_gap(bug, foe)) < rules.blast_radius:
            foe.health -= damage


@kernel
def _move(camp: Camp, enemy: Camp, counters: Counters, row: int, rules: Rules) -> None:
    lane = camp.lanes[row]
    healing = 0.0
    rally = 0.0
    stride = (1 + lane.rally) * TICK
    for number in range(lane.count - 1, -1, -1):  # It goes backwards, so that the last can fill a gap.
        bug = lane.bugs[number]
        stats = rules.stats[bug.species]
        if bug.hatches_in > 0:
            bug.hatches_in -= 1
            continue
        bug.vigour = 1 - bug.slowed
        step = 0.0 if bug.engaged else stats.speed * stride * bug.vigour
        bug.at += max(-FASTEST * TICK, min(FASTEST * TICK, step - bug.shove))
        bug.engaged = False
        bug.slowed = 0.0
        bug.shove = 0.0
        if bug.health <= 0 or bug.at < _BACK_EDGE:
            counters.walkers_lost += stats.speed > 0
        elif bug.at >= COLUMNS:
            taken = min(stats.bite, enemy.health)
            enemy.health -= taken
            counters.damage[bug.species] += taken
            counters.walkers_through += 1
        elif bug.hop == 0 or not _hop(bug, camp.lanes[row + bug.hop]):
            heals = stats.power * (stats.ability == HEAL)
            bug.health = min(stats.health, bug.health + max(0.0, lane.healing - heals) * TICK)
            healing += heals
            rally = max(rally, stats.power * (stats.ability == RALLY))
            camp.income += stats.power * (stats.ability == HARVEST)
            continue
        lane.count -= 1
        overwrite(bug, lane.bugs[lane.count])
    lane.healing, lane.rally = healing, rally


@kernel
def _hop(bug: Bug, lane: Lane) -> bool:
    bug.hop = 0
    bug.hops += 1
    if lane.count == LANE_ROOM:
        return False
    overwrite(lane.bugs[lane.count], bug)
    lane.count += 1
    return True
