"""Runs the real programs that exports are made for."""

import os
import struct
import subprocess
from collections import defaultdict
from pathlib import Path

from tests.support.helpers import ROOT, program, write

HOSTS = ROOT / "tests/features/export/hosts"


def run(*command):
    """Returns what it prints. Godot exits with 0 after an error in a script, so its words count too."""
    own = {f"XDG_{kind}_HOME": str(Path("../xdg").resolve()) for kind in ("DATA", "CONFIG", "CACHE")}
    environment = os.environ | own | {"LC_ALL": "C.UTF-8", "GODOT_SILENCE_ROOT_WARNING": "1"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, env=environment)
    assert done.returncode == 0, done.stderr
    assert "ERROR" not in done.stderr
    return done.stdout


def godot(script, *arguments):
    """Runs a script, with the present folder as the project."""
    if not Path("project.godot").exists():
        write("project.godot", "config_version=5\n")
    return _godot("--quit-after", "2", "--script", script, "--", *arguments)


def godot_import():
    """Does what the editor does on opening a project. It is how Godot learns the names of classes."""
    write("project.godot", "config_version=5\n")
    _godot("--import")


def _godot(*arguments):
    return run(program("godot4"), "--headless", "--no-header", "--path", ".", *arguments)


def csharp(sources, *arguments):
    options = "-langversion:6", "-warnaserror", "-out:program.exe"
    run(program("mcs"), *options, HOSTS / "UnityEngine.cs", *sources)
    return run(program("mono"), "program.exe", *arguments)


def lua(script, *arguments):
    return run(program("lua5.4"), script, *arguments)


def parse_dump(printed):
    """Reads a dict for each file from lines of its number, a key and a value. Hex keeps every bit."""
    read = {
        "whole": int,
        "switch": {"true": True, "false": False}.get,
        "real": lambda digits: struct.unpack("<d", bytes.fromhex(digits))[0],
        "text": lambda digits: bytes.fromhex(digits).decode(),
    }
    files = defaultdict(dict)
    for number, key, *words in map(str.split, printed.splitlines()):
        values = [
            read[tag](text) for tag, _, text in (word.partition(":") for word in words) if tag != "list"
        ]
        files[number][key] = values if words[0] == "list" else values[0]
    return list(files.values())
