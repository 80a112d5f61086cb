import shutil
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import PRESET, ROOT, write
from workbench.storage.games import find_game
from workbench.storage.projects import Project, write_project
from workbench.storage.unsaved_work import read_workspace

pytestmark = pytest.mark.quick


def test_a_clone_on_another_machine_gives_the_same_figures(home, tmp_path, monkeypatch):
    ours, private = write("game/presets/bump/snappy.toml"), write(home / "presets/mine.toml")
    changes = {"a.R": 0.2, "b.max_t": 0.4, "rules.drag": 0.4}
    setup = workbench.set_up("bump", ours, private, set=changes, seed=9, matches=600)
    baseline = workbench.set_up("bump", "hard", ours, matches=300)
    write_project(Path("game"), Project(None, setup, baseline))
    assert str(tmp_path) not in Path("game/workbench.toml").read_text()

    shutil.move("game", tmp_path / "another placé")
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "another user"))
    write(tmp_path / "another user/presets/hard.toml")  # it must not stand in for the shipped one
    clone = workbench.open_project(tmp_path / "another placé" / "presets")
    assert workbench.run(clone.setup).to_dict() == workbench.run(setup).to_dict()
    assert clone.baseline.job == baseline.job


def test_the_matchup_follows_its_presets_and_the_baseline_does_not():
    path = write("presets/snappy.toml")
    setup = workbench.set_up("bump", path, set={"a.min_t": 0.1})
    write_project(Path(), Project(None, setup, setup))
    write(path, PRESET.replace("0.2", "0.7"))
    project = workbench.open_project()
    assert project.setup.matchup.players[0].params == {"min_t": 0.1, "max_t": 0.7, "random_reduction": 1}
    assert project.baseline.job == setup.job


def test_a_project_typed_by_hand_keeps_its_comments():
    write("workbench.toml", '# Balance\nformat = 1\na = "hard"\n\n[rules]\nDrag = 1  # sticky\n')
    project = workbench.open_project()
    assert (project.setup.title(0), project.setup.title(1)) == ("Hard", "Medium")
    write_project(Path(), project)
    assert "Drag = 1  # sticky" in Path("workbench.toml").read_text()
    assert workbench.open_project() == project


def test_runs_inside_a_project_use_its_rules(monkeypatch):
    write("workbench.toml", 'format = 1\ngame = "bump"\n[rules]\ndrag = 0.9\n')
    Path("deep").mkdir()
    monkeypatch.chdir("deep")
    assert workbench.set_up("bump").matchup.rules["drag"] == 0.9
    assert workbench.set_up("bump", set={"rules.drag": 0.2}).matchup.rules["drag"] == 0.2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a = "presets/gone.toml"', r"a: .*gone\.toml: cannot read"),
        ("[b.params]\nmax_t = 99", "b: max_t must be"),
        ("[rules]\ndrag = -1", "rules: drag must be"),
        ("matches = 0", "matches must be"),
        ('game = "chess"', "unknown game 'chess'"),
        ("[baseline]\nsede = 1", "baseline: unknown key 'sede'"),
    ],
)
def test_a_bad_project_gets_a_message(text, message):
    write("workbench.toml", f"format = 1\n{text}\n")
    with pytest.raises(workbench.InputError, match=rf"workbench\.toml: {message}"):
        workbench.open_project()


def test_files_of_format_1_still_open():
    """These were saved by the window. They are never edited, since users have files like them."""
    folder = ROOT / "tests/storage/format_1"
    project = workbench.open_project(folder)
    preset, matchup = project.setup.presets[0], project.setup.matchup
    assert (preset.name, preset.notes, preset.tuned_under.rules["drag"]) == ("Level 1", "Forgiving", 0.2)
    assert (matchup.players[0].params["max_t"], matchup.players[1].params["reaction"]) == (0.45, 0.28)
    assert (matchup.rules["drag"], project.setup.job.seed, project.baseline.title(0)) == (0.2, 7, "Medium")
    workspace = read_workspace(folder / "unsaved.json", folder, find_game)
    assert workspace.project.setup.matchup.players[0].params["random_reduction"] == 0.5
    assert workspace.history[-1].setup.job == workspace.project.setup.job
