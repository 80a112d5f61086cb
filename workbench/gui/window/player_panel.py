"""One player: its preset, its brain and the brain's parameters."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from workbench.gui.forms.form import Form
from workbench.gui.plugins import SidebarExtras
from workbench.gui.session.document import Document
from workbench.gui.session.project_files import ProjectFiles
from workbench.gui.theme import GAP, TIGHT, icon
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import Caption, badge, icon_button, label, menu_button, one_line, tip
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import Card, column, panel, row
from workbench.gui.widgets.pickers import SCOPE_TITLES
from workbench.gui.window.file_commands import PresetCommands
from workbench.model.game import SIDES, Brain, Game
from workbench.model.presets import Behaviour
from workbench.model.settings import Values
from workbench.stats.wording import count_text
from workbench.storage.presets import DEFAULT


class PlayerPanel(Card):
    def __init__(
        self, document: Document, files: ProjectFiles, commands: PresetCommands, extras: SidebarExtras
    ) -> None:
        super().__init__()
        self._document = document
        self._files = files
        self._commands = commands
        self._side = commands.side
        game = document.setup.game
        letter = SIDES[self._side].upper()
        role = game.role(self._side)

        self.presets = Picker(f"Preset of {letter}", self._pick_preset)
        self.brains = Picker(f"Brain of {letter}", self._pick_brain)
        self._listed: object = None
        self._default = document.project.library.find(DEFAULT, self._side)
        # These keep the edits to each brain, for when the user comes back from trying another.
        self._other_brains: dict[tuple[Path | None, Brain], Behaviour] = {}
        for brain in role.brains:
            self.brains.add_choice(brain.label, None, brain.help)
        self.save_button = icon_button("save", f"Save {letter} as a preset", commands.save)
        menu = QMenu(self)
        more = menu_button(f"Open, save or duplicate the preset of {letter}", menu)
        commands.add_to(menu)

        pickers = {"Preset": self.presets} | ({"Brain": self.brains} if len(role.brains) > 1 else {})
        self.brains.setParent(self)
        self.brains.setVisible(len(role.brains) > 1)
        if self._side == 0:
            pickers |= extras.pickers_of_a
        *_, last = pickers.values()
        lines = [panel(row(label(name, "muted", width=46), picker)) for name, picker in pickers.items()]
        added = extras.under_pickers_of_b if self._side else extras.under_pickers
        under = [row(None, each) for each in added]
        self._forms = {
            brain: Form(SIDES[self._side], brain.params, document, last, extras.over_slider)
            for brain in role.brains
        }
        for brain, form in self._forms.items():
            form.edited.connect(partial(self._edit, brain))
        forms = panel(column(*self._forms.values()))
        forms.setObjectName(f"side_{SIDES[self._side]}")
        self.own_rules = label(style="small", wrap=True)
        self.own_rules.setToolTip(tip("These rules were tuned with the preset, and are saved with it."))
        self._hint = label("This brain has no parameters.", "small")
        self.fill(
            row(
                badge(self._side),
                Caption(_title(game, self._side), "heading"),
                row(self.save_button, more, spacing=0),
            ),
            column(lines[0], self.own_rules, *lines[1:], *under, spacing=TIGHT),
            forms,
            self._hint,
            spacing=GAP,
        )
        document.changed.connect(self._refresh)
        files.changed.connect(self._refresh)
        files.preset_saved.connect(self._confirm_save)
        self._confirmation = timer(self, 1500, lambda: self.save_button.setIcon(icon("save")), once=True)
        self._refresh()

    @property
    def form(self) -> Form:
        return self._forms[self._player.brain]

    @property
    def _player(self) -> Behaviour:
        return self._document.setup.matchup.players[self._side]

    def _refresh(self) -> None:
        setup = self._document.setup
        player = self._player
        saved = setup.presets[self._side].behaviour
        for brain, form in self._forms.items():
            form.reveal(brain is player.brain)
        self.form.show_values(player.params, saved.switched(player.brain).params)
        self._hint.setVisible(not player.params)
        declared = setup.game.rules.parameters()
        rules = [(declared[name], value) for name, value in setup.own_rules(self._side).items()]
        self.own_rules.setText(f"With the rules {', '.join(f'{r.title} {r.show(v)}' for r, v in rules)}")
        self.own_rules.setVisible(bool(rules))
        self.brains.setCurrentIndex(list(self._forms).index(player.brain))
        self.brains.setToolTip(tip(player.brain.help))
        listing = self._files.entries, setup.presets[self._side], setup.edited(self._side)
        if listing != self._listed:
            self._listed = listing
            self._list_presets()

    def _list_presets(self) -> None:
        setup = self._document.setup
        picker = self.presets
        scope = ""
        preset = setup.presets[self._side]
        brains = setup.game.role(self._side).brains
        entries = [
            each for each in self._files.entries if not each.preset or each.preset.behaviour.brain in brains
        ]
        picker.clear()
        # An edited player gets a line of its own, so that picking the preset again reverts to it.
        if setup.edited(self._side) or preset.path not in [entry.path for entry in entries]:
            picker.addItem(one_line(setup.title(self._side)))
        current = 0 if picker.count() else None
        has_default = not setup.game.presets or (setup.game.origin and not self._default.path)
        if has_default and (setup.edited(self._side) or preset != self._default):
            picker.addItem(self._default.name, DEFAULT)
        for entry in entries:
            if entry.scope != scope:
                scope = entry.scope
                picker.add_heading(SCOPE_TITLES[entry.scope])
            if current is None and entry.path == preset.path:
                current = picker.count()
            path = str(entry.path)
            if entry.preset:
                picker.add_choice(one_line(entry.preset.name), path, entry.preset.notes, path)
            else:
                picker.add_choice(f"{entry.path.name} (unreadable)", path, entry.problem)
        picker.setCurrentIndex(current or 0)
        picker.setToolTip(tip(preset.name, preset.notes))

    def _pick_preset(self, number: int) -> None:
        if (path := self.presets.itemData(number)) == DEFAULT:
            self._document.edit(self._document.setup.with_preset(self._side, self._default), "open preset")
        elif path:
            self._commands.load(Path(path))
        self._list_presets()

    def _pick_brain(self, number: int) -> None:
        brain = list(self._forms)[number]
        preset = self._document.setup.presets[self._side]
        self._other_brains[preset.path, self._player.brain] = self._player
        fresh = preset.behaviour if brain is preset.behaviour.brain else self._player.switched(brain)
        self._change(self._other_brains.get((preset.path, brain), fresh), "brain")

    def _confirm_save(self, side: int) -> None:
        if side == self._side:
            self.save_button.setIcon(icon("done"))
            self._confirmation.start()

    def _edit(self, brain: Brain, values: Values, name: str, continued: bool) -> None:
        if brain is self._player.brain:  # A form that is being hidden still enters what was half typed.
            self._change(Behaviour(brain, values), name, continued)

    def _change(self, player: Behaviour, name: str, continued: bool = False) -> None:
        what = f"change {name} of {SIDES[self._side].upper()}"
        self._document.edit(self._document.setup.with_player(self._side, player), what, continued)


def _title(game: Game, side: int) -> str:
    if not game.symmetric:
        return game.role(side).name.replace("_", " ").capitalize()
    if side == 0:
        return "The AI being tuned"
    return f"Its {count_text(game.seats - 1)} opponents" if game.seats > 2 else "Its opponent"
