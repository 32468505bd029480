"""The statistical checks of `simulate_counts`, beyond what the audit tries."""

import numpy as np
import pytest

from autograder.questions.spike_statistics.variability import simulate_counts
from autograder.release.proving.audit import score
from autograder.release.proving.freeze import freeze
from spikekit.invariants import Broken
from spikekit.invariants import spike_statistics as invariants


def test_the_right_mean_and_variance_are_not_enough():
    def two_values(rate, window, n_trials, rng):
        return rng.choice([2, 6], n_trials)

    with pytest.raises(Broken) as caught:
        invariants.is_poisson(two_values, rate=8.0, window=0.5, n_trials=2000, seed=0)
    assert caught.value.hint == invariants.WRONG_DISTRIBUTION


@pytest.mark.parametrize("check", [invariants.follows_the_generator, invariants.is_poisson])
@pytest.mark.parametrize(
    "value", [None, "text", 3, [[1], [2, 3]], np.full(20, np.nan), -np.ones(20), np.ones((20, 1))]
)
def test_any_returned_value_gets_a_hint(check, value):
    with pytest.raises(Broken):
        check(lambda *arguments: value, rate=8.0, window=0.5, n_trials=20, seed=0)


def test_enormous_counts_get_a_hint():
    def enormous(rate, window, n_trials, rng):
        return rng.random(n_trials) * 1e308

    with pytest.raises(Broken) as caught:
        invariants.is_poisson(enormous, rate=8.0, window=0.5, n_trials=20, seed=0)
    assert caught.value.hint == invariants.WRONG_MEAN


def test_a_mean_that_is_five_percent_too_high_is_noticed():
    def too_high(rate, window, n_trials, rng):
        return rng.poisson(1.05 * rate * window, n_trials)

    result = score(freeze(simulate_counts, seed=0), too_high)
    assert {case.hint for case in result.cases if not case.passed} == {invariants.WRONG_MEAN}
