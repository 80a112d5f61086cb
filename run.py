#!/usr/bin/env python3
"""Runs the workbench from this checkout, installing what it needs into .venv first.

python3 run.py                 opens the window
python3 run.py test            runs the tests
python3 run.py test --quick    runs the quick ones
python3 run.py ARGS            runs `workbench ARGS`
"""

import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The workbench needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    install_packages("[dev]" if testing else "")
    if testing or not arguments or Path(arguments[0]).exists():  # other commands need no window
        install_qt_libraries()
    if testing:
        return subprocess.call([PYTHON, "-m", "pytest", *pytest_options(arguments[1:])], cwd=ROOT)
    command = [PYTHON, "-P", "-m", "workbench", *arguments]
    return subprocess.call(command) if os.name == "nt" else os.execv(PYTHON, command)


def pytest_options(given: list[str]) -> list[str]:
    in_parallel = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
    if given == ["--quick"]:
        return [*in_parallel, "-m", "quick", "--keep-compiled"]
    return given or in_parallel


def install_packages(extras: str) -> None:
    stamp, wanted = VENV / "installed", f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text('utf-8')}".encode()
    if (
        Path(PYTHON).exists()
        and stamp.exists()
        and stamp.read_bytes() in (wanted + b"[dev]", wanted + extras.encode())
    ):
        return
    print(f"Installing into {VENV}. This happens once, and takes a minute or two.", file=sys.stderr)
    if not importlib.util.find_spec("ensurepip"):  # Debian and Ubuntu pack it apart
        package = f"python3.{sys.version_info.minor}-venv"
        if not run_as_root([["apt-get", "update"], ["apt-get", "install", "-y", package]]):
            sys.exit(
                f"Python's venv module is missing. Install it with:\n  sudo apt-get install -y {package}"
            )
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt", clear=not Path(PYTHON).exists())
    if subprocess.call(
        [PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT, stdout=sys.stderr
    ):
        sys.exit("The packages could not be installed; pip says why above.")
    stamp.write_bytes(wanted + extras.encode())


def install_qt_libraries() -> None:
    system = runpy.run_path(str(ROOT / "workbench" / "system_libraries.py"))
    if (missing := system["missing"]()) and not run_as_root(system["install_commands"](missing)):
        sys.exit(system["advice"](missing))


def run_as_root(commands: list[list[str]]) -> bool:
    """Only where that takes no password."""
    sudo = [] if sys.platform == "win32" or os.geteuid() == 0 else ["sudo", "-n"]
    if not commands or not shutil.which([*sudo, *commands[0]][0]):
        return False
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return all(
        subprocess.call(sudo + command, env=environment, stdout=sys.stderr) == 0 for command in commands
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
