import pytest

from workbench.stats.significance import significant

pytestmark = pytest.mark.quick


def test_holms_method_relaxes_step_by_step_and_stops_at_the_first_failure():
    assert significant({"a": 0.012, "b": 0.016, "c": 0.026, "d": 0.03}) == {"a", "b"}
    assert significant({"a": 0.03, "b": 0.04}) == set()
    assert significant({"a": 0.04}) == {"a"}
