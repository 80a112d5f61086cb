"""A match played a tick at a time, to be watched, changed midway, or played by a person."""

import copy
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

import numpy as np

from workbench.backends.compiled.compilation import available_loop, is_loaded
from workbench.backends.compiled.layout import (
    DRAW,
    SEATS,
    MatchOutcome,
    Records,
    mind_field,
    seatings,
    write_matchup,
)
from workbench.backends.compiled.loop import open_match
from workbench.model.errors import InputError
from workbench.model.jobs import Matchup, Setup
from workbench.model.people import CLICK, Button, Gesture
from workbench.model.presets import Behaviour
from workbench.model.records import clear
from workbench.model.replays import Cue, Script
from workbench.model.scenes import Death, Happening, Scene, Sprite
from workbench.model.states import FOREVER
from workbench.model.stepped import stepped

# Uncompiled, NumPy would warn of the wrap-around that random streams rely on.
_wrapping = np.errstate(over="ignore")


class LiveMatch:
    """Plays match `index` of a run exactly as a batch does, unless it has `cues`.

    A batch jumps from decision to decision, and a jump rounds differently from its single ticks. So `_ahead`
    makes the batch's jumps, and `_shown` follows in single ticks from the start of the last one. What a frame
    shows then does not depend on how it was reached.
    """

    def __init__(self, setup: Setup, index: int = 0) -> None:
        self.game = stepped(setup.game)
        self.setup = setup
        self.index = index
        self.cues: list[Cue] = []
        self._first_setup = setup
        self._shown = _copy(seatings(setup.matchup)[index % 2 :][:1])
        _wrapping(open_match)(self._shown[0], setup.job.seed, index)
        self._open_stock(0)

    @property
    def affordable(self) -> bool:
        """Tells whether playing on is quick enough to do between two frames."""
        in_play = {each.brain for each in self.setup.matchup.players}
        heavy = (brain for role in self.game.roles for brain in role.brains if brain.heavy)
        return is_loaded(self.game) or in_play.isdisjoint(heavy)

    @property
    def tick(self) -> int:
        """Returns how many ticks of this stock have been played."""
        return int(self._shown[0].state.tick)

    @property
    def frame(self) -> int:
        return self.opened_at + self.tick

    @property
    def stock_over(self) -> bool:
        return bool(self._shown[0].stock_over)

    @property
    def over(self) -> bool:
        return bool(self._shown[0].over)

    @property
    def changed(self) -> bool:
        """Tells whether the settings or the players changed midway."""
        return any(isinstance(cue.what, Setup) for cue in self.cues)

    @property
    def outcome(self) -> MatchOutcome:
        outcome: MatchOutcome = self._shown[0].outcome
        return outcome

    @property
    def buttons(self) -> list[Button]:
        """Lists the person's buttons, if one is playing."""
        rules = self.setup.matchup.packed_rules
        return [
            button
            for each in self.setup.matchup.players
            if each.brain.controls
            for button in each.brain.controls.buttons(rules, each.brain.params.pack(each.params))
        ]

    def script(self) -> Script:
        """Returns the script so far. A match that nothing has touched is scripted to its end."""
        whole = self.over or (not self.cues and self.setup.person is None)
        return Script(self._first_setup, self.index, tuple(self.cues), None if whole else self.frame)

    def copy(self) -> Self:
        """It has no `cues`, because a replay makes too many copies for each to carry them."""
        duplicate = copy.copy(self)
        duplicate._shown = _copy(self._shown)
        duplicate._ahead = _copy(self._ahead)
        duplicate.cues = []
        return duplicate

    def play(self, ticks: int = 1) -> None:
        """Plays on, but not past the end of this stock."""
        target = self.tick + ticks
        play_stock = available_loop(self.game).play_stock
        with np.errstate(over="ignore"):
            while (tick := int(self._ahead[0].state.tick)) <= target:
                self._shown = _copy(self._ahead)
                if self.stock_over:
                    return
                play_stock(self._ahead[0], tick + 1, FOREVER)
            for tick in range(self.tick + 1, target + 1):
                play_stock(self._shown[0], tick, tick)

    def next_stock(self) -> None:
        """Finishes this stock and, unless that ends the match, starts the next."""
        self.play(FOREVER)
        if not self.over:
            self._open_stock(self.frame + 1)

    def play_to(self, frame: int) -> None:
        """Plays through as many stocks as it takes, but not past the end of the match."""
        while self.frame < frame and not self.over:
            if self.stock_over:
                self.next_stock()
            else:
                self.play(frame - self.frame)

    def change(self, setup: Setup) -> bool:
        """Carries on under other settings. Returns whether they made the stock start again."""
        before, after = self.setup.matchup, setup.matchup
        self.setup = setup
        if after == before or self.over:
            return False
        self.cues.append(Cue(self.frame, setup))
        write_matchup(self._shown, after)
        if not self.stock_over and (after.tick_limit <= self.tick or interrupts(before, after)):
            self._open_stock(self.frame + 1)
            return True
        for side in range(2):
            if before.players[side].brain is not after.players[side].brain:
                number, seat = self._seat_of(side)
                _wrapping(available_loop(self.game).begin[number])(seat)
                seat.wakes_at += self.tick
        self._ahead = _copy(self._shown)
        return False

    def take_over(self, setup: Setup) -> None:
        """Goes on from a replay. For a person that is a second try, which always counts as a change."""
        self.change(continuing(self.setup.matchup, setup))
        if setup.person is not None and not self.changed:
            self.cues.append(Cue(self.frame, self.setup))

    def gesture(self, button: int, x: float = 0.0, y: float = 0.0) -> None:
        """The person acts in the next tick, as an AI that woke for it would."""
        side = self.setup.person
        gesture = Gesture(button, x, y)
        if side is None or not self._is_possible(side, gesture):
            raise InputError(f"nobody in this match can make {gesture}")
        if not self.stock_over:
            self.cues.append(Cue(self.frame, gesture))
            _, seat = self._seat_of(side)
            hands = seat.minds[mind_field(seat.brain)].memory
            hands.button, hands.x, hands.y = gesture
            seat.wakes_at = self.tick
            self._ahead = _copy(self._shown)

    def happenings_since(self, earlier: "LiveMatch") -> list[Happening]:
        """`earlier` is a copy from the tick before."""
        before, now = earlier._shown[0], self._shown[0]
        return [*self.game.happenings(before.state, now.state, now.rules)] if self.game.happenings else []

    def scene(self, reasons: bool = True) -> Scene:
        match = _copy(self._shown)[0]
        outcome = match.outcome
        sides = int(outcome.swapped), 1 - int(outcome.swapped)
        scores = int(outcome.scores[sides[0]]), int(outcome.scores[sides[1]])
        return Scene(
            stage=self.setup.matchup.stage,
            sprites=tuple(self.game.draw(match.state, match.rules)),
            reasons=tuple(self._reasons(match)) if reasons and not match.stock_over else (),
            sides=sides,
            names=(self.setup.title(sides[0]), self.setup.title(sides[1])),
            scores=scores if match.rules.max_stocks > 1 else None,
            stock=int(outcome.stocks) - int(match.stock_over),
            seconds=self.tick / self.game.tick_rate,
            deaths=tuple(
                Death(seat, self.game.causes[fate.cause], (float(fate.x), float(fate.y)))
                for seat, fate in enumerate(match.state.fates)
                if fate.dead
            ),
            stock_over=bool(match.stock_over),
            match_over=bool(match.over),
            winner=sides[outcome.winner] if match.over and outcome.winner != DRAW else None,
        )

    def _reasons(self, match: Any) -> Iterator[Sprite]:
        for number, name in enumerate(SEATS):
            seat = match[name]
            role = self.game.role(number)
            if explain := role.all_brains[seat.brain].explain:
                clear(seat.seen)
                role.observe(match.state, match.rules, number, seat.seen)
                mind = seat.minds[mind_field(seat.brain)]
                wait = (seat.wakes_at + 1 - match.state.tick) / self.game.tick_rate
                for sprite in explain(seat.seen, match.rules, mind.params, mind.memory, wait):
                    yield replace(sprite, seat=number)

    def _is_possible(self, side: int, gesture: Gesture) -> bool:
        """Compiled code checks no bounds, and gestures also come from files."""
        controls = self.setup.matchup.players[side].brain.controls
        if gesture.button == CLICK:
            return controls is not None and controls.clicks and math.hypot(gesture.x, gesture.y) < 1e6
        return any(gesture.button == each.code for each in self.buttons)

    def _seat_of(self, side: int) -> tuple[int, Any]:
        number = side ^ int(self.outcome.swapped)
        return number, self._shown[0][SEATS[number]]

    def _open_stock(self, frame: int) -> None:
        _wrapping(available_loop(self.game).open_stock)(self._shown[0])
        self._ahead = _copy(self._shown)
        self.opened_at = frame


def interrupts(before: Matchup, after: Matchup) -> bool:
    """Tells whether a stock cannot carry on from the one to the other."""
    return before.stage != after.stage or any(
        _fixed_values(old, new) != _fixed_values(new, old)
        for old, new in zip(before.players, after.players, strict=True)
    )


def continuing(before: Matchup, wanted: Setup) -> Setup:
    """Returns `wanted` without whatever would interrupt a stock that began under `before`."""
    for side, (old, new) in enumerate(zip(before.players, wanted.matchup.players, strict=True)):
        wanted = wanted.with_player(side, new.changed(_fixed_values(old, new)))
    return wanted if wanted.matchup.stage == before.stage else wanted.with_rules(before.rules)


def _fixed_values(player: Behaviour, successor: Behaviour) -> dict[str, object]:
    """Returns the player's values that hold for a whole stock, as far as its successor has them too."""
    parameters = player.brain.params.parameters().items()
    return {
        name: player.params[name] for name, item in parameters if item.restarts and name in successor.params
    }


def _copy(matches: Records) -> Records:
    """Copies the bytes, because NumPy would copy nested records one field at a time."""
    return np.frombuffer(bytearray(matches.tobytes()), matches.dtype)
