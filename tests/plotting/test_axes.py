import math

import numpy as np
import pytest

from workbench.model.designs import Band
from workbench.model.gauges import Gauge
from workbench.model.metrics import WIN_RATE, Metric
from workbench.plotting.axes import AXIS_DEPTH, SLANT, Axes, Scale, extent, numbered
from workbench.plotting.marks import Polyline, Text, text_width
from workbench.stats.intervals import Estimate

pytestmark = pytest.mark.quick

AXES = Axes(Scale(0, 10), Scale(0, 1), left=100, top=20, right=300, bottom=120)


def labels(scale):
    return [label for _, label in scale.ticks]


def texts(axes):
    return [mark for mark in axes.marks() if isinstance(mark, Text)]


def test_a_scale_around_values_ends_at_round_numbers():
    scale = Scale.around(0.23, 0.71, factor=100)
    assert (scale.low, scale.high, labels(scale)) == (0.2, 0.8, ["20", "40", "60", "80"])


def test_a_scale_within_values_keeps_its_ends():
    scale = Scale.within(-1.2, 0.7)
    assert (scale.low, scale.high, labels(scale)) == (-1.2, 0.7, ["−1", "−0.5", "0", "0.5"])
    assert labels(Scale.within(-1.2, 0.7, whole=True)) == ["−1", "0"]


def test_counts_are_labelled_at_the_powers_of_ten():
    assert Scale.of_counts(math.log10(64), 4).ticks == [(2, "100"), (3, "1k"), (4, "10k")]
    assert labels(Scale.of_counts(-1, 0)) == ["1"]


def test_the_labels_of_one_scale_are_all_written_alike():
    assert numbered([-0.0, 5000]) == [(0, "0"), (5000, "5,000")]
    assert numbered([-20_000, 5000]) == [(-20_000, "−20k"), (5000, "5k")]


def test_the_scale_of_a_gauge_reaches_the_closed_end_of_its_target():
    scale = Scale.of_gauge(Gauge(WIN_RATE), [0.31, None, 0.38], Band(low=0.6))
    assert (scale.low, scale.high, scale.title) == (0.3, 0.6, "Win rate, %")


def test_the_scale_of_a_gauge_does_not_magnify_nothing():
    seconds = Gauge(Metric("wait", "Wait", unit="s"))
    scales = Scale.of_gauge(Gauge(WIN_RATE), [0.5, 0.5]), Scale.of_gauge(seconds, [3, 3])
    assert [(each.low, each.high) for each in scales] == [(0, 1), (0, 3)]
    assert set(labels(Scale.of_gauge(seconds, [None], Band(5, 6)))) == {""}


def test_values_become_pixels_and_come_back():
    assert AXES.pixel(2.5, 0.25) == (150, 95)
    assert AXES.values_at(150, 95) == (2.5, 0.25)


def test_a_box_is_cut_off_at_the_axes_and_vanishes_only_if_it_is_empty():
    assert AXES.rect((5, 99), (0.5, -math.inf)) == (200, 70, 100, 50)
    assert [AXES.rect(up=(0, top))[3] for top in (0, 0.001)] == [0, 1]


def test_a_target_may_be_open_or_a_single_value():
    open_ended, single = AXES.target(Band(high=0.2), vertical=True), AXES.target(Band(5, 5))
    assert (open_ended.x, open_ended.y, open_ended.width, open_ended.height) == (100, 100, 200, 20)
    assert (single.x, single.width, single.height) == (200, 1, 100)


def test_rows_count_from_the_top_and_their_names_fit():
    axes = Axes.of_rows(Scale(0, 1), rows=3, row_height=20, left=60, top=10, right=200)
    assert ([axes.y(row) for row in range(3)], axes.bottom) == (pytest.approx([20, 40, 60]), 70)
    assert (axes.row(1, 300).y, axes.row(1, 300).height) == (30, 20)
    name = axes.name_beside(0, "A name that is far too long")
    assert "…" in name.text
    assert name.x - text_width(name.text) >= 0


def test_all_labels_lie_inside_the_drawing():
    axes = Axes.filling(Scale.around(0, 100, "Across"), Scale.around(-0.00125, 0, "Up"), 300, 200)
    assert {"Across", "Up", "100", "−0.0015"} <= {text.text for text in texts(axes)}
    for text in texts(axes):
        width = text.size if text.angle else text_width(text.text, text.size)
        start = text.x - (width if text.anchor == "end" else width / 2)
        assert 0 <= start <= 300 - width
        assert text.size / 2 <= text.y <= 200 - text.size / 2


def test_a_plot_holds_still_while_its_labels_grow():
    assert len({Axes.filling(Scale(0, 1), Scale.around(0, top), 300, 200).left for top in (2, 20, 200)}) == 1


def test_crowded_numbers_are_thinned_out_but_for_the_last():
    axes = Axes.filling(Scale.around(100, 800, most=7), Scale(0, 1), 100, 100)
    assert [(text.text, text.angle) for text in texts(axes)] == [
        ("200", 0),
        ("400", 0),
        ("600", 0),
        ("800", 0),
    ]


def test_crowded_names_are_set_aslant_and_get_room():
    names = Scale(0, 2, list(enumerate(["Aggressive", "Balanced", "Cautious"])), "Style", named=True)
    roomy, crowded = (Axes.filling(names, Scale(0, 1), width, 200) for width in (600, 100))
    assert [text.angle for text in texts(roomy)] == [0, 0, 0, 0]
    assert [text.angle for text in texts(crowded)] == [SLANT, SLANT, SLANT, 0]
    assert crowded.bottom < roomy.bottom == 200 - AXIS_DEPTH


def test_only_a_scale_with_a_grid_draws_lines_across_the_plot():
    axes = Axes(Scale.within(0, 10), Scale.around(0, 1, most=2), 100, 20, 300, 120)
    lines = [mark.points for mark in axes.marks() if isinstance(mark, Polyline)]
    assert [(97, 70), (300, 70)] in lines
    assert [(200, 120), (200, 123)] in lines


def test_error_bars_need_an_interval():
    across, up = Estimate(5, 4, 7), Estimate(0.5, 0, 1)
    lines = [each.points for each in AXES.error_bars(across, up)]
    assert lines == [[(180, 70), (240, 70)], [(200, 120), (200, 20)]]
    assert list(AXES.error_bars(Estimate(5), 0.5)) == []
    assert extent([across, Estimate(1), Estimate()]) == [5, 4, 7, 1]


def test_a_curve_and_its_band_break_off_where_nothing_is_known():
    pieces = AXES.curve(range(5), [0, 1, math.nan, 1, 0], "a")
    assert [each.points for each in pieces] == [[(100, 120), (120, 20)], [(160, 20), (180, 120)]]
    known = Estimate(0.5, 0, 1)
    shaded, lone = AXES.confidence_band(range(4), [known, known, Estimate(0.5), known], "a")
    assert (shaded.points, shaded.fill > 0) == ([(100, 120), (120, 120), (120, 20), (100, 20)], True)
    assert (lone.points, lone.fill) == ([(160, 120), (160, 20)], 0)
    assert [*AXES.curve([], [], "a"), *AXES.confidence_band([], [], "a")] == []


def test_a_dense_curve_is_thinned_but_keeps_its_spikes():
    values = np.full(100_000, 0.5)
    values[[12_345, 67_890]] = 1, 0
    (curve,) = AXES.curve(np.linspace(0, 10, len(values)), values, "a")
    assert len(curve.points) <= 2 * 201
    assert {y for _, y in curve.points} == {20, 70, 120}


def test_an_open_interval_runs_to_the_edge_and_stretches_no_scale():
    open_ended = Estimate(4, 3, math.inf)
    axes = Axes(Scale(0, 10), Scale(0, 10), 0, 0, 100, 100)
    assert extent([open_ended]) == [4, 3]
    assert [bar.points for bar in axes.error_bars(open_ended, 5)] == [[(30, 50), (100, 50)]]
