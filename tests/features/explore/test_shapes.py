"""Sweeps and sensitivity of games with one seat, a field of seats, or outcomes."""

import csv
import json
import math
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from tests.support.shapes import BOSS, LEVEL, RACE, SURVIVAL, shape, shape_file
from workbench.backends.cancellation import CancelToken
from workbench.features.explore import api
from workbench.features.explore.grids import band_at
from workbench.model.designs import Band
from workbench.model.errors import InputError
from workbench.model.gauges import find_gauge

SCENARIOS = {
    "early": {"rules": {"wave": 1}, "targets": {"win_rate": {"min": 0.7}}},
    "late": {
        "rules": {"wave": 8},
        "targets": {"win_rate": {"min": 0.2, "max": 0.7}, "hits.median": {"min": 10, "max": 18}},
    },
}


def level_design(**more):
    return workbench.open_design({"game": shape(LEVEL).name, "scenarios": SCENARIOS, **more})


def test_one_seat_has_no_b_in_any_output(command):
    game = shape_file(LEVEL)
    found = json.loads(command(f"sweep {game} default --vary a.ease=0.5,1 -n 200 --json --csv out.csv").out)
    low, high = (point["metrics"]["win_rate"] for point in found["points"])
    assert (low["low"] < 0.5 < low["high"], high["value"]) == (True, 1)
    ranked = command(f"sensitivity {game} default --together --samples 16 -n 4 --json").out
    assert "b" not in found | json.loads(ranked)
    assert "opponent" not in json.dumps(found) + ranked + Path("out.csv").read_text()
    for refused in "sweep {} default default --vary a.ease", "sensitivity {} default --vary b":
        assert "one seat, so there is no B" in command(refused.format(game), status=2).err
    assert "B is missing" in command("sweep bump medium --vary a.max_t", status=2).err


def test_the_usual_metric_is_the_players_and_says_something(command):
    scored = shape(SURVIVAL.replace('"outcome": outcome', '"scores": players[0]["life"]'), "scored")
    assert workbench.sweep(scored, vary="a.life=10,20", matches=4).gauge.name == "score"
    for together in False, True:
        found = workbench.sensitivity(shape(SURVIVAL), samples=16, matches=4, together=together, workers=1)
        assert found.ranking().gauge.name == "match_seconds"
        assert [each.gauge.name for each in found.beside(found.ranking())] == ["match_seconds"]
    # The player needs 10 s, or else runs out of time. So neither role wins the second.
    line = f"sweep {shape_file(BOSS)} default default --set a.damage=0 --vary a.health=10,200 -n 10"
    assert json.loads(command(f"{line} --json").out)["metric"] == "win_rate"
    rows = command(f"{line} --metric player.win_rate").out.splitlines()[2:6]
    header, _, easy, endless = (row.split() for row in rows)
    assert (header[1], easy[1], endless[1]) == ("player.win_rate", "100.0%", "0.0%")


def test_a_percentile_is_swept_and_not_ranked(command):
    game = shape_file(SURVIVAL)
    line = f"sweep {game} default --vary rules.limit=20,1000 --metric match_seconds.median -n 400"
    points = json.loads(command(f"{line} --json --csv out.csv").out)["points"]
    cut, whole = (point["percentiles"]["match_seconds.median"] for point in points)
    assert cut == {"value": 20, "low": 20, "high": None, "at_least": True}
    assert whole["low"] < 100 * math.log(2) < whole["high"]
    first, _ = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert [first[f"match_seconds.median{end}"] for end in ("", "_low", "_high")] == ["", "20.0", ""]
    assert "at least 20.0 s" in command(line).out
    refusal = command(f"sensitivity {game} default --metric match_seconds.median", status=2).err
    assert "sensitivity ranks means, so ask for match_seconds" in refusal


def test_every_seat_counts_alike(command):
    game = shape(RACE.replace("seats=4", "seats=3").replace("[-time for time in times]", "[1, 0, 0]"))
    printed = command(f"sweep {game.origin.path} default default --vary a.strength=1,2 -n 20").out
    assert "18 matches a point" in printed
    assert printed.count("33.3%") == 3  # The first seat always wins, and that is a fair share.
    drawn = workbench.sensitivity(game, samples=16, matches=8, together=True)
    assert (drawn.study.matches, drawn.ranking().noise, drawn.ranking().spread) == (6, None, 0)


def test_a_point_is_judged_as_check_judges_it():
    design = level_design(rules={"pace": 4})
    tuned = replace(design.start, rules={"pace": 1})
    found = workbench.sweep(design.game, tuned, vary="a.ease=0.5,0.9", design=design, matches=200)
    assert [point.met for point in found.points] == [False, True]
    assert [each.rules for each in found.points[1].matchups[1:]] == [
        {"wave": 1, "pace": 1},
        {"wave": 8, "pace": 1},
    ]
    assert workbench.check(design, tuned, matches=200).met


def test_a_scenario_keeps_its_rules_while_others_are_varied():
    design = level_design(limits={"rules.pace": {"max": 1}}, vary=["rules.pace"])
    vary = "rules.wave=3", "rules.pace=1,2"
    within, beyond = workbench.sweep(design.game, vary=vary, design=design, matches=2).points
    assert [tuple(each.rules.values()) for each in beyond.matchups] == [(3, 2), (1, 2), (8, 2)]
    assert (within.design.outside_limits, beyond.design.outside_limits) == ([], ["rules.pace"])


def test_a_percentile_of_the_second_role_is_judged():
    game = shape(BOSS)
    # The median is about 28 s divided by the skill.
    targets = {"match_seconds.median": {"min": 20, "max": 40}}
    start = workbench.set_up(game).presets[1]
    design = workbench.open_design({"game": "boss", "against": ["default"], "targets": targets})
    design = replace(design, start=start, opponents=(replace(design.opponents[0], preset=design.start),))
    found = workbench.sweep(game, vary="b.skill=1,2", design=design, matches=200)
    assert [point.met for point in found.points] == [True, False]


def test_the_band_is_that_of_the_scenario_being_played():
    design = level_design(rules={"pace": 2}, vary=["rules.pace"], targets={"win_rate": {"max": 0.9}})
    gauge = find_gauge(design.game, "win_rate")

    def band(wave, varied=()):
        matchup = workbench.set_up(design.game, set={"rules.wave": wave}).matchup
        return band_at(matchup, gauge, design, varied)

    assert [band(1), band(8), band(5)] == [Band(0.7), Band(0.2, 0.7), Band(high=0.9)]
    assert band(8, ["wave"]) is None


def test_a_time_limit_keeps_what_has_been_played(monkeypatch, command):
    token = CancelToken()
    monkeypatch.setattr("workbench.backends.cancellation.CancelToken", lambda: token)
    follow = api.follow_sweep

    def first_only(*arguments):
        yield next(played := follow(*arguments))
        token.cancel()
        played.close()

    monkeypatch.setattr(api, "follow_sweep", first_only)
    line = f"sweep {shape_file(LEVEL)} default --vary a.ease=1 --vary a.waste=1,2 -n 4 --minutes 100"
    printed = command(line).out
    assert "The time ran out after 4 of 8 matches." in printed
    assert [row.split() for row in printed.splitlines() if row[:1] in ("1", "2")] == [
        ["1", "100.0%"],
        ["2", "–"],
    ]
    with pytest.raises(InputError, match="the time ran out before there were any figures"):
        workbench.sensitivity(shape(LEVEL), minutes=100)
