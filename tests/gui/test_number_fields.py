"""Every box that holds a number, on every tab."""

import re

import pytest
from PySide6.QtWidgets import QAbstractSpinBox, QLabel

from tests.support.designer import DESIGN, project_with
from tests.support.driver import PAGES
from workbench.gui.widgets.inputs import ValueBox

pytestmark = pytest.mark.quick

FIXED = "[limits]\nmax_t = { max = 0.9 }\n[rules]\ndrag = 0.2\n"


def complaints(app, typed):
    labels = (each.text() for each in app.window.findChildren(QLabel) if each.isVisible())
    return [text for text in (*labels, *app.notices) if f"'{typed}" in text]


def test_each_takes_a_decimal_comma_and_names_what_it_refuses(launch):
    app, tried = launch(project_with(DESIGN + FIXED)), set()
    app.click(app.page.rules.fold)
    app.playback.set_paused(True)
    for tab in PAGES:
        app.turn_to(tab)
        for box in app.window.findChildren(ValueBox):
            if box in tried or not (box.isVisible() and re.fullmatch(r"[\d.]+", before := box.text())):
                continue
            tried.add(box)
            typed = before.replace(".", ",") + ("1" if "." in before else ",0")
            app.type_into(box, typed)
            assert float(box.text().replace(",", ".")) == float(typed.replace(",", ".")), box.accessibleName()
            assert not complaints(app, typed)
            app.type_into(box, wrong := f"-{len(tried)}e30")
            app.until(lambda: complaints(app, wrong))
            app.type_into(box, before)
    assert len(tried) > 35
    assert not app.window.findChildren(QAbstractSpinBox), "it would drop a comma without a word"
