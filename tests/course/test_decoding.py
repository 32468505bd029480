"""Lesson 5's claims, on the simulated recording and on a real one where it is at hand."""

import contextlib
import functools
import io
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest

from autograder.release.course import load_unit
from autograder.release.execute import run_definitions
from autograder.release.versions import solution_version
from reference import decoding
from spikekit.data import recording
from tests.course.solving import run_solution

NAME = "05_decoding"
SUBSET = Path(__file__).parents[3] / "shared/data/steinmetz_subset.npz"
needs_subset = pytest.mark.skipif(
    not SUBSET.exists(), reason="the real recording is not at ../shared/data/steinmetz_subset.npz"
)
WITHOUT_RECORDING = {
    "pipeline",
    "learning_curves",
    "choosing_outside_the_folds",
    "drift_false_alarms",
    "cancelling_noise",
}


@contextlib.contextmanager
def bundled(path):
    """Make `load` give this file, leaving the simulated recording in its cache."""
    with patch.object(recording, "BUNDLED", path):
        load = functools.cache(recording.load.__wrapped__)
        load()
    with patch.object(recording, "load", load):
        yield


@functools.cache
def run_on(path):
    """Like `solved`, for the experiments that use the recording."""
    with bundled(path):
        return run_solution(NAME, skip=WITHOUT_RECORDING)


@pytest.fixture
def simulated(solved):
    return solved(NAME)


@pytest.fixture
def real():
    return run_on(SUBSET)


@pytest.fixture(params=["simulated", pytest.param("real", marks=needs_subset)])
def either(request):
    return request.getfixturevalue(request.param)


def percent(values):
    return 100 * np.array(values)


def test_the_recording_is_not_loaded_for_grading():
    with patch.object(recording, "load", side_effect=AssertionError):
        assert callable(run_definitions(solution_version(load_unit(NAME)))["shuffle_test"])


def test_the_simulated_recording_says_so(simulated):
    assert simulated.printed["the_recording"].startswith("Simulated recording")


def test_one_neuron_is_good_and_the_population_better(either):
    scores = either.locals["cross_validated"]
    assert 0.85 < scores["single"] < scores["population"]
    assert scores["population"] > 0.98
    assert either.locals["one_neuron"]["too_high"] == pytest.approx(0.5, abs=0.05)


def test_no_shuffle_or_shift_comes_near_visp(either):
    shuffled, shifted = either.locals["shuffle_null"], either.locals["shifting_the_recording"]
    assert shuffled["p"] == 0.05
    assert 0.51 < shuffled["line"] < 0.58
    assert shifted["observed"] > max(shifted["null"]) + 0.3


def test_areas_differ_and_one_line_is_too_generous(either):
    found = either.locals["areas"]
    scores = dict(zip(found["names"], found["scores"], strict=True))
    passes = dict(zip(found["names"], np.array(found["p_values"]) <= 0.05 / 8, strict=True))
    assert found["line"] == either.locals["shuffle_null"]["line"]
    assert scores["VISp"] > sorted(scores.values())[-2] + 0.2
    assert found["p_values"][found["names"].index("CA1")] > 0.05
    assert min(scores.values()) == pytest.approx(0.5, abs=0.03)
    assert scores["CA1"] < 0.58 and scores["LGd"] < 0.6
    assert passes["VISp"] and passes["MD"] and not passes["CA1"]
    assert any(score > found["line"] and not passes[area] for area, score in scores.items())
    assert list(passes.values()) == list(np.array(found["quick"]) > found["limits"])


def test_fixing_the_response_spares_visp_but_not_md(either):
    found = either.locals["movement_confound"]
    overall, *within = np.subtract(found["scores"]["MD"], found["guessing"])
    assert min(found["scores"]["VISp"]) > 0.95
    assert overall > 0.08 and np.mean(within) < overall / 2


def test_md_keeps_no_lead_in_the_simulated_recording(simulated):
    found = simulated.locals["movement_confound"]
    assert np.subtract(found["scores"]["MD"], found["guessing"])[1:].max() < 0.02


def test_information_arrives_within_100_ms_then_dips(either):
    found = either.locals["when"]
    at = dict(zip(np.round(1000 * found["centres"]), found["scores"], strict=True))
    assert at[50] > 0.9
    assert at[200] < min(at[100], at[300]) - 0.03
    assert all(abs(score - 0.5) < 0.08 for centre, score in at.items() if centre <= -50)
    assert all(score > 0.85 for centre, score in at.items() if centre >= 300)


def test_the_left_screen_is_decoded_no_better_than_the_screens_agree(either):
    found = either.locals["left_stimulus"]
    assert 0.55 < found["score"] < found["agreement"]


def test_accuracy_rises_with_neurons_and_levels_off(either):
    found = either.locals["neuron_count"]
    means = found["scores"].mean(axis=1)
    gains = np.diff(means) / np.diff(found["sizes"])
    assert 0.55 < means[0] < 0.67 and means[-1] > 0.9
    assert np.all(gains > 0) and np.all(np.diff(gains) < 0)
    assert 0 < either.locals["cross_validated"]["population"] - means[-1] < 0.06


def test_the_turn_is_decoded_and_first_from_visp(either):
    found = either.locals["choice"]
    early = {area: c[np.isclose(found["centres"], 0.05)][0] for area, c in found["curves"].items()}
    assert min(found["late"].values()) > 0.58
    assert max(early, key=early.get) == "VISp" and early["VISp"] > 0.6


def test_the_extreme_weights_are_on_a_bursting_neuron_and_a_busy_one(either):
    positive, negative = either.locals["weights_and_psths"]["psths"].values()
    assert positive[1].max() > 5 * positive[0].max()
    assert negative[0].mean() > 10


def test_there_are_26_windows_when_the_recording_allows(simulated):
    assert simulated.locals["when"]["centres"] == pytest.approx(np.linspace(-0.35, 0.9, 26))


def test_single_precision_moves_a_window_found_by_comparison():
    times = np.arange(250) * float(np.float32(0.01)) - 0.5
    assert np.flatnonzero((times >= 0.05) & (times < 0.25))[[0, -1]].tolist() == [56, 75]
    assert recording.load().bins(0.05, 0.25) == (55, 75)


def test_quoted_intervals(simulated):
    interval = simulated.globals["interval"]
    assert percent(interval(86, 100)) == pytest.approx([77.6, 92.1], abs=0.05)
    assert percent(interval(100, 100)) == pytest.approx([96.4, 100], abs=0.05)


def test_raw_high_counts_overshoot_and_standardised_ones_do_not(simulated):
    raw, standardised = simulated.locals["learning_curves"]["losses"].values()
    assert np.median(raw) > 2 * np.log(2)
    assert np.all(np.diff([np.log(2), *standardised]) < 0)


def test_weights_keep_growing_on_separable_trials():
    X, y = np.array([[0.0], [1.0], [4.0], [5.0]]), np.array([0, 0, 1, 1])
    sizes = [decoding.train_logistic(X, y, 0.1, steps)[0][0] for steps in (100, 1000, 10_000)]
    assert np.all(np.diff(sizes) > 0.5)


def test_choosing_outside_the_folds_inflates_noise(simulated):
    found = simulated.locals["choosing_outside_the_folds"]
    assert 0.53 < np.mean(found["outside"]) < 0.59
    assert np.mean(found["inside"]) == pytest.approx(0.5, abs=0.015)


def test_the_added_ones_keep_false_alarms_at_five_per_cent():
    rng = np.random.default_rng(0)
    X, y = np.zeros((2, 1)), np.arange(2)
    tests = [decoding.shuffle_test(lambda X, y: rng.random(), X, y, 20, rng) for _ in range(4000)]
    assert np.mean([p <= 0.05 for *_, p in tests]) == pytest.approx(1 / 21, abs=0.012)
    bare = [np.mean(null >= observed) <= 0.05 for observed, null, _ in tests]
    assert np.mean(bare) == pytest.approx(0.095, abs=0.016)


def test_an_indifferent_neuron_gets_a_large_negative_weight(simulated):
    found = simulated.locals["cancelling_noise"]
    assert abs(found["correlation"]) < 0.05
    assert found["weights"][1] / found["weights"][0] == pytest.approx(-1, abs=0.2)


def test_drift_figure(simulated):
    independent, blocks, trend = simulated.locals["drift_false_alarms"]["rates"].values()
    assert max(*independent, *blocks[1:], trend[2]) < 0.12
    assert blocks[0] > 0.45 and trend[0] > 0.5 and trend[1] > 0.15


def test_drift_with_66_neurons_and_five_folds(simulated):
    lesson = SimpleNamespace(**simulated.globals)
    rng, score = np.random.default_rng(0), lesson.scorer(lesson.ridge)
    blocks = lesson.false_alarms(score, lesson.block_labels, lesson.wandering, 66, 40, rng)
    trend = lesson.false_alarms(score, lesson.rising_labels, lesson.trending, 66, 40, rng)
    expected = np.array([0.868, 0.058, 0.048, 0.758, 0.258, 0.044])
    errors = np.sqrt(expected * (1 - expected) / 40)
    assert np.all(np.abs(np.append(blocks, trend) - expected) < 3 * errors)


def test_consecutive_folds_help_with_blocks_but_not_with_a_trend(simulated):
    lesson = SimpleNamespace(**simulated.globals)
    rng, in_order = np.random.default_rng(0), SimpleNamespace(permutation=np.arange)

    def score(X, y):
        return decoding.cross_validate(lesson.ridge, X, y, 5, in_order)

    blocks = lesson.false_alarms(score, lesson.block_labels, lesson.wandering, 20, 40, rng)
    trend = lesson.false_alarms(score, lesson.rising_labels, lesson.trending, 20, 40, rng)
    assert blocks[0] < 0.25 and trend[0] > 0.5


@needs_subset
def test_known_values_of_the_real_subset(real):
    found = real.locals
    assert real.globals["labels"]().sum() == 173
    areas = [99.4, 67, 58, 70, 51, 63.5, 55, 60]
    assert percent(found["areas"]["scores"]) == pytest.approx(areas, abs=0.5)
    assert percent(found["when"]["scores"][[0, 1, 3]]) == pytest.approx(
        [96.5, 99.1, 83.5], abs=0.05
    )
    assert found["one_neuron"]["neuron"] == 190
    assert found["cross_validated"]["single"] == pytest.approx(0.976, abs=0.0005)
    left = [found["left_stimulus"][name] for name in ("score", "agreement")]
    assert percent(left) == pytest.approx([58.8, 63.5], abs=0.05)
    titles = ["Neuron 190, weight +0.96", "Neuron 129, weight -0.91"]
    assert list(found["weights_and_psths"]["psths"]) == titles
    assert percent([*found["choice"]["late"].values()]) == pytest.approx([63, 79, 68], abs=0.5)
    confound = found["movement_confound"]
    assert percent(confound["scores"]["MD"][1:]) == pytest.approx([79, 91, 59], abs=0.6)
    assert percent(confound["guessing"][1:]) == pytest.approx([70, 80, 55], abs=0.5)
    assert min(confound["scores"]["VISp"]) > 0.98
    assert set(real.headings.values()) == {"Recording by Steinmetz et al. (2019)"}


@needs_subset
def test_200_shuffles_of_the_real_subset(real):
    lesson, rng = SimpleNamespace(**real.globals), np.random.default_rng(1)
    score = lesson.scorer(lesson.logistic)
    _, null, p = lesson.shuffle_test(score, lesson.table("VISp"), lesson.labels(), 200, rng)
    assert percent([null.mean(), np.percentile(null, 95)]) == pytest.approx([49.3, 55.0], abs=0.1)
    assert p == 1 / 201


@needs_subset
def test_logistic_regression_on_random_neurons_of_the_real_subset(real):
    lesson, rng = SimpleNamespace(**real.globals), np.random.default_rng(0)
    X, y, score = lesson.table("VISp"), lesson.labels(), lesson.scorer(lesson.logistic)
    for size, expected in {1: 61, 2: 75, 5: 86.5, 10: 93.5, 20: 97.6}.items():
        scores = percent([score(X[:, rng.permutation(29)[:size]], y) for _ in range(12)])
        # The known value is a mean over a few random draws too, so both have sampling error.
        error = scores.std(ddof=1) * np.sqrt(2 / 12)
        assert scores.mean() == pytest.approx(expected, abs=3 * error)


def test_the_lesson_runs_on_the_full_files_layout_with_areas_missing(tmp_path):
    source, spikes = recording.load(), np.zeros((698, 340, 250), np.int8)
    spikes[:12, :, :150] = source.spikes[:12]
    file = io.BytesIO()
    np.savez(
        file,
        spks=spikes,
        brain_area=np.repeat(["VISp", "CA1", "root"], [12, 1, 685]),
        contrast_left=source.contrast_left,
        contrast_right=source.contrast_right,
        response=source.response.astype(float),
        bin_size=np.float32(0.01),
    )
    (path := tmp_path / "session.zip").write_bytes(file.getvalue())
    found = run_on(path).locals
    path.unlink()
    assert np.array_equal(found["the_table"]["X"], source.spikes[:12, :, 55:75].sum(axis=2).T)
    assert found["areas"]["names"] == ["VISp", "CA1"]
    assert len(found["when"]["scores"]) == 26
    assert list(found["choice"]["late"]) == list(found["movement_confound"]["scores"]) == ["VISp"]
