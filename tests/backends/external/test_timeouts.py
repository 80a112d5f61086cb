"""A match that is only slow is told from one that hangs."""

import pytest

import workbench
from tests.support.duel import duel
from tests.support.helpers import write
from workbench.backends.external.result_reader import OutputLog, ResultReader
from workbench.backends.external.timeouts import Durations, MatchTimer

pytestmark = pytest.mark.quick


def ending(progress, longest=None):
    """Returns when and how a match with a timeout of 30 s fails. `progress` gives its game time."""
    timer = MatchTimer(30, Durations(longest), now=0)
    for now in range(1, 1000):
        timer.note_progress(progress(now), now)
        if failure := timer.failure(now):
            return now, failure.kind, failure.reason
    return None


@pytest.mark.parametrize(
    ("progress", "longest", "when", "kind", "told"),
    [
        (lambda now: now / 2, None, 301, "slow", "at 150 s of game time; raise timeout_seconds"),
        (lambda now: now * 200, None, 31, "slow", "give the match a time limit"),
        (lambda now: min(now, 40), None, 71, "hang", "it hung some time after 40 s of game time"),
        (lambda now: None, None, 31, "hang", "stuck or only slow; if slow, raise timeout_seconds"),
        (lambda now: None, 25, 31, "slow", "probably not stuck, as other matches took up to 25.0 s"),
        (lambda now: None, 2, 31, "hang", "probably hung, as other matches took up to 2.0 s"),
    ],
)
def test_a_late_match_is_called_what_it_is(progress, longest, when, kind, told):
    *found, reason = ending(progress, longest)
    assert found == [when, kind]
    assert told in reason


def test_each_match_is_timed_afresh_and_the_longest_is_shared():
    timer = MatchTimer(30, durations := Durations(), now=0)
    timer.note_progress(9000, 19)
    timer.note_results(1, 20)
    timer.note_results(2, 24)
    assert (durations.longest, timer.failure(54), timer.failure(55).kind) == (20, None, "slow")


def test_a_line_of_progress_is_no_result_and_a_result_may_have_that_key(tmp_path):
    with (tmp_path / "log").open("ab") as log:
        reader = ResultReader(results := tmp_path / "results", OutputLog(log), 2)
        write(results, lines := '{"id": 1, "progress": 3}\n{"id": 1.0, "progress": 7.5}\n')
        assert (reader.read(False), reader.game_seconds) == ([], 7.5)
        write(results, lines + '{"id": 1, "progress": 1, "scores": [1, 0]}\n')
        assert ([id for id, _ in reader.read(False)], reader.game_seconds) == ([1], None)


def test_a_program_that_reports_progress_has_the_same_figures():
    silent = workbench.run(game := duel(), matches=8, workers=1).to_dict()
    source = game.with_name("duel.py")
    line = """print(json.dumps({"id": job["id"], "progress": 1}), file=results, flush=True)"""
    write(source, source.read_text().replace("        wait_at_gate()", f"        {line}"))
    assert workbench.run(game, matches=8, workers=1).to_dict() == silent
