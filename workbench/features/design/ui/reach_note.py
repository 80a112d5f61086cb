"""Says how far the sliders reach for the target that is being written."""

from PySide6.QtCore import Qt

from workbench.features.design.outcomes import Reach
from workbench.features.design.ui.reaching import is_beyond
from workbench.features.design.ui.state import DesignState
from workbench.features.design.ui.targets import TargetPlace, WrittenTarget
from workbench.features.design.wording import reach_text
from workbench.gui.widgets.basic import Caption, icon_button, label, one_line, push_button, sentence
from workbench.gui.widgets.layouts import Card, row
from workbench.model.designs import Design
from workbench.stats.wording import band_text

_MOST_LINES = 4


class ReachNote(Card):
    """It stands under the editor, so that no box moves while it is being typed in."""

    def __init__(self, state: DesignState) -> None:
        super().__init__()
        self._reaching = state.reaching
        self._document = state.document
        self.title = Caption(style="heading")
        self.text = label(wrap=True)
        self.warning = label(style="problem", wrap=True)
        about = "This game is slow, so these matches are played only when you ask."
        self.button = push_button("Find the range", self._reaching.insist, about)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.close_button = icon_button("close", "Hide the range", lambda: self._reaching.look_at(None))
        self.fill(row(self.title, self.button, self.close_button), self.text, self.warning, spacing=0)
        self._reaching.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        reaching = self._reaching
        design = self._document.design
        if not (design and reaching.target and reaching.target[1] in reaching.target[0].targets(design)):
            self.hide()
            return
        place, gauge = reaching.target
        band = place.targets(design)[gauge]
        self.title.setText(one_line(WrittenTarget(place, gauge, band).title(design)))
        # Those that the target lies beyond come first, as there may be no room for all.
        found = sorted(reaching.found.items(), key=lambda each: not is_beyond(each[1], band))
        lines = [_line(design, place, *each) for each in found[:_MOST_LINES]]
        if reaching.problem:
            lines.append(sentence(f"how far the sliders reach is not known: {reaching.problem}"))
        elif reaching.waits_to_be_asked:
            lines.append(
                f"Finding how far the sliders reach takes about {design.game.budgets.reach:,} matches."
            )
        elif reaching.pending:
            lines.append("Finding how far the sliders reach…")
        self.text.setText("\n".join(lines))
        wanted = sentence(f"{band_text(gauge.metric, band)} lies outside that")
        self.warning.setText(f"{wanted} Change the target, or let more vary.")
        self.warning.setVisible(any(is_beyond(reach, band) for _, reach in found))
        self.button.setVisible(reaching.waits_to_be_asked)
        self.show()


def _line(design: Design, place: TargetPlace, condition: int, reach: Reach) -> str:
    opponent = design.conditions[condition].opponent
    if opponent and len(place.conditions(design)) > 1:
        return f"Against {one_line(opponent.preset.name)}: {reach_text(reach)}"
    return reach_text(reach)
