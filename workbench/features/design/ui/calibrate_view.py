"""Fits a player model to a person's matches, to stand in for them as an opponent."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog

from workbench.features.design.api import follow_calibration, plan_calibration
from workbench.features.design.calibration import FEWEST_MATCHES
from workbench.features.design.outcomes import Calibration, Fit
from workbench.features.design.ui.edits import plus_opponent
from workbench.features.design.ui.search_view import SearchReport, SearchView
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.tables import Cell, FindingsTable, figure_cell, parameter_text, verdict_cell
from workbench.features.design.ui.targets import goal_title
from workbench.features.design.wording import calibration_text, pin_text
from workbench.features.replay.api import SUFFIX, is_measurable, read_synopsis
from workbench.gui.session.document import reporting
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets.basic import Caption, enable, icon_button, label, line_edit, push_button
from workbench.gui.widgets.layouts import row
from workbench.model.designs import Design
from workbench.model.presets import Preset
from workbench.model.replays import Synopsis
from workbench.stats.sequential import Verdict
from workbench.stats.wording import matches_text

_HINT = (
    "Calibrating fits a player model to a person's matches, so that a design can have them as an opponent. "
    "The model is a simulation: it shares their figures, not their mind."
)
_NO_MATCHES = (
    f"Play {FEWEST_MATCHES} or more whole matches against one opponent, or choose someone's replays."
)
_PINNED = {"pinned down": Verdict.MET, "loosely": Verdict.UNDECIDED, "not at all": Verdict.MISSED}


class CalibrateView(SearchView[Calibration]):
    def __init__(self, state: DesignState) -> None:
        super().__init__(state, state.calibration, "Calibrate", _HINT)
        self._game = state.document.setup.game
        self.source = Caption()
        about = "Every match that you play in the Play tab is kept, and counts here."
        self.play_button = push_button("Play", lambda: state.page_wanted.emit("Play"), about)
        self.files_button = push_button("Choose replays…", self._ask_for_files)
        about = "Use the matches that I played"
        self.drop_button = icon_button("close", about, lambda: state.choose_matches([]))
        self.pins = FindingsTable(["Parameter", "Model", "Also fits", "Pinned"], (110, 130, 110))
        self.fits = FindingsTable(["Metric", "Person", "Model", ""], (66, 66, 74))
        self.name = line_edit("Me", purpose="Name of the preset")
        self.name.setMaxLength(200)
        self.save_button = push_button("Save preset", lambda: self._save(as_opponent=False))
        about = "Save it as a preset, and add that to the design."
        self.add_button = push_button("Add as an opponent", lambda: self._save(as_opponent=True), about)
        source = row(self.source, self.drop_button, self.play_button, self.files_button, spacing=TIGHT)
        actions = label("Name", "muted"), self.name, self.save_button, self.add_button
        self.lay_out([source, row(self.button, None)], [self.pins, self.fits], actions)
        state.replays.changed.connect(self.forget_refusal)

    @property
    def synopses(self) -> list[Synopsis]:
        """They are of the chosen files, or else of the matches played here that tell of the person."""
        played = [about for each in self.state.replays.played if (about := each.synopsis)]
        return self.state.chosen_matches or [each for each in played if is_measurable(self._game, each)]

    def showEvent(self, event: QShowEvent) -> None:
        self.state.replays.reload()
        super().showEvent(event)

    def begin(self) -> None:
        project = self.state.document.project
        first = plan_calibration(self._game, self.synopses, None, project.folder, project.setup.job.seed)
        self.state.calibrated_on = self.synopses
        self.slot.start(first, follow_calibration)

    def outdated(self, calibration: Calibration) -> str:
        is_present = self.state.calibrated_on == self.synopses
        return "" if is_present else "This model is of other matches. Calibrate again."

    def report(self, calibration: Calibration) -> SearchReport:
        share = calibration.matches / max(1, calibration.matches_wanted)
        verdict = Verdict.MET if all(fit.agrees for fit in calibration.fits) else None
        return SearchReport("Fitting", share, verdict, calibration_text(calibration))

    def draw(self, calibration: Calibration) -> None:
        self.pins.show_rows(_pin_rows(calibration))
        self.fits.show_rows([_fit_cells(calibration.design, fit) for fit in calibration.fits])

    def show_form(self) -> None:
        count = len(self.synopses)
        chosen = bool(self.state.chosen_matches)
        self.source.setText(f"{matches_text(count)} {'from files' if chosen else 'of yours'}")
        self.drop_button.setVisible(chosen)
        self.play_button.setVisible(not chosen)
        self.hint.setText(_HINT if count >= FEWEST_MATCHES else f"{_HINT}\n\n{_NO_MATCHES}")
        enable(self.button, bool(count) or self.slot.running)

    def _ask_for_files(self) -> None:
        paths, _ = QFileDialog.getOpenFileNames(self, "Replays of one person", "", f"Replays (*{SUFFIX})")
        if paths:
            self.state.backend.tasks.call(
                lambda _: [read_synopsis(Path(path)) for path in paths], self.state.choose_matches
            )

    def _save(self, as_opponent: bool) -> None:
        with reporting(self.state.document):
            if calibration := self.slot.latest:
                name = self.name.text().strip() or calibration.preset.name
                preset = self.state.files.add_preset(replace(calibration.preset, name=name))
                self.name.setText(preset.name)
                self.status.setText(f"Saved as {preset.name}")
                if as_opponent:
                    self._add_opponent(preset)

    def _add_opponent(self, preset: Preset) -> None:
        document = self.state.document
        if design := document.written_design:
            if preset.path not in [each.preset.path for each in design.opponents]:
                document.edit_design("add an opponent", opponents=plus_opponent(design, preset))
        else:
            side = 1 if self._game.symmetric else self._game.side_of(preset.behaviour.brain)
            self.state.begin_design(document.setup.with_preset(side, preset), 1 - side)


def _pin_rows(calibration: Calibration) -> list[list[Cell]]:
    player = calibration.preset.behaviour
    pins = {pin.name: pin for pin in calibration.pins}
    rows = []
    for name, parameter in player.brain.params.parameters().items():
        if pin := pins.get(name):
            fit = Cell(pin_text(parameter, pin)), verdict_cell(_PINNED[pin.verdict], pin.verdict)
        else:
            note = "" if name in calibration.design.varied else "as played"
            fit = Cell(""), Cell(note, ink=colours().muted)
        value = Cell(parameter_text(parameter, player.params[name]))
        rows.append([Cell(parameter.title, parameter.help), value, *fit])
    return rows


def _fit_cells(design: Design, fit: Fit) -> list[Cell]:
    metric = fit.goal.gauge.metric
    figures = (figure_cell(metric, each) for each in (fit.person, fit.model))
    agreement = verdict_cell(Verdict.MET, "agrees") if fit.agrees else verdict_cell(Verdict.MISSED, "differs")
    return [Cell(goal_title(design, fit.goal), metric.help), *figures, agreement]
