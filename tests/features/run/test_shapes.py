"""`workbench run` and its baselines, in games of every shape."""

import csv
import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

import workbench
from tests.support.helpers import quick_game, write
from tests.support.shapes import BOSS, RACE, SURVIVAL, shape, shape_file
from workbench.stats.bins import amount_bins
from workbench.stats.histograms import Histogram
from workbench.stats.lifetimes import cut_off_at, median_lifetime, survivors

FIGURES = Path("workbench.baseline.json")
TWO_ROLES = "[roles.enemy]\n[roles.player]"


def table():
    with Path("out.csv").open() as file:
        return list(csv.DictReader(file))


def test_one_seat_has_no_b_and_says_how_long_the_player_lasts(command):
    game = shape_file(SURVIVAL)
    text = command(f"run {game} default --set rules.limit=120 --csv out.csv --workers 1").out
    rows = table()
    timeouts = sum(row["outcome"] == "timeout" for row in rows)
    assert [*rows[0]] == ["match", "outcome", "seconds"]
    assert timeouts / 1000 == pytest.approx(math.exp(-1.2), abs=0.045)
    assert f"the player won 0, lost {1000 - timeouts}, timed out {timeouts}" in text
    low, high = map(float, re.search(r"are lost within .* \((\S+) to (\S+) s\)", text).groups())
    assert low < 100 * math.log(2) < high
    assert "at least 120.0 s" in text
    assert not re.search(r"\bB\b|draw|drew|shutout|score", text)

    assert "one seat, so there is no B" in command(f"run {game} default default", status=2).err
    assert "name a preset, as in" in command(f"run {game}", status=2).err
    assert "one seat" in command(f"list {game}").out


def test_two_roles_speak_from_the_players_side_and_so_does_the_precision(command):
    # The enemy never wins, so its own win rate would be known at once.
    settings = "--set a.health=60 --set a.damage=0 --precision 0.05 --csv out.csv --workers 1"
    text = command(f"run {shape_file(BOSS)} default default {settings}").out
    outcomes = [row["outcome"] for row in table()]
    won = outcomes.count("won")
    assert len(outcomes) > 350
    assert f"the player won {won}, lost 0, timed out {outcomes.count('timeout')}" in text
    assert f"The player wins {won / len(outcomes):.1%}" in text
    assert re.search(r"Metric +Player +95% interval +Enemy", text)


def test_four_seats_give_placings_and_each_seats_advantage(command):
    text = command(
        f"run {shape_file(RACE)} default default --set rules.head_start=3 --csv out.csv --workers 1"
    ).out
    assert "A against three of B" in text
    assert "a fair share is 25.0%" in text
    seats = [float(each) for each in re.findall(r"^\d +([\d.]+)%", text, re.M)]
    assert seats == pytest.approx([50, 100 / 6, 100 / 6, 100 / 6], abs=4)
    last = sum(float(row["a_placing"]) == 4 for row in table())
    assert re.search(rf"^4th +{last / 10:.1f}%", text, re.M)
    assert [row["a_seat"] for row in table()[:5]] == [*"01230"]


def test_a_game_with_only_a_score_has_no_win_rate_and_stops_once_the_score_is_known(command):
    quick_game(
        "solo", "seats = 1\n[roles.player]", "def play(players): return {'scores': [random.uniform(0, 200)]}"
    )
    text = command("run game.toml default --precision 0.04 -n 5000 --csv out.csv --workers 1").out
    assert not re.search("win|won|match_seconds|time", text)
    assert [*table()[0]] == ["match", "a_score"]
    assert len(table()) == pytest.approx((1.96 / math.sqrt(3) / 0.04) ** 2, rel=0.3)


def test_a_duel_by_scores_keeps_its_columns_and_a_draw_is_no_loss():
    game = quick_game("even", TWO_ROLES, "def play(players): return {'scores': [1, 1], 'seconds': 3}")
    result = workbench.run(game, matches=4, csv="out.csv", workers=1)
    assert ",".join(table()[0]) == "match,result,a_score,b_score,a_seat,stocks,timeouts,seconds"
    assert survivors(result, np.array([5.0]))[0].value == 1


def test_the_survival_curve_is_the_true_one_up_to_the_time_limit():
    result = workbench.run(shape(SURVIVAL), set={"rules.limit": 50}, workers=1)
    times = np.array([0.0, 20, 50])
    for seconds, share in zip(times, survivors(result, times), strict=True):
        assert share.low <= math.exp(-seconds / 100) <= share.high < share.low + 0.07
    assert (cut_off_at(result), median_lifetime(result).value) == (50, None)


@pytest.mark.parametrize("source", [SURVIVAL, RACE], ids=["survival", "race"])
def test_a_pinned_baseline_keeps_percentiles_survival_and_seats(source):
    setup = workbench.set_up(shape(source), matches=40)
    write("workbench.toml", f'format = 1\ngame = "{setup.game.name}"')
    workbench.pin_baseline(setup, result := workbench.run(setup, workers=1))
    assert workbench.open_project().pinned.result.to_dict(True) == result.to_dict(True)


def test_a_baseline_that_was_pinned_before_there_were_outcomes_keeps_every_figure(command):
    quick_game(
        "old", TWO_ROLES, "def play(players): return {'scores': [random.randrange(3), 1], 'seconds': 2}"
    )
    write("workbench.toml", 'format = 1\ngame = "old"\nmatches = 30')
    pinned = json.loads(command("run --game game.toml --pin --json --workers 1").out)
    file = json.loads(FIGURES.read_text())
    for key in "undecided", "stated_outcomes", "lifetimes":
        del file["figures"][key]
    for metrics in file["figures"]["metrics"]:
        del metrics["timeout_rate"], metrics["score"]["values"], metrics["match_seconds"]["values"]
        metrics["score"]["per"] = "matches"
    write(FIGURES, json.dumps(file))
    now = json.loads(command("run --game game.toml --json --workers 1").out)
    for side in "metrics", "opponent_metrics":
        assert now["baseline"][side] | {"timeout_rate": None} == pinned[side] | {"timeout_rate": None}
    assert now["opponent_difference_from_baseline"]["score"]["value"] == 0


def test_a_thinned_histogram_keeps_its_curve_its_limit_and_its_winners():
    values = np.r_[np.arange(9000.0), [9000] * 500, [np.inf] * 500]
    thin = (whole := Histogram.of(values, values == 9000)).thinned(100)
    assert len(thin.values) < 100
    assert (thin.cases, thin.cut_off[-2], thin.counts[-1]) == (10_000, 500, 500)
    assert thin.survival == pytest.approx(whole.survival[np.isin(whole.values, thin.values)])


@pytest.mark.parametrize("scores", [[7], [-2, 0, 0, 3], [0.001, 0.0012], [0, 39, 1e6]])
def test_every_score_lies_in_its_bin(scores):
    edges, (counts,) = amount_bins([Histogram.of(np.array(scores), np.zeros(len(scores)))])
    assert edges[0] <= min(scores) <= max(scores) <= edges[-1] + 1e-12
    assert (counts.sum(), len(counts) <= 42) == (len(scores), True)
