"""A user's own game that runs in its own window, and takes orders as it runs."""

import json
import math
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Any, Self, cast

from workbench.backends.external.live_links import LiveLink, Order
from workbench.backends.external.protocol import read_answer
from workbench.backends.tasks import Task
from workbench.features.play.invitations import invitation
from workbench.features.play.live_matches import Change, FinishedMatch, request_for
from workbench.features.replay.api import path_for_played, save_replay, write_feeling
from workbench.features.run.api import Changes, PresetChoice, set_up
from workbench.model.errors import GameError, InputError
from workbench.model.external import ExternalGame
from workbench.model.failures import Failure
from workbench.model.jobs import MAX_MATCHES, Setup
from workbench.model.names import find_name
from workbench.model.parameters import Number
from workbench.model.replays import FEELINGS

SPEED = Number(1, 0.1, 8).named("speed")

_POLL_SECONDS = 0.005
_HEARTBEAT_SECONDS = 1.0
_SILENCE_SECONDS = 3.0  # A game from the editor answers every second, for as long as it runs.
_LAST_LOOK_SECONDS = 1.5  # The bot's next match begins so long after its last.
_NOT_THEIRS = (
    "the game did not say that you played, so the match is not kept as yours. "
    "See “Playing live” in the manual for how to give a person a seat"
)


class LiveStage(StrEnum):
    STARTING = "starting"  # With `editor`, it lasts for as long as no game is running.
    PLAYING = "playing"
    OVER = "over"
    CLOSED = "closed"


@dataclass(frozen=True)
class LiveStatus:
    stage: LiveStage = LiveStage.STARTING
    by_bot: bool = False
    paused: bool = False
    speed: float = 1
    behind: bool = True  # The game has yet to act on the last order.
    held_back: tuple[str, ...] = ()  # These values cannot reach it until it is started again.
    problem: str = ""  # The game goes on in spite of this.
    failure: str = ""  # This is why it has closed, unless that was in good order.
    matches: tuple[FinishedMatch, ...] = ()


class LiveGame:
    """It starts at once, and is followed on a thread of its own. Any thread may call its methods."""

    def __init__(
        self,
        setup: Setup,
        *,
        by_bot: bool = False,
        speed: float | str = 1,
        editor: bool = False,
        poll: Callable[["LiveGame"], object] = lambda game: None,
    ) -> None:
        """With `editor`, it waits for the Godot editor to start the game. `poll` is called very often."""
        self.setup = setup
        self.editor = editor
        self.status = LiveStatus(by_bot=by_bot, speed=SPEED.read(speed))
        self._poll = poll
        self._lock = threading.RLock()
        self._link: LiveLink | None = None  # There is none while the game is being started.
        self._id = self._serial = self._bot_matches = 0
        self._unheard: dict[int, Change] = {}  # The keys are the orders' serials.
        self._heard_at = 0.0
        self._is_outdated = False
        self._window: object = None  # The game says where its window is, and is told so at its next start.
        self._writing: Task[None] | None = None
        self._begin_match()
        self.task = Task[LiveStatus](self._run, self.status, daemon=True, urgent=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def change(self, a: Setup | PresetChoice = None, *, set: Changes | None = None) -> None:
        """Plays on with another preset for A or a whole setup, and with changes such as {"a.speed": 80}."""
        with self._lock:
            setup = set_up(a, set=set) if isinstance(a, Setup) else set_up(self.setup, a, set=set)
            self._is_outdated |= setup.game is not self.setup.game
            if setup != self.setup:
                self.setup = setup
                self._send()

    def restart(self, by_bot: bool | None = None) -> None:
        """Drops this match and begins another, which is the bot's or the person's if `by_bot` says so."""
        if self.editor:
            raise InputError("a game from the editor takes only values, so restart it there")
        with self._lock:
            self._update(paused=False, problem="", by_bot=self.status.by_bot if by_bot is None else by_bot)
            self._begin_match()
            if self.status.held_back or self._is_outdated or (self._link and self._link.is_outdated):
                self._link = None
            self._send()

    def pause(self, paused: bool = True) -> None:
        with self._lock:
            self._update(paused=paused)
            self._send()

    def set_speed(self, speed: float | str) -> None:
        with self._lock:
            self._update(speed=SPEED.read(speed))
            self._send()

    def rate(self, felt: str) -> None:
        """Says that the person's last match was "too easy", "right" or "too hard"."""
        felt = find_name(felt, FEELINGS, "feeling")
        with self._lock:
            theirs = [number for number, each in enumerate(self.status.matches) if each.by_person]
            if not theirs:
                raise InputError("there is no match of yours to rate yet")
            self._amend(theirs[-1], felt=felt)
            self._write(partial(self._keep_feeling, theirs[-1]))

    def mark_outdated(self) -> None:
        """Says that the game's files have changed, so the next match needs a new start of it."""
        self._is_outdated = True

    def report(self, problem: str) -> None:
        self._update(problem=problem)

    def wait(self) -> LiveStatus:
        """Waits until the game is closed, and its matches are kept."""
        self.task.wait()
        if self._writing:
            self._writing.wait()
        return self.status

    def close(self) -> None:
        self.task.cancel()
        self.wait()

    def _update(self, **changes: Any) -> None:
        with self._lock:
            if any(getattr(self.status, name) != value for name, value in changes.items()):
                self.status = replace(self.status, **changes)

    def _amend(self, number: int, **changes: Any) -> None:
        with self._lock:
            matches = list(self.status.matches)
            matches[number] = replace(matches[number], **changes)
            self._update(matches=tuple(matches))

    def _begin_match(self) -> None:
        """The bot plays the matches that a run counts. A person would learn those by heart."""
        self._id += 1
        self._match = self._bot_matches if self.status.by_bot else secrets.randbelow(MAX_MATCHES)
        self._bot_matches += self.status.by_bot
        self._changes: list[Change] = []
        self._next_at = math.inf
        self._is_over = False

    def _order(self) -> Order:
        game, status = self.setup.game, self.status
        self._serial += 1
        self._unheard[self._serial] = Change(0, self.setup, status.speed)
        seat = None if status.by_bot else game.seating(self._match).index(game.sides[-1])
        job: Order = json.loads(request_for(self.setup, self._match).line(self._id, record=seat is not None))
        job = {**job, "window": self._window} if self._window else job
        return {**job, "serial": self._serial, "person": seat, "paused": status.paused, "speed": status.speed}

    def _send(self) -> None:
        self._update(behind=True)
        if self._link:
            self._link.send(order := self._order())
            self._update(held_back=tuple(self._link.held_back(order)))

    def _run(self, task: Task[LiveStatus]) -> None:
        try:
            while not task.cancelled and self._run_once(task):
                self._update(stage=LiveStage.STARTING)
        except (InputError, GameError, OSError) as error:
            self._update(failure=str(error))
        finally:
            self._update(stage=LiveStage.CLOSED, held_back=())
            task.latest = self.status

    def _run_once(self, task: Task[LiveStatus]) -> bool:
        """Follows one start of the game. Tells whether it is to be started again."""
        with self._lock:
            self._started = self.setup.game
            self._is_outdated = False
            first = self._order()
            self._first = self._unheard[self._serial]
        with LiveLink(self._started) as link:
            if self.editor:
                link.plan_for_editor(self._started)
                link.send(first)
                link.enter_context(invitation(link.project, link.folder))
            else:
                link.start(first)
            try:
                with self._lock:
                    self._link = link
                    self._send()  # The settings may have moved meanwhile.
                self._follow(link, task)
                return self._link is None
            finally:
                with self._lock:
                    self._link = None

    def _follow(self, link: LiveLink, task: Task[LiveStatus]) -> None:
        heartbeat_at = 0.0
        while self._link and not task.cancelled:
            has_ended = link.has_ended  # This is noted before reading, so that no last line is missed.
            now = time.monotonic()
            for answer in link.receive():
                with self._lock:
                    self._take(answer)
            if has_ended:
                self._update(failure=link.crash)
                return
            if now >= self._next_at and not self.status.paused:
                self.restart()
            if now >= heartbeat_at:
                heartbeat_at = now + _HEARTBEAT_SECONDS
                link.send_heartbeat()
            if self.editor:
                self._follow_editor(link, now)
            self._poll(self)
            task.latest = self.status
            time.sleep(_POLL_SECONDS)

    def _follow_editor(self, link: LiveLink, now: float) -> None:
        """The link outlasts every edit, since the editor saves and starts the game in one go."""
        with suppress(InputError), self._lock:  # A file may be half written.
            if link.plan_for_editor(self.setup.game):
                self._send()
        if now > self._heard_at + _SILENCE_SECONDS:
            self._update(stage=LiveStage.STARTING)

    def _take(self, answer: dict[str, Any]) -> None:
        if "window" in answer:
            self._window = answer["window"]
            return
        if answer.get("id") != self._id:  # That match has been dropped.
            return
        if "heard" in answer:
            with suppress(TypeError, ValueError, OverflowError):
                self._take_receipt(int(answer["heard"]), max(0.0, float(answer.get("progress", 0))))
        elif answer.get("relaunch"):
            self._link = None
        elif answer.get("again"):
            last = self.status.matches[-1:]
            if answer.get("felt") in FEELINGS and last and last[0].by_person and last[0].match == self._match:
                self.rate(answer["felt"])
            self.restart()
        elif answer.keys() != {"id", "progress"} and not self._is_over:
            self._take_result(answer)

    def _take_receipt(self, serial: int, seconds: float) -> None:
        self._heard_at = time.monotonic()
        change = self._unheard.get(serial)
        self._unheard = {each: sent for each, sent in self._unheard.items() if each > serial}
        stage = LiveStage.OVER if self._is_over else LiveStage.PLAYING
        self._update(behind=serial < self._serial, stage=stage)
        if not change or self._is_over or self.editor:
            return
        if not self._changes or self._matters(change) != self._matters(self._changes[-1]):
            self._changes.append(change._replace(seconds=seconds))

    def _matters(self, change: Change) -> object:
        """The bot plays alike at any speed, and B's sliders are nothing to a person in B's only seat."""
        matchup = change.setup.matchup
        players = matchup.players if self.status.by_bot or matchup.game.seats > 2 else matchup.players[:1]
        return [dict(each.params) for each in players], matchup.rules, self.status.by_bot or change.speed

    def _take_result(self, answer: dict[str, Any]) -> None:
        self._is_over = True
        self._update(stage=LiveStage.OVER)
        changes = tuple(self._changes or [self._first])  # A program with no link sends no receipt.
        setup = changes[0].setup
        result = read_answer(cast(ExternalGame, self._started), request_for(setup, self._match), answer)
        if error := answer.get("error") or (isinstance(result, Failure) and result.reason):
            self.report(f"the match failed: {str(error).strip().partition(chr(10))[0]}")
            return
        assert not isinstance(result, Failure)
        by_person = not self.status.by_bot and answer.get("person") is True
        match = FinishedMatch(self._match, changes, result, by_person, answer.get("resized") is True)
        self._update(matches=(*self.status.matches, match))
        if by_person:
            self._write(partial(self._keep, len(self.status.matches) - 1, answer.get("scenes")))
        elif self.status.by_bot:
            self._next_at = time.monotonic() + _LAST_LOOK_SECONDS
        else:
            self.report(_NOT_THEIRS)

    def _write(self, work: Callable[[], None]) -> None:
        """Files are written one after another, and the game's answers do not wait for them."""
        earlier = self._writing

        def in_turn(_: object) -> None:
            if earlier:
                earlier.join()
            work()

        self._writing = Task(in_turn)

    def _keep(self, number: int, scenes: object) -> None:
        match = self.status.matches[number]
        path = path_for_played(match.setup.game)
        try:
            save_replay(match.replay(scenes), path)
        except InputError as error:
            self.report(f"your match was not kept: {error}")
        else:
            self._amend(number, path=path)

    def _keep_feeling(self, number: int) -> None:
        match = self.status.matches[number]
        try:
            if match.path:
                write_feeling(match.path, match.felt)
        except InputError as error:
            self.report(f"how it felt was not kept: {error}")
