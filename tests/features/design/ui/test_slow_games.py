"""The Design tab with a game in another program, whose matches are held up or which is edited meanwhile."""

import threading

import pytest

import workbench
from tests.support.driver import ENDLESS
from tests.support.duel import DESIGN, GAME, duel
from tests.support.helpers import write
from workbench.backends.external.protocol import requests_of
from workbench.features.design.api import follow_tuning, plan_tuning
from workbench.features.design.ui.tune_view import TuneView
from workbench.storage import games


def opened(launch, design, matches=1000):
    games.follow_edits(False)
    write("project/designs/level.toml", design)
    project = f'format = 1\ngame = "duel"\nmatches = {matches}\ndesign = "designs/level.toml"\n'
    app = launch(write("project/workbench.toml", project).parent)
    app.until(lambda: app.setup.game.name == "duel")
    return app


@pytest.mark.parametrize("against", ["default", "sharp"])
def test_targets_have_values_while_the_main_run_is_under_way(launch, against):
    workbench.add_game(game := duel())
    write(game.with_name("sharp.toml"), 'format = 1\ngame = "duel"\n[params]\naim = 0.6\n')
    design = DESIGN.replace("default", against).replace("win_rate", "match_seconds").replace("0.", "3")
    source = game.with_name("duel.py")
    held = 'if job["seed"] not in FIRST and job["players"][0] == job["players"][1]: time.sleep(600)'
    first = [each.seed for each in requests_of(workbench.set_up(game, matches=40).job)]
    write(source, f"FIRST = {first}\n" + source.read_text().replace("wait_at_gate()\n", f"{held}\n"))
    app = opened(launch, design)
    app.until(lambda: app.scorecard.summary.text() in ("1 likely missed", "1 missed"))
    assert app.measurements.running
    assert 1 < app.designing.scoring.card.lines[0].bounds.value < 2
    if against == "default":
        app.until(lambda: app.designing.scoring.card.matches == app.measurements.latest.played)
        assert app.session.backend.workers.reused == 0


def test_a_tuning_outlasts_a_reload_and_can_be_applied_to_the_new_version(launch):
    workbench.add_game(game := duel())
    app = opened(launch, DESIGN, matches=8)
    app.turn_to("Design")
    app.finish()
    may_go_on = threading.Event()

    def held(first, workers, token):
        for tuned in follow_tuning(first, workers, token):
            yield tuned
            may_go_on.wait(120)

    app.designing.tuning.start(plan_tuning(app.designing.scoring.design), held)
    app.until(lambda: app.designing.tuning.latest.matches)
    session = app.session
    write(game, GAME + "[params.luck]\nmin = 0\nmax = 9\ndefault = 1")
    app.until(lambda: app.session is not session)
    assert app.designing.tuning.running
    may_go_on.set()
    app.until(lambda: not app.designing.tuning.running)
    tuned = app.designing.tuning.latest
    assert (tuned.met, tuned.game_changed) == (True, True)
    view = app.page.pages["Design"].findChild(TuneView)
    assert "for the game as it was" in view.problem.text()
    view.apply_button.click()
    assert app.params() == {"aim": tuned.params["aim"], "luck": 1}


def test_the_main_run_gives_way_to_a_tuning_until_that_ends(launch):
    workbench.add_game(duel())
    app = opened(launch, DESIGN, matches=ENDLESS)
    may_end = threading.Event()
    app.designing.tuning.start(plan_tuning(app.designing.scoring.design), lambda *_: may_end.wait(120) * [])
    app.until(lambda: app.measurements.stopped and not app.measurements.running)
    played = app.measurements.latest.played
    may_end.set()
    app.until(lambda: app.measurements.latest and app.measurements.latest.played > played)
    assert played >= 24
    assert not app.measurements.stopped


def test_a_preset_that_is_saved_beside_the_game_is_listed_at_once(launch):
    workbench.add_game(game := duel())
    write(game.with_name("design.toml"), DESIGN)
    write(game.with_name("pyproject.toml"), "[oops")
    app = opened(launch, DESIGN, matches=8)
    workbench.save_preset(workbench.set_up(game, set={"a.aim": 0.9}), game.with_name("tuned.toml"))
    app.until(lambda: app.page.players[0].presets.findText("tuned") >= 0)
    assert [(each.scope, each.path.name) for each in app.session.files.entries] == [("game", "tuned.toml")]
    assert workbench.set_up(game, "tuned").matchup.players[0].params == {"aim": 0.9}
