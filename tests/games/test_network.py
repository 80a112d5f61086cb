"""The network brain, here and in Godot, and the tournaments that it is bred in."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

import workbench
from tests.support.engines import godot
from tests.support.helpers import ROOT, write
from workbench.backends.batches import play
from workbench.backends.cancellation import CancelToken
from workbench.games.bump.network import network_odds, sigmoid
from workbench.games.bump.physics import View
from workbench.model.jobs import Tournament
from workbench.model.records import blank

pytestmark = pytest.mark.quick

RANDOM = np.random.default_rng(0)


def network(weights, **more):
    return workbench.set_up("bump", set={"a.brain": "network", "a.weights": weights, **more})


def chances(setup, me, foe):
    view, player = blank(View), setup.matchup.players[0]
    view["me"], view["foe"] = tuple(me), tuple(foe)
    odds = np.array(network_odds(view, setup.matchup.packed_rules, player.brain.params.pack(player.params)))
    return odds / odds.sum()


def test_a_forward_pass_worked_by_hand():
    # One unit reads the opponent's x. At 7 m that is 1, and the series for e gives 65/24.
    weights = [0.5, 0, -1, 0.25, *(0, 0, 0, 0, 0, 1, 0, 0, 0), *(0, 89, 0, -89)]
    assert chances(network(weights), [0, 0, 0, 0], [7, 1, 0, 0]) == pytest.approx(
        np.array([0.5, 65, 0, 0]) / 65.5
    )
    assert chances(network([-1] * 17), [0, 0, 0, 0], [7, 1, 0, 0]).tolist() == [0.25] * 4


def test_the_sigmoid_is_near_the_true_one():
    assert max(abs(sigmoid(x) - expit(x)) for x in np.linspace(-30, 30, 601)) < 0.011


def test_it_plays_either_side_alike():
    setup, (me, foe) = network(RANDOM.normal(0.3, 1, 82)), RANDOM.normal(0, 2, (2, 4))
    up, right, down, left = chances(setup, me, foe)
    assert chances(setup, -me, -foe) == pytest.approx([down, left, up, right])
    assert chances(setup, me * [-1, 1, -1, 1], foe * [-1, 1, -1, 1]) == pytest.approx([up, left, down, right])


@pytest.mark.parametrize("weights", [[], [0] * 4, [0] * 18, [0] * 225, [0] * 16 + [float("nan")], "a,b", 3])
def test_weights_that_make_no_network_are_refused(weights):
    with pytest.raises(workbench.InputError, match="13 more for each of 1 to 16 hidden units"):
        network(weights)


def test_weights_are_left_out_of_tuning_and_sweeps():
    workbench.save_preset(setup := network(RANDOM.normal(size=30)), "net.toml")
    design = {"game": "bump", "start": "net.toml", "against": ["easy"], "targets": {"win_rate": {"min": 0.1}}}
    assert workbench.open_design(design).varied == ["min_t", "max_t"]
    with pytest.raises(workbench.InputError, match="evolve"):
        workbench.sweep(setup, vary="a.weights")


def test_a_tournament_plays_the_matches_that_each_pairing_would():
    weights, pairs = RANDOM.normal(0, 1.5, (3, 56)), np.array([[0, 1], [2, 0], [1, 2]])
    setup = workbench.set_up(network(weights[0]), set={"b.brain": "network"}, matches=12)

    def outcomes(job):
        return next(play(job, lambda rows: rows.outcomes, workbench.Workers(1), CancelToken()))

    together = outcomes(replace(setup.job, tournament=Tournament("weights", weights, pairs)))
    for number, (a, b) in enumerate(pairs):
        alone = outcomes(workbench.set_up(setup, set={"a.weights": weights[a], "b.weights": weights[b]}).job)
        theirs = np.arange(12) // 2 % 3 == number
        assert (together[theirs] == alone[theirs]).all()
        assert (together[~theirs] != alone[~theirs]).any()


def test_godot_computes_the_same_chances_from_an_exported_champion():
    champion = workbench.evolve(
        "bump", generations=3, hidden=5, against=[], set={"rules.half_width": 6}
    ).champion()
    setup = workbench.set_up("bump", champion, set={"rules.half_width": 6})
    workbench.export("bump", champion, "godot", "ai")
    sights = RANDOM.uniform(-5, 5, (200, 2, 4))
    write("network.gd", (ROOT / "examples/network.gd").read_text())
    main = f"""extends SceneTree
func _init():
\tfor sight in {json.dumps(sights.tolist())}:
\t\tvar found = load("res://network.gd").chances(load("res://ai/gen_3.tres"), sight[0], sight[1])
\t\tprint(JSON.stringify(found, "", false, true))
"""
    theirs = np.array([json.loads(line) for line in godot(write("main.gd", main)).splitlines()])
    assert theirs == pytest.approx(np.array([chances(setup, *sight) for sight in sights]), abs=1e-12)
    assert (theirs.std(axis=0) > 0.01).sum() >= 2
