"""The Play tab of a user's own game, with real Godot behind it."""

import re
from pathlib import Path

import pytest

import workbench
from tests.support.live import Probe, live_yard
from workbench.features.replay.api import read_synopsis


@pytest.fixture
def probe():
    return Probe()


@pytest.fixture
def page(app, probe):
    path = live_yard(probe)
    # Background matches get a program that fails at once, or they would report to the probe too.
    path.write_text(re.sub(r'command = \[".*?"', 'sources = ["*.gd"]\ncommand = ["false"', path.read_text()))
    Path("yard/workbench_bot.json").write_text("{}")
    workbench.add_game(path)
    app.window.switch_game("yard")
    app.until(lambda: app.setup.game.name == "yard" and app.page.isVisible())
    app.turn_to("Play")
    return app.page.pages["Play"]


def live(app):
    return app.session.plugins["play"].live


def seen(app, probe):
    app.until(lambda: not live(app).status.behind)
    return probe.next()


def test_sliders_and_undo_reach_the_game_and_history_keeps_how_it_felt(app, page, probe, launch):
    app.click(page.live.play_button)
    app.until(lambda: page.live.status.text().startswith("You are playing"))
    app.enter("limit", "8")
    assert seen(app, probe)["limit"] == 8
    app.session.document.undo_stack.undo()
    assert seen(app, probe)["limit"] == 5
    app.field("limit").slider.setFocus()
    for is_paused in True, False:
        app.press("Space")
        assert live(app).status.paused == is_paused
    app.enter("pace", "3")
    app.until(lambda: "From the next match on: Pace" in page.live.note.text())
    app.enter("limit", "1")
    app.until(lambda: page.live.rating.isEnabled() and page.record.matches.topLevelItemCount())
    assert page.record.matches.topLevelItem(0).text(1).startswith("Lost, ")
    app.field("limit").slider.setFocus()
    app.press("1")
    app.until(lambda: page.record.matches.topLevelItem(0).text(2) == "too easy")
    assert read_synopsis(page.record.matches.listed[0].path).felt == "too easy"
    app.click(page.live.close_button)
    assert page.live.status.text() == "The game has closed. Your values are still on the sliders."
    app.window.close()
    again = launch()
    again.window.switch_game("yard")
    app.until(lambda: again.setup.game.name == "yard")
    (rated,) = (each for each in again.session.history.entries if each.felt)
    assert (rated.felt, dict(rated.setup.matchup.players[0].params)) == ("too easy", {"limit": 1, "pace": 3})


def test_saving_a_script_does_not_end_the_match_and_the_next_one_has_the_edit(app, page, probe):
    app.click(page.live.play_button)
    first = seen(app, probe)["pid"]
    session = app.session
    Path("yard/hero.gd").write_text(Path("yard/hero.gd").read_text().replace('"x"', '"across"'))
    app.until(lambda: app.session is not session)
    app.enter("limit", "7")
    assert [seen(app, probe).get(key) for key in ("pid", "limit", "across")] == [first, 7, None]
    app.field("limit").slider.setFocus()
    app.press("R")
    assert [seen(app, probe)[key] for key in ("limit", "across")] == [7, 500]
