"""Sensitivity of one matchup, against closed forms and against sweeps."""

import pytest

import workbench
from tests.support.coins import coins
from tests.support.duel import GAME, duel
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.explore.wording import ranking_text, study_notes


def by_name(ranking):
    return {effect.knob.name: effect for effect in ranking.effects}


def test_swings_are_those_of_the_closed_form_at_the_present_settings():
    vary = ["a.skill", "a.gamble", "a.bold", "a.idle"]
    found = workbench.sensitivity(coins(), vary=vary, samples=128, matches=8)
    ranking = found.ranking()
    effects = by_name(ranking)
    assert list(effects)[:2] == ["bold", "skill"]
    for name, swing, share in ("bold", 0.3, 0.8), ("skill", 0.15, 0.2), ("gamble", 0, 0), ("idle", 0, 0):
        effect = effects[name]
        assert effect.swing.value == pytest.approx(swing, abs=0.05 * bool(swing))
        assert effect.swing.low <= swing <= effect.swing.high
        assert effect.total.low <= share <= effect.total.high
        assert effect.first_order == effect.total
    assert sum(effect.total.value for effect in ranking.effects) == pytest.approx(1)
    assert (effects["bold"].lowest.at, effects["bold"].highest.at) == (0, 1)
    assert effects["bold"].lowest.estimate == ranking.now
    assert (found.samples, found.matches) == (128, 8 * found.settings)
    assert found.matches == pytest.approx(6 * 128 * 8, rel=0.05)


def test_lead_matters_to_medium_against_regular_as_its_sweep_says():
    found = workbench.sensitivity("dodgeball", "medium", "regular", samples=32, matches=32)
    lead, values = by_name(found.ranking())["lead"], found.to_dict()["vary"]["a.lead"]["values"]
    each = len(found.sweep.grid.job.matches)
    swept = workbench.sweep("dodgeball", "medium", "regular", vary={"a.lead": values}, matches=each).ranked
    assert lead.highest == (swept[0].values["a.lead"], swept[0].metrics["win_rate"])
    assert lead.lowest.estimate == swept[-1].metrics["win_rate"]
    assert lead.swing.low > 0.3


def test_a_value_goes_only_as_far_as_one_that_it_may_not_pass():
    found = workbench.sensitivity("bump", "medium", "medium", samples=16, matches=4)
    vary = found.to_dict()["vary"]
    assert (vary["a.min_t"]["values"][-1], vary["a.max_t"]["values"][0], found.refused) == (0.3, 0.1, 0)
    beyond = workbench.sensitivity("bump", set={"a.min_t": 2, "a.max_t": 3}, samples=16, matches=4)
    assert beyond.to_dict()["vary"]["a.max_t"]["values"] == [2, 2.25, 2.5, 2.75, 3]


def test_long_orders_and_mixes_try_each_item_at_either_extreme():
    kinds = """
[params.targets]
kind = "order"
default = ["a", "b", "c", "d", "e"]
[params.moves]
kind = "mix"
options = ["a", "b", "c", "d"]
default = [1, 1, 1, 1]
"""
    vary = workbench.sensitivity(duel(GAME + kinds), samples=16, matches=4).to_dict()["vary"]
    orders, mixes = vary["a.targets"]["values"], vary["a.moves"]["values"]
    assert (len(orders), {order[0] for order in orders}, {order[-1] for order in orders}) == (
        9,
        *[set("abcde")] * 2,
    )
    assert (len(mixes), (0, 0, 1, 0) in mixes) == (9, True)


def test_crashing_on_losses_is_no_sure_effect():
    """The matches that `fragile` lets finish are all wins, though it changes no result."""
    found = workbench.sensitivity(coins(), vary=["a.fragile", "a.bold"], samples=64)
    ranking = found.ranking()
    fragile, bold = by_name(ranking)["fragile"], by_name(ranking)["bold"]
    assert (fragile.swing.low, fragile.failed, bold.failed) == (0, found.failed, 0)
    assert (bold.swing.low > 0, ranking.settled) == (True, False)
    assert "the matches that failed could change the order" in ranking_text(found, ranking)
    assert study_notes(found) == [f"{found.failed:,} of {found.matches:,} matches failed."]
    assert by_name(found.ranking("loot"))["fragile"].swing.high is None


def test_a_jackpot_that_has_not_been_seen_settles_nothing():
    """Luck moves the mean loot by 10, and skill by 1."""
    found = workbench.sensitivity(coins(), vary=["a.skill", "a.luck"], samples=16, matches=4)
    ranking = found.ranking("loot")
    assert [(each.knob.name, each.swing.value) for each in ranking.effects] == [("skill", 1), ("luck", 0)]
    assert not ranking.settled
    assert "it takes 368 matches" in ranking_text(found, ranking)


def test_a_swing_is_sure_only_once_every_point_would_have_seen_a_jackpot():
    def swing(samples):
        found = workbench.sensitivity(coins(), vary="a.skill", set={"a.luck": 0}, samples=samples, matches=8)
        return found.ranking("loot").effects[0].swing

    assert (swing(80).low, swing(128).low > 0.9) == (0, True)  # 384 and 616 matches at each of five points


def test_it_does_not_depend_on_the_workers_or_on_a_stop():
    seen = []
    whole = workbench.sensitivity("bump", samples=32, matches=16, workers=1, progress=seen.append)
    assert not seen[20].finished
    *_, resumed = seen[20].continued(Workers(3), CancelToken())
    assert resumed.to_dict() == whole.to_dict()
