"""A Python game's side of the live link. The games here write their own orders."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from workbench import Live
from workbench.backends.external import live_reader

pytestmark = pytest.mark.quick

FIRST = {
    "id": 1, "seed": 4, "players": [{"aim": 0.5, "lives": 3}], "rules": {"wind": 0}, "record": False,
    "serial": 1, "person": 0, "paused": False, "speed": 1,
}  # fmt: skip
WON = {"outcome": "won"}


def send(text):
    with Path("orders").open("a") as orders:
        orders.write(text)


def order(**changes):
    send(json.dumps(FIRST | changes) + "\n")


def served(live, play):
    live.serve(play)
    return [json.loads(line) for line in Path("results").read_text().splitlines()]


class Clock:
    """It stands for the module `time`, and moves only when it is slept on."""

    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += max(seconds, 1e-6)


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(live_reader, "time", clock := Clock())
    return clock


@pytest.fixture
def live(clock, monkeypatch):
    monkeypatch.setenv("WORKBENCH_LIVE", "orders")
    monkeypatch.setenv("WORKBENCH_RESULTS", "results")
    order()
    return Live.connect()


def test_the_last_whole_order_changes_declared_values_in_place(live):
    seen = []

    def play(job):
        (player,), rules = job["players"], job["rules"]
        player["lives"] -= 1
        order(serial=2, rules={"wind": 9})
        order(serial=3, players=[{"aim": 0.9, "lives": 3, "undeclared": 1}])
        last = json.dumps(FIRST | {"serial": 4, "rules": {"wind": 2}})
        for text in f"\n{last[:40]}", f"{last[40:]}\n":
            send(text)
            live.frame(0.25)
            seen.append(player | rules)
        return WON

    *heard, _ = served(live, play)
    assert seen == [{"aim": 0.9, "lives": 2, "wind": 0}, {"aim": 0.5, "lives": 2, "wind": 2}]
    assert [(line["heard"], line["progress"]) for line in heard] == [(1, 0), (3, 0.25), (4, 0.5)]


def test_frames_keep_the_ordered_speed_and_stand_still_in_a_pause(live, clock):
    ends = []

    def idle():
        if clock.now > 3:
            order(speed=2)

    def play(job):
        for changes in {"speed": 0.5}, {"speed": 2}, {"speed": 2, "paused": True}:
            order(**changes)
            for _ in range(25):
                live.frame(0.02, idle)
            ends.append(clock.now)
        return WON

    served(live, play)
    assert ends == pytest.approx([1, 1.25, 3.25], abs=0.01)


def test_another_id_unwinds_the_match_past_the_games_own_handlers(live):
    def play(job):
        if job["id"] == 1:
            order(id=2, serial=2, seed=5)
        with suppress(Exception):
            live.frame(0.1)
        return {"scores": job["seed"]}

    assert [(line["id"], line.get("scores")) for line in served(live, play)] == [(1, None), (2, None), (2, 5)]


@pytest.mark.parametrize(
    ("asked", "later", "is_theirs"), [([0], 0, True), ([], 0, False), ([1], 0, False), ([0], None, False)]
)
def test_a_match_is_the_persons_only_if_they_had_the_seat_throughout(live, asked, later, is_theirs):
    def play(job):
        assert [live.is_person(seat) for seat in asked] == [seat == 0 for seat in asked]
        order(person=later)
        live.frame(0.1)
        return WON | {"person": True}

    assert served(live, play)[-1]["person"] is is_theirs


def test_without_the_workbench_a_paused_game_says_so_and_goes_on(live, clock, capsys):
    def play(job):
        order(paused=True)
        live.frame(0.1)
        return WON

    assert served(live, play)[-1]["outcome"] == "won"
    assert clock.now == pytest.approx(5 + 0.1, abs=0.01)
    assert capsys.readouterr().err.count("The workbench has gone") == 1


def test_there_is_no_link_unless_it_was_asked_for_nor_in_a_release(monkeypatch):
    monkeypatch.setenv("WORKBENCH_RESULTS", "results")
    assert Live.connect() is None
    monkeypatch.setenv("WORKBENCH_LIVE", "orders")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert Live.connect() is None


def test_a_program_imports_no_heavy_library_with_it():
    check = "import sys; from workbench import Live; assert not {'numpy', 'pydantic'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
