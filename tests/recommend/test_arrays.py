import numpy as np
import pytest

from semum.recommend.signals.arrays import largest


@pytest.mark.parametrize("size", [0, 3, 19, 20, 21, 1000])
@pytest.mark.parametrize("levels", [2, 10, 10**6])
def test_largest_is_a_stable_sort_of_the_positive_values(size, levels):
    values = np.random.default_rng(size + levels).integers(-levels, levels, size).astype(float)
    ranked = sorted(np.flatnonzero(values > 0), key=lambda position: -values[position])
    assert largest(values, 5).tolist() == ranked[:5]
