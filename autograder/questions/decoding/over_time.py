"""Sliding windows within a trial, and circular shifts across trials."""

from typing import Any

import numpy as np

from autograder.questions import Case, Drawn, Question
from autograder.questions.decoding.spies import SEED
from reference import decoding as reference
from spikekit.invariants import decoding as checks


def windows(sentence: str, n_bins: int, width: int, step: int, hidden: bool = False) -> Case:
    starts = [start for start in range(0, n_bins, step) if start + width <= n_bins]
    sizes: dict[str, Any] = {"n_bins": n_bins, "width": width, "step": step, "starts": starts}
    return Case(sentence, sizes, check=checks.windows, seed=SEED, hidden=hidden)


decode_windows = Question(
    reference.decode_windows,
    points=2,
    cases=[
        windows("overlapping windows, the last ending on the last bin", 8, 4, 2),
        windows("a window that does not fit is left out", 8, 3, 3),
        windows("windows of one bin, one bin apart", 2, 1, 1),
        windows("one window as wide as the trial", 5, 5, 2),
        windows("wide overlapping windows", 15, 10, 5, hidden=True),
        windows("overlapping windows with bins left over", 12, 7, 3, hidden=True),
        windows("gaps between the windows", 8, 2, 5, hidden=True),
        windows("a step of one bin", 7, 6, 1, hidden=True),
    ],
)


def scores_at(score: Any, spikes: Any, y: Any, width: int, starts: Any) -> Any:
    return [score(reference.count_table(spikes, start, start + width), y) for start in starts]


@decode_windows.mistake(checks.LAST_WINDOW)
def misses_the_last(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    return scores_at(score, spikes, y, width, range(0, spikes.shape[2] - width, step))


@decode_windows.mistake(checks.SHORT_WINDOW)
def runs_off_the_end(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    return scores_at(score, spikes, y, width, range(0, spikes.shape[2], step))


@decode_windows.mistake(checks.WINDOW_STARTS)
def ignores_step(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    return reference.decode_windows(score, spikes, y, width, 1)


@decode_windows.mistake(checks.WINDOW_STARTS)
def steps_by_width(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    return reference.decode_windows(score, spikes, y, width, width)


@decode_windows.mistake(checks.WINDOW_WIDTH)
def one_bin_wider(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    return scores_at(score, spikes, y, width + 1, range(0, spikes.shape[2] - width + 1, step))


@decode_windows.mistake(checks.NOT_A_TABLE)
def neurons_as_rows(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    return reference.decode_windows(score, spikes.swapaxes(0, 1), y, width, step)


@decode_windows.mistake(checks.NOT_TOTALS)
def mean_counts(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    return reference.decode_windows(score, spikes / width, y, width, step)


@decode_windows.mistake(checks.WRONG_SCORES)
def windows_never_below_chance(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    return np.maximum(reference.decode_windows(score, spikes, y, width, step), 0.5)


@decode_windows.mistake(checks.NOT_TOTALS)
def signed_bytes(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    return reference.decode_windows(
        lambda X, y: score(X.astype(int).astype(np.int8), y), spikes, y, width, step
    )


@decode_windows.variant
def windows_by_loop(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    scores, stop = [], width
    while stop <= len(spikes[0][0]):
        X = [[int(sum(n[t][stop - width : stop])) for n in spikes] for t in range(len(y))]
        scores.append(score(X, y))
        stop += step
    return scores


@decode_windows.variant
def windows_by_view(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    totals = np.lib.stride_tricks.sliding_window_view(spikes, width, axis=2).sum(axis=3)
    return np.array([score(X=X, y=y) for X in totals.T])[::step]


@decode_windows.variant
def totals_in_a_byte(score: Any, spikes: Any, y: Any, width: int, step: int) -> Any:
    starts = range(0, spikes.shape[2] - width + 1, step)
    return [score(spikes[:, :, s : s + width].sum(2, dtype=np.uint8).T, y) for s in starts]


def shifts(sentence: str, n_trials: int, values: Any, hidden: bool = False) -> Case:
    """`n_trials` must be prime."""
    return Case(
        sentence, check=checks.shifted, n_trials=n_trials, shifts=values, seed=SEED, hidden=hidden
    )


def some(low: int, high: int, count: int) -> Drawn:
    return Drawn(lambda rng: rng.choice(np.arange(low, high), count, replace=False))


shift_null = Question(
    reference.shift_null,
    points=2,
    cases=[
        shifts("three shifts in no order, each from the true labels", 13, [4, 1, 2]),
        shifts("a single shift, almost all the way round", 11, [10]),
        shifts("long shifts", 281, some(260, 281, 2), hidden=True),
        shifts("every possible shift", 5, some(1, 5, 4), hidden=True),
    ],
)


@shift_null.mistake(checks.BACKWARDS)
def backwards(score: Any, X: Any, y: Any, shifts: Any) -> Any:
    return [score(X, np.append(y[s:], y[:s])) for s in shifts]


@shift_null.mistake(checks.ACCUMULATED)
def accumulates(score: Any, X: Any, y: Any, shifts: Any) -> Any:
    return reference.shift_null(score, X, y, np.cumsum(shifts))


@shift_null.mistake(checks.NOT_SHIFTED)
def shifts_both(score: Any, X: Any, y: Any, shifts: Any) -> Any:
    return [score(np.roll(X, s, axis=0), np.roll(y, s)) for s in shifts]


@shift_null.mistake(checks.NOT_CIRCULAR)
def pads_with_zeros(score: Any, X: Any, y: Any, shifts: Any) -> Any:
    return [score(X, np.append(np.zeros(s), y[:-s])) for s in shifts]


@shift_null.mistake(checks.OTHER_SHIFTS)
def shifts_by_position(score: Any, X: Any, y: Any, shifts: Any) -> Any:
    return reference.shift_null(score, X, y, np.arange(len(shifts)))


@shift_null.mistake(checks.NOT_ROWS)
def rolls_the_flat_table(score: Any, X: Any, y: Any, shifts: Any) -> Any:
    return [score(np.roll(X, -s), y) for s in shifts]


@shift_null.mistake(checks.WRONG_SCORES)
def shifts_never_below_chance(score: Any, X: Any, y: Any, shifts: Any) -> Any:
    return np.maximum(reference.shift_null(score, X, y, shifts), 0.5)


@shift_null.variant
def shift_by_loops(score: Any, X: Any, y: Any, shifts: Any) -> Any:
    return [score(X, [y[(i - s) % len(y)] for i in range(len(y))]) for s in shifts]


@shift_null.variant
def moves_the_rows_back(score: Any, X: Any, y: Any, shifts: Any) -> Any:
    return np.array([score(np.vstack([X[s:], X[:s]]), y) for s in shifts])
