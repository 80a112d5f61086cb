import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtTest import QTest

from tests.support.driver import pixels
from workbench.gui.plots.canvas import Canvas
from workbench.plotting.marks import Box, Drawing, Polyline, Raster, dot

pytestmark = pytest.mark.quick


@pytest.fixture
def canvas_of(styled, qtbot):
    def make(*marks):
        canvas = Canvas("Plot")
        qtbot.addWidget(canvas)
        canvas.set_source(lambda width: Drawing(width, 20, list(marks)))
        canvas.resize(40, 20)
        return canvas

    return make


@pytest.mark.parametrize("scale", [1, 2])
def test_lines_thicken_with_the_scale_of_the_screen(canvas_of, scale):
    canvas = canvas_of(Polyline([(0, 10.2), (40, 10.2)], "#ff0000"))
    picture = QPixmap(canvas.size() * scale)
    picture.setDevicePixelRatio(scale)
    canvas.render(picture)
    column = [picture.toImage().pixelColor(5, y).name() for y in range(picture.height())]
    assert column.count("#ff0000") == scale


def test_a_raster_has_sharp_cells_and_its_first_row_on_top(canvas_of):
    seen = pixels(canvas_of(Box(0, 0, 40, 20, "#000000"), Raster(0, 0, 40, 20, "#ff0000", np.eye(2))))
    assert (seen[..., 0] == 255 * np.eye(2).repeat(10, axis=0).repeat(20, axis=1)).all()


def test_a_click_reaches_the_cell_under_a_decoration(canvas_of):
    canvas = canvas_of(Box(0, 0, 20, 20, tip=list, cell=(3, 4)), dot(10, 10, 5, "a"))
    clicked = []
    canvas.activated.connect(lambda *cell: clicked.append(cell))
    for x in 10, 30:
        QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=QPoint(x, 10))
    assert clicked == [(3, 4)]
