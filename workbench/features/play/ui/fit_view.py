"""Fits a player model to the user's matches, so that the game can be tuned for a player like them."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog

from workbench.features.design.api import (
    FEWEST_MATCHES,
    Calibration,
    fitted_text,
    fitting_budget,
    forecast_text,
    pin_text,
    standing_text,
)
from workbench.features.design.ui.search_view import SearchReport, SearchView
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.tables import Cell, FindingsTable, figure_cell, parameter_text, verdict_cell
from workbench.features.replay.api import SUFFIX, read_synopsis
from workbench.gui.session.document import reporting
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets.basic import Caption, enable, icon_button, label, line_edit, push_button, sentence
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import column, panel, row
from workbench.model.presets import Preset
from workbench.stats.sequential import Verdict
from workbench.stats.wording import matches_text

_HINT = (
    "Play about ten matches, at any settings, and press Fit. You get a simulated player who is about as good "
    "as you, and who can then play the thousands of matches that tuning takes."
)


class FitView(SearchView[Calibration]):
    def __init__(self, state: DesignState) -> None:
        super().__init__(state, state.fitting.slot, "Fit", _HINT)
        self._fitting = fitting = state.fitting
        self.source = Caption()
        about = "Fit to someone else's replays."
        self.files_button = push_button("Replays…", self._ask_for_files, about)
        self.drop_button = icon_button("close", "Use the matches that I played", lambda: fitting.choose([]))
        self.forecast = label(style="heading", wrap=True)
        self.note = label(style="small", wrap=True)
        self.pins = FindingsTable(["Parameter", "Fit", "Also fits"], (90, 130))
        self.fits = FindingsTable(["In your matches", "You", "Fit", ""], (60, 60, 24))
        self.name = line_edit("Me", purpose="Name of the preset")
        self.name.setMaxLength(200)
        self.save_button = push_button("Save preset", self._save)
        self.wins = Picker("How often you should win")
        for wins in range(1, 10):
            self.wins.addItem(f"I win {wins} of 10", wins / 10)
        self.wins.setCurrentIndex(4)
        about = "Save it as a preset, and make it the design's only opponent."
        self.tune_button = push_button("Tune for me", self._tune, about)
        actions = column(
            row(label("Name", "muted"), self.name, self.save_button, spacing=TIGHT),
            row(self.wins, self.tune_button, spacing=TIGHT),
            spacing=TIGHT,
        )
        form = row(self.source, self.drop_button, self.files_button, self.button, spacing=TIGHT)
        self.lay_out([form], [self.forecast, self.note, self.pins, self.fits], [panel(actions)])
        fitting.changed.connect(self.refresh)
        fitting.replays.changed.connect(self.forget_refusal)

    def showEvent(self, event: QShowEvent) -> None:
        self._fitting.replays.reload()
        self._fitting.forecast.set_on_show(True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._fitting.forecast.set_on_show(False)

    def begin(self) -> None:
        self._fitting.start()

    def outdated(self, found: Calibration) -> str:
        return ""  # Further matches make a fit no worse than it was.

    def report(self, found: Calibration) -> SearchReport:
        text = standing_text(found.standing) if found.standing else ""
        return SearchReport("Fitting", found.matches / max(1, fitting_budget(found)), None, text)

    def show_form(self) -> None:
        count, chosen = len(self._fitting.synopses), bool(self._fitting.chosen)
        self.source.setText(f"{count:,} chosen" if chosen else matches_text(count))
        self.drop_button.setVisible(chosen)
        is_enough = count >= FEWEST_MATCHES
        needed = f"It takes {FEWEST_MATCHES} or more whole matches in which no slider moved."
        self.hint.setText(_HINT if is_enough else f"{_HINT}\n\n{needed}")
        enable(self.button, is_enough or self.slot.running)

    def draw(self, found: Calibration) -> None:
        is_ready = bool(found.standing) and not self.slot.running
        is_behind = self._fitting.synopses[-1:] != [found.recorded[-1].synopsis]
        self.note.setText(fitted_text(found) + (" Fit again to use the latest matches." if is_behind else ""))
        self.note.setVisible(not self.slot.running)
        self.forecast.setText(self._forecast_text())
        self.forecast.setVisible(is_ready)
        forecast = self._fitting.forecast.shown
        if forecast and forecast.finished:
            self.wins.setHidden(not forecast.can_win)
        for part in self.save_button, self.tune_button:
            enable(part, is_ready)
        self.pins.show_rows(_pin_rows(found))
        self.fits.show_rows(_fit_rows(found))

    def _forecast_text(self) -> str:
        live = self._fitting.forecast
        if live.problem:
            return sentence(live.problem)
        said = f" {forecast_text(live.shown)}." if live.shown and live.shown.finished else "…"
        return f"At the present sliders, a player like you{said}"

    def _ask_for_files(self) -> None:
        paths, _ = QFileDialog.getOpenFileNames(self, "Replays of one person", "", f"Replays (*{SUFFIX})")
        if paths:
            self.state.backend.tasks.call(
                lambda _: [read_synopsis(Path(path)) for path in sorted(paths)], self._fitting.choose
            )

    def _save(self) -> Preset | None:
        with reporting(self.state.document):
            if found := self.slot.latest:
                name = self.name.text().strip() or found.preset.name
                preset = self.state.files.add_preset(replace(found.preset, name=name))
                self.status.setText(f"Saved as {preset.name}")
                return preset
        return None

    def _tune(self) -> None:
        if preset := self._save():
            with reporting(self.state.document):
                self.state.design_for(preset, None if self.wins.isHidden() else self.wins.currentData())


def _pin_rows(found: Calibration) -> list[list[Cell]]:
    player = found.preset.behaviour
    rows = []
    for pin in found.pins:
        parameter = player.brain.params.parameters()[pin.name]
        ink = "" if pin.verdict == "pinned down" else colours().muted
        value = Cell(parameter_text(parameter, player.params[pin.name]))
        others = Cell(pin_text(parameter, pin), f"Pinned down? {pin.verdict.capitalize()}.", ink)
        rows.append([Cell(parameter.title, parameter.help), value, others])
    return rows


def _fit_rows(found: Calibration) -> list[list[Cell]]:
    rows = []
    for gauge, person, model, agrees in found.fits:
        verdict, about = (Verdict.MET, "They agree.") if agrees else (Verdict.MISSED, "They differ.")
        figures = (figure_cell(gauge.metric, each) for each in (person, model))
        rows.append([Cell(gauge.label, gauge.metric.help), *figures, verdict_cell(verdict, " ", about)])
    return rows
