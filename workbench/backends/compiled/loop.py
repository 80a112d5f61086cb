"""The match loop. The same functions play batches and the arena, compiled or as plain Python."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workbench.backends.compiled.layout import DRAW, Match, Records, Seat, mind_field
from workbench.model.kernels import kernel
from workbench.model.memos import memoized
from workbench.model.records import clear, local_copy, overwrite
from workbench.model.states import someone_died
from workbench.model.stepped import SteppedGame, SteppedRole
from workbench.model.streams import next_bits, seed_stream

# A planner can think for minutes in one stock, and a cancel must not wait for that.
_GAME_SECONDS_BETWEEN_CANCEL_CHECKS = 5

_Think = Callable[[Seat, Any, Any], tuple[Any, int]]


@dataclass(frozen=True)
class Loop:
    begin: tuple[Callable[[Seat], None], Callable[[Seat], None]]  # Each starts the brain of one seat.
    open_stock: Callable[[Match], None]
    play_stock: Callable[[Match, int, int], None]
    play_matches: Callable[..., tuple[int, int]]


@kernel
def open_match(match: Match, seed: int, index: int) -> None:
    seed_stream(match.stream, seed, index)
    match.first_seat.stream.bits = next_bits(match.stream)
    match.second_seat.stream.bits = next_bits(match.stream)


@memoized
def build_loop(game: SteppedGame) -> Loop:
    # Numba cannot read the attributes of a game, so the kernels close over these.
    start, advance, count = game.start, game.advance, game.count
    mirror = game.seat_mirror
    check_interval = max(1, int(_GAME_SECONDS_BETWEEN_CANCEL_CHECKS * game.tick_rate))
    roles = game.role(0), game.role(1)
    begin_first, think_first = _dispatchers(roles[0], 0)
    begin_second, think_second = (begin_first, think_first) if game.symmetric else _dispatchers(roles[1], 0)
    decide_first, decide_second = _decider(roles[0], 0, think_first), _decider(roles[1], 1, think_second)
    act_first, act_second = roles[0].act, roles[1].act

    @kernel
    def open_stock(match: Match) -> None:
        clear(match.state)
        match.state.stream.bits = next_bits(match.stream)
        match.stock_over = False
        start(match.state, match.rules)
        begin_first(match.first_seat)
        begin_second(match.second_seat)

    @kernel
    def play_stock(match: Match, until: int, cut: int) -> None:
        """Jumps from one decision to the next until tick `until` is reached or passed, or the stock ends.

        No jump goes beyond tick `cut`. Cutting one short can change its rounding, so batches never do.
        """
        state = local_copy(match.state)
        rules = match.rules
        first, second = match.first_seat, match.second_seat
        first_view, second_view = local_copy(first.seen), local_copy(second.seen)
        until, cut = min(until, match.tick_limit), min(cut, match.tick_limit)
        while state.tick < until and not someone_died(state):
            tick = state.tick
            second_is_due = second.wakes_at <= tick
            if second_is_due:  # It decides first and acts last, so both look before either acts.
                action = decide_second(second, second_view, state, rules)
            if first.wakes_at <= tick:
                act_first(state, rules, 0, decide_first(first, first_view, state, rules))
            if second_is_due:
                act_second(state, rules, 1, action)
            state.tick = tick + advance(state, rules, min(first.wakes_at, second.wakes_at, cut) - tick)
            match.state.tick = state.tick  # A trial watches this, to tell where the game broke.
        overwrite(match.state, state)
        if not match.stock_over and (someone_died(state) or state.tick >= match.tick_limit):
            count(match.state, rules, 0, match.outcome.tallies[first.side])
            count(match.state, rules, 1, match.outcome.tallies[second.side])
            _score_stock(match)

    @kernel
    def play_matches(
        seatings: Records, pairs: Records, seed: int, first: int, scratch: Records, cancelled: Records,
        outcomes: Records, stock_ticks: Records, deaths: Records,
    ) -> tuple[int, int]:  # fmt: skip
        """Fills `outcomes`, unless cancelled. Returns how many rows of `stock_ticks` and `deaths` it wrote.

        There are two `seatings` for each entrant. A row of `pairs` says whose A and whose B meet in a match.
        """
        match = scratch[0]
        stocks = dead = 0
        for row in range(len(outcomes)):
            swapped = (first + row) & 1
            overwrite(match, seatings[2 * pairs[row, swapped] + swapped])
            if pairs[row, 0] != pairs[row, 1]:
                overwrite(match.second_seat, seatings[2 * pairs[row, 1 - swapped] + swapped].second_seat)
            open_match(match, seed, first + row)
            while not match.over and not cancelled[0]:
                open_stock(match)
                while not match.stock_over and not cancelled[0]:
                    play_stock(match, match.state.tick + check_interval, match.tick_limit)
                stock_ticks[stocks] = match.state.tick
                dead = _log_deaths(match, stocks, mirror, deaths, dead)
                stocks += 1
            overwrite(outcomes[row], match.outcome)
        return stocks, dead

    return Loop((begin_first, begin_second), open_stock, play_stock, play_matches)


def _decider(role: SteppedRole, number: int, think: _Think) -> Callable[[Seat, Any, Any, Any], Any]:
    observe = role.observe

    @kernel
    def decide(seat: Seat, view: Any, state: Any, rules: Any) -> Any:
        clear(view)
        observe(state, rules, number, view)
        action, wait = think(seat, view, rules)
        seat.wakes_at = state.tick + max(1, wait)
        return action

    return decide


def _dispatchers(role: SteppedRole, number: int) -> tuple[Callable[[Seat], None], _Think]:
    """Makes kernels that call a seat's brain: brain `number` if it is that one, else the next dispatchers.

    All of a role's brains are in one loop, so that changing brain never waits for the compiler.
    """
    field = mind_field(number)
    begin, think = role.all_brains[number].begin, role.all_brains[number].think

    @kernel
    def begin_this(seat: Seat) -> None:
        mind = seat.minds[field]
        seat.wakes_at = begin(mind.params, mind.memory, seat.stream) - 1

    @kernel
    def think_this(seat: Seat, view: Any, rules: Any) -> tuple[Any, int]:
        mind = seat.minds[field]
        return think(view, rules, mind.params, mind.memory, seat.stream)

    if number == len(role.all_brains) - 1:
        return begin_this, think_this
    begin_later, think_later = _dispatchers(role, number + 1)

    @kernel
    def begin_any(seat: Seat) -> None:
        return begin_this(seat) if seat.brain == number else begin_later(seat)

    @kernel
    def think_any(seat: Seat, view: Any, rules: Any) -> tuple[Any, int]:
        return think_this(seat, view, rules) if seat.brain == number else think_later(seat, view, rules)

    return begin_any, think_any


@kernel
def _score_stock(match: Match) -> None:
    outcome = match.outcome
    rules = match.rules
    fates = match.state.fates
    outcome.stocks += 1
    outcome.ticks += match.state.tick
    outcome.refused += match.state.refused
    outcome.timeouts += not someone_died(match.state)
    outcome.scores[match.first_seat.side] += fates[1].dead > fates[0].dead
    outcome.scores[match.second_seat.side] += fates[0].dead > fates[1].dead
    a, b = outcome.scores[0], outcome.scores[1]
    won = max(a, b) >= rules.points_to_win and abs(a - b) >= rules.lead_to_win
    outcome.winner = int(b > a) if won else DRAW
    match.stock_over, match.over = True, won or outcome.stocks >= rules.max_stocks


@kernel
def _log_deaths(match: Match, stock: int, mirror: tuple[int, int], deaths: Records, used: int) -> int:
    swapped = match.outcome.swapped
    flip_x, flip_y = mirror if swapped else (1, 1)
    for seat in range(2):
        # The row is always written and only kept for the dead, which is quicker than guessing who died.
        fate = match.state.fates[seat]
        row = deaths[used]
        # One assignment loads every value before it stores any, which compiles to steadier code.
        row.side, row.cause, row.x, row.y = seat ^ swapped, fate.cause, fate.x * flip_x, fate.y * flip_y
        row.stock = stock
        used += fate.dead
    return used
