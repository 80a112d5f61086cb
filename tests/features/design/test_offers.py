"""A default budget that runs out leads to the offer of one that fits what a match was measured to cost."""

import pytest

from tests.support.helpers import write
from workbench.backends.cost_meter import CostMeter
from workbench.model.costs import Budgets, Cost
from workbench.storage.games import find_game

pytestmark = pytest.mark.quick

# Equal players win half each, so no number of matches decides this target.
EDGE = """\
format = 1
game = "bump"
start = "medium"
against = "medium"
targets = { win_rate = { min = 0.5, max = 0.501 } }
"""
LADDER = "ladder edge.toml --values 0.4,0.6 --tolerance 0.001"


@pytest.fixture
def measured(monkeypatch):
    """Bump! gets tiny default budgets, and its matches take whatever time a test says."""
    write("edge.toml", EDGE)
    monkeypatch.setattr(type(find_game("bump")), "budgets", Budgets(*[200] * len(Budgets._fields)))
    return lambda seconds: monkeypatch.setattr(CostMeter, "seconds", lambda meter, matchup: seconds)


@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("check edge.toml", "--matches 20000 would take about 10 s."),
        ("tune edge.toml --json", "--matches 30000 would take about 15 s."),
        (LADDER, "--matches 30000 would take about 30 s."),
    ],
)
def test_the_offer_names_the_budget_and_its_time_on_stderr(command, measured, line, offer):
    measured(0.001)
    printed = command(f"{line} --workers 2", status=1)
    assert printed.err.splitlines().count(f"A match took about 1 ms, so {offer}") == 1
    measured(None)
    unmeasured = command(f"{line} --workers 2", status=1)
    assert unmeasured.out == printed.out
    assert "A match took" not in unmeasured.err


@pytest.mark.parametrize(
    "line", ["check edge.toml -n 200", "tune edge.toml -n 200", f"{LADDER} -n 200", "check edge.toml hard"]
)
def test_nothing_is_offered_for_a_budget_that_was_given_or_for_a_clear_miss(command, measured, line):
    measured(0.001)
    assert "A match took" not in command(line, status=1).err


def test_nothing_is_offered_if_matches_cost_what_was_assumed(command, measured, monkeypatch):
    monkeypatch.setattr(type(find_game("bump")), "budgets", Cost.HIGH.budgets)
    measured(0.05)
    printed = command("check edge.toml", status=1)
    assert "Undecided" in printed.out
    assert "A match took" not in printed.err
