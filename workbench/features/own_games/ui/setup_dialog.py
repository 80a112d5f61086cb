"""The dialog in which a user points at things in a Godot project, and sees a match as proof."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QProgressBar, QWidget

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.godot.installs import unquoted
from workbench.backends.tasks import Task
from workbench.features.own_games.api import point_at, survey_project
from workbench.features.own_games.pointing.checks import checked
from workbench.features.own_games.pointing.choices import ProjectChoices
from workbench.features.own_games.pointing.files import stored_choices, stored_game
from workbench.features.own_games.pointing.first_matches import first_setup
from workbench.features.own_games.pointing.guesses import Guesses, guess_choices
from workbench.features.own_games.pointing.numbers import Tunable, find_tunable, identifier, tunables
from workbench.features.own_games.pointing.surveys import Survey
from workbench.features.own_games.ui.setup_fields import NumberList, OfferBox, OfferBoxes
from workbench.features.run.api import record_match
from workbench.gui.arena.clocks import ReplayClock
from workbench.gui.arena.view import ArenaView
from workbench.gui.tasks import TaskRunner
from workbench.gui.theme import GAP, WIDE
from workbench.gui.widgets.basic import enable, hint_label, label, line_edit, push_button, sentence
from workbench.gui.widgets.layouts import card, column, panel, row, scrolling
from workbench.model.errors import InputError
from workbench.model.pointing import PointedMatch
from workbench.model.replays import Replay, Script
from workbench.storage.disk import typed_path

T = TypeVar("T")

_FORMS = 'NODE:SIGNAL, NODE:freed or a comparison such as "Boss:hp <= 0". The root node is a dot.'


class _Project(NamedTuple):
    survey: Survey
    numbers: list[Tunable]
    name: str  # It is empty until the project has been set up.
    stored: ProjectChoices
    guesses: Guesses


def _look_through(folder: str, godot: str, token: CancelToken) -> _Project:
    survey = survey_project(typed_path(unquoted(folder)).absolute(), godot or None, token)
    game, numbers = stored_game(survey.project), tunables(survey)
    stored = stored_choices(game)
    scene = stored.scene if survey.files.get(stored.scene or "") else None
    return _Project(
        survey,
        numbers,
        game.name if game else "",
        stored,
        guess_choices(survey, numbers, scene, stored.player),
    )


class SetupDialog(QDialog):
    def __init__(self, tasks: TaskRunner, folder: str, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set up a Godot project")
        self.resize(1120, 600)
        self._saved: list[Path] = []  # A worker adds to it, so that a save counts even if the dialog closes.
        self._given_name = name
        self._tasks = tasks
        self._task: Task[Any] | None = None
        self._project: _Project | None = None
        self._looked_at = "", ""
        self._clock = ReplayClock(self)
        self._arena: ArenaView | None = None

        self.folder = line_edit(folder, placeholder="The folder with project.godot", purpose="Project")
        self.godot = line_edit(placeholder="It is looked for in the usual places", purpose="Godot")
        for box in self.folder, self.godot:
            box.editingFinished.connect(self._look)
        places = _form(
            ("&Project", row(self.folder, push_button("Folder…", self._choose_folder))),
            ("&Godot", row(self.godot, push_button("File…", self._choose_godot))),
        )
        match = scrolling(self._match_form(name))
        match.setObjectName("inset")
        self.numbers = NumberList()
        self.numbers.typed.connect(self._add_number)
        cards = row(
            card(label("A match", "heading"), match, spacing=GAP),
            card(label("Numbers to tune", "heading"), self.numbers, spacing=GAP),
        )
        cards.setStretch(0, 1)
        cards.setStretch(1, 1)
        self._choices = panel(cards)
        self._blank = hint_label("One match is shown here, as proof.")
        self.verdict = label("", "muted", wrap=True)
        self._proof = column(label("Proof", "heading"), self._blank, self.verdict)
        self._proof.setStretch(1, 1)

        self.status = label("Choose your project's folder.", "muted", wrap=True)
        self.problem = label("", "problem", wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._bar = QProgressBar()
        self._bar.setRange(0, 0)
        self._bar.setFixedWidth(80)
        self.play = push_button("&Save and play a match", lambda: self._save(self._play), style="primary")
        self.play.setDefault(True)
        self.close_button = push_button("Cancel", self._leave)
        middle = row(self._choices, card(self._proof))
        middle.setStretch(0, 2)
        middle.setStretch(1, 1)
        foot = row(self._bar, self.status, self.problem, self.close_button, self.play)
        foot.setStretch(1, 1)
        foot.setStretch(2, 1)
        self.setLayout(layout := column(places, middle, foot, spacing=WIDE, margins=WIDE))
        layout.setStretch(1, 1)
        self.finished.connect(self._end)
        self._report(self.status.text())
        self._look()

    def _match_form(self, name: str) -> QWidget:
        self.name = line_edit(name, about="What presets and commands will call the game.")
        self.scene = OfferBox("", "A scene that goes straight into play.", self._guess_again)
        self.player = OfferBox("", "The node that a person steers.", self._guess_again)
        self.start = OfferBoxes("By itself", "A button's NODE:pressed, a NODE:METHOD or an input action.")
        self.won = OfferBoxes("Never", _FORMS)
        self.lost = OfferBoxes("Never", _FORMS)
        self.seconds = line_edit(about="After so many seconds of game time, a match is a timeout.")
        self.score = OfferBox("None", "NODE:PROPERTY, or a NODE:SIGNAL to count.")
        self.measured = OfferBoxes(
            "Nothing more", "A NODE:SIGNAL to count, or a NODE:PROPERTY to read at the end."
        )
        return _form(
            ("&Name", self.name),
            ("S&cene", self.scene),
            ("Pla&yer", self.player),
            ("St&art", self.start),
            ("&Won when", self.won),
            ("&Lost when", self.lost),
            ("S&econds", self.seconds),
            ("Sco&re", self.score),
            ("&Measure", self.measured),
        )

    @property
    def game(self) -> Path | None:
        """Returns the game.toml that was saved last."""
        return self._saved[-1] if self._saved else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends the typing in a box, and must not also save a half-made choice."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Your Godot project", self.folder.text()):
            self.folder.setText(folder)
            self._looked_at = "", ""
            self._look()

    def _choose_godot(self) -> None:
        if program := QFileDialog.getOpenFileName(self, "Godot", self.godot.text())[0]:
            self.godot.setText(program)
            self._look()

    def _look(self) -> None:
        typed = self.folder.text().strip(), self.godot.text().strip()
        if typed[0] and typed != self._looked_at:
            self._looked_at = typed
            self._project = None
            status = "Godot is looking through the project. One that it has never opened takes a while."
            self._work(status, lambda token: _look_through(*typed, token), self._take)

    def _take(self, project: _Project) -> None:
        self._project = project
        self.godot.setPlaceholderText(project.survey.godot)
        self.name.setText(project.name or self._given_name or identifier(project.survey.project.name)[:40])
        self.name.setEnabled(not project.name)
        self.close_button.setText("Cancel")
        self._saved.clear()
        self.seconds.setText(f"{project.stored.seconds or PointedMatch.seconds:g}")
        self._show(project.guesses, project.stored if project.stored.scene else project.guesses.best)
        self._report("" if project.stored.scene else "These are guesses. Change any that are wrong.")

    def _show(self, guesses: Guesses, chosen: ProjectChoices) -> None:
        assert self._project
        self.scene.offer(guesses.scenes, chosen.scene)
        self.player.offer(guesses.players, chosen.player)
        for boxes, offers, texts in (
            (self.start, guesses.start, chosen.start),
            (self.won, guesses.won, chosen.won),
            (self.lost, guesses.lost, chosen.lost),
            (self.measured, guesses.score, chosen.metric),
        ):
            boxes.offer([*offers, *guesses.signals], list(map(str, texts or ())))
        self.score.offer([*guesses.score, *guesses.signals], chosen.score)
        files = [*dict.fromkeys(at.partition(":")[0] for at in guesses.tune)]
        numbers = sorted(self._project.numbers, key=lambda each: files.index(each.address.file))
        self.numbers.offer(numbers, chosen.tune or ())

    def _guess_again(self) -> None:
        """Another scene or player has other signals. The numbers that a saved game tunes stay ticked."""
        if not (project := self._project):
            return
        scene = self.scene.currentText()
        player = self.player.currentText() if scene == project.guesses.scene else None

        def guess(token: CancelToken) -> Guesses:
            chosen = checked(project.survey, ProjectChoices(scene, player))
            return guess_choices(project.survey, project.numbers, chosen.scene, chosen.player)

        def take(guesses: Guesses) -> None:
            self._project = project._replace(guesses=guesses)
            kept = ProjectChoices(tune=self.numbers.ticked, metric=self._chosen().metric)
            self._show(
                guesses,
                kept.over(replace(guesses.best, tune=None)) if project.name or self.game else guesses.best,
            )
            self._report("These are guesses. Change any that are wrong.")

        self._work("", guess, take)

    def _add_number(self, typed: str) -> None:
        if project := self._project:
            self._work("", lambda _: find_tunable(project.survey, typed), self._take_number)

    def _take_number(self, number: Tunable) -> None:
        self.numbers.add(number)
        self._report("")

    def _chosen(self) -> ProjectChoices:
        endings = self.start.texts, self.won.texts, self.lost.texts
        places = self.scene.currentText(), self.player.currentText(), *endings
        tune = list(map(str, self.numbers.ticked))
        return ProjectChoices.read(
            *places, self.seconds.text(), self.score.currentText(), tune, self.measured.texts
        )

    def _save(self, then: Callable[[Script], object]) -> None:
        assert self._project
        survey, name, saved = self._project.survey, self.name.text().strip(), self._saved
        try:
            choices = self._chosen()
            if not (choices.scene and choices.player):
                raise InputError("choose the scene and the player")
        except InputError as error:
            self._fail(error)
            return

        def save(token: CancelToken) -> Script:
            saved.append(point_at(name, survey, choices).path)
            return Script(first_setup(saved[-1]), 0)

        self._work("Saving…", save, then)

    def _play(self, script: Script) -> None:
        self.name.setEnabled(False)
        self.close_button.setText("&Open the game")
        self.verdict.clear()
        self._work("Playing a match…", lambda token: record_match(script, token), self._watch)

    def _watch(self, replay: Replay) -> None:
        self._clock.show(replay, "", 0, looping=True)
        if not self._arena:
            self._arena = ArenaView(self._clock)
            self._proof.replaceWidget(self._blank, self._arena)
            self._blank.hide()
        told = replay.synopsis
        ending = f"{told.result} after {(told.frames - 1) / told.tick_rate:.1f} s."
        hint = " Is that right? If the match should have ended, change how it starts or ends." * (
            told.winner is None
        )
        self.verdict.setText(f"{ending} The simulated player was {told.names[1]}.{hint}")
        self._report("Saved. If the match looks right, open the game.")
        self.close_button.setFocus()

    def _leave(self) -> None:
        """What was changed since the match is saved too."""
        if self._project and self.game:
            self._save(lambda _: self.accept())
        else:
            self.reject()

    def _work(self, status: str, work: Callable[[CancelToken], T], then: Callable[[T], object]) -> None:
        if self._task:
            self._task.cancel()
        self._report(status, is_busy=True)
        self._task = self._tasks.call(lambda task: work(task.token), then, failed=self._fail)

    def _fail(self, error: Exception) -> None:
        self._report("")
        # The message is the command's, whose flags are fields here.
        text = re.sub(r"(?<!\S)--(?=[a-z])", "", str(error).replace("with --godot", "above"))
        self.problem.setText(sentence(text.rstrip(".")))
        self.problem.show()
        self.status.hide()
        if not self._project:
            self._looked_at = "", ""

    def _report(self, status: str, is_busy: bool = False) -> None:
        self.status.setText(status)
        self.status.show()
        self.problem.clear()
        self.problem.hide()
        self._bar.setVisible(is_busy and bool(status))
        self._choices.setEnabled(self._project is not None)
        enable(self.play, self._project is not None and not is_busy)

    def _end(self) -> None:
        self._clock.close()
        if self._task:
            self._task.cancel()
            self._task.join()
        self.deleteLater()


def _form(*rows: tuple[str, Any]) -> QWidget:
    form = QFormLayout(page := QWidget())
    form.setContentsMargins(0, 0, 0, 0)
    form.setSpacing(GAP)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows:
        caption = label(title)
        caption.setBuddy(field if isinstance(field, QWidget) else field.itemAt(0).widget())
        form.addRow(caption, field)
    return page
