import pytest

import workbench
from tests.support.scripts import played_by_a_person
from workbench import InputError
from workbench.features.design.api import plan_calibration
from workbench.features.design.wording import calibration_text

HIDDEN = {"start_delay": 0.7, "reaction": 0.15, "slip_rate": 0.2}


def recorded(count, a="regular", b="medium", seed=5, **changes):
    return [workbench.record("bump", a, b, match=match, set=changes, seed=seed) for match in range(count)]


def test_it_finds_a_hidden_player_and_more_matches_pin_it_down_better():
    changes = {f"a.{name}": value for name, value in HIDDEN.items()}
    few, many, other = (
        workbench.calibrate(recorded(count, seed=seed, **changes), matches=8000, output=f"{count}.toml")
        for count, seed in ((4, 5), (30, 5), (10, 6))
    )
    truth = workbench.set_up("bump", "regular", set=changes).matchup.players[0].params
    pins = [*few.pins, *many.pins, *other.pins]
    # They are intervals, and the parameters of one unlucky sample miss together.
    assert sum(low <= truth[name] <= high for name, (low, high), *_ in pins) > 0.8 * len(pins)
    assert all(fit.agrees for fit in many.fits)
    assert sum(pin.share for pin in many.pins) < 0.8 * sum(pin.share for pin in few.pins)
    verdicts = {pin.name: pin.verdict for pin in many.pins}
    assert verdicts["start_delay"] == "pinned down" != verdicts["misjudgement"]

    hidden = workbench.run("bump", "regular", "hard", set=changes)
    rate = hidden.metrics["knockout_rate"].value
    targets = {"opponent.knockout_rate": {"min": rate - 0.05, "max": rate + 0.05}}
    assert workbench.check({"game": "bump", "start": "hard", "against": "30.toml", "targets": targets}).met


def test_it_says_what_the_model_cannot_imitate():
    found = workbench.calibrate(recorded(8, "hard", **{"a.min_t": 0, "a.max_t": 0.03}), matches=2000)
    assert "but not with" in calibration_text(found)
    assert "Presses" in calibration_text(found)


def test_only_like_matches_count_together():
    replays = [
        *recorded(4),
        *recorded(3, b="hard"),
        *recorded(2, b="easy"),
        *recorded(3, **{"rules.drag": 1}),
    ]
    game = workbench.set_up("bump").game
    found = plan_calibration(game, [each.synopsis for each in replays * 2], None, None, seed=0)
    assert ([each.name for each in found.design.opponents], found.replays, found.left_out) == (
        ["Medium", "Hard"],
        7,
        5,
    )
    with pytest.raises(InputError, match="needs 3 or more whole matches"):
        workbench.calibrate(replays[:2])


def test_a_person_is_measured_on_their_own_side_under_their_own_rules():
    replays = [workbench.record(played_by_a_person("bump", index=index)[0]) for index in range(3)]
    found = workbench.calibrate(replays, matches=500)
    assert (found.design.opponents[0].name, found.design.all_rules["points_to_win"]) == ("Medium", 3)
    assert found.fits[0].person == workbench.measure(replays).metrics["win_rate"]
