import json
import os
import shutil
import subprocess
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import program, write
from workbench.backends.cancellation import CancelToken
from workbench.backends.external.godot.starts import HURRY
from workbench.backends.external.programs import Program, play_requests
from workbench.backends.external.protocol import MatchRequest


@pytest.fixture
def godot(tmp_path, monkeypatch):
    """Puts Godot 4 on the PATH under both its names, with its own files kept out of the user's."""
    write(tmp_path / "bin" / "godot", f'#!/bin/sh\nexec "{program("godot4")}" "$@"\n').chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GODOT_SILENCE_ROOT_WARNING", "1")
    for kind in ("DATA", "CONFIG", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "xdg"))


@pytest.fixture
def answers(tmp_path):
    """What a game's command writes for some jobs, each given as its changes to a plain one."""

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    def play(game, jobs, key="command", extra=()):
        plain = {"seed": 1, "players": [{}, {}], "rules": {}, "record": False}
        lines = [json.dumps({"id": number} | plain | job) + "\n" for number, job in enumerate(jobs)]
        paths = {
            "WORKBENCH_JOBS": write(tmp_path / "the jöbs", "".join(lines)),
            "WORKBENCH_RESULTS": write(tmp_path / "the résults", ""),
        }
        first, *rest = tomllib.loads(Path(game).read_text("utf-8"))[key]
        environment = os.environ | paths | {"LC_ALL": "C.UTF-8"}
        subprocess.run([first, *extra, *rest], cwd=Path(game).parent, env=environment, timeout=60, check=True)
        written = paths["WORKBENCH_RESULTS"].read_text("utf-8").split("\n")[:-1]
        results = [json.loads(line, parse_constant=refuse) for line in written]
        results = [result for result in results if "progress" not in result]
        assert [repr(result.pop("id")) for result in results] == [repr(number) for number in range(len(jobs))]
        return results

    return play


@pytest.fixture
def project(godot):
    """Makes the template's game with more files and another match script, given by its name or its body."""

    def make(match, files=None, settings=""):
        path = workbench.new_game("trial", "godot").path
        if match.endswith(".gd"):
            shutil.copy(Path(__file__).with_name("matches") / match, "trial/workbench_match.gd")
        else:
            write("trial/workbench_match.gd", f'extends "res://addons/workbench/match.gd"\n{match}')
        write("trial/project.godot", Path("trial/project.godot").read_text("utf-8") + settings)
        for name, text in (files or {}).items():
            write(f"trial/{name}", text)
        return path

    return make


@pytest.fixture
def told():
    """What the matches of these seeds hand to `fail` as JSON, when the workbench starts Godot."""

    def play(path, seeds, in_window=False, **values):
        game = workbench.load_game(path)
        program = Program.of(game)
        if in_window:
            program = replace(program, command=(*game.show, HURRY))
        settings = json.dumps({"players": [values, {}], "rules": {}})[1:-1]
        wanted = [MatchRequest(0, seed, settings) for seed in seeds]
        answers = [answer for some in play_requests(program, wanted, CancelToken()) for _, answer in some]
        assert all(answer.reason[0] in "[{" for answer in answers), answers
        return [json.loads(answer.reason) for answer in answers]

    return play
