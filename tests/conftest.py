import gc
import os
import shlex
import subprocess
import sys
import threading

import pytest
from hypothesis import settings

from tests.support.helpers import ROOT, program, write
from workbench.backends.cost_meter import CostMeter
from workbench.launcher import main

DICE = ROOT / "tests/support/dice.py"

pytest_plugins = ["tests.support.windows"]

os.environ["QT_QPA_PLATFORM"] = os.environ.get("WORKBENCH_TEST_PLATFORM", "offscreen")

# Numba and the tests' imports leave millions of objects, which the collector would walk again and again.
gc.set_threshold(20_000)

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--keep-compiled", action="store_true", help="Keep compiled games for the next run.")


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory, pytestconfig):
    """Tests never see the user's files, and compile from scratch once, in however many processes they run."""
    own = tmp_path_factory.getbasetemp()
    cache = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cache"
    if pytestconfig.getoption("keep_compiled"):
        cache = pytestconfig.cache.mkdir("compiled")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORKBENCH_CACHE", str(cache))
        patch.setenv("WORKBENCH_HOME", str(tmp_path_factory.mktemp("home")))
        patch.chdir(tmp_path_factory.mktemp("nowhere"))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test starts as a new user in an empty folder, and must leave no thread behind."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("workbench.storage.games._given", {})
    monkeypatch.setattr("workbench.storage.games._following_edits", True)
    monkeypatch.setattr("workbench.backends.compiled.compilation._compiling", True)
    # What the window offers must not depend on this machine's speed.
    monkeypatch.setattr(CostMeter, "cost", lambda meter, matchup: matchup.game.assumed_cost)
    yield tmp_path / "home"
    assert [thread.name for thread in threading.enumerate() if not thread.daemon] == ["MainThread"]


@pytest.fixture
def command(capsys, monkeypatch):
    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["workbench", *shlex.split(line)])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        assert ending.value.code == status, printed.err
        return printed

    return run


@pytest.fixture(scope="session")
def dice(tmp_path_factory):
    """Saves the dice game with an edit or a fault, always in one place so that the cache can serve."""
    path = tmp_path_factory.mktemp("my é games") / "dice.py"

    def save(sound="", broken="", fault="SOUND"):
        source = DICE.read_text().replace("int = SOUND", f"int = {fault}")
        assert sound in source
        return write(path, source.replace(sound, broken, 1).replace("\n", "\r\n").encode("utf-8-sig"))

    return save


@pytest.fixture
def screen(monkeypatch):
    """A display of its own, for real windows."""
    command = [program("Xvfb"), "-displayfd", "1", "-noreset"]  # A reset would refuse the next window.
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
        server.terminate()
