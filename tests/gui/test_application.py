"""The whole program, in a process of its own."""

import os
import subprocess
import sys
import time

from PySide6.QtGui import QFont

from tests.support.helpers import PRESET, write


def run_script(script, **environment):
    prelude = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from workbench.gui.application import open_window
application = QApplication([])
window = open_window(None)
def when(condition, action):
    QTimer.singleShot(10, lambda: action() if condition() else when(condition, action))
"""
    command = [sys.executable, "-c", f"{prelude}{script}\napplication.exec()"]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)


def test_the_first_launch_plays_while_a_child_process_compiles(tmp_path):
    script = """
from workbench.backends.compiled.compilation import compiled_loop
session = window.session
run = session.plugins["run"].state
status = window.page.pages["Tune"].results.bar.progress.status.text()
def report():
    hits = compiled_loop(session.document.setup.game).play_matches.stats.cache_hits
    print(status, run.playback.scene.seconds + run.playback.scene.stock > 0, bool(hits))
    window.close()
when(lambda: run.measurements.result, report)
"""
    ended = run_script(script, WORKBENCH_CACHE=str(tmp_path / "cache"), PYTHONUTF8="0")
    assert (ended.stdout.split()[1:], ended.returncode) == (["True", "True"], 0), ended.stderr
    assert ended.stdout.startswith("Compiling")
    assert "Traceback" not in ended.stderr


def test_work_and_layout_come_back_after_a_crash(launch, home):
    script = f"""
import pathlib
window.page.players[0].form.fields["max_t"].slider.setValue(44)
window.page.rules.fold.click()
def kept(pattern, text):
    return any(text in path.read_text() for path in pathlib.Path({str(home)!r}).glob(pattern))
when(lambda: kept("unsaved/*.json", "0.44") and kept("window/*.ini", "unfolded=true"), lambda: os._exit(9))
"""
    assert run_script(script).returncode == 9
    app = launch()
    assert (app.params()["max_t"], app.page.rules.form.isVisible()) == (0.44, True)


def test_garbage_is_collected_and_only_on_the_windows_thread():
    script = """
import threading
collectors = set()
class Cycle:
    def __init__(self):
        self.itself = self
    def __del__(self):
        collectors.add(threading.current_thread().name)
def litter():
    for _ in range(10_000):
        Cycle()
# Loading the game freezes all garbage so far, so the worker waits for that to end.
loaded = []
window.session.backend.changed.connect(lambda: loaded.append(True))
when(lambda: loaded, threading.Thread(target=litter).start)
when(lambda: collectors, lambda: (print(*collectors, flush=True), os._exit(0)))
"""
    assert run_script(script).stdout.split() == ["MainThread"]


def test_a_preset_given_on_the_command_line_is_opened(launch, home):
    process = subprocess.Popen([sys.executable, "-m", "workbench", write("a.toml")])
    while process.poll() is None and not list(home.glob("unsaved/*.json")):
        time.sleep(0.05)
    process.terminate()
    assert process.wait() == (1 if os.name == "nt" else 0)
    assert launch().setup.title(0) == "Snappy"


def test_a_bad_preset_on_the_command_line_opens_no_window():
    path = write("a.toml", PRESET.replace("0.2", "99"))
    ended = subprocess.run(
        [sys.executable, "-m", "workbench", path], capture_output=True, text=True, timeout=120
    )
    assert ended.returncode == 2
    assert ended.stderr.endswith("params: max_t must be a number from 0 to 60 s, not 99\n")


def test_the_installed_qt_does_not_drop_references_to_none(qapp):
    """Some wheels do, which is why pyproject.toml rules them out for Python 3.11."""
    font, before = QFont(), sys.getrefcount(None)
    for _ in range(500):
        font.setBold(True)
    assert sys.getrefcount(None) > before - 250
