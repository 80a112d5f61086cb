import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.helpers import write


def test_what_find_lists_can_be_recorded_read_and_measured(command):
    run = "bump easy hard --seed 4 --set rules.points_to_win=3"
    clip = json.loads(command(f"find {run} b.blunder_rate -n 300 --json").out)["clips"][-1]
    assert "B: Blunder" in command(f"find {run} b.blunder_rate -n 300").out
    assert "Easy v Hard" in command(f"record {run} --match {clip['match']} -o 'a b/c.replay'").out
    replay = json.loads(command("replay 'a b/c.replay' --json").out)
    stock = replay["stocks"][clip["stock"] - 1]
    assert {"frame": stock["last"], "kind": "Blunder", "side": 1, "detail": ""} in replay["events"]
    assert replay["scores"] == clip["scores"]
    assert "B: Blunder" in command("replay 'a b/c.replay'").out
    measured = json.loads(command("measure 'a b/c.replay' --json").out)
    assert measured["opponent_metrics"]["blunder_rate"]["value"] >= 1 / len(replay["stocks"])
    assert "blunder_rate" in command("measure 'a b/c.replay'").out


def test_bad_input_gets_one_message_and_no_file_is_replaced(command):
    mine = write("mine.replay", "mine")
    for line, message in {
        "record bump easy hard -o mine.replay": "--force",
        "record bump easy hard -o new.replay --match -1": "match must be",
        "replay mine.replay": "not a replay",
        "replay missing.replay": "cannot read it",
        "gif mine.replay -o new.gif": "not a replay",
        "find bump easy hard funniest": "longest, shortest",
    }.items():
        assert message in command(line, status=2).err
    assert (mine.read_text(), [path.name for path in Path().iterdir()]) == ("mine", ["mine.replay"])


def test_a_gif_needs_no_screen(command):
    command("record bump hard hard --set rules.points_to_win=1 -o match.replay")
    bare = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")}
    subprocess.run(
        [sys.executable, "-m", "workbench", "gif", "match.replay", "-o", "stock.gif"], env=bare, check=True
    )
    assert Path("stock.gif").read_bytes().startswith(b"GIF89a")
