"""One seat, outcomes and fields, in games whose true figures are known."""

import math
import re

import pytest

import workbench
from tests.support.shapes import BOSS, LEVEL, RACE, SURVIVAL, shape
from workbench import GameError, InputError


def holds(estimate, truth):
    """It allows twice the interval, so that a right figure fails once in 10,000."""
    return abs(estimate.value - truth) <= estimate.high - estimate.low


def python_game(play, declared="", params="miss = Number(0.05, 0.005, 0.3)"):
    return shape(
        f"class Params(Settings):\n    {params}\n\ndef play(players):\n    {play}\n\n"
        f'GAME = PythonGame(name="tiny", title="Tiny", roles=(role_of(Params),), play=play, {declared})\n'
    )


def test_one_seat_plays_only_as_values_and_has_no_b():
    game = shape(SURVIVAL)
    result = workbench.run(game, set={"a.life": 200}, matches=600)
    assert holds(result.metrics["match_seconds"], 200)
    assert holds(result.percentiles["match_seconds.median"], 200 * math.log(2))
    assert (result.wins, result.draws, result.losses) == (0, 0, 600)
    assert {"b", "opponent_metrics"}.isdisjoint(result.to_dict())
    assert {"draw_rate", "shutout_rate"}.isdisjoint(result.metrics)
    for given in {"b": "default"}, {"set": {"b.life": 50}}:
        with pytest.raises(InputError, match="has one seat, so there is no B"):
            workbench.run(game, **given)


def test_a_timeout_is_nobodys_win():
    result = workbench.run(shape(BOSS), set={"a.health": 60, "a.damage": 10}, matches=1000)
    won = (math.exp(-0.3) - math.exp(-0.6)) / 0.6
    timeouts = math.exp(-0.6) / 2
    assert holds(result.opponent_metrics["win_rate"], won)
    assert holds(result.metrics["win_rate"], 1 - won - timeouts)
    assert holds(result.metrics["timeout_rate"], timeouts)
    assert (result.draws, result.wins + result.losses + result.timeouts) == (0, 1000)
    shown = [name for name in result.metrics if result.is_meaningful(name)]
    assert shown == ["win_rate", "match_seconds", "timeout_rate"]


def test_a_score_alone_is_neither_a_win_nor_a_loss():
    result = workbench.run(python_game('return {"scores": random.random()}', "seats=1"), matches=400)
    assert holds(result.metrics["score"], 0.5)
    assert (result.metrics["win_rate"].value, result.wins, result.draws, result.losses) == (None, 0, 0, 0)


@pytest.mark.parametrize("seats", [3, 8])
def test_a_takes_every_seat_against_a_field_of_b(seats):
    game = shape(RACE.replace("seats=4", f"seats={seats}"))
    result = workbench.run(game, set={"a.strength": 3}, matches=1200)
    assert holds(result.metrics["win_rate"], 3 / (seats + 2))
    assert holds(result.opponent_metrics["win_rate"], 1 / (seats + 2))
    assert holds(result.metrics["placing"], 1 + (seats - 1) / 4)
    assert (result.metrics["effort"].value, result.opponent_metrics["effort"].value) == (3, 1)
    seating = result.summary.seating
    assert seating.own_matches.tolist() == [1200 / seats] * seats
    assert seating.placings[0].value == result.metrics["win_rate"].value
    assert holds(seating.placings[1], (seats - 1) / (seats + 2) * 3 / (seats + 1))


def test_a_percentile_of_a_field_is_that_of_one_of_its_seats():
    found = workbench.run(shape(RACE), matches=800).percentiles
    assert holds(found["opponent.score.p90"], math.log(0.9))
    assert (found["opponent.placing.p10"].value, found["opponent.placing.p90"].value) == (1, 4)


def test_each_seats_advantage_is_measured():
    result = workbench.run(shape(RACE), set={"rules.head_start": 3}, matches=1200)
    assert all(map(holds, result.summary.seating.win_rates, [3 / 6, 1 / 6, 1 / 6, 1 / 6]))
    assert holds(result.metrics["win_rate"], 1 / 4)


def test_those_who_tie_share_their_places():
    play = 'return {"scores": [5, 5, 5, 1], "seconds": random.random()}'
    result = workbench.run(python_game(play, "seats=4"), matches=40)
    assert (result.wins, result.draws, result.losses) == (0, 30, 10)
    assert result.metrics["placing"].value == 2.5
    assert [each.value for each in result.summary.seating.placings] == pytest.approx([0.25] * 4)


@pytest.mark.parametrize(
    ("result", "declared", "message"),
    [
        ('{"outcome": "victory"}', "seats=1", 'must be "won", "lost" or "timeout", not .victory'),
        ('{"seconds": 3}', "seats=1", 'needs "scores", or an "outcome"'),
        ('{"outcome": "won"}', "", "does not say who.*declare seats = 1"),
        ('{"scores": [1, 2, 3]}', "", "list of 2, one for each seat.*declare seats = 3"),
    ],
)
def test_a_result_of_the_wrong_shape_fails_with_its_remedy(result, declared, message):
    (failure,) = workbench.run(python_game(f"return {result}", declared), matches=1).failures.first
    assert re.search(message, failure.reason)


def test_a_duel_with_scores_may_use_the_key_outcome_for_a_note_of_its_own():
    result = workbench.run(python_game('return {"scores": [1, 0], "outcome": "knockout"}'), matches=2)
    assert (result.wins, result.losses) == (1, 1)


def test_an_outcome_in_only_some_results_is_refused():
    play = 'return {"scores": [1]} | ({"outcome": "won"} if random.random() < 0.5 else {})'
    with pytest.raises(GameError, match="Give one in every result"):
        workbench.run(python_game(play, "seats=1"), matches=100)


@pytest.mark.parametrize(
    ("source", "seats", "message"),
    [(LEVEL, "seats=9, ", "from 1 to 8, not 9"), (BOSS, "seats=3, ", "two roles have a seat each")],
)
def test_seats_that_cannot_be_are_refused(source, seats, message):
    with pytest.raises(InputError, match=message):
        shape(source.replace("seats=1, ", "").replace("play=play", f"{seats}play=play"))


FROM_THE_FIRST_SEAT = 'return {"scores": [random.expovariate(players[0]["miss"]), 0]}'


def test_a_parameter_that_is_read_from_one_seat_stops_the_run():
    with pytest.raises(GameError, match=r"reads miss from the first seat and not from the last.*seats = 1"):
        workbench.run(python_game(FROM_THE_FIRST_SEAT), set={"a.miss": 0.01}, matches=100)


def test_only_the_parameter_that_is_read_from_one_seat_is_named():
    play = 'return {"scores": [random.random() * each["aim"] * players[-1]["wind"] for each in players]}'
    game = python_game(
        play, "seats=3", "aim = Number(1, 1, 2); wind = Number(1, 1, 2); idle = Number(1, 1, 2)"
    )
    assert workbench.run(game, set={"a.aim": 2, "a.idle": 2}, matches=30).matches == 30
    with pytest.raises(GameError, match="reads wind from the last seat"):
        workbench.run(game, set={"a.aim": 2, "a.wind": 2}, matches=30)


def test_seats_that_are_meant_to_differ_may_read_different_parameters():
    game = python_game(FROM_THE_FIRST_SEAT, "seat_advantage=True")
    assert workbench.run(game, set={"a.miss": 0.01}, matches=20).matches == 20


def test_a_game_may_keep_a_timeout_rate_of_its_own():
    source = LEVEL.replace('Metric("hits", "Hits")', 'Metric("timeout_rate", "Stalls", count="hits")')
    assert workbench.run(shape(source), matches=20).metrics["timeout_rate"].value > 5
