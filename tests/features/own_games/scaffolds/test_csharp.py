"""The scripts for Unity, under Mono."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import AWKWARD_NAMES, ROOT, program, write
from workbench.model.errors import GameError

HOSTS = Path(__file__).with_name("hosts")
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
CAST = "Goblin", "Hero", "HeroBot"
UNITY = [HOSTS / "UnityEngine.cs", "-define:UNITY_2019_2_OR_NEWER"]


def build(match, in_unity=False):
    path = workbench.new_game("trial", "unity").path
    shutil.copy(HOSTS / match, "trial/Assets/Workbench/WorkbenchMatch.cs")
    options = "-langversion:6", "-warnaserror", "-out:trial/trial.exe"
    sources = [*Path("trial/Assets").rglob("*.cs"), *(UNITY if in_unity else ["trial/Program.cs"])]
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


def with_flags(path, *flags):
    return write(
        path, re.sub(r'(?m)^(command = .*?exe").*', rf"\1, {str(list(flags))[1:]}", path.read_text())
    )


def test_a_game_can_neither_stop_the_clock_nor_set_the_pace_nor_be_culled(answers):
    (result,) = answers(build("Unruly.cs", in_unity=True), [{"rules": {"scripts": "none"}}])
    assert result["seconds"] == pytest.approx(3)
    assert result["metrics"][0] == pytest.approx(
        {"played": 1, "cap": -1, "sync": 0, "step": 0.02, "moving": 4}
    )


def test_what_needs_a_window_the_real_clock_or_the_saves_stops_the_run(answers):
    path = build("Unruly.cs", in_unity=True)

    def uses(*flags, scripts="all"):
        (result,) = answers(with_flags(path, *flags), [{"rules": {"scripts": scripts}}])
        assert result.get("fatal", False) is ("error" in result)
        return set(re.findall(r"\w+ uses [\w.]*\w", result.get("error", "")))

    saves, screen = {"Saver uses PlayerPrefs.SetInt"}, {"Bullet uses OnBecameInvisible"}
    clock = {"HitStop uses WaitForSecondsRealtime", "Spinner uses Time.unscaledDeltaTime"}
    assert uses() == saves | screen | clock
    assert uses("-realtime") == saves | screen
    assert uses("-window", "-fast") == saves | clock
    assert uses("-window") == saves
    assert uses(scripts="excused") == set()


def test_no_static_field_outlives_its_match():
    path = build("Unruly.cs", in_unity=True)
    tables = '[rules.scripts]\noptions = ["none", "all"]\ndefault = "none"\n[metrics.played]\n'
    write(path, path.read_text().partition("[params.")[0] + tables)
    result = workbench.run(path, "default", "default", matches=6, workers=1)
    assert (result.matches, result.metrics["played"].value) == (6, 1)
    with pytest.raises(GameError, match="Bullet uses OnBecameInvisible"):
        workbench.run(path, "default", "default", matches=2, set={"rules.scripts": "all"})


@pytest.mark.parametrize("match", ["the template's", "the guide's"])
def test_a_project_may_have_a_class_of_any_name(match):
    write("Game/Assets/Workbench.cs", "public class Workbench { }")
    workbench.new_game("goblin", "unity", into="Game")
    exported = workbench.export("nectar", "medium", "unity", "Game/Assets")
    own = {
        "WorkbenchMatch",
        "Workbench",
        "BehaviourWorkbench",
        "System",
        "UnityEngine",
        exported.paths[1].stem,
    }
    if match == "the guide's":
        sample = re.search(r"```csharp\n(.*?)```", (ROOT / "docs/unity.md").read_text(), re.S)[1]
        cast = "".join(
            f"class {name} : UnityEngine.MonoBehaviour {{ public int health = 1; }}" for name in CAST
        )
        write(
            "Game/Assets/Workbench/WorkbenchMatch.cs",
            sample.replace("Workbench.", "BehaviourWorkbench.") + cast,
        )
        own |= set(CAST)
    scripts = list(Path("Game").rglob("*.cs"))
    names = {name for path in scripts for name in re.findall(r"\b[A-Z]\w*", path.read_text())} - own
    assert {"Action", "Table", "Type", "File", "Match", "List", "Random", "Time", "Scene"} < names
    classes = "".join(
        f"class {name} {{ }} class {name}<_1> {{ }} class {name}<_1, _2> {{ }}\n" for name in names
    )
    engine = HOSTS.joinpath("UnityEngine.cs").read_text().replace("Workbench.", "BehaviourWorkbench.")
    sources = *scripts, write("Classes.cs", classes), write("Engine.cs", engine), UNITY[1]
    subprocess.run([program("mcs"), "-langversion:6", "-warnaserror", *sources], check=True)
