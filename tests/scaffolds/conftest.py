import json
import os
import subprocess
import tomllib
from pathlib import Path

import pytest
from helpers import program, write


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
        assert [repr(result.pop("id")) for result in results] == [repr(number) for number in range(len(jobs))]
        return results

    return play
