import pytest

import workbench
from workbench import InputError


def test_rungs_hit_their_values_keep_the_other_targets_and_move_one_way():
    found = workbench.ladder("bump", [0.9, "30%", 0.5, 0.7], tolerance=0.04, output="rungs")
    assert found.met
    rungs = sorted(found.rungs, key=lambda rung: rung.value)
    for name, value, _ in rungs:
        path = f"rungs/{name.lower().replace(' ', '-')}.toml"
        metrics = workbench.run("bump", path, "beginner", matches=5000, seed=99).metrics
        assert metrics["win_rate"].value == pytest.approx(value, abs=0.045)
        assert metrics["aggression"].value > 0.8
        assert metrics["blunder_rate"].value > 0.05
    for name in found.design.varied:
        values = [rung.tuned.params[name] for rung in rungs]
        assert values in (sorted(values), sorted(values, reverse=True))


def test_any_metric_will_do_and_a_rung_out_of_reach_spoils_no_other():
    design = {"game": "bump", "start": "medium", "against": ["easy", "hard"], "vary": ["max_t"]}
    found = workbench.ladder(design, [3, 6, 30], metric="presses_per_second", against="hard", tolerance=0.2)
    assert [rung.tuned.met for rung in found.rungs] == [True, True, False]
    assert found.rungs[2].tuned.conflict
    assert found.rungs[0].tuned.scorecard.lines[0].goal.condition == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"values": []}, "1 to 12 values"),
        ({"values": [30, 50]}, "a share is from 0 to 1"),
        ({"values": [0.3, "30%"]}, "given twice"),
        ({"names": ["Easy"]}, "2 values and 1 names"),
        ({"names": ["Easy!", "easy"]}, "a name of its own"),
        ({"tolerance": 0.2}, "half the gap"),
        ({"against": "expert"}, "unknown opponent 'expert'; use one of: beginner, regular"),
    ],
)
def test_bad_ladders_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        workbench.ladder("bump", **{"values": [0.3, 0.5]} | options)
