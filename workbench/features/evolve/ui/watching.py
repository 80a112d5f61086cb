"""Picks a champion or a member, shows it against B, and hands it on as a preset."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.features.evolve.evolutions import UNDECIDED, Champion, Evolution
from workbench.features.evolve.ui.progress import family_ink
from workbench.features.evolve.ui.state import EvolveState
from workbench.features.run.api import watch
from workbench.gui.arena.clocks import LiveClock
from workbench.gui.arena.view import ArenaCard
from workbench.gui.notices import Notice
from workbench.gui.plots.cells import ARROWS
from workbench.gui.session.document import Document, reporting
from workbench.gui.theme import TIGHT, colours, mixed
from workbench.gui.widgets.basic import Caption, hint_label, push_button, tip
from workbench.gui.widgets.layouts import card, column, row
from workbench.gui.widgets.pickers import Chooser
from workbench.model.game import LETTERS, SIDES
from workbench.model.jobs import Setup
from workbench.model.presets import Preset
from workbench.stats.intervals import Floats
from workbench.storage.presets import other_rules, tuning_note

Place = tuple[int, int]  # It has a family, and a member of it.

_LATEST = "latest"
_MEMBER = "member"
_HINT = (
    "Press Start to breed networks that play this game. Any of them can be watched here while they evolve."
)
_UNWATCHABLE = "To watch a network of this game, press Use as A and turn to the Tune tab."


class WatchPanel(QWidget):
    def __init__(self, state: EvolveState) -> None:
        super().__init__()
        self._state = state
        self._evolution = state.evolution
        self.clock: ChampionPlayback | None = None
        self.player: Preset | None = None
        self._choice: int | str = _LATEST
        self._member: tuple[Place, int] | None = None  # The number is its generation.
        self._hint = hint_label(_HINT)
        self._blank = card(self._hint)

        self.picker = Chooser("Network to watch", on_choice=self._pick)
        self.grid = MemberGrid()
        self.grid.picked.connect(self._pick_member)
        self._heading = Caption(style="small")
        about = "Put it on the sliders, to measure, compare, play against or export it."
        sides = state.document.setup.game.sides
        self.use_buttons = [push_button(f"Use as {LETTERS[n]}", partial(self._use, n), about) for n in sides]
        self.save_button = push_button("Save", self._save, "Add it to your presets.", sign="save")
        buttons = row(*self.use_buttons, self.save_button, spacing=TIGHT)
        self._choosing = card(self.picker, buttons, self._heading, self.grid)
        self._column = column(self._blank, self._choosing)
        self._column.setStretch(0, 1)
        self.setLayout(self._column)
        self._choosing.hide()

    def draw(self, evolution: Evolution | None) -> None:
        earlier = self._evolution
        self._evolution = evolution
        if evolution is None:
            self._clear()
            return
        same_plan = earlier and not earlier.plan.differences(evolution.plan)
        another = not (earlier and same_plan and earlier.generation <= evolution.generation)
        choices = _LATEST, _MEMBER, *(each.generation for each in evolution.champions)
        if another or self._choice not in choices:
            self._choice = _LATEST
            self._member = None
        self._choosing.setEnabled(bool(evolution.champions))
        if evolution.champions and self._choice == _LATEST:
            self._watch(evolution.champion(), at_once=another or evolution.finished)
        self._refresh()

    def _clear(self) -> None:
        if self.clock:
            self.arena.hide()
            self.arena.deleteLater()
            self.clock.deleteLater()
        self.clock = self.player = None
        self._choosing.hide()
        self._hint.setText(_HINT)
        self._blank.show()

    def _refresh(self) -> None:
        evolution = self._evolution
        member = self._member
        assert evolution
        caveat = evolution.champions[-1].caveat if evolution.champions else ""
        listed = [(f"The latest champion{caveat}", _LATEST, UNDECIDED if caveat else "")]
        if member and self.player:
            listed.append((self.player.name, _MEMBER, ""))
        champions = [
            (_title(evolution, each), each.generation, UNDECIDED if each.undecided else "")
            for each in reversed(evolution.champions)
        ]
        if not self.picker.view().isVisible():
            self.picker.offer({"": [*listed], "Champions": [*champions]}, self._choice)
        hint = "a row for each family. Click a member to watch it."
        self._heading.setText(f"Generation {evolution.generation:,}: {hint}")
        marked = member[0] if member and member[1] == evolution.generation else None
        self.grid.show_members(evolution.fitness, marked)

    def _pick(self, choice: int | str) -> None:
        if self._evolution and choice != _MEMBER:
            self._choice = choice
            self._member = None
            self._watch(self._evolution.champion(choice if isinstance(choice, int) else None), at_once=True)
            self._refresh()

    def _pick_member(self, family: int, member: int) -> None:
        evolution = self._evolution
        assert evolution
        self._choice = _MEMBER
        self._member = ((family, member), evolution.generation)
        self._watch(evolution.member(family, member), at_once=True)
        self._refresh()

    def _watch(self, player: Preset, at_once: bool) -> None:
        self.player = player
        self._choosing.show()
        if self.clock:
            self.clock.show(player, at_once)
        elif not self._state.document.setup.game.can.be_watched:
            self._hint.setText(_UNWATCHABLE)
        else:
            self.clock = ChampionPlayback(self._state.document, player, self)
            self.arena = arena = ArenaCard(self.clock)
            buttons = row(arena.play_button, arena.step_button, arena.restart_button, spacing=0)
            controls = row(buttons, arena.speed, arena.speed_text, arena.why, None, spacing=TIGHT)
            arena.fill(arena.view, controls)
            arena.refresh()
            self._blank.hide()
            self._column.insertWidget(0, arena, stretch=1)

    def _use(self, side: int) -> None:
        if self.player:
            document = self._state.document
            setup = document.setup.with_preset(side, self.player)
            document.edit(setup, f"use a network as {LETTERS[side]}")
            document.notify(SIDES[side], tuning_note(document.setup, side))

    def _save(self) -> None:
        with reporting(self._state.document):
            assert self.player
            saved = self._state.files.add_preset(self.player)
            text = f"{saved.name} is among your presets: {saved.path}"
            self._state.document.noticed.emit(Notice("file", text, informative=True))


def _title(evolution: Evolution, champion: Champion) -> str:
    name = f"Generation {champion.generation:,}{champion.caveat}"
    record = ", ".join(evolution.record(champion)[:2])
    return f"{name}: {record}" if record else name


class ChampionPlayback(LiveClock):
    """Plays one network against B, match after match."""

    def __init__(self, document: Document, player: Preset, parent: QObject) -> None:
        super().__init__(document, parent)
        self.player = player
        self._begin(0)

    def show(self, player: Preset, at_once: bool) -> None:
        """Unless it is `at_once`, it waits for the next stock, so that the picture does not keep jumping."""
        self.player = player
        if at_once:
            self.restart()

    def restart(self) -> None:
        self._begin(self.match.index)

    def _begin(self, index: int) -> None:
        self.take(watch(self._seated(self._document.setup, self.player), index))

    def _move_on(self) -> None:
        if self.match.over or self.match.setup.presets[0] != self.player:
            self._begin(self.match.index + self.match.over)
        else:
            self._next_stock()

    def _follow(self, earlier: Setup, wanted: Setup) -> None:
        super()._follow(earlier, self._seated(wanted, self.match.setup.presets[0]))

    @staticmethod
    def _seated(setup: Setup, player: Preset) -> Setup:
        """Puts the player in A's seat, under the rules that it was bred for."""
        setup = setup.with_preset(0, player)
        return setup.with_rules(other_rules(setup, 0) or setup.matchup.rules)


class MemberGrid(QWidget):
    """It has a row for each family and a cell for each member. Fitter is stronger in colour."""

    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Members, by family")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(96)
        self._fitness: Floats | None = None
        self._marked: Place | None = None

    def show_members(self, fitness: Floats | None, marked: Place | None) -> None:
        self._fitness = fitness
        self._marked = marked
        self.update()

    def cell(self, family: int, member: int) -> QRectF:
        assert self._fitness is not None
        height, width = self.height() / self._fitness.shape[0], self.width() / self._fitness.shape[1]
        gap = 1 if min(width, height) > 8 else 0
        return QRectF(member * width, family * height, width, height).adjusted(gap, gap, -gap, -gap)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (fitness := self._fitness) is None:
            return
        strengths = 0.15 + 0.85 * (fitness - fitness.min()) / (np.ptp(fitness) or 1)
        with QPainter(self) as painter:
            for (family, member), strength in np.ndenumerate(strengths):
                colour = mixed(colours().card, family_ink(family), strength)
                painter.fillRect(self.cell(family, member), colour)
            if self._marked:
                painter.setPen(QPen(QColor(colours().text), 2))
                painter.drawRect(self.cell(*self._marked))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if place := self._place_at(event.position()):
            self.picked.emit(*place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = ARROWS.get(event.key())
        if self._fitness is None or step is None:
            super().keyPressEvent(event)
        else:
            place = np.add(self._marked, step) % self._fitness.shape if self._marked else np.zeros(2, int)
            self.picked.emit(*place.tolist())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (place := self._place_at(QPointF(event.pos()))):
            assert self._fitness is not None
            about = f"Family {place[0] + 1}, member {place[1] + 1}: fitness {self._fitness[place]:+.3f}"
            QToolTip.showText(event.globalPos(), tip(about, "Click to watch it."), self)
            return True
        return super().event(event)

    def _place_at(self, point: QPointF) -> Place | None:
        if self._fitness is None or not QRectF(self.rect()).adjusted(0, 0, -0.5, -0.5).contains(point):
            return None
        families, members = self._fitness.shape
        return int(point.y() / self.height() * families), int(point.x() / self.width() * members)
