import csv
import json
from pathlib import Path

import workbench
from tests.support.coins import coins


def test_a_sweep_prints_a_row_for_each_value(command):
    printed = command("sweep bump medium hard --vary a.max_t=0.05,0.2 -n 50 --metric opponent.aggression").out
    run = workbench.run("bump", "medium", "hard", set={"a.max_t": 0.2}, matches=50)
    assert f"{run.opponent_metrics['aggression'].value:.1%}" in printed
    assert "Not valid: 1 of 2 points, such as maxT 0.05 s" in printed


def test_choices_are_ranked(command):
    printed = command(
        "sweep bump medium easy --set a.brain=masher --vary a.direction -n 50 --metric stock_seconds"
    )
    lengths = [float(line.split()[1]) for line in printed.out.splitlines() if " to " in line]
    assert len(set(lengths)) == 4
    assert lengths == sorted(lengths, reverse=True)


def test_two_parameters_print_a_map_with_the_design(command):
    line = "sweep bump medium regular --vary a.min_t=0.1,0.4 --vary a.max_t=0.3,0.6 --design bump -n 300"
    rows = [row.split() for row in command(line).out.splitlines() if row.startswith("0.")]
    assert (rows[0][1][0], rows[0][2], rows[1][1][0].isdigit()) == ("+", "x", True)


def test_json_and_csv_hold_what_python_gives(command):
    line = "sweep bump medium easy --vary a.max_t=0:0.4:3 --design bump --seed 3 -n 20 --json --csv out.csv"
    found = workbench.sweep(
        "bump", "medium", "easy", vary="a.max_t=0:0.4:3", design="bump", seed=3, matches=20
    )
    assert json.loads(command(line).out) == found.to_dict()
    refused, _, last = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert (refused["win_rate"], refused["problem"][:5]) == ("", "min_t")
    assert (last["a.max_t"], float(last["win_rate_low"])) == ("0.4", found.points[2].metrics["win_rate"].low)
    assert "--force" in command(line, status=2).err


def test_sensitivity_prints_a_ranking_and_writes_it(command):
    line = "sensitivity bump medium medium --vary a --vary rules.drag=0:1 --samples 64 -n 8"
    printed = command(f"{line} --metric aggression --csv out.csv").out
    assert next(row for row in printed.splitlines() if row.startswith("a.")).startswith("a.random_reduction")
    assert "presses_per_second needs more samples" in " ".join(command(line).out.split())
    found = json.loads(command(f"{line} --json").out)
    assert found["vary"]["a.min_t"] == {"min": 0, "max": 1, "up_to": "a.max_t"}
    first = next(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert float(first["total"]) == found["metrics"]["win_rate"]["ranking"][0]["total"]["value"]
    assert "unknown metric" in command(f"{line} --metric fun", status=2).err


def test_each_heading_of_a_sensitivity_says_what_was_played(command):
    line = "sensitivity bump medium regular --samples 16 -n 16"
    alone = command(f"{line} --csv out.csv").out
    assert alone.startswith("Medium v Regular, one parameter at a time")
    first = workbench.sensitivity("bump", "medium", "regular", samples=16, matches=16).ranking().effects[0]
    assert f"{first.lowest.estimate.value:.1%} at {first.knob.show(first.lowest.at)}" in alone
    row = next(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert (float(row["swing"]), float(row["highest_at"])) == (first.swing.value, first.highest.at)
    for more in "--together", "--vary a.max_t=0.2:0.4":
        assert command(f"{line} {more}").out.startswith("Whole ranges, drawn together")
    found = json.loads(command(f"{line} --vary a.max_t=0.4,0.6 --alone --json").out)
    assert found["metrics"]["win_rate"]["ranking"][0]["highest"]["at"] == 0.4


def test_every_output_counts_the_failed_matches(command):
    game = coins()
    failed = len(workbench.run(game, set={"a.fragile": 1}, matches=40, csv="run.csv").failures)
    results = [row["result"] for row in csv.DictReader(Path("run.csv").read_text().splitlines())]
    assert (len(results), results.count("crash")) == (40, failed)

    line = f"sweep {game} default default --vary a.fragile=0,1 -n 40"
    printed = command(f"{line} --csv out.csv", status=1).out
    assert f"{failed} of 80 matches failed (!)." in printed
    assert "Which point is higher is undecided" in command(f"{line} --vary a.skill=0,1", status=1).out
    assert [row["failed"] for row in csv.DictReader(Path("out.csv").read_text().splitlines())] == [
        "0",
        str(failed),
    ]
    assert json.loads(command(f"{line} --json", status=1).out)["points"][1]["failed"] == failed
    assert f"100.0% ({failed}!)" in command(f"{line} --vary a.idle=0", status=1).out
    printed = command(f"find {game} default default all --set a.fragile=1 -n 40", status=1).out
    assert f"{failed} of 40 matches failed" in printed
