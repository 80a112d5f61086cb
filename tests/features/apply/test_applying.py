import json
import os
from pathlib import Path

import pytest

import workbench
from tests.support.zoo import FILES, GAME, TABLES, contents, edit, zoo
from workbench.features.apply.api import write_patch
from workbench.model.errors import InputError

pytestmark = pytest.mark.quick


@pytest.fixture
def project():
    """Returns the game's files as they were before anything was applied."""
    zoo(folder="zoo")
    save("hard.toml", speed=150, hp=30, patience=3)
    return contents("zoo")


def save(path, **values):
    setup = workbench.set_up("zoo/game.toml", set={f"a.{name}": value for name, value in values.items()})
    workbench.save_preset(setup, path)


def defaults():
    return dict(workbench.set_up("zoo/game.toml").matchup.players[0].params)


def test_only_the_values_change_and_undo_brings_back_every_byte(project, command, home):
    windows = "\ufeff" + FILES["goblin.tscn"].replace("\n", "\r\n").rstrip()
    Path("zoo/goblin.tscn").write_bytes(windows.encode())
    Path("zoo/game.toml").write_bytes(f"\ufeff{GAME}{TABLES}".replace("\n", "\r\n").encode())
    Path("zoo/actor.gd").chmod(0o750)
    before = contents("zoo")
    printed = command("apply zoo/game.toml hard.toml --set rules.gap=1.25").out

    def changed(name, *pairs):
        content = before[name]
        for old, new in pairs:
            content = content.replace(old, new, 1)
        return {name: content}

    stats = b'stats = ExtResource("2_c")'
    assert contents("zoo") == (
        before
        | changed("goblin.tscn", (b"hp = 20", b"hp = 30"), (stats, stats + b"\r\nspeed = 150.0"))
        | changed("actor.gd", (b"patience = 7", b"patience = 3"))
        | changed("level.tscn", (b"wait_time = 2.0", b"wait_time = 1.25"))
        | changed("game.toml", (b"Default=20", b"Default=30"), (b"default = 2.0", b"default = 1.25"))
    )
    assert Path("zoo/actor.gd").stat().st_mode & 0o777 == 0o750
    assert "Wrote 4 values in 4 files" in printed
    assert "offer to reload" in printed
    assert defaults() == {"speed": 150, "hp": 30, "patience": 3, "jump": 60, "mood": 1}
    assert "already has" in command("apply zoo/game.toml hard.toml").out
    command("apply zoo/game.toml --undo")
    assert contents("zoo") == before
    assert "nothing has been applied" in command("apply zoo/game.toml --undo", status=2).err


def test_a_formula_stays_while_its_slider_does_even_if_its_default_is_in_quotes(project):
    edit("zoo/game.toml", "default = 60", 'default = "60"')
    workbench.apply("zoo/game.toml", "hard.toml")
    assert "jump = 30 * 2.0" in Path("zoo/actor.gd").read_text()


def test_a_preview_prints_the_diff_and_writes_nothing(project, command, home):
    assert "-var patience = 7\n+var patience = 3\n" in command("apply zoo/game.toml hard.toml --preview").out
    report = json.loads(command("apply zoo/game.toml hard.toml --preview --json").out)
    assert report["values"][1] == {"name": "hp", "at": "goblin.tscn:.:hp", "before": 20, "after": 30}
    assert not report["written"]
    assert contents("zoo") == project
    assert not home.exists()


def test_a_preset_writes_its_own_rules_and_says_what_it_leaves_out(project):
    Path("own.toml").write_text('format = 1\ngame = "zoo"\nbrain = "enemy"\nparams.mood = 4\nrules.gap = 3\n')
    done = workbench.apply("zoo/game.toml", "own.toml")
    assert [(each.key, each.after) for each in done.values] == [("rules.gap", 3)]
    assert done.notes == ("mood has no `at` in game.toml, so it is not written. Set it to 4.0 yourself.",)
    (note,) = workbench.apply("zoo/game.toml", "hard.toml").notes
    assert "tuned with rules.gap = 2.0" in note
    assert "wait_time = 3.0" in Path("zoo/level.tscn").read_text()


def test_it_says_so_when_a_tuning_was_not_confirmed(project):
    notes = "Tuned for Hard, but not confirmed to meet it."
    Path("own.toml").write_text(
        f'format = 1\ngame = "zoo"\nbrain = "enemy"\nnotes = "{notes}"\nrules.gap = 3\n'
    )
    assert workbench.apply("zoo/game.toml", "own.toml").notes == (notes,)


def test_an_edit_made_after_the_preset_is_not_undone_unasked(project, command):
    edit("zoo/actor.gd", "patience = 7", "patience = 12")
    edited = contents("zoo")
    assert "--set patience=12" in command("apply zoo/game.toml hard.toml", status=2).err
    # Saving the preset again does not make its old value any newer.
    workbench.save_preset(workbench.set_up("zoo/game.toml", "hard.toml", set={"a.hp": 31}), "hard.toml")
    assert "patience to 12" in command("apply zoo/game.toml hard.toml --preview").out
    assert contents("zoo") == edited
    command("apply zoo/game.toml hard.toml --set patience=12")
    assert (defaults()["patience"], defaults()["hp"]) == (12, 31)
    command("apply zoo/game.toml hard.toml --force")
    assert defaults()["patience"] == 3


def test_presets_follow_each_other_and_are_undone_in_turn(project):
    game = workbench.load_game("zoo/game.toml")
    save("easy.toml", speed=50)
    workbench.apply(game, "hard.toml")
    hard = contents("zoo")
    workbench.apply(game, "easy.toml")
    assert (defaults()["speed"], defaults()["hp"]) == (50, 20)
    workbench.undo_apply(game)
    assert contents("zoo") == hard
    workbench.undo_apply(game)
    assert contents("zoo") == project


def test_undo_keeps_later_edits(project):
    workbench.apply("zoo/game.toml", "hard.toml")
    edit("zoo/actor.gd", "ARMOUR := 2", "ARMOUR := 3")
    edit("zoo/game.toml", "max = 300", "max = 400")
    workbench.undo_apply("zoo/game.toml")
    assert contents("zoo") == project | {
        "actor.gd": project["actor.gd"].replace(b"ARMOUR := 2", b"ARMOUR := 3"),
        "game.toml": project["game.toml"].replace(b"max = 300", b"max = 400"),
    }


@pytest.mark.parametrize(
    ("old", "new", "remedy"),
    [("patience = 3", "patience = 4", "patience to 7"), ("# a second", "", r"the formula '30 \* 2.0'")],
)
def test_undo_refuses_where_a_value_cannot_go_back_alone(project, old, new, remedy):
    workbench.apply("zoo/game.toml", "hard.toml", set={"jump": 80})
    edit("zoo/actor.gd", old, new)
    edited = contents("zoo")
    with pytest.raises(InputError, match=remedy):
        workbench.undo_apply("zoo/game.toml")
    assert contents("zoo") == edited


def test_a_file_that_has_changed_since_the_diff_is_refused(project):
    patch = workbench.apply("zoo/game.toml", "hard.toml", preview=True)
    edit("zoo/goblin.tscn", "radius = 12.0", "radius = 13.0")
    edited = contents("zoo")
    with pytest.raises(InputError, match=r"goblin\.tscn has changed since"):
        write_patch(patch)
    assert contents("zoo") == edited


@pytest.mark.parametrize("failing", ["actor.gd", "goblin.tscn", "game.toml"])
def test_a_write_that_fails_midway_leaves_the_project_as_it_was(project, monkeypatch, failing):
    def replace(draft, path):
        if path.name == failing:
            raise PermissionError(13, "it is in use")
        os.replace(draft, path)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(InputError, match="it is in use. The project is as it was"):  # noqa: RUF043
        workbench.apply("zoo/game.toml", "hard.toml")
    assert contents("zoo") == project
    with pytest.raises(InputError, match="nothing has been applied"):
        workbench.undo_apply("zoo/game.toml")


def test_undo_mends_an_apply_that_was_killed_halfway(project):
    workbench.apply("zoo/game.toml", "hard.toml")
    Path("zoo/goblin.tscn").write_bytes(project["goblin.tscn"])
    workbench.undo_apply("zoo/game.toml")
    assert contents("zoo") == project


def test_a_link_out_of_the_project_is_not_written_through(project):
    Path("zoo/actor.gd").rename("shared.gd")
    Path("zoo/actor.gd").symlink_to("../shared.gd")
    with pytest.raises(InputError, match="leads out of the project"):
        workbench.apply("zoo/game.toml", "hard.toml")
    assert contents("zoo") == project


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bump hard", "use `workbench export bump"),
        ("bump --undo", "use `workbench export bump"),
        ("zoo/game.toml", "name the preset"),
        ("zoo/game.toml hard.toml --undo", "give it only the game"),
        ("zoo/game.toml hard.toml --set hp=500", "200"),
        ("zoo/game.toml hard.toml --set b.aim=1", "prefix"),
        ("zoo/game.toml bot.toml", "is a preset of the player"),
    ],
)
def test_bad_input_gets_one_message(project, command, line, message):
    workbench.save_preset(workbench.set_up("zoo/game.toml"), "bot.toml", side=1)
    assert message in command(f"apply {line}", status=2).err
    assert contents("zoo") == project
