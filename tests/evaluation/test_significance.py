import numpy as np
import pytest
from scipy import stats

from semum.evaluation.significance import confidence_interval, paired_p_value


def test_interval_agrees_with_the_normal_one_on_a_large_sample():
    scores = np.random.default_rng(1).random(900)
    margin = 1.96 * stats.sem(scores)
    expected = (scores.mean(), scores.mean() - margin, scores.mean() + margin)
    assert confidence_interval(scores) == pytest.approx(expected, abs=margin / 10)


@pytest.mark.parametrize("gain", [0, 0.01, 0.02, 0.1])
def test_p_value_agrees_with_students_test_on_normal_scores(gain):
    random = np.random.default_rng(2)
    baseline = random.random(200)
    scores = baseline + random.normal(gain, 0.1, 200)
    assert paired_p_value(scores, baseline) == pytest.approx(stats.ttest_rel(scores, baseline).pvalue, abs=0.03)


def test_equal_strategies_are_called_different_about_one_time_in_twenty():
    random = np.random.default_rng(3)
    alarms = [paired_p_value(random.random(40), random.random(40), resamples=200) < 0.05 for _ in range(400)]
    assert 0.02 < np.mean(alarms) < 0.08


def test_samples_without_spread():
    assert paired_p_value([0.3] * 9, [0.1 + 0.2] * 9) == 1
    assert paired_p_value([0.7] * 9, [0.1] * 9) < 0.001
    assert paired_p_value([1], [0]) == 1
    assert confidence_interval([0.5]) == (0.5, 0.5, 0.5)


def test_the_seed_decides_the_result():
    scores = np.random.default_rng(4).random(30)
    assert confidence_interval(scores, seed=1) == confidence_interval(scores, seed=1) != confidence_interval(scores)


@pytest.mark.parametrize(("scores", "baseline"), [([], []), ([1, 2], [1]), ([1, np.nan], [1, 2])])
def test_unusable_scores_are_refused(scores, baseline):
    with pytest.raises(ValueError, match="scores must be"):
        paired_p_value(scores, baseline)
