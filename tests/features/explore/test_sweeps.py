from itertools import permutations

import pytest

import workbench
from tests.support import tag
from tests.support.coins import coins
from tests.support.helpers import write
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.design.api import check, open_design
from workbench.features.explore.grids import Grid, read_axis
from workbench.features.explore.sweeps import sweeps
from workbench.features.explore.wording import verdict_text
from workbench.model.designs import Band, Design, Opponent
from workbench.model.gauges import find_gauge
from workbench.model.knobs import find_knob, with_values

DESIGN = {
    "game": "bump",
    "start": "medium",
    "against": ["easy", "medium"],
    "targets": {"aggression": {"min": 0.5}},
    "targets_against": {"medium": {"win_rate": {"min": 0.3, "max": 0.7}}},
}


def axis(game, key, given=None):
    return read_axis(find_knob(workbench.set_up(game, "medium").matchup, key), given)


def test_a_point_has_exactly_the_figures_of_run():
    vary = {"b.max_t": [0.2, 0.5], "rules.drag": "0:1:2"}
    found = workbench.sweep("bump", "hard", "medium", vary=vary, matches=301, seed=5, workers=3)
    assert [tuple(point.values.values()) for point in found.points] == [
        (0.2, 0),
        (0.2, 1),
        (0.5, 0),
        (0.5, 1),
    ]
    for point in found.points:
        run = workbench.run("bump", "hard", "medium", set=point.values, matches=301, seed=5)
        assert (point.metrics, point.opponent_metrics) == (run.metrics, run.opponent_metrics)
    assert found.matches == found.matches_wanted == 4 * 301


@pytest.mark.parametrize(
    ("game", "key", "given", "values"),
    [
        ("bump", "a.maxT", "0.15:0.6:10", [0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6]),
        ("bump", "a.max_t", "0.5, 0.2,0.5", [0.2, 0.5]),
        ("bump", "a.max_t", "0,25;0,5", [0.25, 0.5]),
        ("bump", "a.random_reduction", None, [step / 10 for step in range(11)]),
        ("bump", "rules.points_to_win", "1:3:50", [1, 2, 3]),
        ("dodgeball", "a.attention", None, [1, 2, 3, 4]),
        ("dodgeball", "a.ball_order", None, list(permutations(range(4)))),
        ("dodgeball", "a.ball_order", "3,2,1,0;0,1,2,3", [(3, 2, 1, 0), (0, 1, 2, 3)]),
        ("nectar", "a.family", None, ["beetle_brigade", "the_hive", "spidey_party"]),
        ("nectar", "a.healthy_mix", "1:1:2;1:0:0", [(0.25, 0.25, 0.5), (1, 0, 0)]),
        ("nectar", "a.healthy_mix.offensive", "0:50%:3", [0, 0.25, 0.5]),
    ],
)
def test_values_are_read_as_people_type_them(game, key, given, values):
    assert list(axis(game, key, given).values) == values


def test_a_share_leaves_the_rest_to_the_others_in_their_ratio():
    matchup = workbench.set_up("nectar", set={"a.healthy_mix": "5:4:1"}).matchup
    random, offensive = (find_knob(matchup, f"a.healthy_mix.{name}") for name in ("random", "offensive"))
    assert with_values(matchup, {random: 0.0}).players[0].params["healthy_mix"] == (0, 0.8, 0.2)
    assert with_values(matchup, {random: 0.1, offensive: 0.2}).players[0].params["healthy_mix"] == (
        0.1,
        0.2,
        0.7,
    )
    with pytest.raises(workbench.InputError, match="not 130%"):
        with_values(matchup, {random: 0.6, offensive: 0.7})
    grid = Grid(workbench.set_up("nectar").job, (read_axis(random),))
    holds = [grid.holds(matchup.changed({"a.healthy_mix": mix})) for mix in ("31:55:14", "31:50:19")]
    assert holds == [True, False]


def test_values_that_do_not_go_together_are_not_played():
    found = workbench.sweep("bump", vary=["a.min_t=0.1,0.4", "a.max_t=0.2,0.5"], matches=10)
    assert [point.matches for point in found.points] == [10, 10, 0, 10]
    assert "min_t (0.4) must not be above max_t (0.2)" in found.points[2].problem
    assert found.ranked[-1] is found.points[2]


def test_the_picture_fills_in_coarse_to_fine_and_goes_on_after_a_stop():
    seen = []
    whole = workbench.sweep(
        "bump", vary="a.max_t=0.2:0.6:5", design=DESIGN, matches=150, progress=seen.append
    )
    assert [[place for (place,) in sorted(each.reached)] for each in seen[1:3]] == [[0, 4], [0, 2, 4]]
    assert [point.matches for point in seen[5].points] == [128, 64, 64, 64, 64]
    *_, resumed = sweeps(seen[6], Workers(1), CancelToken())
    assert resumed.to_dict() == whole.to_dict()


def test_points_are_judged_against_the_designs_own_opponents_and_rules():
    design = DESIGN | {"rules": {"drag": 0.3}}
    found = workbench.sweep(
        "bump", "medium", "hard", vary="a.max_t=0.15,0.3,0.36", design=design, matches=400
    )
    assert [(point.on_target, point.scorecard.verdict) for point in found.points] == [
        (False, "missed"), (True, "met"), (True, "undecided"),
    ]  # fmt: skip
    checked = check(design, set={"a.max_t": 0.36}, matches=400)
    ours, theirs = (card.readings[1].estimates() for card in (found.points[2].scorecard, checked))
    assert ours["win_rate"] == theirs["win_rate"]


def test_a_varied_rule_replaces_the_designs_and_a_shared_opponent_plays_once():
    design = DESIGN | {"rules": {"drag": 0.3}}
    found = workbench.sweep("bump", "medium", "medium", vary="rules.drag=0,2", design=design, matches=10)
    assert [{each.rules["drag"] for each in point.matchups} for point in found.points] == [{0}, {2}]
    assert found.matches == 2 * 2 * 10


def test_a_band_is_given_only_against_an_opponent_of_the_design_under_its_rules():
    def band(b, key, metric, **more):
        setup, design = workbench.set_up("bump", "medium", b), open_design(DESIGN | more)
        return Grid(setup.job, (axis("bump", key),)).band(find_gauge(setup.game, metric), design)

    assert band("medium", "a.max_t", "win_rate") == Band(0.3, 0.7)
    assert band("easy", "a.max_t", "aggression") == Band(0.5)
    assert band("hard", "a.max_t", "aggression") is band("easy", "a.max_t", "win_rate") is None
    assert band("medium", "b.max_t", "win_rate") is band("easy", "b.max_t", "aggression") is None
    assert band("easy", "a.max_t", "aggression", rules={"drag": 0.9}) is None
    assert band("easy", "rules.drag", "aggression", rules={"drag": 0.9}) == Band(0.5)


def test_a_point_outside_the_limits_of_the_design_is_not_on_target():
    design = DESIGN | {"limits": {"max_t": {"max": 0.3}}, "targets_against": {}}
    found = workbench.sweep("bump", "medium", "easy", vary="a.max_t=0.3,0.31", design=design, matches=100)
    assert [(point.on_target, point.met) for point in found.points] == [(True, True), (False, False)]


def test_a_design_for_the_second_role_is_judged_from_its_side():
    setup = workbench.set_up(tag.GAME)
    dashes = find_gauge(tag.GAME, "dashes", side=1)
    design = Design(tag.GAME, setup.presets[1], (Opponent("hunt", setup.presets[0]),), {dashes: Band(0)})
    key = f"rules.{next(iter(tag.GAME.rules.parameters()))}"
    found = workbench.sweep(setup, vary=key, design=design, matches=10)
    point = found.points[-1]
    assert point.scorecard.metrics == point.opponent_metrics
    assert found.grid.band(find_gauge(tag.GAME, "opponent.dashes"), design) == Band(0)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ([], "nothing is varied"),
        ("max_t", "must start with a., b. or rules."),
        ("a.speed", "unknown parameter 'speed'"),
        ("a.max_t.up", "is no mix"),
        ("a.max_t=", "there are no values"),
        ("a.max_t=0:99", "max_t must be a number from 0 to 60 s"),
        ("a.max_t=0:1:2:3", "a range is LOW:HIGH"),
        ("a.max_t=0:1:1", "both ends"),
        ("a.max_t=0:1:1000000000", "from 1 to 4,096"),
        (["a.max_t=0:1:100", "b.max_t=0:1:100"], "4,096 points, not 100 × 100"),
        (["a.max_t", "a.maxT=1"], "varied twice"),
        ("a.max_t=0.01,0.02", "no point of the sweep is valid: min_t"),
        (5, "vary takes texts"),
    ],
)
def test_bad_input_is_named(vary, message):
    with pytest.raises(workbench.InputError, match=message):
        workbench.sweep("bump", vary=vary, matches=10**9)


def test_crashing_on_losses_is_neither_best_nor_on_target():
    """Both win half their matches, but the matches that the fragile one finishes are all wins."""
    design = write(
        "design.toml",
        'format = 1\ngame = "coins"\nagainst = ["default"]\n[targets]\nwin_rate = { min = 0.6 }',
    )
    vary = {"a.fragile": [0, 1], "a.bold": [0, 1]}
    found = workbench.sweep(coins(), vary=vary, design=design, matches=200)
    fragile = found.reached[1, 0]
    assert fragile.metrics["win_rate"].value == 1
    assert (fragile.on_target, fragile.met, verdict_text(fragile)) == (
        False,
        False,
        f"undecided, {fragile.failed} failed",
    )
    assert [point.values["a.bold"] for point in found.ranked] == [1, 1, 0, 0]
    assert (found.order_undecided, found.reached[1, 1].met) == (True, True)  # it wins 80% even so
    assert found.failed == sum(point.failed for point in found.points)
