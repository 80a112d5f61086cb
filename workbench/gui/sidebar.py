"""The column that all tabs share: the sliders, over a footer."""

from workbench.gui.widgets import Card


class Footer(Card):
    """A card that stays in view under the sliders."""

    def keep_within(self, height: int) -> None:
        raise NotImplementedError
