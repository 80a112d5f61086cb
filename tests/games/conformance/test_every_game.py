"""What must hold for every game's presets and parameters."""

from itertools import combinations_with_replacement

import numpy as np
import pytest

import workbench
from tests.support.ranges import GAMES, prefixed
from workbench.backends.batches import play
from workbench.backends.cancellation import CancelToken
from workbench.backends.extremes import ends, towards
from workbench.backends.workers import Workers
from workbench.games.nectar.bugs import FAMILIES, SPECIES
from workbench.storage.games import find_game

# For a parameter or group with no effect under `medium`, the settings under which it may have. A bug needs
# its family, and an opponent that gets in its way: some abilities tell only against reach, or against walls.
WHERE_IT_APPLIES = {"rule_order": [{"a.attention": 4}]} | {
    bug.title: [
        {"a.family": FAMILIES[bug.family], "b.family": foe, "b.healthy_mix": "1:1:2"} for foe in FAMILIES
    ]
    for bug in SPECIES
}


def presets(game):
    return [preset["name"] for preset in workbench.describe_game(game)["presets"]]


def all_parameters():
    for game in map(find_game, GAMES):
        yield from ((game.name, "rules", name) for name in game.rules.parameters())
        for brain in game.brains.values():
            yield from ((game.name, brain.name, name) for name in brain.params.parameters())


def differ(one, other):
    """Whether the intervals of some metric lie apart."""
    pairs = [
        (one.metrics_of(side)[name], other.metrics_of(side)[name])
        for side in range(2)
        for name in one.metrics
    ]
    return any(
        a.value is not None and b.value is not None and (a.high < b.low or b.high < a.low) for a, b in pairs
    )


@pytest.mark.parametrize("game", [game for game in GAMES if game != "bump"])  # the manual checks that one
def test_every_game_passes_the_check_that_users_get(game):
    assert [step for step in workbench.check_game(game).steps if step.status != "passed"] == []


@pytest.mark.parametrize(("game", "owner", "name"), list(all_parameters()))
def test_every_parameter_does_something(game, owner, name):
    is_rule = owner == "rules"
    settings = find_game(game).rules if is_rule else find_game(game).brain(owner).params
    parameter = settings.parameters()[name]
    start = workbench.set_up(game, "medium", "medium", set={} if is_rule else {"a.brain": owner})

    def responds(conditions, matches):
        """Both ends play the same seed, so a parameter that does nothing gives no difference at all."""
        setup = workbench.set_up(start, set=conditions, matches=matches)
        values, prefix = (setup.matchup.rules, "rules") if is_rule else (setup.matchup.players[0].params, "a")
        moved = (towards(settings, values, name, end) for end in ends(parameter, usual=True)[:2])
        return differ(*(workbench.run(setup, set=prefixed(prefix, each)) for each in moved))

    where = WHERE_IT_APPLIES.get(parameter.group.rpartition(": ")[2] or name, [{}])
    assert any(responds(conditions, matches) for matches in (128, 1500, 12_000) for conditions in where)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("better", "worse"),
    [("hard", "medium"), ("medium", "easy"), ("expert", "regular"), ("regular", "beginner")],
)
def test_the_presets_are_in_order(game, better, worse):
    assert workbench.run(game, better, worse, matches=4000).metrics["win_rate"].low > 0.6


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("preset", ["medium", "hard", "regular"])
def test_neither_seat_is_better(game, preset):
    job = workbench.set_up(game, preset, preset, matches=10_000).job
    outcomes = np.concatenate(list(play(job, lambda rows: rows.outcomes, Workers(2), CancelToken())))
    decided = outcomes[outcomes["winner"] >= 0]
    assert outcomes["swapped"].mean() == 0.5
    assert (decided["winner"] == decided["swapped"]).mean() == pytest.approx(
        0.5, abs=0.0175
    )  # 3.5 standard errors


@pytest.mark.parametrize("game", GAMES)
def test_stocks_between_shipped_presets_hardly_ever_time_out(game):
    for a, b in combinations_with_replacement(presets(game), 2):
        assert workbench.run(game, a, b, matches=300).metrics["timeout_rate"].high < 0.02, (a, b)
