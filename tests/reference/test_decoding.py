"""The decoding reference against scipy, scikit-learn and its own invariants."""

import numpy as np
import pytest
import scipy.optimize
import scipy.stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import StandardScaler

from reference import decoding


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def data(rng):
    y = rng.integers(0, 2, 60)
    return rng.poisson(2 + np.outer(y, [1, 0, -0.5])).astype(float), y


def test_count_table_adds_whole_bins_without_overflow(rng):
    spikes = rng.integers(100, 256, (3, 4, 9), dtype=np.uint8)
    expected = [[sum(neuron[trial][2:7]) for neuron in spikes.tolist()] for trial in range(4)]
    assert decoding.count_table(spikes, 2, 7).tolist() == expected


def test_accuracy_matches_scikit_learn(rng):
    predicted, actual = rng.integers(0, 2, (2, 37))
    assert decoding.accuracy(predicted, actual) == metrics.accuracy_score(actual, predicted)


def test_best_threshold_is_the_first_with_the_fewest_errors(data):
    counts, y = data[0][:, 0].astype(int), data[1]
    errors = [metrics.zero_one_loss(y, counts > k, normalize=False) for k in range(max(counts) + 1)]
    assert decoding.best_threshold(counts, y) == errors.index(min(errors))


def test_training_converges_to_scikit_learns_fit(data):
    X, y = data
    oracle = LogisticRegression(C=np.inf, tol=1e-10).fit(X, y)
    weights, bias = decoding.train_logistic(X, y, 0.2, 6000)
    assert [*weights, bias] == pytest.approx([*oracle.coef_[0], *oracle.intercept_], abs=1e-4)
    assert np.array_equal(decoding.predict(X, weights, bias), oracle.predict(X))
    loss = metrics.log_loss(y, oracle.predict_proba(X))
    assert decoding.log_loss(X, y, weights, bias) == pytest.approx(loss)


def test_a_confident_error_costs_its_evidence():
    X = np.array([[1.0], [-1.0]])
    assert decoding.log_loss(X, np.array([0, 1]), np.array([1000.0]), 0.0) == 1000
    assert decoding.log_loss(X, np.array([1, 0]), np.array([1000.0]), 0.0) == 0


def test_gradient_matches_finite_differences(data, rng):
    point = rng.normal(size=4)
    numeric = scipy.optimize.approx_fprime(point, lambda t: decoding.log_loss(*data, t[:3], t[3]))
    weights, bias = decoding.logistic_gradient(*data, point[:3], point[3])
    assert [*weights, bias] == pytest.approx(numeric, abs=1e-5)


def test_standardise_matches_scikit_learn(data):
    train, test = np.split(data[0], [40])
    train[:, 1] = 4
    scaler = StandardScaler().fit(train)
    for got, table in zip(decoding.standardise(train, test), (train, test), strict=True):
        assert got == pytest.approx(scaler.transform(table))


def test_a_constant_column_is_not_scaled_by_its_rounding_error():
    train = np.full((3, 1), 0.1)
    assert train.std() > 0
    Z_train, Z_test = decoding.standardise(train, np.array([[0.6]]))
    assert [*Z_train[:, 0], *Z_test[0]] == pytest.approx([0, 0, 0, 0.5])


def test_a_fold_for_each_trial_is_leave_one_out(data, rng):
    def fit_predict(X_train, y_train, X_test):
        return NearestCentroid().fit(X_train, y_train).predict(X_test)

    X, y = data[0][:12], np.arange(12) % 2
    expected = cross_val_score(NearestCentroid(), X, y, cv=LeaveOneOut()).mean()
    assert decoding.cross_validate(fit_predict, X, y, 12, rng) == pytest.approx(expected)


def test_shuffle_test_approaches_fishers_exact_test(rng):
    X, y = np.repeat([[1], [0], [1], [0]], [7, 3, 4, 6], axis=0), np.repeat([1, 0], 10)
    observed, null, p = decoding.shuffle_test(lambda X, y: X[:, 0] @ y, X, y, 4000, rng)
    exact = scipy.stats.fisher_exact([[7, 3], [4, 6]], alternative="greater").pvalue
    assert (observed, null.shape) == (7, (4000,))
    assert p == pytest.approx(exact, abs=0.025)


def test_windows_match_a_convolution(rng):
    spikes = rng.poisson(2, (2, 3, 23))
    got = decoding.decode_windows(lambda X, y: X[2, 1], spikes, np.zeros(3), 5, 3)
    assert np.array_equal(got, np.convolve(spikes[1, 2], np.ones(5), "valid")[::3])


def test_shifts_match_a_circular_cross_correlation(data):
    X, y = data
    expected = np.fft.ifft(np.fft.fft(X[:, 0]) * np.fft.fft(y).conj()).real
    got = decoding.shift_null(lambda X, y: X[:, 0] @ y, X, y, np.arange(1, 60))
    assert got == pytest.approx(expected[1:])
