"""Figures for lesson 5. `source` says where a figure's data come from."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from spikekit.plots import BLACK, BLUE, GREEN, GREY, ORANGE, RED, panels

_SERIES = [(BLUE, "o", ""), (ORANGE, "s", "//"), (GREEN, "^", "..")]  # colour, marker, hatching


def one_neuron(
    counts: np.ndarray, y: np.ndarray, k: int, sweep: Sequence[float], best: int, source: str
) -> None:
    left, right = panels(2)
    _by_label(left, counts, y, np.arange(len(sweep) + 1) - 0.5)
    left.axvline(k + 0.5, color=BLACK, linestyle="--", label="the slider's threshold")
    left.set(xlabel="spikes in the window", ylabel="trials")
    left.set_title(f"More than {k} means stimulus: {sweep[k]:.1%} right")
    right.plot(sweep, "o-", color=GREY, markersize=4)
    right.plot(best, sweep[best], "*", color=RED, markersize=14, label="your best_threshold")
    right.axvline(k, color=BLACK, linestyle="--")
    right.set(xlabel="threshold k", title=f"The best, k = {best}: {sweep[best]:.1%} right")
    _accuracy_axis(right)
    for ax in (left, right):
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    _finish(left, source)


def train_test_gap(scores: Mapping[str, ArrayLike], source: str) -> None:
    """`scores` holds a (training, test) pair of accuracies for each split."""
    axes = panels(2, sharey=True)
    for ax, (name, pairs) in zip(axes, scores.items(), strict=True):
        seen, unseen = np.mean(np.asarray(pairs), axis=0)
        lines = ax.plot(np.transpose(pairs), color=GREY, linewidth=0.5, alpha=0.4)
        lines[0].set_label("one split")
        ax.plot([seen, unseen], "o-", color=BLUE, linewidth=3, label="mean")
        ax.axhline(0.5, color=BLACK, linestyle=":", label="chance")
        ax.set_xticks([0, 1], [f"training: {seen:.1%}", f"test: {unseen:.1%}"])
        ax.set(title=name.capitalize(), xlim=(-0.3, 1.3))
    _accuracy_axis(axes[0], 0.35)
    _finish(axes[0], source)


def fitting_by_hand(
    counts: np.ndarray,
    y: np.ndarray,
    weight: float,
    intercept: float,
    loss: float,
    score: float,
    source: str,
) -> None:
    ax = panels()
    seen, trials = np.unique(counts, return_counts=True)
    fractions = [y[counts == count].mean() for count in seen]
    ax.scatter(seen, fractions, 12 + 1.5 * trials, GREY, label="data (larger for more trials)")
    line = np.linspace(0, counts.max(), 200)
    ax.plot(line, (1 + np.tanh((intercept + weight * line) / 2)) / 2, color=BLUE, label="decoder")
    ax.axhline(0.5, color=BLACK, linestyle=":", linewidth=1)
    ax.set(xlabel="spikes in the window", ylabel="probability of a stimulus", ylim=(-0.08, 1.08))
    ax.set_title(f"Loss {loss:.3f} nats, accuracy {score:.1%}")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    _finish(ax, source)


def walking_downhill(
    weights: np.ndarray,
    losses: Sequence[float],
    path: Sequence[float],
    path_losses: Sequence[float],
    rate: float,
) -> None:
    ax = panels()
    ax.plot(weights, losses, color=GREY, label="the loss")
    ax.plot(path, path_losses, "o-", color=BLUE, linewidth=1, markersize=4, label="your steps")
    ax.plot(path[0], path_losses[0], "s", color=BLACK, label="start")
    ax.plot(path[-1], path_losses[-1], "*", color=RED, markersize=13, label="after 10 steps")
    ax.set(xlabel="weight", ylabel="loss (nats)", xlim=weights[[0, -1]], ylim=(0.3, 1.8))
    ax.set_title(f"Learning rate {rate:g}: the loss ends at {path_losses[-1]:.3f}")
    _finish(ax, "A made-up problem with one weight")


def evidence(values: ArrayLike, y: np.ndarray, source: str) -> None:
    ax = panels()
    z = np.asarray(values)
    width = max(np.ptp(z), 1) / 35  # with an edge at zero, so that no bar straddles the boundary
    _by_label(ax, z, y, width * np.arange(z.min() // width, z.max() // width + 2))
    ax.axvline(0, color=BLACK, linestyle="--", label="the guess changes here")
    ax.set(xlabel="evidence z", ylabel="test trials")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    _finish(ax, source)


def learning_curves(steps: ArrayLike, losses: Mapping[str, ArrayLike]) -> None:
    axes = panels(2)
    for ax, (name, loss) in zip(axes, losses.items(), strict=True):
        ax.semilogx(steps, loss, "o-", color=BLUE, label="during training")
        ax.axhline(np.log(2), color=BLACK, linestyle=":", label="before training")
        ax.set(xlabel="steps of gradient descent (log scale)", ylabel="training loss (nats)")
        ax.set_title(name.capitalize())
        ax.xaxis.set_major_formatter("{x:g}")
    _finish(axes[0], "Simulated neurons, about 10 spikes each a trial")


def shuffle_null(null: ArrayLike, observed: float, line: float, source: str) -> None:
    ax = panels()
    ax.hist(null, np.linspace(0, 1, 101), color=GREY, label=f"{np.size(null)} shuffles")
    ax.axvline(line, color=BLACK, linestyle="--", label="their 95th percentile")
    ax.axvline(observed, color=RED, linewidth=3, label="true labels")
    ax.set(xlabel="cross-validated accuracy of VISp", ylabel="shuffles", xlim=(0.35, 1.02))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    _finish(ax, source)


def areas(
    names: Sequence[str], scores: ArrayLike, limits: Mapping[str, np.ndarray], source: str
) -> None:
    axes = panels(3, height=3.6, sharey=True)
    rows, lengths = np.arange(len(names)), np.asarray(scores)
    for ax, (title, limit) in zip(axes, limits.items(), strict=True):
        beats = lengths > limit
        for kept, colour, name in [(beats, BLUE, "beats it"), (~beats, "white", "does not")]:
            if kept.any():
                ax.barh(rows[kept], lengths[kept], 0.7, color=colour, edgecolor=BLUE, label=name)
        ax.vlines(limit, rows - 0.5, rows + 0.5, RED, linewidth=2.5, label="the limit")
        ax.set(title=title, xlabel="accuracy", xlim=(0.4, 1.02))
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes[0].set_yticks(rows, names)
    axes[0].invert_yaxis()
    _finish(axes[0], source)


def confound(
    groups: Sequence[str], scores: Mapping[str, ArrayLike], guessing: ArrayLike, source: str
) -> None:
    ax = panels()
    middles = _grouped_bars(ax, groups, scores)
    ax.hlines(guessing, middles - 0.45, middles + 0.45, BLACK, label="guessing the commoner label")
    ax.set_xlabel("trials used")
    _accuracy_axis(ax, 0)
    _finish(ax, source)


def time_course(
    centres: ArrayLike,
    scores: ArrayLike,
    title: str,
    source: str,
    band: Sequence[ArrayLike] | None = None,
) -> None:
    ax = panels(height=3.6)
    ax.plot(centres, scores, "o-", color=BLUE, markersize=4, label="true labels")
    if band is None:
        ax.axhline(0.5, color=GREY, linestyle=":", label="chance")
    else:
        ax.fill_between(centres, *band, color=GREY, alpha=0.3, lw=0, label="range of the shuffles")
    ax.axvline(0, color=BLACK, linestyle="--", linewidth=1, label="stimulus appears")
    ax.set(xlabel="centre of the 100 ms window (s after the stimulus appears)", title=title)
    _accuracy_axis(ax, 0.35)
    _finish(ax, source)


def false_alarms(rates: Mapping[str, ArrayLike], n_sessions: int) -> None:
    ax = panels(height=3.6)
    by_test = np.transpose(np.array(list(rates.values())))
    tests = dict(zip(["shuffle", "circular shift", "redrawn labels"], by_test, strict=True))
    _grouped_bars(ax, [name.replace(", ", ",\n") for name in rates], tests)
    for bars in ax.containers:
        ax.bar_label(bars, fmt="{:.0%}", padding=10, fontsize=9)
    ax.axhline(0.05, color=BLACK, linestyle="--", linewidth=1, label="5%")
    ax.set(ylabel="sessions with a false alarm", ylim=(0, 1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    _finish(ax, f"Simulated neurons that ignore the stimulus, {n_sessions} sessions a group")


def _by_label(ax: Any, values: np.ndarray, y: np.ndarray, edges: np.ndarray) -> None:
    for label, name in enumerate(["blank", "stimulus"]):
        colour, _, hatch = _SERIES[label]
        ax.hist(values[y == label], edges, color=colour, hatch=hatch, alpha=0.7, label=name)


def _grouped_bars(ax: Any, groups: Sequence[str], series: Mapping[str, ArrayLike]) -> np.ndarray:
    middles, width = np.arange(len(groups)), 0.8 / len(series)
    for i, (name, heights) in enumerate(series.items()):
        colour, _, hatch = _SERIES[i]
        places = middles - 0.4 + width * (i + 0.5)
        ax.bar(places, heights, width, color=colour, hatch=hatch, edgecolor="white", label=name)
    ax.set_xticks(middles, groups)
    return middles


def _accuracy_axis(ax: Any, bottom: float = 0.4) -> None:
    ax.set(ylabel="accuracy", ylim=(bottom, 1.02))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _finish(ax: Any, source: str) -> None:
    """Name the source above the panels, and put one legend below them."""
    entries: dict[str, Any] = {}
    for panel in ax.figure.axes:
        handles, names = panel.get_legend_handles_labels()
        entries |= dict(zip(names, handles, strict=True))
    ax.figure.legend(entries.values(), entries, loc="outside lower center", ncols=len(entries))
    ax.figure.suptitle(source, fontsize=10, style="italic")
