"""Matches that fail for a reason must not pass for evidence."""

import csv
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import quick_game, write
from workbench.features.design.wording import scorecard_text, tuned_text

TABLES = """
params.skill = { min = 0, max = 1, default = 0.5 }
params.crash = { min = 0, max = 1, default = 0, help = "The chance that it crashes when it loses." }
"""
PLAY = """
def play(players):
    loser = int(random.random() < 0.5 + players[0]["skill"] - players[1]["skill"])
    if random.random() < players[loser]["crash"]:
        return {"error": "died"}
    return {"scores": [loser, 1 - loser], "seconds": 1 + random.random()}
"""


def bot(name, skill, crash=0):
    workbench.load_game(quick_game("frail", TABLES, PLAY))
    return write(f"{name}.toml", f'format = 1\ngame = "frail"\n[params]\nskill = {skill}\ncrash = {crash}')


def design(start, **targets):
    return {"game": "frail", "start": str(start), "against": "default", "vary": ["skill"], "targets": targets}


def test_intervals_hold_whatever_the_failed_matches_would_have_given():
    result = workbench.run("game.toml", bot("weak", 0.4, 0.7), "default", matches=600)
    rate, played = result.metrics["win_rate"], result.played
    assert rate.value > 0.6
    assert rate.low < 0.4
    assert rate.high > (result.wins + len(result.failures)) / played
    assert result.metrics["match_seconds"].low is None
    change = result.minus(workbench.run("game.toml", "default", "default", matches=600))
    assert not any(each.excludes_zero for each in change.values())


def test_a_verdict_that_depends_on_them_is_undecided_and_says_so():
    weak = bot("weak", 0.4, 0.7)
    card = workbench.check(design(weak, win_rate={"min": 0.6, "max": 0.8}), matches=500)
    assert card.verdict == "undecided"
    assert "Win rate: undecided, as it depends on what the failed matches" in scorecard_text(card)
    assert card.to_dict()["targets"][0]["failed"] == card.failed > 150
    assert workbench.check(design(weak, win_rate={"min": 0.2})).met
    assert workbench.check(design(weak, win_rate={"min": 0.95})).verdict == "missed"
    hopeless = workbench.check(design(weak, match_seconds={"max": 5}))
    assert (hopeless.verdict, hopeless.matches) == ("undecided", 64)


def test_a_search_confirms_only_what_is_true():
    tuned = workbench.tune(design(bot("weak", 0.4, 0.7), win_rate={"min": 0.6, "max": 0.8}), matches=600)
    assert not tuned.met
    assert "matches failed" in tuned_text(tuned)


def test_a_preset_that_crashes_when_it_loses_is_not_called_the_strongest():
    presets = bot("weak", 0.3, 1), bot("mid", 0.5), bot("strong", 0.7)
    found = workbench.compare("game.toml", *presets, matches=200, csv="all.csv", html="all.html")
    said = dict(found.conclusions)
    assert "strongest" not in said["Ranking"]
    assert "due to the failed matches" in said["Ranking"]
    assert said["Failures"].startswith(f"{found.failed} of 600 matches failed.")
    assert not any(found.differ("weak", "mid", name) for name in found.declared_metrics)
    assert found.ratings["weak"].low < found.ratings["mid"].high
    wins = [found.result("weak", each).wins for each in ("mid", "strong")]
    assert found.win_rate("weak", "mid").low < wins[0] / 200
    assert found.metrics["weak"]["win_rate"].low < sum(wins) / 400
    report = Path("all.html").read_text("utf-8")
    assert report.count(f"{found.failed} of 600 matches failed") == report.count("<svg") + 1
    with Path("all.csv").open(encoding="utf-8") as file:
        failed = {(row["preset"], row["opponent"]): int(row["failed"]) for row in csv.DictReader(file)}
    assert (failed["weak", ""], failed["mid", "strong"]) == (found.failed, 0)


@pytest.mark.parametrize(("crash", "real"), [(0.02, True), (0.9, False)])
def test_a_lead_is_real_if_no_failed_match_could_undo_it(crash, real):
    found = workbench.compare("game.toml", bot("weak", 0.3, crash), bot("mid", 0.5), matches=300)
    assert found.failed
    assert found.differ("weak", "mid") == real
