"""Whatever the declarations allow can be played."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from tests.support.ranges import GAMES
from tests.support.valid import setups


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=40)
@given(data=st.data())
def test_any_valid_settings_end_with_metrics_that_are_finite_or_null(game, data):
    result = workbench.run(data.draw(setups(game)), matches=2, workers=1)
    told = json.loads(json.dumps(result.to_dict(True), allow_nan=False))
    assert told["wins"] + told["draws"] + told["losses"] == 2
    for estimate in (*told["metrics"].values(), *told["opponent_metrics"].values()):
        known = [estimate[key] for key in ("low", "value", "high") if estimate[key] is not None]
        assert all(map(math.isfinite, known))
        assert known == sorted(known)
