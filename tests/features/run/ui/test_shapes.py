"""The Tune tab and the sidebar, in games of every shape."""

from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMenu

import workbench
from tests.support.helpers import quick_game, write
from tests.support.shapes import BOSS, LEVEL, RACE, SURVIVAL, shape_file
from workbench.model.designs import Band, Objective, Scenario
from workbench.model.gauges import find_gauge
from workbench.plotting.marks import Text
from workbench.storage import games

DESIGN = """format = 1
game = "level"
name = "Rising"
targets.hits.median = { min = 30 }
scenarios.late = { rules = { wave = 5 }, targets.win_rate = { min = 0.3, max = 0.9 } }
"""
TUNED = 'format = 1\ngame = "level"\nbrain = "player"\nname = "Tuned"\nrules.pace = 2\n'
TABLES = """seats = 2
roles.bot.params.skill = { min = 0.0, max = 1.0, default = 0.5 }
rules.wave = { min = 1, max = 9, default = 1 }
"""
PLAY = "def play(players): return {'scores': [random.random() for _ in players], 'seconds': 2}"


@pytest.fixture
def add(app):
    games.follow_edits(False)
    app.set_up(matches=2)

    def add_game(path, **changes):
        games.register_game(game := workbench.load_game(path))
        app.window.sessions.open(None, game)
        app.set_up(matches=100, **changes)
        return app.finish()

    return add_game


def titles(app):
    return [chart.heading.text() for chart in app.results.charts]


def words(chart):
    chart.canvas.grab()
    return [mark.text for mark in chart.canvas.drawing.marks if isinstance(mark, Text)]


def test_a_survival_game_leads_with_how_long_the_player_lasts(app, add):
    result = add(shape_file(SURVIVAL), set={"rules.limit": 120})
    median = f"{result.percentiles['match_seconds.median'].value:.1f} s"
    assert [tile.value.text() for tile in app.results.tiles.values()] == [median, "0.0%"]
    assert titles(app) == ["Survival", "Match length"]
    assert {f"Half by {median}", "Time limit"} <= {*words(app.results.charts[0])}
    assert len(app.page.players) == 1
    assert "Player &B" not in [menu.title() for menu in app.window.findChildren(QMenu)]
    app.results.tabs.setCurrentIndex(1)
    shown = [gauge.name for gauge, row in app.results.metrics.rows.items() if not row.isHidden()]
    assert shown == [
        "win_rate",
        *(f"match_seconds{end}" for end in ("", ".p10", ".median", ".p90")),
        "timeout_rate",
    ]


def test_a_boss_fight_is_headed_by_the_players_wins(app, add):
    result = add(shape_file(BOSS))
    tile = app.results.tiles["opponent.win_rate"]
    assert (tile.title.text(), tile.value.text()) == ("Player wins", f"{result.losses}.0%")
    assert titles(app) == [f"Player wins {result.losses}.0%", "Survival", "Match length"]
    app.dwell()
    assert app.tuning.history.table.topLevelItem(0).text(1) == tile.value.text()


def test_four_seats_are_plotted_against_a_fair_share(app, add):
    result = add(shape_file(RACE))
    assert titles(app) == ["Win rate", "Placings", "Wins by seat", "Match length"]
    assert all("Dotted: fair share, 25%" in words(chart) for chart in app.results.charts[:3])
    assert app.results.charts[1].probe(result, 0, 0).text.startswith(f"A comes 1st: {result.wins}.0%")


def test_the_tiles_are_the_targets_for_the_present_rules(app, add):
    write("level/design.toml", DESIGN)
    add(shape_file(LEVEL))
    grid = app.results.tile_grid
    assert (grid.caption.text(), next(iter(grid.tiles))) == ("Targets · Rising", "hits.median")
    assert grid.tiles["hits.median"].target.text() == "✗ wanted at least 30"
    app.set_up(set={"rules.wave": 5})
    app.finish()
    assert grid.caption.text() == "Targets of late · Rising"
    assert grid.tiles["win_rate"].target.text() == "✓ wanted 30 to 90%"
    assert "hits.median" not in grid.tiles


def test_a_presets_rules_apply_and_are_edited_saved_and_kept_with_it(app, add):
    write("level/design.toml", DESIGN)
    add(shape_file(LEVEL))
    path = write("tuned.toml", TUNED)

    def state():
        return app.setup.matchup.rules["pace"], app.page.players[0].presets.currentText()

    app.window.preset_commands[0].load(path)
    assert (*state(), app.page.players[0].own_rules.text()) == (2, "Tuned", "With the rules Pace 2")
    app.page.rules.fold.setChecked(True)
    app.enter("pace", "3", "rules")
    assert (*state(), app.session.document.design.all_rules["pace"]) == (3, "Tuned (edited)", 3)
    app.click(app.field("pace", "rules").reset_button)
    assert state() == (2, "Tuned")
    app.press("Ctrl+Z")
    session = app.session
    app.window.sessions.reload_game()
    app.until(lambda: app.session is not session)
    assert state() == (3, "Tuned (edited)")
    app.session.files.save_preset(0)
    assert (*state(), workbench.set_up("level", path).matchup.rules["pace"]) == (3, "Tuned", 3)

    write(path, path.read_text().replace("pace = 3.0", "pace = 0.5", 1))
    app.until(lambda: state() == (0.5, "Tuned"))
    app.pick(app.page.players[0].presets, "Default")
    assert state() == (1, "Default")


def test_a_note_about_other_rules_goes_once_it_is_untrue(app):
    workbench.save_preset(workbench.set_up("bump", set={"rules.drag": 0.5}), "slow.toml")
    app.window.preset_commands[0].load(Path("slow.toml").resolve())
    assert "other rules" in app.notices[0]
    app.set_up(set={"rules.drag": 0.5})
    assert app.notices == []


def test_a_game_loses_a_seat_and_gains_it_again_under_a_project(app, add):
    write("design.toml", 'format = 1\ngame = "seats"\nagainst = "default"\ntargets.score = { min = 0.2 }')
    add(game := quick_game("seats", TABLES, PLAY), set={"a.skill": 0.7})
    (folder := Path("project").resolve()).mkdir()
    app.window.project_commands._create_project(folder)
    app.set_up(set={"b.skill": 0.1})
    app.finish()
    app.click(app.results.bar.pin_button)
    score = find_gauge(app.setup.game, "score")
    edits = {
        "scenarios": (Scenario("late", {"wave": 5}, {replace(score, percentile=90): Band(0.5)}),),
        "objective": Objective(score, maximize=True),
        "steps": {"rules.wave": 2},
        "limits": {"rules.wave": Band(1, 7)},
    }
    app.session.document.edit_design("", **edits)
    app.until(lambda: app.session.document.project.pinned)
    app.session.files.save_project()
    app.session.document.edit_design("", notes="Unsaved")
    app.set_up(set={"b.skill": 0.2})

    for seats in 1, 2:
        session = app.session
        write(game, game.read_text().replace(f"seats = {3 - seats}", f"seats = {seats}"))
        app.until(lambda session=session: app.session is not session)
        assert (len(app.page.players), app.params()["skill"]) == (seats, 0.7)
        assert any("no longer takes b.skill = 0.2" in each for each in app.notices) == (seats == 1)
        assert (app.finish().matches, app.measurements.baseline.matches) == (100, 100)
        design = app.session.document.design
        assert (design.notes, len(design.opponents), design.steps) == ("Unsaved", seats - 1, edits["steps"])
        assert (design.limits, design.objective.key, design.scenarios[0].rules) == (
            edits["limits"],
            "maximize",
            {"wave": 5},
        )
        assert ("Score" in titles(app)) == (seats == 1)
