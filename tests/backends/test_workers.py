"""What workers tell of the games that they have played."""

import pytest

import workbench
from tests.support.simulated import SOUND, bare, roll, simulate, stateless
from workbench.backends.cancellation import CancelToken
from workbench.backends.diagnostics import recheck

pytestmark = pytest.mark.quick


def test_they_have_a_cache_only_for_an_external_game_that_they_have_played(monkeypatch):
    game, _ = simulate(monkeypatch, SOUND["even"])
    bump = workbench.load_game("bump")
    workers = workbench.Workers(1)
    workbench.run(bump, matches=2, workers=workers)
    assert not workers.has_cache()
    workbench.run(game, matches=2, workers=workers)
    assert (workers.has_cache(), workers.has_cache(game), workers.has_cache(bump)) == (True, True, False)


@pytest.mark.parametrize(
    ("name", "can"), [("even", True), ("unseeded and timed", False), ("warming up", False)]
)
def test_they_reuse_results_until_some_figure_has_not_repeated(name, can, monkeypatch):
    game, _ = simulate(monkeypatch, SOUND[name])
    workers = workbench.Workers(1)
    assert workers.can_reuse(game)
    workbench.run(game, matches=40, workers=workers)
    assert workers.can_reuse(game) == can


def test_a_recheck_notices_a_change_that_no_file_shows(monkeypatch):
    chance = [0.9]
    game, _ = simulate(monkeypatch, stateless(lambda seed, a, b, n: bare(roll(seed) < chance[0])))
    workers = workbench.Workers(2)
    workbench.run(game, matches=100, workers=workers)
    recheck(game, workers, CancelToken())
    assert not workers.has_noticed_change(game)
    chance[0] = 0.1
    recheck(game, workers, CancelToken())
    assert workers.has_noticed_change(game)
