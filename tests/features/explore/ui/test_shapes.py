"""The Explore tab and the curves, with a game that has one seat and a design that has scenarios."""

from pathlib import Path

from tests.features.explore.ui.test_page import finish, texts, turn_to_explore
from tests.support.shapes import SURVIVAL, shape
from workbench.features.explore.ui.curve_strip import BandHint, CurvePicker
from workbench.features.explore.ui.state import AxisChoice

DESIGN = """format = 1
game = "survival"

[scenarios.late]
rules = { wave = 5 }
targets.match_seconds.p90 = { min = 30, max = 60 }
"""


def test_a_survival_game_is_explored_by_its_length(launch):
    shape(SURVIVAL)
    Path("design.toml").write_text(DESIGN)
    Path("workbench.toml").write_text('format = 1\ngame = "survival"\ndesign = "design.toml"\nmatches = 20')
    app = launch(Path.cwd())
    pane = turn_to_explore(app, matches=20, steps=3, judged=True, across=AxisChoice("a.life")).sweep
    finish(app)
    assert pane.view.card.heading.text() == "Match length: Default"
    app.pick(pane.metric_picker, "Match length, p90")
    assert all(point.value(app.exploring.asked) > 0 for point in finish(app).points)
    assert "drawn when every point has the rules of late" in pane.view.card.note.text()

    app.pick(app.page.findChild(CurvePicker), "Match length, p90")
    app.click(app.page.findChild(BandHint))
    app.curves.set_gauge(None)
    finish(app)
    assert app.session.document.setup.matchup.rules["wave"] == 5
    assert "Target" in texts(pane.view.canvas)
