import numpy as np
import pytest
from scipy import stats

from workbench.model.records import blank
from workbench.model.streams import Stream, next_bits, seed_stream, uniform

pytestmark = pytest.mark.quick


@pytest.fixture(autouse=True)
def wrapping():
    with np.errstate(over="ignore"):
        yield


def test_the_published_splitmix64_values():
    stream = blank(Stream)
    stream.bits = 1477776061723855037
    assert [next_bits(stream), next_bits(stream)] == [1985237415132408290, 2979275885539914483]


def test_neighbouring_seeds_and_matches_are_unrelated():
    stream, firsts = blank(Stream), np.zeros((40, 40))
    for seed, index in np.ndindex(firsts.shape):
        seed_stream(stream, seed, index)
        firsts[seed, index] = uniform(stream)
    assert len(np.unique(firsts)) == firsts.size
    assert stats.kstest(firsts.ravel(), "uniform").pvalue > 0.001
    assert abs(np.corrcoef(firsts[1:].ravel(), firsts[:-1].ravel())[0, 1]) < 0.1
