"""Figures and the camera in a program's scenes."""

import math
from dataclasses import replace

import pytest

from workbench.backends.external.drawings import Drawings
from workbench.model.errors import GameError
from workbench.model.scenes import Scene, between

pytestmark = pytest.mark.quick

BAT = {"name": "Bat", "items": [{"circle": [0, 0, 1]}]}


def drawn(*frames, figures=(BAT,)):
    return Drawings.read({"view": [0, 0, 20, 20], "figures": figures, "frames": frames}, 1)


def test_a_figure_glides_and_turns_by_its_id_under_a_moving_camera():
    drawings = drawn(
        [{"place": [[1, 0, 0, 0, 0], [2, 0, 10, 10, 3]]}],
        [{"place": [[2, 0, 16, 12, -3]]}, {"camera": [12, 10]}],
    )
    first = Scene(
        drawings.backdrop(),
        tuple(drawings.sprites(0)),
        (),
        (0,),
        ("",),
        None,
        None,
        0,
        (),
        False,
        False,
        None,
    )
    halfway = between(first, replace(first, sprites=tuple(drawings.sprites(1))), 0.5)
    (bat,) = (each for each in halfway.sprites if each.about)
    assert (bat.position, abs(bat.turn)) == ((2, -1), pytest.approx(math.pi))
    assert next(each for each in halfway.sprites if each.name == "dot 0 0").position == (-1, 0)


def test_ten_kinds_have_ten_colours_and_more_are_still_named():
    for count in 10, 25:
        figures = [BAT | {"name": f"Kind {number}"} for number in range(count)]
        legend = drawn([], figures=figures).backdrop().legend
        assert (len(legend), len({each.ink for each in legend})) == (count, 10)


@pytest.mark.parametrize(
    ("figure", "row", "said"),
    [
        (BAT, [1, 1, 0, 0, 0], "no figure 1 to place"),
        (BAT, [1, 0, math.nan, 0, 0], "finite"),
        ({"items": [{"event": "Hit"}]}, [1, 0, 0, 0, 0], "a figure is made of"),
        (BAT | {"seat": 1}, [1, 0, 0, 0, 0], "seat must be 0"),
    ],
)
def test_a_bad_figure_is_refused_with_the_cause(figure, row, said):
    with pytest.raises(GameError, match=said):
        drawn([{"place": [row]}], figures=[figure])
