import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import write
from workbench.features.design.commands import _print_tuned


def test_check_exits_1_unless_every_target_is_met(command):
    assert "Met: 11 met" in command("check bump").out
    assert "Not met" in command("check bump hard", status=1).out
    assert "Undecided" in command("check bump -n 10", status=1).out
    printed = json.loads(command("check bump --set a.random_reduction=0 --json", status=1).out)
    assert printed == workbench.check("bump", set={"a.random_reduction": 0}).to_dict()
    assert (printed["met"], printed["metrics"]["blunder_rate"]["value"]) == (False, 0)
    assert printed["matches"] == sum(each["matches"] for each in printed["against"].values())


def test_a_preset_outside_the_limits_is_not_met_however_it_plays(command):
    line = "check bump --set a.min_t=0.02 --set a.max_t=0.38"
    assert (
        "Not met: minT is 0.02, below the design's limit of 0.08. Targets: 11 met"
        in command(line, status=1).out
    )
    assert json.loads(command(f"{line} --json", status=1).out)["outside_limits"] == ["min_t"]


def test_tune_saves_a_preset_that_passes_check_and_replaces_no_file_unasked(command):
    printed = json.loads(command("tune bump easy -o ai/mine.toml --json").out)
    assert printed["met"]
    assert printed["matches"] == printed["search_matches"] + printed["confirmation_matches"]
    assert workbench.set_up("bump", "ai/mine.toml").matchup.players[0].params == printed["params"]
    command("check bump ai/mine.toml")
    assert "already there" in command("tune bump -o ai/mine.toml", status=2).err
    assert "ends in .toml" in command("tune bump -o ai", status=2).err


def test_tune_explains_a_conflict_and_exits_1(command):
    targets = "aggression = {min = 0.95}\nblunder_rate = {min = 0.3}"
    write("odd.toml", f'format = 1\ngame = "bump"\nagainst = "easy"\nvary = "R"\n[targets]\n{targets}')
    printed = command("tune odd.toml -o near.toml", status=1).out
    assert "The trade-off" in printed
    assert "These targets conflict" in printed
    assert "not confirmed" in Path("near.toml").read_text()


def test_an_interrupted_search_saves_its_best_so_far_and_tells_what_to_expect(capsys):
    def interrupt(tuned):
        if tuned.search_matches > 500:
            raise KeyboardInterrupt

    tuned = workbench.tune("bump", "easy", output="best.toml", progress=interrupt)
    assert not tuned.finished
    assert workbench.set_up("bump", "best.toml").matchup.players[0] == tuned.player != tuned.design.player
    _print_tuned(replace(tuned, scorecard=None))
    assert re.search(r"aggression +beginner +at least 80% .* likely met", capsys.readouterr().out)


def test_a_ladder_prints_the_command_that_exports_it(command):
    printed = command(
        "ladder bump --values '0,4;0,8' --names '../Soft one,[b]Hard' --tolerance 5% -o 'my ai'"
    ).out
    assert "[b]Hard" in printed
    assert "Set aside for the rungs' values: Win rate 60 to 80% against Beginner and Win rate 30" in printed
    assert (
        "Tuned for a rung with Win rate 35 to 45% against Beginner" in Path("my ai/soft-one.toml").read_text()
    )
    assert sorted(path.name for path in Path("my ai").iterdir()) == ["b-hard.toml", "soft-one.toml"]
    command(shlex.join(shlex.split(printed.partition("To export them: ")[2])[1:]))
    assert len(list(Path("export").iterdir())) == 2


def test_calibrate_takes_a_folder_of_replays(command):
    for match in range(3):
        replay = workbench.record("bump", "beginner", "medium", match=match, set={"rules.points_to_win": 2})
        workbench.save_replay(replay, f"mine/{match}.replay")
    printed = command("calibrate mine -n 500 -o me.toml").out
    assert "A simulated player, fitted to 3 recorded matches" in printed
    assert "start_delay" in printed
    assert workbench.set_up("bump", "me.toml").presets[0].name == "me"


@pytest.mark.parametrize(
    "line",
    ["check nothing", "check missing.toml", "tune bump -n 0", "tune bump easy --start hard", "calibrate ."],
)
def test_bad_input_exits_2(command, line):
    assert command(line, status=2).err.startswith("Error: ")
