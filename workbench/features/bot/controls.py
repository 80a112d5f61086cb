"""Finds out what each input does, by trying it.

Each trial is the start of one and the same match. So what an input does is how its trial differs from the
one in which nothing is pressed. Points on the plane are complex numbers.
"""

import cmath
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from workbench.features.bot.practice import Attempt, Exercise, Lesson, Practice

_MOUSE_MOVES = "MOUSE_LEFT", "MOUSE_RIGHT", "MOUSE_UP", "MOUSE_DOWN"
_WAITS = 0.2, 1, 2.5, 6  # The player may be let loose only after a countdown.
_HOLD = 0.6
_AFTER = 0.6
_TAP_GAP = 0.25
_STEADY = 0.2  # A move keeps its speed for so long, and a dash does not.
_SLOWEST = 0.03  # In screens a second, anything slower is no movement.
_SLOWEST_JUMP = 0.3
_FEWEST_STEPS = 6
_LEAST_SPIN = 0.5
_GOLDEN_ANGLE = 2.4  # Pointing moves on by this in each trial, so that it agrees with nothing else.


class _Trace:
    """Says how the player moved in one trial."""

    def __init__(self, attempt: Attempt) -> None:
        times, x, y, heading = np.array(attempt.notes["trace"] or [[0] * 4], float).T
        self.times = times[1:]
        self.heading = np.unwrap(heading)[1:]
        self.velocity = np.diff(x + 1j * y) / np.diff(times)
        self.shots: list[dict[str, Any]] = attempt.notes["shots"]
        self.paused: bool = attempt.notes["paused"]
        self.sight: float = attempt.notes["sight"]

    @property
    def step(self) -> float:
        return float(np.median(np.diff(self.times)))

    def during(self, start: float, end: float) -> Any:
        return self.velocity[(start < self.times) & (self.times <= end)]

    def heading_at(self, time: float) -> float:
        return float(np.interp(time, self.times, self.heading)) if len(self.times) else 0


class Move(NamedTuple):
    inputs: tuple[str, ...] = ()
    push: complex = 0  # The player's velocity tends to this. If it steers, that is relative to its heading.
    spin: float = 0
    lag: float = 0  # It takes about so long to get up to speed.


class _Shot(NamedTuple):
    kind: str
    velocity: complex
    references: dict[str, float]  # It may have been aimed by any of these angles.


@dataclass
class InputEffects:
    inputs: list[str] = field(default_factory=list)  # These are safe to press.
    moves: list[Move] = field(default_factory=list)
    turns: list[Move] = field(default_factory=list)
    jump: dict[str, Any] | None = None
    runs: float = 0  # The player goes forward at this speed by itself.
    shots: dict[str, list[_Shot]] = field(
        default_factory=dict
    )  # They go by the input that fires them, or "".

    @property
    def buttons(self) -> list[str]:
        """They do something other than move the player, or nothing that could be seen."""
        taken = {each.inputs[0] for each in (*self.moves, *self.turns)} | {(self.jump or {}).get("input")}
        return [each for each in self.inputs if each not in taken]

    @property
    def own_kinds(self) -> set[str]:
        return {shot.kind for input, shots in self.shots.items() if input for shot in shots}

    @property
    def does_anything(self) -> bool:
        return bool(self.moves or self.turns or self.jump or any(self.shots))

    def to_lesson(self) -> Lesson:
        speeds = [abs(each.push) for each in self.moves] or [abs(self.jump["speed"]) if self.jump else 1]
        moves = [
            {"inputs": each.inputs, "push": [each.push.real, each.push.imag], "spin": each.spin}
            for each in self._combinations()
        ]
        motion = {
            "moves": moves,
            "speed": median(speeds),
            "lag": max(0.01, median([each.lag for each in self.moves] or [0])),
            "steers": bool(self.turns),
            "runs": bool(self.runs),
            "jump": self.jump,
        }
        return {"inputs": self.inputs, "motion": motion, "aim": self._aim()}

    def _combinations(self) -> Iterator[Move]:
        if self.turns:
            for turn, move in product([Move(), *self.turns], [Move(), *self.moves]):
                yield Move(turn.inputs + move.inputs, move.push, turn.spin)
            return
        yield from (Move(), *self.moves)
        for one, other in combinations(self.moves, 2):
            if abs(math.cos(cmath.phase(one.push / other.push))) < 0.7:
                diagonal = one.push + other.push
                yield Move(one.inputs + other.inputs, diagonal / abs(diagonal) * abs(one.push))

    def _aim(self) -> dict[str, Any]:
        """The shots follow the reference to which their angle varies least. A tie goes to the earlier one."""
        fired = [shot for input, shots in self.shots.items() if input for shot in shots]
        shots = [each for each in fired or self.shots.get("", []) if each.velocity]
        means = {
            name: sum(
                cmath.rect(1, cmath.phase(each.velocity) - each.references.get(name, 0)) for each in shots
            )
            for name in (("mouse", "heading", "fixed") if self.turns else ("fixed", "mouse", "move"))
        }
        best = max(map(abs, means.values()))
        if best <= (0 if fired else max(2, 0.9 * len(shots))):  # A gun that fires by itself may also aim so.
            return {"by": "", "offset": 0, "speed": 0}
        by = next(name for name, mean in means.items() if abs(mean) > 0.95 * best)
        return {
            "by": by,
            "offset": cmath.phase(means[by]),
            "speed": median(abs(each.velocity) for each in shots),
        }


def find_controls(practice: Practice, inputs: Sequence[str]) -> InputEffects:
    """`inputs` are those that the game's code asks about in play."""
    for wait in _WAITS:
        if (controls := _Trials(practice, wait).controls(inputs)).does_anything:
            break
    return controls


class _Trials:
    def __init__(self, practice: Practice, wait: float) -> None:
        self._practice = practice
        self._wait = wait
        self._found = InputEffects()
        self._steers_by_mouse = False  # Then pointing anywhere after the start would move the player.

    def controls(self, inputs: Sequence[str]) -> InputEffects:
        found = self._found
        if self._is_landing():
            return found
        self._try([Move()], inputs)
        if not (found.moves or found.turns or found.jump):
            self._steers_by_mouse = True
            self._try([Move()], _MOUSE_MOVES)
            found.inputs = [each for each in found.inputs if each not in {*_MOUSE_MOVES} & {*found.buttons}]
        # After a move, the player has room to go back, and faces another way.
        if leads := found.moves + found.turns:
            self._try(leads, found.buttons)
        if found.jump:
            found.jump["flies"] = self._flies(found.jump)
        found.runs = 0 if found.moves else found.runs
        return found

    def _is_landing(self) -> bool:
        """A player that begins in the air cannot jump yet, or only less well."""
        (idle,) = self._play([[(0, ()), (self._wait + _HOLD, ())]], [0])
        if not idle or not len(falling := idle.during(self._wait, self._wait + _HOLD + _AFTER).imag):
            return False
        return bool(falling[:3].any() and not falling[-3:].any())

    def _try(self, leads: Sequence[Move], inputs: Sequence[str]) -> None:
        """Holds each input after each of the `leads`, and also nothing."""
        start = self._wait + (_HOLD if leads[0].inputs else 0)
        trials = list(product(leads, [(), *((each,) for each in inputs)]))
        pointings = [leads.index(lead) * _GOLDEN_ANGLE + 1 + bool(lead.inputs) for lead, _ in trials]
        scripts = [
            [(0, ()), (self._wait, lead.inputs), (start, held), (start + _HOLD, ())] for lead, held in trials
        ]
        traces = dict(zip(trials, self._play(scripts, pointings), strict=True))
        # A jump is looked for first, since it changes what the other trials mean.
        for (lead, held), trace in traces.items():
            if held and trace and (idle := traces[lead, ()]) and not self._found.jump:
                self._note_jump(held[0], trace, idle, start)
        for ((lead, held), trace), pointing in zip(traces.items(), pointings, strict=True):
            idle = traces[lead, ()]
            if not (trace and idle):
                continue
            if not held and not lead.inputs and len(drift := idle.during(start, start + _HOLD)):
                speed = float(np.median(drift.real))
                self._found.runs = speed if abs(speed) > _SLOWEST * idle.sight else 0
            references = {"fixed": 0.0, "mouse": pointing}
            references |= {"move": cmath.phase(lead.push)} if lead.inputs else {}
            if not held:
                self._note_shots("", trace, [], references)
            elif idle.paused or not trace.paused:
                self._note_shots(held[0], trace, idle.shots, references)
                self._note_motion(held[0], trace, idle, start)

    def _note_shots(
        self, input: str, trace: _Trace, usual: list[dict[str, Any]], references: dict[str, float]
    ) -> None:
        more = Counter(each["kind"] for each in trace.shots) - Counter(each["kind"] for each in usual)
        shots = [
            _Shot(
                each["kind"],
                complex(*each["velocity"]),
                references | {"heading": trace.heading_at(each["at"])},
            )
            for each in trace.shots
            if each["kind"] in more
        ]
        if shots:
            # The first round has no move to compare with, so it stands only until a later one has a shot.
            earlier = [each for each in self._found.shots.get(input, []) if "move" in each.references]
            self._found.shots[input] = earlier + shots

    def _note_jump(self, input: str, trace: _Trace, idle: _Trace, start: float) -> None:
        own, usual = trace.during(start, start + _HOLD + _AFTER), idle.during(start, start + _HOLD)
        if min(len(own), len(usual)) >= _FEWEST_STEPS and (
            jump := _jump(own, usual, trace.step, trace.sight)
        ):
            self._found.jump = {"input": input, **jump}

    def _note_motion(self, input: str, trace: _Trace, idle: _Trace, start: float) -> None:
        found = self._found
        if input not in found.inputs:
            found.inputs.append(input)
        own, usual = (each.during(start, start + _HOLD) for each in (trace, idle))
        steps = min(len(own), len(usual))
        if steps < _FEWEST_STEPS or input not in found.buttons:
            return
        step = trace.step
        end = start + steps * step
        spin = (_turned(trace, end - _STEADY, end) - _turned(idle, end - _STEADY, end)) / _STEADY
        effect = own[:steps] - usual[:steps]
        effect = effect.real + 0j if found.jump else effect  # It may have walked off a ledge.
        speeds = abs(effect)
        steady = np.sort(speeds)[-min(steps, round(_STEADY / step))]
        if abs(spin) > _LEAST_SPIN and steady < _SLOWEST * trace.sight:
            found.turns += (
                [] if any(each.spin * spin > 0 for each in found.turns) else [Move((input,), spin=spin)]
            )
            found.moves = (
                [self._in_own_frame(each, idle, start) for each in found.moves]
                if len(found.turns) == 1
                else found.moves
            )
        elif steady > _SLOWEST * trace.sight and steady > 0.5 * np.median(speeds[speeds >= steady]):
            move = Move((input,), *_push(effect, step))
            move = self._in_own_frame(move, trace, start) if found.turns else move
            if all(abs(cmath.phase(move.push / each.push)) > 0.3 for each in found.moves):
                found.moves.append(move)

    @staticmethod
    def _in_own_frame(move: Move, trace: _Trace, time: float) -> Move:
        return move._replace(push=move.push * cmath.rect(1, -trace.heading_at(time)))

    def _flies(self, jump: dict[str, Any]) -> bool:
        """Tells whether a third jump in a row works, as the flap of a wing does."""
        times = [self._wait + count * _TAP_GAP for count in range(3)]
        script = [step for time in times for step in ((time, (jump["input"],)), (time + _TAP_GAP / 2, ()))]
        (trace,) = self._play([script], [0])
        if not trace or not len(third := trace.during(times[-1], times[-1] + _TAP_GAP / 2)):
            return False
        is_still = trace.during(times[0] + _TAP_GAP / 2, times[-1] + 2 * trace.step).imag == 0
        has_landed = (is_still[1:] & is_still[:-1]).any()
        return bool(third.imag.min() < 0.8 * jump["speed"] and not has_landed)

    def _play(
        self, scripts: Sequence[Sequence[tuple[float, tuple[str, ...]]]], pointings: Sequence[float]
    ) -> list[_Trace | None]:
        lessons = (
            {
                "notes": "trace",
                "seconds": script[-1][0] + _AFTER,
                "trial": [
                    {
                        "at": at,
                        "inputs": inputs,
                        "pointing": None if at and self._steers_by_mouse else pointing,
                    }
                    for at, inputs in script
                ],
            }
            for script, pointing in zip(scripts, pointings, strict=True)
        )
        return [
            each and _Trace(each) for each in self._practice.play([Exercise(each, 0) for each in lessons])
        ]


def _turned(trace: _Trace, start: float, end: float) -> float:
    return trace.heading_at(end) - trace.heading_at(start)


def _push(effect: Any, step: float) -> tuple[complex, float, float]:
    """Fits a speed that rises as 1 - exp(-t / lag), up to where it is greatest. A wall may stop it after."""
    speeds = abs(effect)
    first = int(np.argmax(speeds > 0.02 * speeds.max()))
    top = int(np.argmax(speeds > 0.98 * np.quantile(speeds, 0.9)))
    rise = speeds[first : top + 1]
    if len(rise) < 3:
        return complex(effect[top]), 0, 0
    times = step * np.arange(1, len(rise) + 1)
    lags = np.geomspace(step, 3, 40)
    curves = 1 - np.exp(-times / lags[:, None])
    ends = curves @ rise / (curves**2).sum(1)
    best = int(np.argmin(((curves * ends[:, None] - rise) ** 2).sum(1)))
    if top < len(speeds) * 0.7:  # It reached its limit, which a steady acceleration would hide from the fit.
        return complex(effect[top]), 0, float(times[-1] / 2)
    return complex(effect[top] / speeds[top] * ends[best]), 0, float(lags[best])


def _jump(velocity: Any, usual: Any, step: float, sight: float) -> dict[str, Any] | None:
    """A jump goes up at once, and comes down again although the input is still held."""
    rising = velocity.imag
    launch = int(np.argmin(rising[: round(_STEADY / step)]))
    flight = rising[launch:]
    if flight[0] > min(0, usual.imag.min()) - _SLOWEST_JUMP * sight:
        return None
    slowing = np.diff(flight[: round(_STEADY / step)])
    gravity = float(np.median(slowing)) / step if len(slowing) else 0
    if gravity <= 0 or flight.max() < -0.2 * flight[0]:
        return None
    # It is held until the top, since many games cut a jump short when it is let go.
    held = min(-flight[0] / gravity, 0.3)
    fastest_fall = max(flight.max(), -flight[0])
    return {
        "speed": float(flight[0]),
        "gravity": gravity,
        "fastest_fall": float(fastest_fall),
        "held": float(held),
    }
