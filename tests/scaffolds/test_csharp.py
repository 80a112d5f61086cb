"""The scripts for Unity, under Mono."""

import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import AWKWARD_NAMES, ROOT, program, write

import workbench

HOSTS = ROOT / "tests" / "scaffolds" / "hosts"
PARAMS = {
    "max_t": 0.25, "lives": 3, "taunts": True, "opening": "flank", "greeting": "hi",
    "moves": ["wait", "head_on", "flank"], "lanes": [2, 0, 1], "shares": [1 / 3, 2 / 3],
}  # fmt: skip
REPORTED = {
    "max_t": 0.25, "lives": 3, "taunts": 1, "opening": 7, "first_move": 8,
    "first_lane": 2, "first_share": 1 / 3,
}  # fmt: skip
EVERY_KIND = """
[rules]
fault = { options = ["none", "throw", "score", "metric"], default = "none" }

[roles.foe.params]
max_t = { min = 0, max = 1, default = 0.25 }
lives = { kind = "whole", min = 1, max = 5, default = 3 }
taunts = { default = true }
opening = { options = ["head_on", "flank", "wait"], default = "flank" }
moves = { kind = "order", default = ["head_on", "flank", "wait"] }
lanes = { kind = "order", default = [2, 0, 1] }
shares = { kind = "mix", options = ["near", "far"], default = [1, 2] }

[roles.player]
"""


def build(match, in_unity=False):
    path = workbench.new_game("trial", "unity").path
    shutil.copy(HOSTS / match, "trial/Assets/Workbench/WorkbenchMatch.cs")
    unity = [HOSTS / "UnityEngine.cs", "-define:UNITY_2019_2_OR_NEWER"]
    options = "-langversion:6", "-warnaserror", "-out:trial/trial.exe"
    sources = [*Path("trial/Assets").rglob("*.cs"), *(unity if in_unity else ["trial/Program.cs"])]
    subprocess.run([program("mcs"), *options, *sources], check=True)
    return path


def job(fault="none", **changes):
    return {"players": [PARAMS | changes, {}], "rules": {"fault": fault}, "record": True}


def test_numbers_and_text_go_in_and_out_unharmed(answers):
    results = answers(build("EveryKind.cs"), [job(greeting=text) for text in AWKWARD_NAMES])
    for result, text in zip(results, AWKWARD_NAMES, strict=True):
        assert (result["scores"], result["metrics"]) == ([1.5, 1e-7], [REPORTED, {}])
        assert result["scenes"]["frames"][0][0] == {"text": text, "at": [0.5, -1.25], "seat": 0}


def test_a_bad_match_fails_alone_and_says_why(answers):
    causes = {
        'no "luck"': job("throw", greeting='"luck"'),
        "Foe has no field speed": job(speed=1),
        "lives does not fit the type Int32": job(lives=0.5),
        "opening does not fit the type Move": job(opening="run"),
        "game.toml has no parameter fault": job() | {"rules": {}},
    }
    *failed, good = answers(build("EveryKind.cs"), [*causes.values(), job() | {"record": False}])
    for result, cause in zip(failed, causes, strict=True):
        assert list(result) == ["error"]
        assert cause in result["error"]
    assert list(good) == ["scores", "seconds", "metrics"]


def test_the_workbench_plays_every_kind_of_parameter_and_counts_failures_apart():
    path = build("EveryKind.cs")
    metrics = "".join(f"[roles.foe.metrics.{name}]\n" for name in REPORTED)
    write(path, path.read_text().partition("[params.")[0] + EVERY_KIND + metrics)
    result = workbench.run(path, "default", "default", matches=4, set={"a.moves": "wait, head_on, flank"})
    assert {name: result.metrics[name].value for name in REPORTED} == pytest.approx(REPORTED)
    assert result.metrics["win_rate"].value == 1
    assert len(list(workbench.record(path, "default", "default").scenes())) == 4
    for fault, kind in {"throw": "crash", "score": "nan", "metric": "nan"}.items():
        result = workbench.run(path, "default", "default", matches=2, set={"rules.fault": fault})
        assert (result.matches, result.failures.counts) == (0, {kind: 2})


def test_the_runner_gives_each_match_a_seeded_scene_in_a_stand_in_for_unity(answers):
    path = build("InScene.cs", in_unity=True)
    first, broken, missing, other, again = answers(path, [{"seed": seed} for seed in (1, 2, 3, 4, 1)])
    assert first["scores"] == again["scores"] != other["scores"]
    assert again["scores"][1] == pytest.approx(0.02)
    assert [each["metrics"][0]["loads"] for each in (first, other, again)] == [1, 3, 4]
    assert broken["error"].startswith("Broken")
    assert "no scene Missing" in missing["error"]
    assert subprocess.run(["mono", "trial/trial.exe"], timeout=60).returncode == 0, "alone, it does nothing"
