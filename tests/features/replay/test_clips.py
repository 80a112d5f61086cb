"""What a search finds is checked against the figure that it stands behind, and against the replays."""

import numpy as np
import pytest

import workbench
from tests.support import tag
from tests.support.ranges import GAMES
from tests.support.scripts import played_by_a_person
from workbench.features.replay.clips import MAX_CLIPS


@pytest.fixture(scope="module")
def setup():
    return workbench.set_up("bump", "medium", "hard", matches=700, set={"rules.points_to_win": 5})


@pytest.fixture(scope="module")
def result(setup):
    return workbench.run(setup)


def synopsis(setup, clip):
    return workbench.record(setup, match=clip.match).synopsis


def test_the_counts_are_those_of_the_plots(setup, result):
    lengths = result.stock_lengths
    for what, expected in {
        "a.inertial_suicide_rate": result.count("inertial_suicide_rate"),
        "B.Knockout rate": result.count("knockout_rate", 1),
        "b.deaths": result.summary.deaths[1].sum(),
        "a.win_rate": result.wins,
        "shutouts": result.count("shutout_rate") + result.count("shutout_rate", 1),
        "seconds=1.2:1.4": sum(n for seconds, n in lengths.items() if 1.2 < seconds <= 1.4),
        "seconds=3:": result.count("long_stock_rate"),
        "margin=-3": result.final_scores[2, 5],
        "all": 700,
        "blunder_rate": result.count("blunder_rate"),
    }.items():
        assert workbench.find(setup, what=what).count == expected > 0, what


def test_a_spot_on_the_death_map_gives_the_deaths_of_that_cell(setup, result):
    stage, counts = setup.matchup.stage, result.summary.deaths[0].sum(axis=0)
    row, column = np.unravel_index(counts.argmax(), counts.shape)
    width, height = 2 * stage.half_width / counts.shape[1], 2 * stage.half_height / counts.shape[0]
    x, y = (column + 0.5) * width - stage.half_width, (row + 0.5) * height - stage.half_height
    found = workbench.find(setup, what=f"a.deaths={x},{y}")
    assert found.count == counts.max()
    for clip in found.clips[:12]:
        replay = workbench.record(setup, match=clip.match)
        scene = replay.scene(replay.synopsis.stocks[clip.stock - 1].last)
        (place,) = (each.position for each in scene.deaths if scene.sides[each.seat] == 0)
        assert (abs(np.array(place) * (-1) ** clip.match - (x, y)) <= (width / 2, height / 2)).all()


@pytest.mark.parametrize(("what", "extreme"), [("longest", max), ("shortest", min)])
def test_the_extremes_are_those_of_the_whole_run(setup, result, what, extreme):
    clips = workbench.find(setup, what=what).clips
    span = synopsis(setup, clips[0]).stocks[clips[0].stock - 1]
    assert clips[0].seconds == (span.last - span.first) / 60 == extreme(result.stock_lengths)
    assert [clip.seconds for clip in clips] == sorted(
        (clip.seconds for clip in clips), reverse=extreme is max
    )
    assert len(clips) == MAX_CLIPS


def test_comebacks_are_ranked_by_how_far_behind_the_winner_was(setup):
    few, deficits = workbench.set_up(setup, matches=90), {}
    for index in range(90):
        about = workbench.record(few, match=index).synopsis
        gains = [
            0 if span.scorer is None else 1 if span.scorer == about.winner else -1 for span in about.stocks
        ]
        deficits[index] = -np.cumsum(gains).min()
    expected = sorted((each for each in deficits.items() if each[1] > 0), key=lambda each: -each[1])
    assert [(clip.match, clip.rank) for clip in workbench.find(few, what="comebacks").clips] == expected


def test_in_nectar_comebacks_and_shutouts_are_in_health():
    def health(setup, clip):
        replay = workbench.record(setup, match=clip.match)
        lost = [each.side for each in replay.events() if each.kind == "Health lost"]
        return replay.synopsis.winner, lost

    lopsided = workbench.set_up("nectar", "hard", "random", matches=300, set={"rules.start_health": 4})
    winner, lost = health(lopsided, workbench.find(lopsided, what="shutouts").clips[0])
    assert set(lost) == {1 - winner}
    comeback = workbench.find(lopsided, what="comebacks").clips[0]
    winner, lost = health(lopsided, comeback)
    assert (lost[0], comeback.note) == (winner, "Won from 3 behind")


@pytest.mark.parametrize("game", [*GAMES, tag.GAME])
def test_every_metric_leads_to_its_play(game):
    setup = workbench.set_up(game, matches=40)
    result = workbench.run(setup)
    for name in result.metrics:
        assert bool(workbench.find(setup, what=f"a.{name}").count) == bool(result.count(name)), name


def test_the_workers_change_nothing(setup):
    assert workbench.find(setup, what="shortest", workers=1) == workbench.find(
        setup, what="shortest", workers=3
    )


@pytest.mark.parametrize(
    "what",
    [
        "best",
        "c.win_rate",
        "a.nothing",
        "seconds=3",
        "seconds=3:2",
        "margin=x",
        "longest=2",
        "a.deaths=1",
        "a.deaths=nan,0",
    ],
)
def test_a_search_that_makes_no_sense_is_refused(what):
    with pytest.raises(workbench.InputError, match=what):
        workbench.find("bump", what=what)


@pytest.mark.parametrize("game", GAMES)
def test_replays_measure_as_their_run_does(game):
    setup = workbench.set_up(game, "easy", "medium", matches=5)
    found, result = (
        workbench.measure(workbench.record(setup, match=n) for n in range(5)),
        workbench.run(setup),
    )
    for ours, theirs in (found.metrics, result.metrics), (found.opponent_metrics, result.opponent_metrics):
        assert {name: vars(each) for name, each in ours.items()} == {
            name: pytest.approx(vars(each)) for name, each in theirs.items()
        }


def test_a_person_is_measured_on_either_side_and_only_in_fair_matches():
    matches = [played_by_a_person("bump", side)[0] for side in range(2)]
    changed = played_by_a_person("bump", edits={5: {"a.brain": "idle"}})[0]
    second_try = workbench.take_over(workbench.record(matches[0]), 3)
    broken_off = workbench.watch(matches[0].setup)
    broken_off.play(3)
    found = workbench.measure(map(workbench.record, [*matches, *matches, changed, second_try, broken_off]))
    presses = sum(match.outcome.tallies[side].presses for side, match in enumerate(matches))
    ticks = sum(match.outcome.ticks for match in matches)
    assert found.metrics["presses_per_second"].value == pytest.approx(60 * presses / ticks)
    assert found.metrics["match_seconds"].value == pytest.approx(ticks / 60 / 2)
    assert found.replays == 3
