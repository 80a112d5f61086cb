"""Matches that fail are counted apart, and no process is left behind."""

import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import workbench
from tests.support.duel import DESIGN, GAME, duel, hanging, wait_until
from tests.support.helpers import write
from workbench.backends.external import result_reader
from workbench.backends.external.protocol import requests_of


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


@pytest.mark.parametrize(
    ("fault", "kind", "told"),
    [
        ("crash", "crash", "status 3"),
        ("error", "crash", "the ring is gone"),
        ("missing", "missing", "without writing one"),
        ("garbled", "malformed", "{oops"),
        ("short", "malformed", "lack hits"),
        ("excess", "malformed", "accuracy is out of bounds: 6 of 5"),
        ("nan", "nan", "a score is NaN"),
    ],
)
def test_a_failure_costs_only_its_own_match(fault, kind, told):
    workbench.run(game := duel(), matches=24, workers=1, csv="sound.csv")
    seeds = [request.seed for request in requests_of(workbench.set_up(game, matches=24).job)]
    doomed = [(match, seed) for match, seed in enumerate(seeds) if seed % 3 == 0]
    result = workbench.run(game, matches=24, set={"rules.fault": fault}, csv="faulty.csv")
    assert [(each.match, each.seed) for each in result.failures.first] == doomed != []
    assert all(each.kind == kind and told in each.reason and each.output for each in result.failures.first)
    assert (result.finished, result.wins + result.draws + result.losses) == (True, 24 - len(doomed))
    for seed, sound, faulty in zip(seeds, rows("sound.csv"), rows("faulty.csv"), strict=True):
        assert faulty == sound if seed % 3 else (faulty["result"], faulty["a_score"]) == (kind, "")


def test_a_hang_is_ended_with_all_that_it_started():
    game = duel(GAME.replace("sources", "timeout_seconds = 2\nsources"))
    result = workbench.run(game, matches=6, set={"rules.fault": "hang"}, workers=6)
    hung = [each for each in result.failures.first if each.seed % 3 == 0]
    assert {each.kind for each in hung} == {"hang"}
    assert all(f"playing seed {each.seed}" in each.output for each in hung)
    wait_until(lambda: not hanging(game))


def test_no_process_outlives_a_cancel():
    batch = workbench.start(workbench.set_up(game := duel(), set={"rules.fault": "hang"}), workers=2)
    wait_until(lambda: len(hanging(game)) == 4)
    batch.cancel()
    batch.wait()
    wait_until(lambda: not hanging(game))


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_process_or_scratch_folder_outlives_the_command(ending, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    line = ["run", game := duel(), "default", "default", "--set=rules.fault=hang", "--workers=2"]
    with subprocess.Popen([sys.executable, "-m", "workbench", *line], preexec_fn=_heed_interrupts) as command:
        wait_until(lambda: len(hanging(game)) == 4)
        assert any(tmp_path.glob("workbench-*"))
        command.send_signal(signal.Signals[ending])
    wait_until(lambda: not (hanging(game) or any(tmp_path.glob("workbench-*"))))


def _heed_interrupts():
    signal.signal(signal.SIGINT, signal.default_int_handler)


def test_commands_report_failures_and_exit_1(command):
    game = duel()
    printed = command(f"run '{game}' default default -n 30 --set rules.fault=crash --json", status=1)
    told = json.loads(printed.out)
    assert told["failed"] == told["failed_by_kind"]["crash"] == 30 - told["matches"] > 0
    assert f"playing seed {told['failures'][0]['seed']}" in printed.err
    write("design.toml", DESIGN)
    printed = command("check design.toml --set a.aim=0.7 --set rules.fault=nan --json", status=1)
    assert json.loads(printed.out)["failed"] > 0


def test_a_game_that_never_works_is_counted_or_given_up(command):
    write((game := duel()).with_name("duel.py"), "import nothing_of_the_kind")
    printed = command(f"run '{game}' default default -n 5", status=1)
    assert "lost 0; 5 failed" in printed.out
    assert "No module named 'nothing_of_the_kind'" in printed.err
    assert "cannot be compared" in command(f"compare '{game}' default default -n 4", status=1).err
    assert "976 given up, 24 crashed" in command(f"run '{game}' default default", status=1).err


def test_a_program_that_is_not_there_is_named(command):
    game = duel(GAME.replace("command = [", 'command = ["./absent", '))
    assert "there is no program './absent'" in command(f"run '{game}' default default", status=2).err


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('{"id": job["id"], **', '{"id": job["id"] - 1, **', "ids are not those of the jobs"),
        ("        wait_at", "        Path(results.name).unlink()\n        wait_at", "status 1"),
    ],
)
def test_results_under_other_ids_or_in_no_file_are_not_believed(old, new, told):
    source = (game := duel()).with_name("duel.py")
    write(source, source.read_text().replace(old, new))
    result = workbench.run(game, matches=6, workers=1)
    assert (result.matches, told in result.failures.first[0].reason) == (0, True)


def test_a_fatal_error_stops_the_run_with_its_cause():
    source = (game := duel()).with_name("duel.py")
    write(source, source.read_text().replace('"the ring is gone"', '"the ring is gone", "fatal": True'))
    with pytest.raises(workbench.GameError, match=r"^the ring is gone$"):
        workbench.run(game, set={"rules.fault": "error"})


def with_answer(*lines):
    """The duel, with these lines in the place of its fault "error"."""
    source = (game := duel()).with_name("duel.py")
    fault = 'result = {"id": job["id"], "error": "the ring is gone"}'
    write(source, source.read_text().replace(fault, f"\n{' ' * 12}".join(lines)))
    return game


def test_only_the_end_of_endless_output_is_kept():
    game = with_answer(
        "for _ in range(5):",
        "    print('x' * 2_000_000, flush=True)",
        "    while os.fstat(1).st_size > 1_000_000: time.sleep(0.01)",
        "sys.exit('last words')",
    )
    (failure,) = workbench.run(game, set={"rules.fault": "error"}, matches=1).failures.first
    assert (failure.kind, failure.output) == ("crash", "x" * 1988 + "\nlast words")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("'x' * 1000", "over the limit of 1 MB"),
        ("'junk\\n'", "10,000 lines in a row answered no job"),
    ],
)
def test_endless_writing_to_the_results_fails_only_that_match(text, told, monkeypatch):
    monkeypatch.setattr(result_reader, "MAX_RESULT_BYTES", 1_000_000)
    game = with_answer(f"while True: results.write({text})")
    result = workbench.run(game, set={"rules.fault": "error"}, matches=4, workers=1)
    assert all(each.seed % 3 == 0 and told in each.reason for each in result.failures.first)
    assert 0 < result.matches < 4


def test_two_results_for_one_id_must_agree():
    options = {"set": {"rules.fault": "error"}, "matches": 1}
    assert workbench.run(with_answer("print(json.dumps(result), file=results)"), **options).matches == 1
    game = with_answer("print(json.dumps(result | {'scores': [9, 0]}), file=results)")
    with pytest.raises(workbench.GameError, match="two results for the job with id 1"):
        workbench.run(game, **options, workers=1)


def test_a_program_is_started_again_after_its_last_result_and_no_match_fails():
    game = with_answer("print(json.dumps(result | {'last': True}), file=results)", "sys.exit()")
    result = workbench.run(game, set={"rules.fault": "error"}, matches=8, workers=1)
    assert (result.matches, result.metrics) == (8, workbench.run(game, matches=8).metrics)
