from xml.etree import ElementTree

import numpy as np
import pytest

from workbench.plotting.marks import Box, Drawing, Polyline, Raster, Text
from workbench.plotting.svg import svg

pytestmark = pytest.mark.quick


def test_every_kind_of_mark_is_written_and_text_stays_text():
    marks = [
        Box(0, 0, 5, 5, "good", tip=lambda: ["<b>", "two"]),
        Polyline([(0, 0), (5, 5)], "a", dashes=(2, 3)),
        Polyline([(0, 0), (5, 5), (0, 5)], "a", fill=0.5),
        Text(1, 2, "a & b"),
        Raster(10, 0, 8, 4, "#123456", np.array([[0.25, 1]])),
    ]
    box, line, shape, text, *cells = ElementTree.fromstring(svg(Drawing(20, 10, marks), '"Title"'))
    assert (box.get("fill")[0], box[0].text, text.text) == ("#", "<b>\ntwo", "a & b")
    assert (line.get("stroke-dasharray"), shape.tag) == ("2 3", "polygon")
    assert [(cell.get("x"), cell.get("fill-opacity")) for cell in cells] == [
        ("10.0", "0.25"),
        ("14.0", "1.00"),
    ]
