"""A game in another program gives the right figures, in every kind of analysis."""

import csv
import json
from pathlib import Path

import pytest
from scipy.stats import binom

import workbench
from tests.support.duel import DESIGN, GAME, KINDS, duel, played
from tests.support.helpers import write

pytestmark = pytest.mark.quick

ROLES = GAME.replace("[params.aim]", "[roles.enemy.params.aim]").split("[metrics.hits]")[0] + (
    "[roles.enemy.metrics.hits]\n[roles.hero.params.aim]\nmin = 0\nmax = 1\ndefault = 0\n"
    "[roles.hero.metrics.shots]"
)


def true_win_rate(ours, theirs):
    return sum(
        binom.pmf(n, 5, ours) * (binom.cdf(n - 1, 5, theirs) + binom.pmf(n, 5, theirs) / 2) for n in range(6)
    )


def holds(estimate, truth):
    return abs(estimate.value - truth) < estimate.high - estimate.low


def test_the_figures_are_those_of_the_game_whichever_seat_a_side_has():
    result = workbench.run(game := duel(), set={"a.aim": 0.7, "b.aim": 0.4}, matches=2000)
    assert holds(result.metrics["win_rate"], true_win_rate(0.7, 0.4))
    assert holds(result.metrics["accuracy"], 0.7)
    assert holds(result.opponent_metrics["hits"], 2)
    assert holds(result.metrics["match_seconds"], 1.5)
    assert result.metrics["score"] == result.metrics["hits"]
    jobs = list(map(json.loads, set(played(game))))
    counted = [job for job in jobs if {each["aim"] for each in job["players"]} == {0.7, 0.4}]
    assert sum(job["players"][0]["aim"] == 0.7 for job in counted) == 1000
    assert len({job["seed"] for job in counted if 0 <= job["seed"] < 2**31}) == 2000


def test_workers_change_no_digit():
    one, three = (workbench.run(duel(folder=f"on {n}"), matches=300, workers=n).to_dict(True) for n in (1, 3))
    assert one == three


def test_two_roles_keep_their_seats_and_their_own_metrics():
    result = workbench.run(game := duel(ROLES), set={"a.aim": 1}, matches=20)
    assert (result.wins, result.metrics["hits"].value, result.opponent_metrics["shots"].value) == (20, 5, 5)
    assert "hits" not in result.opponent_metrics
    assert all(json.loads(job)["players"] == [{"aim": 1}, {"aim": 0}] for job in played(game))


def test_every_kind_of_parameter_reaches_the_program_and_the_exports():
    workbench.run(game := duel(GAME + KINDS), set={"a.targets": "far,near", "a.size": "off"}, matches=1)
    assert json.loads(played(game)[0])["players"][0] == {
        "aim": 0.5, "lives": 3, "size": False, "read": "hold back", "targets": ["far", "near"],
        "moves": [0.75, 0.25],
    }  # fmt: skip
    for format in "json", "unity", "godot", "unreal", "lua":
        assert all(
            path.exists() for path in workbench.export(game, "default", format=format, folder=format).paths
        )
    assert workbench.run(game, next(Path("json").glob("*.json")), matches=1).finished


def test_a_total_may_have_the_name_of_one_of_ours():
    game = duel(GAME + "[metrics.points]")
    write(
        game.with_name("duel.py"),
        game.with_name("duel.py").read_text().replace('"shots": 5', '"shots": 5, "points": 70'),
    )
    result = workbench.run(game, set={"a.aim": 0, "b.aim": 1}, matches=4)
    assert (result.metrics["points"].value, result.metrics["win_rate"].value) == (70, 0)


def test_it_is_tuned_to_a_design_and_a_second_tuning_plays_only_a_sample():
    workbench.load_game(game := duel(GAME + KINDS))
    design = write("design.toml", DESIGN)
    workers = workbench.Workers()
    tuned, jobs = workbench.tune(design, workers=workers), played(game)
    assert tuned.met
    assert 0.7 < true_win_rate(tuned.player.params["aim"], 0.5) < 0.9
    assert workers.reused == 0
    assert workbench.tune(design, workers=workers).to_dict() == tuned.to_dict()
    # A check that ends as soon as it is decided may have begun a few matches more.
    assert tuned.matches <= workers.reused < 1.25 * tuned.matches
    assert 32 <= len(played(game)) - len(jobs) < 32 + tuned.matches / 4


@pytest.mark.parametrize("fault", ["none", "nan"])
def test_it_is_compared_swept_and_searched(fault):
    game, rules = duel(GAME + KINDS), {"rules.fault": fault}
    sharp = write("sharp.toml", 'format = 1\ngame = "duel"\n[params]\naim = 0.8')
    comparison = workbench.compare(game, "default", sharp, set=rules, matches=100, html="report.html")
    assert (comparison.finished, list(comparison.ratings)) == (True, ["sharp", "Default"])
    swept = workbench.sweep(game, vary="a.aim=0,0.5,1", set=rules, matches=30)
    assert [point.value(swept.gauge) for point in swept.points][::2] == pytest.approx([0, 1], abs=0.1)
    found = workbench.sensitivity(game, vary=["a.aim", "a.lives"], set=rules, samples=32, matches=4)
    assert found.rankings["accuracy"].effects[0].knob.name == "aim"
    clip = workbench.find(game, what="longest", set=rules, matches=60).first
    assert workbench.record(game, match=clip.match, set=rules).synopsis.totals[0]["seconds"] == clip.seconds


def test_a_run_stops_at_a_precision():
    result = workbench.run(duel(), precision=0.05, csv="matches.csv")
    rate = result.metrics["win_rate"]
    assert (result.finished, rate.high - rate.low <= 0.1, result.matches < 400) == (True, True, True)
    assert len(list(csv.DictReader(Path("matches.csv").read_text().splitlines()))) == result.matches


def test_its_scenes_make_a_replay_that_opens_without_it():
    game = duel()
    workbench.save_replay(workbench.record(game, match=1, set={"a.aim": 1, "b.aim": 0}), "one.replay")
    game.unlink()
    replay = workbench.open_replay("one.replay")
    first, last = replay.scene(0), replay.scene(8)
    # The program's y points down, and in match 1 A has the second seat.
    assert [sprite.position for sprite in first.sprites] == [(-10, 0), (-2, 5)]
    assert (first.scores, last.scores, last.sides, last.winner, last.seconds) == (
        None,
        (0, 5),
        (1, 0),
        1,
        0.8,
    )
    assert [str(event) for event in replay.events()] == ["B: Hit", "End"]
    assert replay.synopsis.winner == 0


def test_what_it_cannot_do_is_explained():
    game = duel(GAME.replace("show =", "# show ="))
    with pytest.raises(workbench.InputError, match="reports no scenes"):
        workbench.record(game, set={"rules.blind": True})
    with pytest.raises(workbench.InputError, match="no window of its own"):
        workbench.show(game)
    with pytest.raises(workbench.InputError, match="cannot be stepped"):
        workbench.watch(workbench.set_up(game))
    with pytest.raises(workbench.InputError, match="can only be watched"):
        workbench.take_over(workbench.record(game), 1)


def test_its_own_window_is_given_the_match_of_the_run():
    workbench.run(game := duel(), matches=4, workers=1)
    workbench.show(game, match=3)
    assert played(game)[-1] == played(game)[3]
