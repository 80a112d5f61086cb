"""A person's own matches beside the bots' on the Tune tab."""

from dataclasses import replace
from itertools import starmap

import pytest
from PySide6.QtCore import QPointF

import workbench
from tests.support.driver import painted_in
from tests.support.scripts import SHORT, played_by_a_person
from tests.support.shapes import BOSS, LEVEL, RACE, shape_file
from workbench.features.replay.library import path_for_played
from workbench.gui.theme import colours
from workbench.plotting.marks import Polyline
from workbench.storage import games

DRAWN_BOSS = BOSS.replace(
    "def play(players):",
    "def play(players, sketch):\n    if sketch:\n        sketch.view(0, 0, 9, 9)\n        sketch.frame()",
)


def keep(app, replay, **changes):
    replay.synopsis = replace(replay.synopsis, **changes)
    workbench.save_replay(replay, path_for_played(app.setup.game))
    return replay.synopsis


def shown(app):
    app.replays.library.reload()
    app.until(lambda: not app.session.tasks.busy)
    app.finish()
    for chart in app.results.charts:
        chart.canvas.grab()
    return {chart.title: chart for chart in app.results.charts}


def values(chart):
    return [chart.axes.values_at(*each.at) for each in chart.dots]


def click(app, chart, dot):
    app.click(chart.canvas, QPointF(*dot.at).toPoint())
    app.until(lambda: app.page.current == "Replays" and not app.replays.viewer.empty)
    return app.replays.viewer


@pytest.fixture
def add(app):
    games.follow_edits(False)
    app.set_up(matches=2)

    def add_game(source):
        games.register_game(game := workbench.load_game(shape_file(source)))
        app.window.sessions.open(None, game)
        app.set_up(matches=20)

    return add_game


def test_only_matches_against_the_present_a_and_rules_are_shown_and_a_dot_opens_its_stock(app):
    app.set_up(a="hard", b="easy", set=SHORT["bump"], matches=200)
    assert not any(chart.dots or chart.legend for chart in shown(app).values())
    # It was played as A against Hard, so it stands in B's place against an A that is Hard.
    match, _ = played_by_a_person("bump", side=0)
    about = keep(app, workbench.record(match))
    keep(app, workbench.record(match), changed=True)
    keep(app, workbench.record(played_by_a_person("bump", side=1)[0]))
    rate, lengths, deaths, scores, _ = shown(app).values()
    assert about.winner == 1
    assert app.results.tile_grid.own.text().startswith("● You against this A: 1 match, won 0.0% (0.0 to ")
    assert app.results.tiles["win_rate"].own.text() == "A v you: 100.0%"
    assert (rate.legend, values(rate)) == ("A v you (1)", [pytest.approx((0, 1))])
    assert [x for x, _ in values(scores)] == pytest.approx([about.scores[1] - about.scores[0]])
    assert [x for x, _ in values(lengths)] == pytest.approx([(s.last - s.first) / 60 for s in about.stocks])
    assert all(len(painted_in(chart.canvas, colours().person)) for chart in (rate, lengths, deaths, scores))

    for changes in {"a.max_t": 0.9}, {"rules.points_to_win": 4}:
        app.set_up(set=changes)
        assert not any(chart.dots or chart.legend for chart in shown(app).values())
        assert not any(each.own.isVisible() for each in (app.results.tile_grid, *app.results.tiles.values()))
        app.press("Ctrl+Z")
    shown(app)
    viewer = click(app, lengths, lengths.dots[1])
    assert (viewer.synopsis, viewer.stock) == (about, 1)


def test_the_player_of_two_roles_gets_a_survival_curve_whichever_bot_is_chosen(app, add):
    add(DRAWN_BOSS)
    app.set_up(set={"a.damage": 30})
    played = [keep(app, workbench.record(app.setup, match=match), person=1) for match in range(4)]
    app.set_up(set={"b.skill": 2})
    charts = shown(app)
    ends = sorted((each.totals[1]["seconds"], each.winner == 0) for each in played)
    losses = [seconds for seconds, lost in ends if lost]
    assert 0 < len(losses) < 4
    expected = [(seconds, 1 - sum(each <= seconds for each in losses) / 4) for seconds, _ in ends]
    assert sorted(values(charts["Survival"])) == [pytest.approx(each) for each in expected]
    assert values(charts["Win rate"])[0][1] == pytest.approx(1 - len(losses) / 4)
    assert charts["Win rate"].legend == "You (4)"
    assert app.results.tiles["match_seconds.median"].own.text() == f"You: {ends[1][0]:.1f} s"
    dot = charts["Survival"].dots[0]
    assert click(app, charts["Survival"], dot).replay.path == dot.replay


def test_with_one_seat_the_level_must_be_the_same_and_a_score_beyond_the_bots_is_in_view(app, add):
    add(LEVEL.replace('return {"outcome"', 'return {"scores": [hits], "outcome"'))
    keep(app, workbench.record(app.setup), person=0, scores=(500,), names=("You",))
    keep(app, workbench.record(app.setup, set={"a.ease": 0.5}), person=0)
    (scores,) = (chart for chart in shown(app).values() if chart.x_title == "Score")
    assert [x for x, _ in values(scores)] == pytest.approx([500])
    assert app.results.tile_grid.own.text().startswith("● You with these settings: 1 match")


def test_many_matches_become_an_outline_that_leaves_the_bars_in_view(app, add):
    add(LEVEL)
    replay = workbench.record(app.setup)
    for match in range(31):
        keep(app, replay, person=0, match=match)
    lengths = shown(app)["Match length"]
    (outline,) = (
        mark for mark in lengths.canvas.drawing.marks if isinstance(mark, Polyline) and mark.ink == "person"
    )
    peak = [x for x, y in starmap(lengths.axes.values_at, outline.points) if y == pytest.approx(100)]
    assert peak[0] < replay.synopsis.totals[0]["seconds"] <= peak[-1]
    assert (lengths.legend, lengths.dots) == ("You (31)", [])


def test_among_many_seats_only_the_figures_of_a_are_shown_and_the_other_bots_must_be_the_same(app, add):
    add(RACE)
    about = keep(app, workbench.record(app.setup), person=1)
    keep(app, workbench.record(app.setup, set={"b.strength": 3}), person=1)
    charts = shown(app)
    assert charts["Placings"].legend == "A v you (1)"
    assert app.results.tile_grid.own.text() == "● You against this A: 1 match"
    assert [x for x, _ in values(charts["Placings"])] == pytest.approx([about.totals[0]["placing"] - 1])
    assert not charts["Wins by seat"].legend
