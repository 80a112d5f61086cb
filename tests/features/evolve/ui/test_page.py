"""The Evolve tab."""

import pytest
from PySide6.QtWidgets import QInputDialog

import workbench
from tests.support.driver import painted_in
from tests.support.trashless import FileWithoutTrash
from workbench.features.evolve.ui.progress import family_ink
from workbench.gui import files
from workbench.gui.theme import colours

SMALL = {"families": 3, "survivors": 2, "matches": 2}


def begin(app, generations):
    page = app.turn_to("Evolve")
    for name, value in (SMALL | {"generations": generations}).items():
        app.type_into(page.settings.boxes[name], str(value))
    app.click(page.settings.button)
    return page


def settled(app, page):
    app.until(lambda: not app.evolving.slot.running and page.settled)
    return app.evolving.evolution


def test_it_evolves_as_python_does_and_shows_it(app):
    app.enter("min_t", "0.02")  # a chaser's timer is not the networks'
    page = begin(app, 6)
    evolution = settled(app, page)
    assert evolution.to_dict() == workbench.evolve("bump", generations=6, **SMALL).to_dict()
    assert len(painted_in(page.plots.lengths.canvas, colours().text)) > 20
    assert len(painted_in(page.watch.grid, family_ink(int(evolution.fitness.max(axis=1).argmax())))) > 500
    assert page.clock.match.setup.matchup.players[0] == evolution.champion().behaviour

    app.click(page.watch.grid, page.watch.grid.cell(2, 3).center().toPoint())
    assert page.clock.match.setup.matchup.players[0] == evolution.member(2, 3).behaviour
    app.enter("max_t", "0.5", side=1)
    assert page.clock.match.setup.matchup.players == (
        evolution.member(2, 3).behaviour,
        app.setup.matchup.players[1],
    )

    app.pick(
        page.watch.picker,
        next(filter(lambda text: text.startswith("Generation 2:"), items(page.watch.picker))),
    )
    app.click(page.watch.use_buttons[0])
    assert app.setup.matchup.players[0] == evolution.champion(2).behaviour
    assert app.field("weights").summary.text().startswith("6 units")
    app.click(page.watch.save_button)
    assert workbench.set_up("bump", "Gen 2").matchup.players[0] == evolution.champion(2).behaviour
    for tab in "Design", "Explore", "Compare", "Export", "Play", "Tune":
        app.turn_to(tab)
    assert app.finish().matches == 10_000


def items(picker):
    return [picker.itemText(number) for number in range(picker.count())]


def test_a_run_is_paused_and_goes_on_in_the_next_window(launch):
    page = begin(app := launch(), 100_000)
    app.until(lambda: app.evolving.evolution.generation > 2)
    app.click(page.settings.button)
    reached = settled(app, page).generation
    assert page.settings.button.text() == "Resume"
    app.type_into(page.settings.boxes["mutation"], "0.3", enter=False)
    app.click(page.settings.button)
    assert (page.settings.button.text(), app.evolving.slot.running) == ("Start", False)
    app.type_into(page.settings.boxes["mutation"], "0.15")
    assert page.settings.button.text() == "Resume"
    app.window.close()

    page = (app := launch()).turn_to("Evolve")
    assert app.evolving.evolution.generation == reached
    app.type_into(page.settings.boxes["generations"], str(reached + 3))
    app.click(page.settings.button)
    assert (
        settled(app, page).to_dict() == workbench.evolve("bump", generations=reached + 3, **SMALL).to_dict()
    )


def test_resuming_never_takes_back_what_a_command_has_added_meanwhile(app):
    settled(app, page := begin(app, 2))
    workbench.evolve("bump", generations=5, checkpoint=app.evolving.path, **SMALL)
    app.type_into(page.settings.boxes["generations"], "3")
    app.click(page.settings.button)
    assert "5 generations already" in page.settings.problem.text()
    assert workbench.open_evolution(app.evolving.path).generation == 5


def test_resuming_never_replaces_another_run_in_its_file(app):
    settled(app, page := begin(app, 2))
    workbench.evolve("bump", generations=1, seed=7, checkpoint=app.evolving.path, force=True, **SMALL)
    app.type_into(page.settings.boxes["generations"], "3")
    app.click(page.settings.button)
    assert "holds another run" in page.settings.problem.text()
    assert workbench.open_evolution(app.evolving.path).generation == 1


def test_a_new_run_leaves_the_last_in_the_list_and_bad_settings_are_named(app):
    page = begin(app, 2)
    first = settled(app, page)
    app.type_into(page.settings.boxes["matches"], "3")
    assert "must be even" in page.settings.problem.text()
    app.pick(page.settings.scheme, "Duel")
    assert not page.settings.boxes["haste"].isEnabled()
    app.type_into(page.settings.boxes["generations"], "5")
    app.click(page.settings.button)
    assert settled(app, page).plan.is_duel
    app.pick(page.settings.runs.picker, "Run 1 families seed 0")
    assert settled(app, page).to_dict() == first.to_dict()


@pytest.fixture
def two_runs(app):
    settled(app, page := begin(app, 1))
    app.click(page.settings.button)
    settled(app, page)
    return page


def test_a_run_is_renamed_but_never_over_another(app, two_runs, monkeypatch):
    settings, runs = two_runs.settings, two_runs.settings.runs
    for name, problem in ("../Fast one", ""), ("Run 1 families seed 0", "another run"), ("?", "a letter"):
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, name=name, **__: (name, True))
        runs.rename.trigger()
        assert problem in settings.problem.text()
        assert items(runs.picker) == ["Fast one", "Run 1 families seed 0"]
    app.type_into(settings.boxes["generations"], "2")
    app.click(settings.button)
    assert (settled(app, two_runs).generation, len(app.evolving.runs())) == (2, 2)


def test_a_run_goes_to_the_trash_and_off_the_page(app, two_runs, monkeypatch):
    runs = two_runs.settings.runs
    monkeypatch.setattr(files, "QFile", FileWithoutTrash)
    runs.discard.trigger()
    assert settled(app, two_runs) is None
    assert items(runs.picker) == ["Run 1 families seed 0"]
    assert (two_runs.clock, runs.discard.isEnabled()) == (None, False)
    app.pick(runs.picker, "Run 1 families seed 0")
    assert settled(app, two_runs).generation == 1
    assert two_runs.watch.arena.isVisible()
