"""Ladders and conflicts on random designs, many of which cannot be met."""

import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

import workbench
from workbench.features.design.wording import conflict_text, ladder_text, missed_text, tuned_text

# What the chaser can reach, and a little more.
RANGES = {
    "win_rate": (0.02, 0.98),
    "aggression": (0.3, 0.99),
    "opponent.knockout_rate": (0.02, 0.9),
    "presses_per_second": (0.5, 30),
    "stock_seconds": (0.5, 8),
}


@st.composite
def ladders(draw):
    def level(metric, tenths):
        low, high = RANGES[metric]
        return round(low + (high - low) * tenths / 10, 3)

    def targets():
        found = {}
        for metric in draw(st.lists(st.sampled_from(list(RANGES)), max_size=2, unique=True)):
            low = draw(st.integers(0, 9))
            ends = {"min": level(metric, low), "max": level(metric, low + 1)}
            found[metric] = {key: ends[key] for key in draw(st.sampled_from([["min"], ["max"], list(ends)]))}
        return found

    against = draw(st.lists(st.sampled_from(["easy", "medium", "hard"]), min_size=1, max_size=2, unique=True))
    shared, metric = targets(), draw(st.sampled_from(list(RANGES)))
    design = {
        "game": "bump",
        "start": "medium",
        "against": against,
        "vary": draw(st.sampled_from([["max_t"], ["random_reduction"], ["min_t", "max_t"]])),
        "targets": shared,
        "targets_against": {against[-1]: {key: band for key, band in targets().items() if key not in shared}},
    }
    steps = draw(st.lists(st.integers(0, 10), min_size=1, max_size=2, unique=True))
    return design, metric, [level(metric, each) for each in steps]


CLASH = {"game": "bump", "start": "medium", "against": ["medium"], "vary": ["max_t"]} | {
    "targets": {"win_rate": {"min": 0.4}, "presses_per_second": {"max": 2}}
}


@settings(max_examples=5)
@given(ladders())
@example((CLASH, "win_rate", [0.9]))
def test_a_ladder_always_ends_and_speaks_only_of_its_rungs_targets(ladder):
    design, metric, values = ladder
    found = workbench.ladder(design, values, metric=metric, matches=4000, workers=1)
    assert found.finished
    assert ladder_text(found)
    json.dumps(found.to_dict(), allow_nan=False)
    for _, value, tuned in found.rungs:
        goals = tuned.design.goals
        assert [value in goal.band for goal in goals if goal.gauge.name == metric] == [True]
        assert tuned.met == ("confirmed on" in tuned_text(tuned))
        assert tuned.search_matches <= 4000
        if tuned.conflict:
            assert conflict_text(tuned)
            assert not tuned.met
            assert set(tuned.conflict.goals) <= set(goals)
            for point in tuned.conflict.trade_off:
                assert missed_text(tuned.design, point)
                assert set(point.missed) <= set(goals)
