"""Percentiles, scenarios, tuned rules, objectives, round answers and the clock, against known answers."""

import math
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import ROOT
from tests.support.shapes import BOSS, LEVEL, RACE, SURVIVAL, shape
from tests.support.simulated import search_in_process
from workbench import InputError
from workbench.features.design.wording import conflict_text, scorecard_text, tuned_text
from workbench.storage.designs import same_design


@pytest.fixture
def design(monkeypatch):
    search_in_process(monkeypatch)
    return lambda source, **keys: workbench.open_design({"game": shape(source).name, **keys})


def band(low=None, high=None):
    return {key: end for key, end in (("min", low), ("max", high)) if end is not None}


def on_steps(value, step):
    return value / step == pytest.approx(round(value / step))


def test_a_median_is_checked_and_tuned_although_a_third_of_the_matches_are_cut_off(design):
    targets = {"match_seconds": {"median": band(100, 130)}}
    wanted = design(SURVIVAL, targets=targets, rules={"limit": 180})
    assert workbench.check(wanted).verdict == "missed"
    tuned = workbench.tune(wanted)
    assert tuned.met
    assert 100 <= tuned.params["life"] * math.log(2) <= 130
    assert on_steps(tuned.params["life"], 5)
    assert tuned.params["idle"] == 0.5


def test_a_percentile_among_matches_that_were_cut_off_has_only_a_lower_bound(design):
    targets = {
        "match_seconds.p90": band(50),
        "match_seconds.p80": band(high=50),
        "match_seconds.p70": band(high=200),
    }
    card = workbench.check(design(SURVIVAL, targets=targets, rules={"limit": 60}))
    assert [line.verdict for line in card.lines] == ["met", "missed", "undecided"]
    assert card.to_dict()["targets"][0].items() >= {"value": 60, "high": None, "at_least": True}.items()
    assert "raise the game's time limit" in scorecard_text(card)
    assert card.matches < 1000


def test_the_median_stock_of_a_stepped_game_is_that_of_its_histogram():
    wanted = {"game": "bump", "start": "medium", "against": "medium"}
    card = workbench.check(wanted | {"targets": {"stock_seconds.median": band(0.1, 30)}})
    lengths = workbench.run("bump", "medium", "medium", matches=card.matches).stock_lengths
    stocks = [seconds for seconds, count in lengths.items() for _ in range(count)]
    assert card.met
    assert card.lines[0].bounds.value == stocks[(len(stocks) - 1) // 2]


def test_a_search_does_not_win_on_the_clock(design):
    tuned = workbench.tune(design(BOSS, against="default", targets={"player.win_rate": band(0.2, 0.4)}))
    assert tuned.met
    assert tuned.to_dict()["targets"][0]["metric"] == "player.win_rate"
    assert workbench.run("boss", tuned.preset("x"), seed=1).metrics["timeout_rate"].value < 0.05


def test_where_only_the_clock_could_do_it_the_search_says_so_unless_the_design_asks_for_that(design):
    targets = {"player.win_rate": band(0.2, 0.4)}
    tuned = workbench.tune(design(BOSS, against="default", vary="health", targets=targets))
    assert not tuned.met
    assert "give timeout_rate a target of its own" in conflict_text(tuned)
    asked = design(BOSS, against="default", vary="health", targets=targets | {"timeout_rate": band(high=0.8)})
    assert workbench.tune(asked).params["health"] > 55


WAVES = {
    f"wave_{wave}": {"rules": {"wave": wave}, "targets": {"win_rate": band(*ends)}}
    for wave, ends in {1: (0.72, 0.9), 6: (0.18, 0.36)}.items()
}


def test_one_preset_meets_every_scenario_and_keeps_the_rule_that_was_tuned(design):
    wanted = design(LEVEL, vary=["rules.pace"], scenarios=WAVES)
    assert [line.verdict for line in workbench.check(wanted).lines][1] == "missed"
    tuned = workbench.tune(wanted, output="paced.toml")
    assert (tuned.met, tuned.budget) == (True, len(WAVES) * wanted.game.budgets.search)
    assert tuned.rules["pace"] in (1.75, 2, 2.25, 2.5)
    assert [each["scenario"] for each in tuned.to_dict()["targets"]] == list(WAVES)
    assert workbench.check(wanted, "paced.toml").met
    assert workbench.check(wanted, "paced.toml", set={"rules.pace": 1}).verdict == "missed"
    assert workbench.set_up("level", "paced.toml").matchup.rules["pace"] == tuned.rules["pace"]
    assert workbench.set_up(workbench.set_up("level", "paced.toml"), "default").matchup.rules["pace"] == 1


def test_the_example_with_waves_has_a_preset_that_meets_its_design(monkeypatch):
    search_in_process(monkeypatch)
    workbench.load_game(ROOT / "examples/waves/game.py")
    wanted = workbench.open_design(ROOT / "examples/waves/design.toml")
    assert (workbench.check(wanted).verdict, workbench.check(wanted, "rising").verdict) == ("missed", "met")


def test_presets_that_bring_different_rules_cannot_meet_until_one_value_is_chosen():
    shape(RACE)
    for value in 2, 3:
        Path(f"{value}.toml").write_text(f'format = 1\ngame = "race"\nrules.head_start = {value}\n')
    with pytest.raises(InputError, match=r"choose it with --set rules\.head_start"):
        workbench.set_up("race", "2.toml", "3.toml")
    assert (
        workbench.set_up("race", "2.toml", "3.toml", set={"rules.head_start": 4}).matchup.rules["head_start"]
        == 4
    )


def test_it_minimises_as_far_as_the_targets_allow(design):
    tuned = workbench.tune(design(LEVEL, minimize="hits", targets={"win_rate": band(0.6)}))
    assert tuned.met
    assert tuned.params["waste"] <= 0.5
    assert 0.6 <= tuned.params["ease"] <= 0.7
    assert "Hits, to be as low as possible, is" in tuned_text(tuned)
    assert tuned.to_dict()["minimize"]["value"] == pytest.approx(
        10 * tuned.params["ease"] + tuned.params["waste"], rel=0.05
    )


def test_the_reach_of_the_sliders_is_found_without_any_target(design):
    found = workbench.reach(design(LEVEL, limits={"waste": band(high=8)}), "hits")
    assert (found.least.value.value, found.most.value.value) == pytest.approx((3, 18), rel=0.1)


def test_a_ladder_can_be_of_a_median_in_a_scenario(design):
    wanted = design(SURVIVAL, vary="life", scenarios={"easy": {}, "hard": {"rules": {"wave": 2}}})
    found = workbench.ladder(wanted, [25, 75], metric="match_seconds.median", scenario="hard", tolerance=12)
    assert found.met
    assert [rung.tuned.params["life"] / 2 * math.log(2) for rung in found.rungs] == pytest.approx(
        [25, 75], abs=12
    )


def test_a_field_is_tuned_in_whole_rotations(design):
    three = design(
        RACE.replace("seats=4", "seats=3"), against="default", targets={"win_rate": band(0.5, 0.65)}
    )
    tuned = workbench.tune(three)
    assert tuned.met
    assert 0.5 <= tuned.params["strength"] / (tuned.params["strength"] + 2) <= 0.65
    assert tuned.search_matches % 3 == tuned.confirmation_matches % 3 == 0


def test_nectars_mixes_come_in_tenths():
    wanted = {
        "game": "nectar",
        "start": "hard",
        "against": "medium",
        "vary": ["healthy_mix", "wounded_mix"],
    }
    tuned = workbench.tune(wanted | {"targets": {"random_share": band(0.1, 0.25)}})
    assert tuned.met
    assert tuned.player != tuned.design.player
    assert all(on_steps(share, 0.1) for mix in wanted["vary"] for share in tuned.params[mix])


def test_an_answer_is_round_except_for_the_games_own_defaults_and_a_start_that_needs_no_change(design):
    wanted = design(LEVEL.replace("Number(5,", "Number(5.21,"), targets={"win_rate": band(0.4, 0.6)})
    tuned = workbench.tune(wanted, set={"a.ease": 0.913})
    assert tuned.met
    assert on_steps(tuned.params["ease"], 0.01)
    assert tuned.params["waste"] == 5.21
    assert workbench.tune(wanted, set={"a.waste": 3.21}).params["waste"] == 3
    assert workbench.tune(wanted, set={"a.ease": 0.503}).params["ease"] == 0.503


def test_a_time_limit_ends_a_check_and_a_search_that_would_go_on_for_hours(design):
    undecidable = design(LEVEL, targets={"win_rate": band(0.899999, 0.900001)})
    assert workbench.check(undecidable, matches=10**9, minutes=0.005).verdict == "undecided"
    tuned = workbench.tune(undecidable, matches=10**9, minutes="0.005")
    assert not tuned.met
    assert "as the time ran out" in tuned_text(tuned)


FILE = """\
format = 1
game = "level"
vary = ["ease", "rules.pace"]
minimize = "hits.median"  # as few as possible

[limits]
rules.pace = { max = 2 }

[steps]
rules.pace = 0.5

[targets]
player.win_rate = { min = 0.2 }
match_seconds = { max = 25 }  # the mean
"match_seconds.median" = { max = 24 }
hits.p90 = { max = 30 }

[scenarios.wave_5]
rules = { wave = 5 }

[scenarios.wave_5.targets]
win_rate = { min = 0.5, max = 0.7 }  # about even
"""


def test_every_new_key_survives_saving_and_the_comments_stay():
    shape(LEVEL)
    Path("design.toml").write_text(FILE)
    opened = workbench.open_design("design.toml")
    names = ["player.win_rate", "match_seconds", "match_seconds.median", "hits.p90", "win_rate"]
    assert [goal.gauge.name for goal in opened.goals] == names
    assert (opened.steps, opened.limits["rules.pace"].high) == ({"rules.pace": 0.5}, 2)
    for path in "copy.toml", "design.toml":
        workbench.save_design(opened, path)
        assert same_design(workbench.open_design(path), opened)
    assert Path("design.toml").read_text().count("#") == 3


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"against": "default"}, "against: Level has one seat, so there is no B"),
        ({"targets": {"opponent.hits": band(1)}}, "has one seat"),
        ({"targets": {"win_rate.median": band(0.1)}}, "only an amount has percentiles"),
        ({"targets": {"hits": {"p100": band(1)}}}, "percentile from p1 to p99"),
        ({"vary": "pace"}, "is a rule, so write .rules.pace"),
        ({"vary": "rules.wave", "scenarios": WAVES}, "every scenario sets rules.wave"),
        ({"minimize": "hits", "maximize": "win_rate"}, "not both"),
        ({"minimize": "hit"}, "minimize: unknown metric"),
        ({"steps": {"ease": 0}}, "steps: ease must be a number"),
        ({"scenarios": {"one": {"rules": {"wave": 11}}}}, r"scenarios\.one\.rules: wave must be"),
        ({"scenarios": {"one": {"wave": 2}}}, "unknown key .wave.; use one of: rules, targets"),
    ],
)
def test_a_mistake_gets_one_clear_message(design, keys, message):
    with pytest.raises(InputError, match=message):
        workbench.tune(design(LEVEL, **keys))
