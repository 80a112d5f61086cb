"""Comparisons in games of one seat, of two roles with time-outs, and of four seats."""

import csv
import json
from math import exp, log
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import write
from tests.support.shapes import BOSS, LEVEL, RACE, SURVIVAL, shape, shape_file
from workbench import InputError
from workbench.model.presets import Behaviour, Preset
from workbench.stats.ratings import ELO

DUEL = RACE.replace("seats=4", "seats=2")


def preset(game, name, side=0, rules=None, **params):
    return Preset(name, Behaviour.of(game.role(side).brains[0], params), rules=rules or {})


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def test_one_seat_has_no_opponent_in_any_output(command):
    game = shape_file(LEVEL)
    write("slow.toml", 'format = 1\ngame = "level"\nname = "<Slow>"\n[rules]\npace = 4\n')
    line = f"compare {game} slow.toml default -n 200"
    printed = command(f"{line} --csv out.csv --html out.html").out
    report = Path("out.html").read_text("utf-8")
    for text in printed, report:
        assert "The player wins most often with Default, and its lead is real." in text
        assert "They played under different rules" in text
        assert not any(word in text.lower() for word in ("opponent", "rating", "robin", "pairing", "score"))
    assert "&lt;Slow&gt;: Pace 4" in report
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert list(rows[0]) == ["preset", "metric", "value", "low", "high", "matches", "failed"]
    assert [row["value"] for row in rows if row["metric"] == "rules.pace"] == ["4", "1"]

    found = json.loads(command(f"{line} --json").out)
    assert not found.keys() & {"against", "matrix", "pairings", "cycles", "first_seat"}
    assert (found["ranking"], found["ranked_by"]) == (["Default", "<Slow>"], "win_rate")
    slow = found["presets"][0]
    assert slow["metrics"] == workbench.run(game, "slow.toml", matches=200).to_dict()["metrics"]
    assert slow["metrics"]["win_rate"]["low"] < 0.9**4 < slow["metrics"]["win_rate"]["high"]
    for more in "--against default", "--set b.ease=1":
        assert "has one seat" in command(f"{line} {more}", status=2).err


def test_a_game_that_is_never_won_is_ranked_by_survival():
    game = shape(SURVIVAL)
    lives = preset(game, "Short", life=50), preset(game, "Long", life=100)
    found = workbench.compare(game, lives, matches=400, set={"rules.limit": 150})
    assert (found.ranking, found.ranked_by, found.ratings) == (["Long", "Short"], "match_seconds", {})
    assert list(found.shown_metrics) == ["match_seconds", "timeout_rate"]
    assert found.differ("Long", "Short")
    assert covers(found.result("Long").metrics["timeout_rate"], exp(-1.5))
    survival = found.distributions[0]
    for shares, life in zip(survival.shares, (50, 100), strict=True):
        assert shares == pytest.approx([exp(-seconds / life) for seconds in survival.values], abs=0.08)


def test_a_game_of_scores_is_ranked_by_score_and_too_few_matches_decide_nothing():
    game = shape(SURVIVAL.replace('"outcome": outcome', '"scores": [-seconds]'))
    found = workbench.compare(
        game, preset(game, "Long", life=100), preset(game, "Short", life=50), matches=20
    )
    assert (found.ranking, list(found.shown_metrics)) == (["Short", "Long"], ["score", "match_seconds"])
    assert dict(found.conclusions)["Ranking"].startswith(
        "The score is highest with Short, but that is undecided"
    )


def test_a_timeout_is_nobodys_win():
    game = shape(BOSS)
    wall = preset(game, "Wall", health=200, damage=0)  # Every match of it runs out of time.
    slow = preset(game, "Slow", health=60, damage=0)  # It never wins, and the player does in half.
    found = workbench.compare(game, wall, slow, against=preset(game, "Hero", 1), matches=200)
    assert [
        found.win_rate(*pair).value for pair in (("Wall", "Hero"), ("Hero", "Wall"), ("Slow", "Hero"))
    ] == [0] * 3
    assert covers(found.win_rate("Hero", "Slow"), 0.5)
    assert found.shown_rate((1, 2)) == found.win_rate("Hero", "Slow")
    assert [each["real"] for each in found.to_dict()["pairings"]] == [False, True]
    assert found.ratings["Wall"].value == pytest.approx(0, abs=1e-6)
    assert covers(found.ratings["Slow"], -ELO * log(3))
    assert (found.differ("Wall", "Slow"), found.differ("Wall", "Slow", "win_rate")) == (True, False)
    assert "every match" not in dict(found.conclusions)["Ranking"]
    assert list(found.shown_metrics) == ["win_rate", "match_seconds", "timeout_rate"]


def test_timeouts_give_equals_no_edge_and_no_seat_bias():
    stalling = '    return {"outcome": "timeout", "metrics": metrics} if random.random() < 0.6 else {'
    found = workbench.compare(
        shape(DUEL.replace("    return {", stalling)), "default", "default", matches=300
    )
    (pairing,) = found.to_dict()["pairings"]
    assert (pairing["real"], pairing["first_seat"]["real"]) == (False, False)
    assert covers(found.win_rate("Default", "Default (2)"), 0.2)
    assert covers(found.win_rate("Default (2)", "Default"), 0.2)


def test_each_plays_in_a_field_of_each_other():
    game = shape(RACE)
    strengths = {"Weak": 0.5, "Even": 1, "Strong": 2}
    entrants = [preset(game, name, strength=each) for name, each in strengths.items()]
    found = workbench.compare(game, entrants, matches=400)
    assert len(found.pairings) == 6
    assert covers(found.win_rate("Strong", "Weak"), 2 / 3.5)
    assert covers(found.win_rate("Weak", "Strong"), 0.5 / 6.5)
    assert found.ranking == ["Strong", "Even", "Weak"]
    assert all(covers(found.ratings[name], ELO * log(each)) for name, each in strengths.items())
    assert found.metrics["Strong"]["effort"].value == pytest.approx(2)
    placings = found.distributions[0]
    assert placings.shares[:, 0] == pytest.approx([each["win_rate"].value for each in found.metrics.values()])
    assert "a fair share is 25%" in dict(found.conclusions)["Fields"]
    assert [each["real"] for each in found.to_dict()["seats"]] == [False] * 4


def test_a_fair_share_is_no_edge_even_where_a_seat_has_one():
    found = workbench.compare(
        shape(RACE), "default", against="default", matches=400, set={"rules.head_start": 3}
    )
    report = found.to_dict()
    assert [each["real"] for each in report["pairings"]] == [False]
    assert covers(found.ratings["Default"], 0)
    assert report["seats"][0]["real"]
    assert [each["value"] for each in report["seats"]] == pytest.approx(
        [1 / 2, 1 / 6, 1 / 6, 1 / 6], abs=0.06
    )


def test_it_says_when_the_odd_one_out_wins_whoever_it_is():
    game = shape(RACE.replace('[each["strength"] * (', "[(9 if players.count(each) == 1 else 1) * ("))
    found = workbench.compare(game, "default", preset(game, "Other", strength=2), matches=100)
    assert (
        "Being the odd one out pays, whichever of the two it is: Default and Other."
        in dict(found.conclusions)["Fields"]
    )
    assert (found.cycles, found.differ("Default", "Other")) == ([], False)


def test_presets_that_meet_must_agree_on_a_rule():
    game = shape(DUEL)
    two, three = (preset(game, f"Start {n}", rules={"head_start": n}) for n in (2, 3))
    with pytest.raises(InputError, match=r"head_start = 2 and Start 3 with 3.*--set rules.head_start="):
        workbench.compare(game, two, three)
    apart = workbench.compare(game, two, three, against="default", matches=4).to_dict()
    assert [each["rules"]["head_start"] for each in apart["pairings"]] == [2, 3]
    assert (apart["differing_params"], "Rules" in apart["conclusions"]) == (["rules.head_start"], True)
    settled = workbench.compare(game, two, three, matches=4, set={"rules.head_start": 1.5}).to_dict()
    assert (settled["pairings"][0]["rules"]["head_start"], "Rules" in settled["conclusions"]) == (1.5, False)


def test_minutes_end_it_with_what_has_been_played(monkeypatch):
    timers = []
    monkeypatch.setattr("threading.Timer.join", lambda timer: None)
    monkeypatch.setattr("threading.Timer.start", lambda timer: timers.append(timer))

    def run_out(comparison):
        if comparison.standings:
            timers[0].function()

    found = workbench.compare("bump", "easy", "medium", "hard", matches=10**9, minutes=1, progress=run_out)
    assert (found.finished, found.ranking[0]) == (False, "Hard")
    monkeypatch.setattr("threading.Timer.start", lambda timer: timer.function())
    with pytest.raises(InputError, match="allow more minutes"):
        workbench.compare("bump", "easy", "hard", minutes=1)
