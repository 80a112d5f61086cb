"""A name leads to the project's file, then the user's, then the shipped one."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import PRESET, ROOT, write
from tests.support.ranges import GAMES
from workbench.games.bump import GAME
from workbench.storage.presets import PresetLibrary

pytestmark = pytest.mark.quick

DESIGN = 'format = 1\ngame = "bump"\nagainst = "easy"\n'
OLD_PLACE = "venv/site-packages/workbench/games/bump"


def preset_path(wanted):
    return workbench.set_up("bump", wanted).presets[0].path


def design_path(wanted):
    return workbench.open_design(wanted).path


@pytest.mark.parametrize("game", GAMES)
def test_a_shipped_design_is_found_and_is_no_preset(game):
    folder = ROOT / "presets" / game
    described = workbench.describe_game(game)
    assert design_path(game) == folder / "designs" / f"{game}.toml"
    assert [each["path"] for each in described["designs"]] == [str(design_path(game))]
    assert {Path(each["path"]) for each in described["presets"]} == set(folder.glob("*.toml"))
    with pytest.raises(workbench.InputError, match="unknown preset"):
        workbench.set_up(game, game)


def test_a_game_may_ship_its_presets_and_designs_in_one_folder():
    path = write("shipped/snappy.toml")
    game = replace(GAME, presets=path.parent, designs=path.parent)
    assert PresetLibrary(game).find("snappy").path == path


@pytest.mark.parametrize(
    ("kind", "name", "text", "find"),
    [("presets", "medium", PRESET, preset_path), ("designs", "bump", DESIGN, design_path)],
    ids=["presets", "designs"],
)
def test_the_projects_hides_the_users_and_that_hides_the_shipped(kind, name, text, find, home):
    write("workbench.toml", "format = 1")
    assert find(name).is_relative_to(ROOT / "presets")
    users = write(home / kind / f"{name}.toml", text)
    assert find(name) == users
    projects = write(f"{kind}/{name}.toml", text)
    assert find(name) == projects


def test_a_design_opens_with_the_path_at_which_a_preset_used_to_be_shipped(home):
    """It was saved with that path because the user's own preset hid the shipped one's name."""
    write(home / "presets/easy.toml")
    path = write("designs/feel.toml", DESIGN.replace("easy", f"../{OLD_PLACE}/presets/easy.toml"))
    assert workbench.open_design(path).opponents[0].preset.path == GAME.presets / "easy.toml"


def test_a_project_and_its_exports_open_with_the_paths_at_which_files_used_to_be_shipped():
    hard = json.dumps(str(Path(OLD_PLACE, "presets/hard.toml").resolve()))
    export = f'[exports.json]\nformat = "json"\nfolder = "ai"\npresets = [{hard}]\n'
    write("workbench.toml", f'format = 1\na = {hard}\ndesign = "{OLD_PLACE}/designs/bump.toml"\n{export}')
    project = workbench.open_project()
    assert project.setup.presets[0].path == GAME.presets / "hard.toml"
    assert project.draft.path == GAME.designs / "bump.toml"
    workbench.export_again()
    assert Path("ai/hard.json").read_text() == workbench.export("bump", "hard", preview=True).files[0].text


def test_only_a_missing_file_in_the_old_place_stands_for_a_shipped_one():
    still_there = write(f"{OLD_PLACE}/presets/hard.toml")
    assert preset_path(still_there) == still_there
    for path in "bump/presets/easy.toml", f"{OLD_PLACE}/presets/mine.toml":
        with pytest.raises(workbench.InputError, match=f"{path}: cannot read it"):
            preset_path(path)
