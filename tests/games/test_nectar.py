from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest

import workbench
from workbench.games.nectar import board, combat
from workbench.games.nectar.board import NO_TILE, Placement
from workbench.games.nectar.bugs import FAMILIES, NAMES, SPECIES
from workbench.games.nectar.figures import figure_of
from workbench.games.nectar.plays import DEFENSIVE, OFFENSIVE, PLAYS, SINGLE
from workbench.games.nectar.rules import Rules
from workbench.games.nectar.tactics import choose_tile
from workbench.model import Stream
from workbench.model.records import blank

RULES = Rules.pack(Rules.read({"start_resources": 1000}))


@pytest.fixture(autouse=True)
def wrapping():
    with np.errstate(over="ignore"):
        yield


def play_named(title):
    return next(number for number, play in enumerate(PLAYS) if play.title == title)


def board_with(first=(), second=()):
    """Each is a list of (play, row, column from its own back edge)."""
    state = blank(board.State)
    board.start(state, RULES)
    for seat, placements in enumerate((first, second)):
        for title, row, column in placements:
            board.place(state, RULES, seat, Placement(play_named(title), 4 * row + column))
    return state


def after(seconds, first=(), second=()):
    state = board_with(first, second)
    combat.advance(state, RULES, round(10 * seconds))
    assert state.refused == 0
    return state


def bugs(state, seat, row=0):
    lane = state.camps[seat].lanes[row]
    return {NAMES[bug.species]: bug for bug in lane.bugs[: lane.count]}


def test_three_families_of_eight_distinct_bugs():
    assert Counter(bug.family for bug in SPECIES) == {0: 8, 1: 8, 2: 8}
    assert (
        len({bug[2:] for bug in SPECIES}) == len({figure_of(number, 1).shapes for number in range(24)}) == 24
    )
    assert all(SPECIES[NAMES.index(name)].family == play.family for play in PLAYS for name in play.bugs)


def test_a_strategy_is_paid_at_once_and_enters_one_bug_after_another():
    state = after(2, [("3 ladybugs", 0, 3)])
    assert state.camps[0].resources == pytest.approx(1000 - 6 + 2)
    assert sorted(state.camps[0].lanes[0].bugs["at"][:3]) == pytest.approx([3.66, 3.98, 4.3])
    combat.advance(state, RULES, 200)
    assert (state.camps[1].health, state.counters[0].damage[NAMES.index("ladybug")]) == (17, 3)


def test_a_taken_tile_another_family_or_an_empty_purse_is_refused():
    assert board_with([("Ladybug", 0, 0), ("Ladybug", 0, 0)]).refused == 1
    assert board_with([("Ladybug", 0, 0), ("Hornet", 1, 0)]).refused == 1
    state = board_with()
    state.camps[0].resources = 1
    board.place(state, RULES, 0, Placement(play_named("Ladybug"), 0))
    assert (state.refused, state.camps[0].resources, bugs(state, 0)) == (1, 1, {})


def test_equal_bugs_kill_each_other():
    state = after(6, [("Ladybug", 0, 3)], [("Ladybug", 0, 3)])
    assert (bugs(state, 0), bugs(state, 1), state.counters[0].walkers_lost) == ({}, {}, 1)


def test_the_wasp_kills_on_touch():
    state = after(1.5, [("Rhino beetle", 0, 3)], [("Executioner wasp", 0, 3)])
    assert (bugs(state, 0), bugs(state, 1)) == ({}, {})


def test_the_bombardier_explodes_on_a_whole_swarm():
    assert bugs(after(3, [("Bombardier beetle", 0, 1)], [("Swarm", 0, 3)]), 1) == {}


def test_the_rhino_pushes():
    assert (
        bugs(after(4, [("Rhino beetle", 0, 3)], [("Tortoise beetle", 0, 3)]), 1)["tortoise_beetle"].at < 3.2
    )


def test_the_orb_weaver_slows():
    slowed = bugs(after(2, [("Stag beetle", 0, 3)], [("Orb weaver", 0, 2)]), 0)["stag_beetle"]
    assert slowed.at == pytest.approx(3.5 + 2 * 0.3 * 0.4, abs=0.03)


def test_the_firefly_speeds_its_row():
    state = after(4, [("Ladybug", 0, 1), ("Firefly", 0, 0), ("Ladybug", 1, 1)])
    assert bugs(state, 0)["ladybug"].at - 1.5 == pytest.approx(
        1.5 * (bugs(state, 0, 1)["ladybug"].at - 1.5), rel=0.02
    )


def test_the_nurse_heals_others_but_not_itself():
    state = board_with([("Nurse bee", 0, 0), ("Guard bee", 0, 1)])
    state.camps[0].lanes[0].bugs["health"] = 1
    combat.advance(state, RULES, 21)
    assert [bugs(state, 0)[name].health for name in ("nurse_bee", "guard_bee")] == pytest.approx([1, 3.4])


def test_the_honey_bee_makes_resources():
    assert after(1, [("Honey bee", 0, 0)]).camps[0].income == pytest.approx(1.16)


def test_the_scout_changes_rows():
    state = after(3, [("Scout bee", 0, 3)], [("Tortoise beetle", 0, 3)])
    assert (list(bugs(state, 0, 0)), list(bugs(state, 0, 1))) == ([], ["scout_bee"])


def tiles_chosen(state, kind, times=1500):
    view, stream = blank(board.View), blank(Stream)
    board.observe(state, RULES, 0, view)
    return Counter(choose_tile(view, kind, stream) for _ in range(times))


def test_attacks_go_in_front_in_empty_rows_and_defences_behind_in_crowded_ones():
    state = board_with(second=[("3 ladybugs", 2, 0), ("Ladybug", 5, 0)])
    assert set(tiles_chosen(state, OFFENSIVE)) == {
        4 * row + column for row in (0, 1, 3, 4, 6, 7) for column in (2, 3)
    }
    defences = tiles_chosen(state, DEFENSIVE)
    assert set(defences) == {8, 9, 20, 21}
    assert (defences[8] + defences[9]) / 1500 == pytest.approx(0.75, abs=0.04)
    assert len(tiles_chosen(state, SINGLE)) == len(tiles_chosen(board_with(), DEFENSIVE)) == 32


def test_a_full_side_has_no_tile():
    state = board_with([("Tortoise beetle", row, column) for row in range(8) for column in range(4)])
    assert set(tiles_chosen(state, OFFENSIVE, 5)) == {NO_TILE}


def test_the_mix_in_force_depends_on_health():
    def shares(threshold):
        changes = {"a.health_threshold": threshold, "a.healthy_mix": "0:1:0", "a.wounded_mix": "1:0:3"}
        metrics = workbench.run("nectar", set=changes, matches=500).metrics
        return [metrics[f"{kind}_share"].value for kind in ("random", "offensive", "defensive")]

    assert shares(0) == [0, 1, 0]
    assert shares(21) == pytest.approx([0.25, 0, 0.75], abs=0.02)
    assert min(shares(20)) > 0


def win_rate(a, b, matches=3000, **changes):
    changes = {name.replace("_", ".", 1): value for name, value in changes.items()}
    return workbench.run("nectar", a, b, set=changes, matches=matches).metrics["win_rate"]


@pytest.mark.parametrize("family", FAMILIES)
def test_hard_beats_medium_beats_easy_beats_random(family):
    for better, worse in pairwise(["hard", "medium", "easy", "random"]):
        rates = (win_rate(better, worse, n, a_family=family, b_family=family) for n in (1000, 20_000))
        assert any(rate.low > 0.6 for rate in rates)  # only a narrow lead needs the many matches


def test_more_random_share_means_fewer_wins():
    mixes = [(share, 0.8 * (1 - share), 0.2 * (1 - share)) for share in (0, 0.25, 0.5, 0.75, 1)]
    rates = [win_rate("medium", "medium", a_healthy_mix=mix, a_wounded_mix=mix) for mix in mixes]
    assert all(fewer.high < more.low for more, fewer in pairwise(rates))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_planner_beats_hard(family):
    assert win_rate("planner", "hard", 300, a_family=family, b_family=family).low > 0.6


@pytest.mark.parametrize("level", ["random", "easy", "medium", "hard", "planner"])
def test_no_family_beats_both_others_by_over_60_percent(level):
    beaten = Counter()
    for a, b in combinations(FAMILIES, 2):
        rate = win_rate(level, level, 500 if level == "planner" else 3000, a_family=a, b_family=b).value
        beaten.update([a] if rate > 0.6 else [b] if rate < 0.4 else [])
    assert max(beaten.values(), default=0) < 2
