from dataclasses import replace

import pytest
import scipy

import workbench
from tests.support.helpers import write
from tests.support.scripts import played_by_a_person
from tests.support.simulated import search_in_process
from workbench import InputError
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.design.api import follow_calibration, follow_forecast, plan_calibration, plan_forecast
from workbench.features.design.outcomes import Forecast
from workbench.features.design.wording import calibration_text, forecast_text
from workbench.model.jobs import Job
from workbench.model.replays import stored_settings
from workbench.stats import readings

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
    verdicts = {pin.name: pin.verdict for pin in few.pins}
    assert verdicts["start_delay"] == "pinned down" != verdicts["misjudgement"]

    hidden = workbench.run("bump", "regular", "hard", set=changes)
    rate = hidden.metrics["knockout_rate"].value
    targets = {"opponent.knockout_rate": {"min": rate - 0.05, "max": rate + 0.05}}
    assert workbench.check({"game": "bump", "start": "hard", "against": "30.toml", "targets": targets}).met


def test_it_says_what_the_model_cannot_imitate():
    found = workbench.calibrate(recorded(8, "hard", **{"a.min_t": 0, "a.max_t": 0.03}), matches=2000)
    assert "but not with" in calibration_text(found)
    assert "Presses" in calibration_text(found)


def test_matches_at_any_settings_count_together():
    whole = [*recorded(1), *recorded(1, b="hard"), *recorded(1, b="easy"), *recorded(1, **{"rules.drag": 1})]
    synopses = [each.synopsis for each in whole]
    spoilt = [replace(synopses[0], changed=True), replace(synopses[0], over=False)]
    found = plan_calibration(workbench.set_up("bump").game, synopses * 2 + spoilt, None, None, seed=0)
    assert (found.replays, found.left_out, len({each.matchup for each in found.recorded})) == (4, 2, 4)
    with pytest.raises(InputError, match="needs 3 or more whole matches"):
        workbench.calibrate(whole[:2])


def test_a_person_is_measured_on_their_own_side_under_their_own_rules():
    replays = [workbench.record(played_by_a_person("bump", index=index)[0]) for index in range(3)]
    found = workbench.calibrate(replays, matches=500)
    assert found.recorded[0].matchup.rules["points_to_win"] == 3
    assert found.fits[0].person == workbench.measure(replays).metrics["win_rate"]


GAUNTLET = """
import random

from workbench.model import Metric, Number, PythonGame, Settings, role_of


class Traps(Settings):
    danger = Number(1, 0.2, 3)


class Runner(Settings):
    care = Number(1, 0.5, 2)
    fidgets = Number(0.5, 0, 1)


def play(players, seed):
    traps, runner = players
    luck = random.Random(seed)
    seconds = luck.gammavariate(6, runner["care"] / traps["danger"])
    result = {"seconds": min(seconds, 1000), "outcome": "won" if seconds > GOAL else "lost"}
    return result | {"metrics": [{}, {"presses": runner["fidgets"] + runner["care"] + luck.gauss(0, 0.01)}]}


GAME = PythonGame(
    name="gauntlet",
    title="Gauntlet",
    roles=(role_of(Traps, name="traps"), role_of(Runner, [Metric("presses", "Presses")])),
    play=play,
)
"""


@pytest.fixture
def gauntlet(monkeypatch):
    """Gives a function that fits to twelve matches at different dangers, which `edit` may alter."""
    search_in_process(monkeypatch)
    monkeypatch.setattr("workbench.features.design.calibration.play_each", readings.play_each)

    def fit(goal, edit=lambda totals: {}):
        game = workbench.set_up(write("gauntlet.py", GAUNTLET.replace("GOAL", str(goal)))).game
        like = replace(recorded(1)[0].synopsis, game=game.name, game_version=game.version, person=1)
        sliders = stored_settings(
            workbench.set_up(game, set={"b.care": 0.5})
        )  # They say nothing of a person.
        synopses = []
        for match in range(12):
            setup = workbench.set_up(game, set={"a.danger": 0.7 + match / 20, "b.care": 1.4})
            job = Job(setup.matchup, 3, range(match, match + 1))
            ((_, rows),) = readings.play_each([(0, job)], lambda rows: rows, None, CancelToken())
            enemy, own = map(rows.totals_of_first, (0, 1))
            start = stored_settings(setup) | {"b": sliders["b"]}
            synopses.append(replace(like, start=start, totals=(enemy, own | edit(own))))
        *_, found = follow_calibration(plan_calibration(game, synopses, None, None, 0), None, CancelToken())
        harder = workbench.set_up(game, set={"a.danger": 1.4}).matchup
        (forecast,) = follow_forecast(plan_forecast(found, harder), None, CancelToken())
        return found, forecast

    return fit


def test_it_foretells_the_wins_of_a_person_in_a_game_of_two_roles_at_other_settings(gauntlet):
    found, forecast = gauntlet(goal=6)
    wins = forecast.estimates["win_rate"]
    assert wins.low < scipy.stats.gamma(6).sf(6) < wins.high < wins.low + 0.6
    assert forecast_text(forecast).startswith(f"wins {wins.value:.0%} (likely")
    assert (found.design.side, found.standing.beyond) == (1, None)


def test_a_forecast_doubts_more_if_players_of_another_style_fare_differently():
    def range_with(other_style):
        matchups = [workbench.set_up("bump", each).matchup for each in ("medium",) * 3 + (other_style,) * 2]
        first = Forecast(tuple(Job(each, 0, range(1000)) for each in matchups), 0, True)
        (forecast,) = follow_forecast(first, Workers.of(1), CancelToken())
        return forecast.estimates["win_rate"]

    alike, unlike = range_with("medium"), range_with("easy")
    assert unlike.low < 0.3 < 0.45 < alike.low < alike.high < 0.55 < 0.7 < unlike.high


def test_a_game_that_cannot_be_won_is_fitted_by_length_and_not_by_presses(gauntlet):
    """No model that lasts so long presses so seldom."""
    _, forecast = gauntlet(goal=1e9, edit=lambda totals: {"reported.presses": 0.55})
    length = forecast.estimates["match_seconds"]
    assert length.low < 6 < length.high < 2 * length.low
    assert forecast_text(forecast).startswith("lasts")


@pytest.mark.parametrize(("factor", "word", "care"), [(5, "better", 2), (0.1, "worse", 0.5)])
def test_it_says_when_a_person_is_beyond_the_model(gauntlet, factor, word, care):
    found, _ = gauntlet(goal=1e9, edit=lambda totals: {"seconds": totals["seconds"] * factor})
    assert f"You play {word} than the bot can" in calibration_text(found)
    assert found.preset.behaviour.params["care"] == pytest.approx(care, rel=0.15)
