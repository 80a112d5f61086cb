"""A full disk, a kill or a second writer loses nothing that was saved."""

import multiprocessing
import os
import signal
import sys
from pathlib import Path

import pytest

import workbench
from tests.support.duel import GAME, duel
from tests.support.helpers import ROOT, write
from workbench.storage.games import added_games
from workbench.storage.projects import Project, write_project
from workbench.storage.unsaved_work import Workspace, write_workspace

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks")

REPLAY = ROOT / "tests/storage/format_1/replays/played.replay"
FEW = {"matches": 4, "workers": 1, "force": True}


def setup(version):
    return workbench.set_up("bump", set={"a.R": version / 10}, seed=version)


WRITERS = {
    "preset": lambda version: workbench.save_preset(setup(version), "out.toml"),
    "project": lambda version: write_project(Path(), Project(None, setup(version))),
    "design": lambda version: workbench.save_design(
        workbench.open_design("bump", set={"rules.drag": version}), "out.toml"
    ),
    "unsaved work": lambda version: write_workspace(
        Path("out.json"), Workspace(Project(None, setup(version)))
    ),
    "export": lambda version: workbench.export(setup(version), format="godot", folder="ai"),
    "report": lambda version: workbench.compare("bump", "easy", "hard", seed=version, html="out.html", **FEW),
    "matches": lambda version: workbench.run(setup(version), csv="out.csv", **FEW),
    "sweep": lambda version: workbench.sweep(setup(version), vary="a.max_t=1,2", csv="out.csv", **FEW),
    "replay": lambda version: workbench.save_replay(REPLAY, "out.replay", force=True),
    "checkpoint": lambda version: workbench.evolve(
        "bump", checkpoint="out.evolution", generations=version, survivors=1, against=[], workers=1
    ),
    "added games": lambda version: workbench.add_game(f"game {version}"),
}


def files(tmp_path):
    return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


def status_with_room_for(size, work, *, killed=False):
    """Of a process that can write no file past `size`. It gets an error there, or is ended on the spot."""

    def child():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if killed else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        try:
            work()
        except workbench.InputError as error:
            os._exit(2 if "cannot write it" in str(error) else 1)
        os._exit(0)

    (process := multiprocessing.get_context("fork").Process(target=child)).start()
    process.join()
    return process.exitcode


@pytest.mark.parametrize("writer", WRITERS)
def test_a_save_that_is_cut_off_leaves_the_old_file(writer, tmp_path):
    for version in 1, 2:
        duel(folder=f"game {version}")
    save = WRITERS[writer]
    save(1)
    before = files(tmp_path)
    assert status_with_room_for(40, lambda: save(2)) == 2
    assert files(tmp_path) == before

    assert status_with_room_for(40, lambda: save(2), killed=True) == -signal.SIGXFSZ
    assert files(tmp_path).items() > before.items()
    (draft,) = files(tmp_path).keys() - before.keys()
    os.utime(draft, (0, 0))
    save(2)
    assert files(tmp_path).keys() == before.keys()


def test_an_export_that_fits_only_in_part_changes_no_file(tmp_path):
    def export(**options):
        return workbench.export("bump", "medium", "godot", "ai", remember=False, **options)

    export()
    before, renamed = files(tmp_path), {"max_t": "patience"}
    first, last = (len(each.text) for each in export(fields=renamed, preview=True).files)
    assert status_with_room_for((first + last) // 2, lambda: export(fields=renamed)) == 2
    assert first < last
    assert files(tmp_path) == before


def test_what_would_not_open_again_is_not_saved():
    before = workbench.save_preset(setup(1), "out.toml").path.read_bytes()
    for notes, message in ("x" * 1_000_000, "over the limit of 1 MB"), ("\udcff", "not UTF-8"):
        with pytest.raises(workbench.InputError, match=message):
            workbench.save_preset(setup(2), "out.toml", notes=notes)
    assert Path("out.toml").read_bytes() == before


def test_lists_that_are_added_to_at_once_lose_no_entry():
    names = [f"game{number}" for number in range(6)]
    paths = [duel(GAME.replace('"duel"', f'"{name}"'), name) for name in names]
    write("workbench.toml", "format = 1")

    def add(path):
        workbench.add_game(path)
        workbench.export("bump", "easy", "lua", path.parent)
        write_project(Path(), Project(None, setup(1)))

    fork = multiprocessing.get_context("fork")
    processes = [fork.Process(target=add, args=[path]) for path in paths]
    for step in "start", "join":
        for process in processes:
            getattr(process, step)()
    assert sorted(added_games()) == names
    assert len(workbench.export_again()) == len(names)
