"""A player like you, in the Play tab."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

import workbench
from tests.support.designer import DESIGN, project_with
from tests.support.helpers import write
from workbench.features.play.ui.fit_view import FitView
from workbench.features.replay.library import played_folder
from workbench.model.costs import Cost
from workbench.model.designs import Band


def view_of(app):
    page = app.turn_to("Play")
    page.tabs.setCurrentWidget(view := page.findChild(FitView))
    return view


def forecast_wins(app, view):
    live = app.designing.fitting.forecast
    app.until(lambda: "wins" in view.forecast.text() and not live.running)
    wins = live.shown.estimates["win_rate"].value
    assert f"a player like you wins {wins:.0%} (likely" in view.forecast.text()
    return wins


def test_a_fit_follows_the_sliders_becomes_the_opponent_and_outlives_the_window(launch, monkeypatch):
    monkeypatch.setattr(Cost, "budgets", Cost.LOW.budgets._replace(calibration=1000))
    app = launch(project_with(DESIGN))
    view = view_of(app)
    assert not view.button.isEnabled()

    paths = []
    for number, opponent in enumerate(["easy", "medium", "hard", "medium"]):
        setup = workbench.set_up("bump", "regular", opponent)
        paths.append(played_folder(setup.game) / f"{number}.replay")
        workbench.save_replay(workbench.record(setup, match=number), paths[-1])
    app.designing.fitting.replays.reload()
    app.until(lambda: view.source.text() == "4 matches")
    app.click(view.button)
    before = forecast_wins(app, view)
    found = view.slot.latest
    assert view.verdict.text().startswith("You play")
    assert view.fits.rows[0].text(1) == f"{workbench.measure(paths).metrics['win_rate'].value:.1%}"

    document = app.session.document
    document.edit(workbench.set_up(document.setup, "hard"), "try a harder one")
    assert forecast_wins(app, view) < before

    earlier = document.design
    view.wins.setCurrentIndex(2)
    app.click(view.tune_button)
    design = document.design
    (me,) = design.opponents
    assert (app.page.current, me.preset.name, me.preset.behaviour) == ("Design", "Me", found.preset.behaviour)
    wins = {goal.gauge.name: goal.band for goal in design.goals if "win_rate" in goal.gauge.name}
    assert wins == {"opponent.win_rate": Band(0.25, 0.35)}
    app.press("Ctrl+Z")
    assert document.design == earlier

    view_of(app)
    for chosen, text in ([write("bad.replay")], "bad.replay"), (paths[:1], "1 chosen"):
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, chosen=chosen: (chosen, ""))
        app.click(view.files_button)
        app.until(lambda text=text: text in " ".join([*app.notices, view.source.text()]))
    assert not view.button.isEnabled()

    app.window.close()
    entries = launch(Path("game").resolve()).session.history.entries
    assert found.preset.behaviour in [each.setup.matchup.players[0] for each in entries]
