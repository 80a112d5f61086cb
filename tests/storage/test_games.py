"""A file can name only a game that the user has given or added. game.toml is read as people write it."""

import gzip
from pathlib import Path

import pytest

import workbench
from tests.support.duel import DESIGN, GAME, duel, played
from tests.support.helpers import write
from workbench.folders import home_folder
from workbench.storage import games

TRAP = "from pathlib import Path\nPath('sprung').touch()\n"


def test_a_design_runs_its_game_only_once_that_is_given_or_added(command):
    game = duel()
    design = write(game.with_name("design.toml"), DESIGN)
    line = f"check '{design}' --set a.aim=0.7"
    assert "--game PATH" in command(line, status=2).err
    assert not played(game)
    command(f"{line} --game '{game}'")
    games._given.clear()  # as in a new process
    command(line, status=2)
    command(f"add-game '{game.parent}'")
    games._given.clear()
    command(line)
    assert "game.toml" in command("list").out
    command("remove-game duel")
    command(line, status=2)


@pytest.mark.parametrize("name", ["trap.py", "./trap.py", "trap", "."])
def test_no_file_can_name_a_game_by_its_path(name, command):
    for path in "trap.py", "game.py", "trap/game.py":
        write(path, TRAP)
    write("design.toml", DESIGN.replace("duel", name))
    command("check design.toml", status=2)
    workbench.save_replay(workbench.record("bump", set={"rules.points_to_win": 1}), "one.replay")
    content = gzip.decompress(Path("one.replay").read_bytes()).replace(b'"bump"', f'"{name}"'.encode(), 1)
    write("one.replay", gzip.compress(content))
    command("measure one.replay", status=2)
    write("workbench.toml", f'format = 1\ngame = "{name}"')
    command("run", status=2)
    command("run bump easy easy -n 2")
    assert not Path("sprung").exists()


def test_an_added_game_that_is_gone_spoils_no_other(command):
    workbench.add_game(game := duel())
    game.unlink()
    games._registered.clear()
    assert "remove-game duel" in command("run duel default default", status=2).err
    assert "bump" in command("list").out
    command("check bump")


def test_it_is_read_as_people_save_it():
    clean = workbench.describe_game(duel())
    typed = GAME.replace("min =", "Min =").replace("max = 1", "MAX = 1.0").replace("\n", "\r\n")
    assert workbench.describe_game(duel(typed.encode("utf-8-sig"), "typed")) == clean


@pytest.mark.parametrize(
    ("more", "told"),
    [
        ("[params.x]\ndefault = 1", "params.x: give a min"),
        ("[params.x]\nmin = 0\nmax = 1", "params.x: default is missing"),
        ("[params.x]\nmin = 0\nmax = 1\ndefault = 2", "from 0 to 1, not 2"),
        ("[params.x]\nmin = 0\nmax = nan\ndefault = 0", "params.x.max"),
        ("[params.x]\nmn = 0", "unknown key 'mn'"),
        ("[params.x]\ndefault = [1, 2]", "kind is missing"),
        ("[params.x]\ndefault = true\nmax = 2", "has no max"),
        ('[params.x]\noptions = ["a", "A"]\ndefault = "a"', "different names"),
        ('[params.x]\nkind = "whole"\nmin = 0.5\nmax = 2\ndefault = 1', "whole numbers"),
        ('[params.x]\nmin = 0\nmax = 1\ndefault = 1\nat_least = "y"', "unknown at_least 'y'"),
        ('[params.x]\nmin = 0\nmax = 1\ndefault = 0\nat_least = "aim"', "must not be above"),
        ("[params.AIM]\ndefault = true", "name is taken"),
        ('[params."a.b"]\ndefault = true', "has A to Z"),
        ("[metrics.win_rate]", "already"),
        ("[roles.enemy]", "go under each"),
    ],
)
def test_a_wrong_declaration_is_named(more, told):
    with pytest.raises(workbench.InputError, match=told) as refusal:
        workbench.load_game(duel(GAME + more))
    assert "game.toml" in str(refusal.value)


def test_a_command_is_no_shell_line():
    with pytest.raises(workbench.InputError, match="there is no shell"):
        workbench.load_game(write("game.toml", 'format = 1\nname = "x"\ncommand = "game --fast"'))


def test_a_remembered_export_of_an_unknown_game_spoils_no_other(command):
    command(f"export '{duel()}' default --format json -o ours")
    games._given.clear()
    command("export bump easy --format json -o theirs")
    assert (home_folder() / "exports.toml").read_text().count("folder =") == 2
