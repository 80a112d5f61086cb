"""Copies of a match never count as evidence, and no sound game is accused of them."""

import pytest

import workbench
from tests.support.duel import DESIGN
from tests.support.helpers import write
from tests.support.simulated import CARRYING, COPIES, HANG, SOUND, bare, roll, simulate, stateless
from workbench.backends import copies

FUNCTION = """\
import random
from workbench.model import PythonGame, Settings, role_of
def play({}):
    {}
    return {{"scores": [int(won), int(not won)]}}
GAME = PythonGame(name="one", title="One", roles=(role_of(Settings),), play=play)
"""


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(copies, "_SEARCH_SECONDS", 0)


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_game_is_not_accused(name, monkeypatch):
    game, _ = simulate(monkeypatch, SOUND[name])
    assert workbench.run(game, set={"a.skill": 0.7}, matches=300, workers=2).matches == 300


@pytest.mark.parametrize("skill", [0, 0.3, 1])
def test_a_game_that_the_better_player_wins_reads_both_seats(skill, monkeypatch):
    game, _ = simulate(monkeypatch, SOUND["rare upsets"])
    assert workbench.run(game, set={"a.skill": skill}, matches=300, workers=2).matches == 300


def test_the_checks_of_a_usual_run_cost_a_few_matches_and_are_made_once(monkeypatch):
    game, work = simulate(monkeypatch, SOUND["even"])
    workbench.run(game, workers=(workers := workbench.Workers(2)))
    assert (work.matches, work.starts) == (1040, 10)
    workbench.run(game, seed=1, workers=workers)
    assert (work.matches, work.starts) == (1040 + 1032, 12)


@pytest.mark.parametrize("workers", [1, 5])
@pytest.mark.parametrize("name", COPIES)
def test_a_game_that_ignores_its_seed_is_stopped(name, workers, monkeypatch):
    game, _ = simulate(monkeypatch, COPIES[name])
    with pytest.raises(workbench.GameError, match=r"ignores (most of )?its seed"):
        workbench.run(game, set={"a.skill": 0.7}, workers=workers)


def test_a_game_that_is_seeded_by_a_clock_is_stopped(monkeypatch):
    game, work = simulate(
        monkeypatch, stateless(lambda seed, a, b, n: {"scores": [roll(work.matches // 300), a]})
    )
    with pytest.raises(workbench.GameError, match="clock"):
        workbench.run(game, workers=1)


@pytest.mark.parametrize("name", ["boss", "weak boss", "late leak", "slow drift"])
def test_a_game_that_carries_state_over_is_stopped(name, monkeypatch):
    game, _ = simulate(monkeypatch, CARRYING[name])
    with pytest.raises(workbench.GameError, match="carries state"):
        workbench.run(game, workers=2)


def test_state_is_noticed_also_in_a_game_that_does_not_repeat(monkeypatch):
    def play(seed, a, b, position):
        return bare(roll(f"{seed} {work.matches}") < (0.9 if position else 0.2))

    game, work = simulate(monkeypatch, stateless(play))
    with pytest.raises(workbench.GameError, match="carries state"):
        workbench.run(game, workers=1)


@pytest.mark.parametrize(
    ("dice", "chance"),
    [
        (lambda played, n: played, lambda played, n: 0.5 + 0.45 / (1 + n / 20)),
        (lambda played, n: played, lambda played, n: 0.8 if played < 600 else 0.2),
        (lambda played, n: played // 40, lambda played, n: 0.5),
    ],
    ids=["a growing counter", "an edit midway", "a clock"],
)
def test_the_results_of_a_game_that_does_not_repeat_must_all_be_alike(dice, chance, monkeypatch):
    def play(seed, a, b, position):
        return bare(roll(dice(work.matches, position)) < chance(work.matches, position))

    game, work = simulate(monkeypatch, stateless(play))
    with pytest.raises(workbench.GameError, match=r"carries state|follows? a clock"):
        workbench.run(game, workers=1)


@pytest.mark.parametrize("start", [COPIES["no luck"], CARRYING["boss"]], ids=["no luck", "boss"])
@pytest.mark.parametrize(
    "line",
    [
        "check design.toml",
        "tune design.toml",
        "compare duel default default",
        "sweep duel default default --vary a.skill=0,1",
    ],
)
def test_no_command_gives_an_answer(start, line, command, monkeypatch):
    simulate(monkeypatch, start)
    write("design.toml", DESIGN)
    printed = command(line, status=1)
    assert (printed.out, "Error: Duel" in printed.err) == ("", True)


def test_a_few_matches_may_be_looked_at_without_luck(monkeypatch):
    game, _ = simulate(monkeypatch, COPIES["no luck"])
    assert workbench.run(game, set={"a.skill": 0.7}, matches=6).wins == 6


@pytest.mark.parametrize(
    ("arguments", "line", "sound"),
    [
        ("", "won = random.random() < 1", True),
        ("seed", "won = random.Random(seed).random() < 1", True),
        ("seed", "random.seed(1); won = random.random() < 1", False),
    ],
)
def test_a_function_that_always_wins_is_judged_by_what_it_draws(arguments, line, sound):
    game = write("game.py", FUNCTION.format(arguments, line))
    if sound:
        assert workbench.run(game, matches=16, workers=1).matches == 16
    else:
        with pytest.raises(workbench.GameError, match="ignores its seed"):
            workbench.run(game, matches=16, workers=1)


def test_a_stepped_game_must_draw_from_its_streams(dice):
    assert workbench.run(dice(), set={"a.skill": 1, "b.skill": 0}, matches=100).wins == 100
    with pytest.raises(workbench.GameError, match="ignores its seed"):
        workbench.run(dice(fault="FIXED"), matches=100)


def hanging_below(least, share=1):
    return stateless(
        lambda seed, a, b, n: HANG if min(a, b) < least and roll(-seed - 1) < share else bare(roll(seed) < a)
    )


def test_settings_that_always_hang_are_given_up_also_after_others_worked(monkeypatch):
    game, _ = simulate(monkeypatch, hanging_below(0.15))
    workbench.run(game, matches=20, workers=(workers := workbench.Workers(2)))
    result = workbench.run(game, set={"a.skill": 0.1}, workers=workers)
    assert result.failures.counts == {"hang": 6, "abandoned": 994}


def test_a_run_in_which_a_modest_share_hangs_goes_on(monkeypatch):
    game, _ = simulate(monkeypatch, hanging_below(1, share=0.3))
    result = workbench.run(game)
    assert (set(result.failures.counts), result.matches) == ({"hang"}, pytest.approx(700, abs=50))


def test_a_sweep_goes_on_past_hopeless_settings_whatever_the_workers(monkeypatch):
    game, _ = simulate(monkeypatch, hanging_below(0.35))
    found = []
    for workers in workbench.Workers(1), workbench.Workers(3):
        found.append(workbench.sweep(game, vary="a.skill=0,0.1,0.2,0.3,0.5,1", workers=workers).to_dict())
        assert (len(workers.failures), workers.failures.counts["hang"]) == (400, 14)
    assert found[0] == found[1]


def test_a_search_in_which_everything_hangs_is_given_up(monkeypatch):
    game, _ = simulate(monkeypatch, hanging_below(2))
    with pytest.raises(workbench.GameError, match="the rest were not tried"):
        workbench.sensitivity(game, workers=workbench.Workers(2))
