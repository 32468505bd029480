"""Figures for the population codes lesson. Angles come in radians and are drawn in degrees."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from spikekit.plots import BLACK, BLUE, GREEN, GREY, ORANGE, RED, panels

_LINES = [(ORANGE, ":"), (BLUE, "--"), (BLACK, "-")]
_VECTOR: dict[str, Any] = {"color": ORANGE, "linestyle": "-.", "label": "population vector"}
_LIKELIHOOD: dict[str, Any] = {"color": BLUE, "linestyle": "-", "label": "maximum likelihood"}


def _circle(axes: Any, label: str) -> None:
    axes.set(xlabel=f"{label} (degrees)", xticks=np.arange(-180, 181, 90))


def _legend_below(axes: Any, columns: int) -> None:
    axes.figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)


def _per_degree(probabilities: np.ndarray, grid: np.ndarray) -> np.ndarray:
    return probabilities / np.degrees(grid[1] - grid[0])


def _arrow(axes: Any, start: complex, end: complex, colour: str, width: float = 1.4) -> None:
    """An arrow between two points, each given as right + up * 1j."""
    look = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (end.real, end.imag), (start.real, start.imag), arrowprops=look)


def tuning_and_noise(
    grid: np.ndarray,
    curve: np.ndarray,
    directions: np.ndarray,
    counts: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
) -> None:
    left, right = panels(2)
    spread = np.linspace(-5, 5, len(counts))[:, None]  # so that equal counts do not hide each other
    left.plot((np.degrees(directions) + spread).ravel(), counts.ravel(), ".", ms=3, label="trials")
    left.plot(np.degrees(grid), curve, color=BLACK, label="expected")
    _circle(left, "direction")
    left.set(ylabel="count (spikes)", title="One simulated neuron")
    left.legend(loc="upper left", frameon=True)
    top = 1.1 * means.max()
    right.plot(means, variances, "o", label="one direction")
    right.plot([0, top], [0, top], "--", color=BLACK, label="variance = mean")
    right.set(xlabel="mean count (spikes)", ylabel="variance (spikes²)", title="Its noise")
    right.legend(loc="upper left", frameon=True)


def receptive_fields(lags: np.ndarray, kernel: np.ndarray) -> None:
    retina, cortex, time = panels(3)
    x, y = np.meshgrid(np.linspace(-3, 3, 121), np.linspace(-3, 3, 121))
    squared = x**2 + y**2
    sketches = [
        (retina, "retina", (1 - squared) * np.exp(-squared / 2), 1.2),
        (cortex, "visual cortex", np.cos(2 * (x - y)) * np.exp(-squared / 3), 0.75),
    ]
    for axes, place, weights, flank in sketches:
        axes.imshow(weights, cmap="RdBu_r", vmin=-1, vmax=1, extent=(-3, 3, -3, 3), origin="lower")
        axes.text(0, 0, "+", color="white", size=18, ha="center", va="center")
        for side in (-flank, flank):
            axes.text(side, -side, "\N{MINUS SIGN}", size=18, ha="center", va="center")
        axes.set(xticks=[], yticks=[], xlabel="horizontal position", ylabel="vertical position")
        axes.set_title(f"In space: {place}")
    time.plot(1000 * lags, kernel, color=BLACK)
    for sign, colour, label in ((1, RED, "+ excites"), (-1, BLUE, "\N{MINUS SIGN} suppresses")):
        lobe = sign * np.maximum(sign * kernel, 0)
        time.fill_between(1000 * lags, lobe, color=colour, alpha=0.6, lw=0, label=label)
    time.set(xlabel="lag (ms)", ylabel="weight (no unit)", title="In time: a filter")
    time.legend(loc="upper right")
    time.figure.suptitle("Sketches of three receptive fields")


def cascade(
    lags: np.ndarray,
    kernel: np.ndarray,
    stimulus: np.ndarray,
    drive: np.ndarray,
    rate: np.ndarray,
    spikes: np.ndarray,
) -> None:
    """Each row shows a stage of the model on the left, and what comes out of it on the right."""
    steps, signals = panels(2, 4, height=1.65, width_ratios=[1, 3]).T
    times = 1000 * (lags[1] - lags[0]) * np.arange(len(stimulus))
    steps[1].plot(1000 * lags, kernel, color=BLACK)
    steps[1].set(xlabel="lag (ms)", ylabel="weight", title="1. Linear: filter")
    steps[2].plot(np.sort(drive), np.sort(rate), color=BLACK)
    steps[2].set(xlabel="drive", ylabel="rate (Hz)", title="2. Nonlinear: exponential")
    steps[3].set_title("3. Poisson: chance")
    for axes, words in (
        (steps[0], "The input:\nrandom noise"),
        (steps[3], "Draw a count\nin each bin"),
    ):
        axes.text(0.5, 0.5, words, ha="center", va="center")
        axes.set_axis_off()

    traces = [(stimulus, "stimulus", GREY), (drive, "drive", BLUE), (rate, "rate (Hz)", RED)]
    for axes, (trace, label, colour) in zip(signals, traces, strict=False):
        axes.plot(times, trace, color=colour, linewidth=1.2)
        axes.set(ylabel=label, xticklabels=[])
    repeats, bins = np.nonzero(spikes)
    signals[3].plot(times[bins], repeats + 1, "|", color=BLACK, ms=3)
    signals[3].set(xlabel="time (ms)", ylabel="spikes, by repeat")
    plt.setp(signals, xlim=(0, times[-1]))
    signals[0].set_title("A simulated linear-nonlinear-Poisson neuron")
    for axes in signals[1:]:
        axes.set_title("\N{DOWNWARDS ARROW}", size=18)


def recovered_filter(
    lags: np.ndarray, kernel: np.ndarray, estimate: np.ndarray, step_response: np.ndarray
) -> None:
    left, right = panels(2)
    left.axhline(0, color=GREY, linewidth=0.6)
    left.plot(1000 * lags, kernel, color=BLACK, label="true filter")
    left.plot(1000 * lags, estimate, "o", ms=3.5, label="spike-triggered average ÷ steepness")
    left.set(xlabel="time before the spike (ms)", ylabel="weight (no unit)")
    left.set_title("A filter recovered from simulated spikes")
    left.legend(loc="upper right")
    right.plot(1000 * lags, step_response, color=BLACK)
    right.set(xlabel="time since the step (ms)", ylabel="drive (stimulus units)", ylim=(0, None))
    right.set_title("The filter's response to a step")


def receptor_filters(
    averages: dict[int, np.ndarray], chance: dict[int, float], credit: str
) -> None:
    """By recording: the average at lags 1 ms apart, and the SD of such an average by chance."""
    both = panels(2, height=3.7, sharey=True)
    for axes, number, speed in zip(both, averages, ("slow", "fast"), strict=True):
        axes.plot(averages[number], "o-", ms=4, label="spike-triggered average")
        reach = 2 * chance[number]
        axes.axhspan(-reach, reach, color=GREY, alpha=0.35, lw=0, label="chance (±2 SD)")
        axes.set(xlabel="time before the spike (ms)", title=f"Recording {number}: {speed} sound")
    both[0].set_ylabel("sound level (dB from its mean)")
    axes.figure.suptitle(credit)
    _legend_below(axes, 2)


def arrows(
    preferred: np.ndarray, counts: np.ndarray, at_baseline: float, truth: float, estimate: float
) -> None:
    fan, chain = panels(2, height=4.3)
    # Starting opposite the truth keeps the chain from crossing itself.
    order = np.argsort((preferred - truth - np.pi) % (2 * np.pi))
    voters = [i for i in order if counts[i] > at_baseline]
    votes = np.array([(counts[i] - at_baseline) * np.exp(1j * preferred[i]) for i in voters])
    corners = np.append(0j, np.cumsum(votes))
    for vote, corner in zip(votes, corners, strict=False):
        _arrow(fan, 0j, vote, BLUE)
        _arrow(chain, corner, corner + vote, BLUE)
    _arrow(chain, 0j, abs(corners[-1]) * np.exp(1j * estimate), ORANGE, 2.5)

    for axes, points, middle in ((fan, votes, 0j), (chain, corners, corners[-1] / 2)):
        reach = 1.15 * np.abs(points - middle).max(initial=1)
        ray = 3 * reach * np.exp(1j * truth)
        axes.plot([0, ray.real], [0, ray.imag], "--", color=BLACK, lw=1, label="true direction")
        axes.set_xlim(middle.real - reach, middle.real + reach)
        axes.set_ylim(middle.imag - reach, middle.imag + reach)
        axes.set(aspect="equal", xlabel="rightward (spikes)", ylabel="upward (spikes)")
    chain.plot([], color=BLUE, label="one neuron's vote")
    chain.plot([], color=ORANGE, lw=2.5, label="population vector")
    fan.set_title("The votes on one simulated trial")
    chain.set_title(
        f"End to end: estimate {np.degrees(estimate):.0f}°, truth {np.degrees(truth):.0f}°"
    )
    _legend_below(chain, 3)


def one_trial(
    preferred: np.ndarray,
    counts: np.ndarray,
    grid: np.ndarray,
    probabilities: np.ndarray,
    truth: float,
    by_vector: float,
    by_likelihood: float,
) -> None:
    left, right = panels(2, height=3.6)
    left.bar(np.degrees(preferred), counts, width=270 / len(preferred), color=GREY)
    _circle(left, "preferred direction")
    left.set(ylabel="count (spikes)", title=f"One simulated trial of {len(preferred)} neurons")
    density = _per_degree(probabilities, grid)
    right.fill_between(np.degrees(grid), density, color=GREY, alpha=0.4, lw=0, label="posterior")
    for axes in (left, right):
        axes.axvline(np.degrees(truth), color=BLACK, linestyle="--", label="true direction")
    right.axvline(np.degrees(by_vector), **_VECTOR)
    right.axvline(np.degrees(by_likelihood), **_LIKELIHOOD)
    right.set(xlabel="direction (degrees)", ylabel="density (per degree)", ylim=(0, None))
    right.set(xlim=np.degrees(truth) + np.array([-25, 25]), title="Three readings of it")
    _legend_below(right, 4)


def prior_and_evidence(
    grid: np.ndarray, prior: np.ndarray, trials: dict[float, tuple[int, np.ndarray, np.ndarray]]
) -> None:
    """`trials` maps a window to a total count, and posteriors under a flat prior and `prior`."""
    degrees = np.degrees(grid)
    both = panels(2, height=3.6, sharey=True)
    for axes, (window, (n_spikes, flat, informed)) in zip(both, trials.items(), strict=True):
        axes.plot(degrees, _per_degree(prior, grid), ":", color=GREEN, label="prior")
        axes.plot(
            degrees, _per_degree(flat, grid), "--", color=GREY, label="likelihood, normalised"
        )
        axes.plot(degrees, _per_degree(informed, grid), color=BLUE, label="posterior")
        axes.set(xlabel="direction (degrees)", ylabel="density (per degree)", xlim=(-60, 110))
        pull = abs(degrees[flat.argmax()] - degrees[informed.argmax()])
        trial = f"A simulated trial of {window:g} s, with {n_spikes} spikes"
        axes.set(ylim=(0, 0.17), title=f"{trial}\nThe prior moves the mode by {pull:.0f}°")
    _legend_below(axes, 3)


def where_information_lies(grid: np.ndarray, rates: np.ndarray, information: np.ndarray) -> None:
    left, right = panels(2, sharex=True)
    left.plot(np.degrees(grid), rates, color=BLACK)
    left.set(ylabel="rate (Hz)", ylim=(0, 85), title="Where a model neuron fires")
    right.plot(np.degrees(grid), information)
    right.set(ylabel="Fisher information (per radian²)", ylim=(0, 270))
    right.set_title(f"Where it informs (peak {information.max():.0f})")
    for axes in (left, right):
        _circle(axes, "direction")


def decoder_errors(
    sizes: np.ndarray, by_vector: np.ndarray, by_likelihood: np.ndarray, bound: np.ndarray
) -> None:
    axes = panels(height=3.8)
    axes.loglog(sizes, np.degrees(by_vector), marker="s", **_VECTOR)
    axes.loglog(sizes, np.degrees(by_likelihood), marker="o", **_LIKELIHOOD)
    axes.loglog(sizes, np.degrees(bound), "--", color=BLACK, label="Cramér–Rao bound")
    axes.minorticks_off()
    axes.set_xticks(sizes, map(str, sizes))
    axes.set_yticks([1, 2, 3, 5, 10], ["1", "2", "3", "5", "10"])
    axes.set(xlabel="number of neurons", ylabel="root mean square error (degrees)")
    axes.set_title("Decoding simulated populations")
    axes.legend(loc="upper right")


def decoder_bias(
    preferred: np.ndarray, directions: np.ndarray, by_vector: np.ndarray, by_likelihood: np.ndarray
) -> None:
    axes = panels(height=3.8)
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.plot(np.degrees(directions), np.degrees(by_vector), marker="s", **_VECTOR)
    axes.plot(np.degrees(directions), np.degrees(by_likelihood), marker="o", **_LIKELIHOOD)
    floor = np.full(len(preferred), -1.2 * np.degrees(np.abs(by_vector).max()))
    axes.plot(np.degrees(preferred), floor, "|", color=BLACK, ms=9, label="preferences")
    _circle(axes, "true direction")
    axes.set(ylabel="mean error (degrees)", title="A simulated population with uneven preferences")
    _legend_below(axes, 3)


def posterior_widths(grid: np.ndarray, averages: dict[float, np.ndarray]) -> None:
    """`averages` maps a window to probabilities over `grid`, with each trial's mode moved to 0."""
    axes = panels()
    for (window, average), (colour, dashes) in zip(averages.items(), _LINES, strict=True):
        density = _per_degree(average, grid)
        axes.plot(np.degrees(grid), density, dashes, color=colour, label=f"{window:g} s")
    axes.set(xlabel="distance from the trial's mode (degrees)", xlim=(-25, 25))
    axes.set(ylabel="density (per degree)", title="The average posterior of simulated trials")
    axes.legend(title="window", loc="upper right")


def webers_law(
    grid: np.ndarray, curves: np.ndarray, durations: np.ndarray, sd: np.ndarray, cv: np.ndarray
) -> None:
    left, middle, right = panels(3)
    left.plot(grid, curves, color=BLUE, linewidth=1.1)
    left.set(ylabel="rate (Hz)", ylim=(0, None), title="Every third tuning curve")
    middle.plot(durations, 1000 * sd, "o-", color=RED)
    middle.set(ylabel="SD of the estimate (ms)", ylim=(0, None), title="Simulated decoding error")
    right.plot(durations, cv, "o-", color=RED)
    right.set(ylabel="SD ÷ duration (no unit)", ylim=(0, 2 * cv.max()), title="Relative error")
    for axes in (left, middle, right):
        axes.set(xlabel="duration (s)", xlim=(0, None))
