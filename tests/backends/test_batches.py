import csv
import time
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.support import tag
from workbench.backends.batches import blocks, play
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.model import kernel
from workbench.stats.summaries import Summariser

pytestmark = pytest.mark.quick


def rows_of(game, **options):
    workbench.run(game, csv="matches.csv", force=True, **options)
    return list(csv.DictReader(Path("matches.csv").read_text().splitlines()))


def test_the_number_of_workers_changes_no_digit():
    runs = [workbench.run("bump", "hard", "regular", matches=9001, workers=n) for n in (1, 2, 7)]
    assert runs[0].to_dict(True) == runs[1].to_dict(True) == runs[2].to_dict(True)


def test_a_match_does_not_depend_on_how_many_are_played():
    assert rows_of("bump", matches=3000, seed=5)[:301] == rows_of("bump", matches=301, seed=5)


def test_another_seed_plays_other_matches():
    lengths = [
        {row["seconds"] + row["a_presses"] for row in rows_of("bump", matches=30, seed=n)} for n in (0, 1)
    ]
    assert not lengths[0] & lengths[1]


@given(st.integers(1, 100_000))
def test_blocks_cover_every_match_once(count):
    assert list(chain(*blocks(workbench.set_up("bump", matches=count).job))) == list(range(count))


def test_the_summary_agrees_with_the_rows():
    rows, result = rows_of("bump", matches=700), workbench.run("bump", matches=700)
    stocks = sum(int(row["stocks"]) for row in rows)
    suicides = sum(int(row["b_inertial_suicides"]) for row in rows)
    assert result.wins == sum(row["result"] == "win" for row in rows)
    assert result.opponent_metrics["inertial_suicide_rate"].value == suicides / stocks
    assert result.summary.deaths[1, 1].sum() == suicides
    assert sum(result.stock_lengths.values()) == stocks
    assert sum(result.final_scores.values()) == 700


def test_the_death_map_turns_swapped_matches():
    """B always runs up. Turned to start on the right, it dies on that side, at the top or the bottom."""
    result = workbench.run(
        "bump", set={"a.brain": "idle", "b.brain": "masher", "b.direction": "up"}, matches=2
    )
    by_row = result.summary.deaths[1].sum(axis=(0, 2))
    assert (by_row[:3].sum(), by_row[-3:].sum()) == (15, 15)
    by_column = result.summary.deaths[1].sum(axis=(0, 1))
    assert by_column[len(by_column) // 2 :].sum() == 30


def test_progress_is_reported_in_order():
    seen = []
    workbench.run("bump", matches=5000, progress=lambda result: seen.append(result.matches))
    assert len(seen) > 5
    assert seen == sorted(set(seen))
    assert seen[-1] == 5000


def test_a_cancelled_batch_keeps_a_true_prefix():
    batch = workbench.start(workbench.set_up("bump", matches=1_000_000_000))
    while batch.latest is None:
        time.sleep(0.001)
    batch.cancel()
    partial = batch.wait()
    assert not partial.finished
    assert partial.final_scores == workbench.run("bump", matches=partial.matches).final_scores


def test_a_cancel_does_not_wait_for_the_end_of_a_long_stock():
    token, ticks = CancelToken(), []

    @kernel
    def advance(state, rules, wanted):
        token.cancel()
        ticks.append(state.tick)
        return 1

    workbench.set_compiling(False)
    game = replace(workbench.load_game("bump"), advance=advance)
    assert list(play(workbench.set_up(game).job, len, Workers(1), token)) == []
    assert 0 < max(ticks) < 6 * game.tick_rate  # of 30 s


def test_a_workers_error_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(Summariser, "__call__", lambda self, rows: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        workbench.start(workbench.set_up("bump")).wait()


def test_two_roles_keep_their_seats_and_have_their_own_metrics():
    result = workbench.run(tag.GAME, matches=500)
    assert {row["a_seat"] for row in rows_of(tag.GAME, matches=50)} == {"0"}
    assert set(result.metrics) ^ set(result.opponent_metrics) == {"strides", "dashes"}
    assert all(max(score) == 3 for score in result.final_scores)


def test_a_brain_can_plan_with_the_games_own_functions():
    planning, frozen = (
        workbench.run(tag.GAME, set={"b.brain": name}, matches=500) for name in ("plan", "freeze")
    )
    assert planning.opponent_metrics["win_rate"].low > frozen.opponent_metrics["win_rate"].high


def test_a_brain_cannot_play_the_other_role():
    with pytest.raises(workbench.InputError, match="A is the hunter"):
        workbench.run(tag.GAME, set={"a.brain": "plan"})


def test_a_cancelled_batch_goes_on_to_the_result_of_an_unbroken_one():
    setup, steps = workbench.set_up("bump", matches=5000), []
    unbroken = workbench.run(setup, progress=steps.append)
    assert workbench.start(setup, after=steps[4]).wait().to_dict(True) == unbroken.to_dict(True)


def test_presets_given_with_a_setup_replace_its_players():
    setup = workbench.set_up(workbench.set_up("bump", "hard", "easy", seed=3), b="expert")
    assert (setup.title(0), setup.title(1), setup.job.seed) == ("Hard", "Expert", 3)
