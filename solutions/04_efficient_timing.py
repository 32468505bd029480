# %% [markdown]
# # Efficient timing: where should a population put its neurons?
#
# You can tell 0.2 s from 0.3 s with ease, but not 2.0 s from 2.1 s. The smallest difference you
# notice grows roughly in proportion to the duration. This is **Weber's law**. Is it wired into the
# brain's clock, or does it reflect the durations that we happen to meet?
#
# An **observer** is a model of a person doing a task. In this lesson you build one whose neurons
# are fixed and one whose neurons adapt to their world, and you design the experiment that tells
# them apart. You will learn to:
#
# - place tuning curves where stimuli are common, and predict the precision that results;
# - turn the choices in an experiment into thresholds, with error bars;
# - recognise when a fitted parameter cannot separate two models;
# - measure the bias of an observer against a control; <!-- optional: bias -->
# - make neurons learn an efficient code from a stream of stimuli.
#
# **Before you start.** You need the chain rule, and your answers from lesson 2 (population codes).
# Histogram equalisation from lesson 3 is useful background. All data here are simulated.
#
# ## Six stages of a modelling study
#
# This lesson follows one research question from beginning to end. Most studies that explain
# behaviour with a model pass through the same six stages, and you can use them to plan a project
# of your own or to read somebody else's paper.
#
# | stage | what you do | in this lesson | sections | minutes |
# |---|---|---|---|---|
# | 1. Phenomenon | Say what you want to explain, and list the rival explanations. | Weber's law may be built in or learned. | 1 to 3 | 25 + 50 + 30 |
# | 2. Experiment | Choose a task that turns it into numbers. | Observers say which of two intervals was longer. | 4 | 35 |
# | 3. Signature | Find the pattern in those numbers that a model must produce. | We measure precision at seven durations. | 5 | 45 |
# | 4. Model | Fit the rivals, and check that the data can tell them apart. | We fit an exponent and compare errors. | 6 | 65 |
# | 5. Implementation | Ask whether neurons could do it. | Each neuron follows a simple learning rule. | 7 | 40 |
# | 6. Prediction and failure | Name the results that would make you give the model up. | We list the risks, and you plan a study. | 9 and 10 | 25 + 40 |
# | 6, continued (advanced) | Derive a new prediction, and check whether it is safe. | We ask which way reports are biased. | 8 | 65 | <!-- optional: bias -->
#
# The minutes are estimates. They add up to about six hours, so plan on three sittings.
#
# The advanced section brings the total to seven hours. Only written question 3 builds on it, so you
# can leave both until last. They carry points unless your instructor says otherwise. <!-- optional: bias -->
#
# ## Symbols
#
# Come back to this table when you need it. Each symbol is also explained where it first appears.
#
# | symbol | meaning | unit |
# |---|---|---|
# | $s$, $\hat s$ | a duration (the stimulus), and an observer's estimate of it | seconds |
# | $p(s)$ | the density of durations in a world | per second |
# | $u(s)$, $u_i$ | the warp, and the value of it that neuron $i$ prefers | none |
# | $f_i(s)$, $f_i'(s)$ | the tuning curve of neuron $i$, and its slope | Hz, Hz per second |
# | $r_0$, $A$, $w$ | the baseline rate, amplitude and width of a tuning curve | Hz, Hz, none |
# | $T$ | the window in which spikes are counted | seconds |
# | $J(s)$ | Fisher information | per second squared |
# | $\Delta$ | a threshold: the smallest difference that is noticed reliably | seconds |
# | $x$, $\sigma$ | a comparison's relative excess, and the spread of the psychometric curve | none |
# | $P$, $\Phi$ | a probability, and the cumulative distribution of the standard Gaussian | none |
# | $\alpha$ | the exponent in $J \propto p^\alpha$, where $\propto$ means "is proportional to" | none |
# | $g$, $c$ | the shape that a model predicts for thresholds, and the scale that multiplies it | varies |
# | $m_i$, $q_i$, $\eta$ | neuron $i$'s position while it learns, its target share, and the learning rate | none |
# | $i$, $k$ | counters: $i$ numbers the neurons, and $k$ numbers the terms of any other sum | none |
#
# An italic $s$ is a duration, while a plain s after a number or on an axis means seconds. Trials
# are rows, and $\ln$ is the natural logarithm, `np.log`. Leave a function's arguments unchanged.
# None of your functions needs random numbers, and plain loops are fine in all of them.

# %%
import math

import matplotlib.pyplot as plt  # noqa: F401 (for your own figure)
import numpy as np
import scipy

from spikekit import Slider, figure, with_progress
from spikekit.plots import efficient_timing as plots

SHORTEST, LONGEST = 0.1, 2.0  # every duration lies in this range, in seconds
GRID = np.linspace(SHORTEST, LONGEST, 951)
N_NEURONS = 30
CENTRES = np.linspace(0, 1, N_NEURONS)

# %% [markdown]
# ## Bring your answers from lesson 2
#
# Replace each of the next four cells with your function from lesson 2, and any helpers that it
# calls. They earn no points here and no check depends on them, but most of the figures do. Make
# sure that they passed their checks in lesson 2, because a mistake in them would spoil the figures
# without any warning.


# %%
def poisson_log_likelihood(counts: np.ndarray, rates: np.ndarray, window: float) -> np.ndarray:
    """The log probability of each trial's counts under each stimulus.

    The neurons are independent and Poisson. Keep every term, the factorial included. A neuron
    whose rate is 0 adds 0 if its count is 0, and makes the result -inf otherwise.

    Args:
        counts: (trials, neurons) integer spike counts. There may be hundreds of neurons, and
            a count may be in the thousands.
        rates: (stimuli, neurons) mean rates in Hz, each 0 or more.
        window: the time in seconds over which spikes were counted.

    Returns:
        (trials, stimuli) log-likelihoods in nats (natural logarithms). They are never NaN,
        and are finite for any counts that are possible, however improbable.
    """
    expected = rates * window
    silent = expected == 0
    log_expected = np.log(np.where(silent, 1, expected))
    log_factorials = scipy.special.gammaln(counts + 1.0).sum(axis=1, keepdims=True)
    total = counts @ log_expected.T - expected.sum(axis=1) - log_factorials
    impossible = counts @ silent.T.astype(float) > 0
    return np.where(impossible, -np.inf, total)


# %%
def ml_decode(
    counts: np.ndarray, rates: np.ndarray, stimuli: np.ndarray, window: float
) -> np.ndarray:
    """The stimulus that makes each trial's counts most probable.

    The neurons are independent and Poisson, and there may be hundreds of them.

    Args:
        counts: (trials, neurons) integer spike counts. Each trial is possible under at least
            one stimulus.
        rates: (stimuli, neurons) mean rates in Hz, each 0 or more.
        stimuli: (stimuli,) the stimulus value for each row of `rates`, in any order.
        window: the time in seconds over which spikes were counted.

    Returns:
        (trials,) values taken from `stimuli`. On a tie, any of the best will do.
    """
    log_likelihood = poisson_log_likelihood(counts, rates, window)
    return stimuli[np.argmax(log_likelihood, axis=1)]


# %%
def posterior(log_likelihood: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The probability of each stimulus on each trial, by Bayes' rule.

    Args:
        log_likelihood: (trials, stimuli) natural logarithms. A whole row may lie thousands
            above or below 0, and far from the other rows. -inf marks an impossible stimulus.
        prior: (stimuli,) probabilities that sum to 1; zeros are allowed. On every trial some
            stimulus with a prior above 0 has a finite log-likelihood within 700 of the largest.

    Returns:
        (trials, stimuli) probabilities, not densities or logarithms. Each row sums to 1.
    """
    with np.errstate(divide="ignore"):
        log_joint = log_likelihood + np.log(prior)
    weights = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


# %%
def fisher_information(rates: np.ndarray, slopes: np.ndarray, window: float) -> np.ndarray:
    """The Fisher information of a population of independent Poisson neurons at each stimulus.

    Args:
        rates: (stimuli, neurons) mean rates in Hz, all above 0.
        slopes: (stimuli, neurons) the derivative of each rate with respect to the stimulus,
            in Hz per unit of stimulus.
        window: the time in seconds over which spikes are counted.

    Returns:
        (stimuli,) the information in the whole population, per squared unit of stimulus.
    """
    return window * np.sum(slopes**2 / rates, axis=1)


# %% [markdown]
# ## 1. Two worlds, and a ruler for each
#
# *Stage 1, the phenomenon. About 25 minutes.*
#
# People judge tilt more finely near vertical and horizontal than near the diagonals (Appelle,
# 1972). Vertical and horizontal edges are also the commonest ones around us (Girshick and
# colleagues, 2011). **Efficient coding** links the two facts: neurons and spikes are scarce, so a
# good code spends them on the stimuli that occur most (Barlow, 1961).
#
# To try this idea on time, we invent two worlds, in which everything lasts between 0.1 and 2 s.
# Each is a **density** $p(s)$ over durations $s$: a curve whose area between two durations is the
# probability of meeting a duration between them.
#
# - In the **scale-free** world, $p(s) \propto 1/s$. Every doubling is equally likely: 0.1 to 0.2 s
#   comes up as often as 1 to 2 s.
# - In the **peaked** world, 70% of durations are scale-free. The other 30% come from a Gaussian
#   bump in $\ln s$, centred on 0.6 s, with a standard deviation (SD) of 0.2. Think of a drummer who
#   spends much of the day at one tempo.
#
# A small step in $\ln s$ is a relative change in $s$. An SD of 0.2 "log units" therefore means a
# scatter of about 20% of the duration.

# %%
PEAK = 0.6  # seconds


def scale_free(durations):
    return 1 / (durations * math.log(LONGEST / SHORTEST))


def peaked(durations, peak=PEAK, share=0.3):
    bump = scipy.stats.lognorm.pdf(durations, 0.2, scale=peak)
    return (1 - share) * scale_free(durations) + share * bump


# %% [markdown]
# Each world has a natural ruler. Measure a duration by the share of all durations that are shorter:
#
# $$u(s) = \frac{\text{area under } p \text{ to the left of } s}{\text{whole area under } p}.$$
#
# This is the cumulative distribution function (CDF). We call it a **warp**, because it stretches
# the axis where durations are common and squeezes it where they are rare. On the warped axis every
# part of the range from 0 to 1 is used equally often.
#
# We know $p$ only at grid points, so join them with straight lines. The area between two
# neighbours is then a trapezoid: the gap between them times the mean of their two heights.
#
# **Worked example.** Take the grid 1, 2, 4 with heights 3, 1, 2. The first trapezoid has area
# $1 \times (3 + 1)/2 = 2$, and the second has area $2 \times (1 + 2)/2 = 3$. The areas to the left
# of the three points are 0, 2 and 5, so the warp is 0, 0.4 and 1.
#
# <details><summary>Hint 1</summary>
#
# There is one trapezoid fewer than there are points. Which point has no area to its left?
#
# </details>
# <details><summary>Hint 2</summary>
#
# Walk along the grid with a running total, and store it at each point. Work out each gap afresh,
# since the gaps can differ. You will know the whole area only when you reach the end.
#
# </details>


# %%
def cdf_warp(density: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The share of a density's total area that lies to the left of each grid point.

    Args:
        density: (points,) heights, 0 or more, at the grid points. The density runs in a straight
            line from each point to the next (the trapezoid rule). Its total area is positive,
            but need not be 1.
        grid: (points,) increasing durations in seconds, not always evenly spaced.

    Returns:
        (points,) the warp u at each grid point: 0 at the first and 1 at the last.
    """
    area = scipy.integrate.cumulative_trapezoid(density, grid, initial=0)
    return area / area[-1]


# %%
@figure(
    alt="Three panels compare two worlds. Density per second falls with duration in both, but the "
    "peaked world has a bump near 0.6 s. Per unit of log duration the scale-free world is flat "
    "and the peaked one has a single peak. Against log duration the scale-free warp is a straight "
    "line, and the peaked warp is steepest at 0.6 s."
)
def two_worlds():
    densities = {"scale-free": scale_free(GRID), "peaked": peaked(GRID)}
    per_log_unit = {name: density * GRID for name, density in densities.items()}
    warps = {name: cdf_warp(density, GRID) for name, density in densities.items()}
    plots.worlds(GRID, densities, per_log_unit, warps)


# %% [markdown]
# A density depends on its axis. Per second (left), the peaked world is densest at 0.1 s, and its
# bump tops out near 0.57 s. But one log unit covers more seconds at long durations than at short
# ones. Per unit of log duration (middle) the density is $s\,p(s)$, and that has its one peak at
# 0.6 s. This is what "the peak" means below, and the durations on either side are its **flanks**.
# The short flank lies below 0.6 s, and the long flank above it.
#
# On the right, the scale-free warp is a straight line against log duration. In that world the
# natural ruler *is* the logarithm. The peaked warp climbs most steeply at 0.6 s, so the durations
# near the peak take up a large part of its ruler.
#
# ## 2. Tuning curves on a warped axis
#
# *Stage 1, the first explanation. About 50 minutes.*
#
# A neuron's **tuning curve** gives its mean firing rate for each stimulus. Space 30 identical
# bell-shaped tuning curves evenly along $u$. Neuron $i$ has centre $u_i$, and all share a width
# $w$, a baseline rate $r_0$ and an amplitude $A$:
#
# $$f_i(s) = r_0 + A \exp\left(-\frac{(u(s) - u_i)^2}{2w^2}\right).$$
#
# Precision depends on how fast rates change with duration, so we need the slopes too. The rate
# depends on $s$ only through $u$. The chain rule says to multiply how fast the rate changes with
# $u$ by how fast $u$ changes with $s$:
#
# $$f_i'(s) = \frac{df_i}{du}\,\frac{du}{ds}.$$
#
# Work out $df_i/du$ on paper. Your function is given $u$ and $du/ds$ at each stimulus.
#
# **Worked example.** A neuron has $u_i = 0.5$, $w = 0.1$, $r_0 = 1$ Hz and $A = 20$ Hz. At $u = 0.6$
# its rate is $1 + 20\,e^{-0.5} = 13.131$ Hz. Nudge $u$ to 0.6001, and the rate falls by 0.01213 Hz,
# so $df_i/du$ is about $-0.01213 / 0.0001 = -121.3$ Hz. If $du/ds$ is 2 per second there, the slope
# $f_i'$ is $-242.6$ Hz per second. Check your formula against these numbers before you write code.
#
# <details><summary>Hint 1</summary>
#
# The derivative of $e^{\text{something}}$ is $e^{\text{something}}$ times the derivative of that
# something. A constant that is only added on has no slope.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Check the sign. To the right of its centre a tuning curve falls, and to the left it rises.
#
# </details>
# <details><summary>Hint 3</summary>
#
# Both results are tables with a row for each stimulus and a column for each neuron. You can fill
# two arrays of zeros in a double loop. Or recall from lesson 2 that combining a column with a row
# makes a whole table at once. Which of the arguments run down the rows?
#
# </details>


# %%
def warped_tuning(
    warp: np.ndarray,
    warp_slope: np.ndarray,
    centres: np.ndarray,
    width: float,
    baseline: float,
    amplitude: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Tuning curves that are Gaussian bumps along a warped axis u, and their exact slopes.

    Args:
        warp: (stimuli,) the value of u at each stimulus, in any order.
        warp_slope: (stimuli,) du/ds at each stimulus, per second.
        centres: (neurons,) the value of u that each neuron prefers.
        width: the standard deviation of every bump, in units of u.
        baseline: the rate far from a neuron's centre, in Hz.
        amplitude: the height of every bump above the baseline, in Hz.

    Returns:
        (rates, slopes), each (stimuli, neurons). Rates are in Hz. Slopes are their derivatives
        with respect to the duration s, in Hz per second.
    """
    distance = (warp[:, None] - centres) / width
    bump = amplitude * np.exp(-(distance**2) / 2)
    slopes = -bump * distance / width * warp_slope[:, None]
    return baseline + bump, slopes


# %% [markdown]
# From here on, a **code** is a warp together with its slope. We compare two kinds.
#
# - An **efficient code** uses the CDF of its world. The area under $p$ grows at a rate equal to the
#   height of $p$, so the slope of this warp is the density itself.
# - The **fixed log code** uses the logarithm, whatever the world is like. Its warp is
#   $u = \ln(s/0.1) / \ln 20$, which runs from 0 at 0.1 s to 1 at 2 s.
#
# In the cell below, `np.interp` reads values between the grid points.


# %%
def efficient_code(density):
    return cdf_warp(density, GRID), density


def log_code():
    span = math.log(LONGEST / SHORTEST)
    return np.log(GRID / SHORTEST) / span, 1 / (GRID * span)


def tuning(code, durations, width, amplitude):
    """Rates and slopes of the 30 neurons at any durations, with a baseline of 1 Hz."""
    warp, warp_slope = (np.interp(durations, GRID, values) for values in code)
    rates, slopes = warped_tuning(warp, warp_slope, CENTRES, width, 1.0, amplitude)
    return np.asarray(rates), np.asarray(slopes)


# %% [markdown]
# In lesson 2 you met the **Fisher information** $J$, which says how well a population's spikes
# separate one stimulus from its close neighbours. For independent Poisson neurons, counted for $T$
# seconds, it is the sum below. It sets the **Cramér-Rao bound**: no estimate $\hat s$ that is right
# on average can have a smaller standard deviation than $1/\sqrt J$.
#
# $$J(s) = T \sum_i \frac{f_i'(s)^2}{f_i(s)}, \qquad \mathrm{SD}(\hat s) \ge \frac{1}{\sqrt{J(s)}}.$$
#
# A neuron helps where its curve is steep. At the very top its slope is zero, and it adds nothing.
# The bound will be our quick way to predict behaviour, so first check that a decoder gets near it.
# A **maximum-likelihood decoder** picks the duration under which the spikes are most probable.
#
# **A faster decoder (optional reading, but run the cell).** This lesson decodes over a hundred
# thousand intervals. To save time, it uses the fact that each spike from a neuron adds the same
# amount of evidence as the one before. It asks your `poisson_log_likelihood` just once what silence
# and one spike are worth, for each neuron and each candidate duration, and then adds these up for
# every trial. Our likelihoods have a single hill, so the decoder walks uphill to the top.


# %%
def quick_log_likelihood(rates, window):
    """A function from counts to log-likelihoods, less a term that no stimulus affects."""
    table = poisson_log_likelihood(np.array([[0], [1]]), rates.reshape(-1, 1), window)
    silence, one_spike = np.reshape(table, (2, *rates.shape))
    return lambda counts: silence.sum(axis=1) + counts @ (one_spike - silence).T


def quick_decoder(rates, candidates, window):
    """A function from counts to estimates. It works only for a likelihood with one hill."""
    log_likelihood = quick_log_likelihood(rates, window)

    def decode(counts):
        steps_uphill = np.count_nonzero(np.diff(log_likelihood(counts)) > 0, axis=-1)
        return candidates[steps_uphill]

    return decode


# %%
@figure(
    alt="Left: tuning curves of the log code, which widen as the preferred duration grows. Right: "
    "the Cramér-Rao bound rises in a straight line with duration and bends up near 2 s. The "
    "standard deviations of a maximum-likelihood decoder at four durations lie on it."
)
def log_code_and_its_bound():
    rng = np.random.default_rng(1)
    code, width, amplitude, window = log_code(), 0.05, 40.0, 0.5
    rates, slopes = tuning(code, GRID, width, amplitude)
    bound = 1 / np.sqrt(fisher_information(rates, slopes, window))

    tested, spread, agreed = np.array([0.2, 0.5, 1.0, 1.6]), [], []
    for duration, true_rates in zip(tested, tuning(code, tested, width, amplitude)[0], strict=True):
        counts = rng.poisson(window * true_rates, (2000, N_NEURONS))
        candidates = duration * np.linspace(0.9, 1.1, 41)  # five standard deviations each way
        candidate_rates, _ = tuning(code, candidates, width, amplitude)
        estimates = quick_decoder(candidate_rates, candidates, window)(counts)
        agreed.extend(estimates[:5] == ml_decode(counts[:5], candidate_rates, candidates, window))
        spread.append(np.std(estimates))
        limit = np.interp(duration, GRID, bound)
        print(
            f"{duration} s: decoder SD {1000 * spread[-1]:4.1f} ms, "
            f"bound {1000 * limit:4.1f} ms ({limit / duration:.2%} of the duration)"
        )
    print(f"The faster decoder agrees with your ml_decode on {sum(agreed)} of {len(agreed)} trials")
    plots.bound_and_decoder(GRID, rates, bound, tested, spread)


# %% [markdown]
# On the left, curves that are identical along $u$ grow wider along $s$. A wide curve has gentle
# slopes, so long durations are coded less precisely. On the right, the decoder comes within a few
# per cent of the bound. An SD measured on 2,000 trials is itself uncertain by about 1.6%, so a point
# can fall just below the line by chance.
#
# The bound is 1.9% of the duration at 0.2, 0.5 and 1 s. A difference can be noticed only if it
# stands out from the scatter of the estimates, and that scatter is a fixed percentage of the
# duration. Here is our first explanation: **a log code obeys Weber's law**. The percentage creeps
# up at 1.6 s, because the population ends at 2 s and there are fewer neurons to help.
#
# ## 3. Precision follows probability
#
# *Stage 1, a rival explanation. About 30 minutes.*
#
# Now give the peaked world its efficient code. The warp is the CDF, so $du/ds = p(s)$.

# %% [markdown]
# **Predict.** Under the efficient code, the density at one duration is twice that at another. How
# much Fisher information does the commoner duration get?
#
# - **A.** The same amount.
#   > That would need the same slopes at both durations. But the warp is steeper where the density is higher, and so are the tuning curves.
# - **B.** Twice as much.
#   > The slopes of the tuning curves do double. Look at how slopes enter the formula for $J$.
# - **C (right).** Four times as much.
#   > Twice the density means twice the slope, and $J$ depends on the slopes squared.

# %% [markdown]
# The next figure builds that code and measures its information at every duration.


# %%
@figure(
    alt="Left: the peaked world's density against log duration. Middle: tuning curves on the same "
    "axis, narrow and crowded around 0.6 s. Right: Fisher information against density on "
    "logarithmic axes."
)
def efficient_population():
    density = peaked(GRID)
    rates, slopes = tuning(efficient_code(density), GRID, width=0.03, amplitude=40.0)
    information = np.asarray(fisher_information(rates, slopes, 0.5))
    inside = (GRID > 0.12) & (GRID < 1.9)
    power = scipy.stats.linregress(np.log(density[inside]), np.log(information[inside])).slope
    mean_rates = np.trapezoid(rates.T * density, GRID)
    print(f"Slope of log J against log p: {power:.2f}")
    print(f"Mean rate in this world: {mean_rates[15]:.1f} Hz for a central neuron,", end=" ")
    print(f"{mean_rates[0]:.1f} Hz for one at the end")
    plots.efficient_population(GRID, density, rates, information, inside)


# %% [markdown]
# On a logarithmic axis the log code's curves would all look alike. These crowd around the peak:
# common durations get many narrow curves, and rare ones get a few broad curves.
#
# On the right, the density is per second again, so the top of the line belongs to the shortest
# durations and not to the peak. Both axes are logarithmic. On such axes a **power law**, in which
# one quantity is proportional to a power of another, is a straight line whose slope is that power.
# Here the slope is close to 2. To see why, put the chain rule into the formula for $J$. Each slope
# $f_i'$ holds one factor of $du/ds = p(s)$, and the slopes are squared:
#
# $$J(s) = p(s)^2 \; T \sum_i \frac{(df_i/du)^2}{f_i}.$$
#
# The curves cover the $u$ axis evenly, so the sum is nearly the same everywhere. That leaves
# $J(s) \propto p(s)^2$. When neurons are many and noise is low, this is the allocation that carries
# the most information about the stimulus (Ganguli and Simoncelli, 2014).
#
# The work is shared evenly too: a narrow curve on common stimuli fires as much, on average, as a
# broad curve on rare ones. The ends of the range are the exception, because the population stops
# there and part of a neuron's curve lies outside. That is why a neuron at the end fires at 2.5 Hz
# and not 4.0 Hz. It is also why the blue line droops at the lowest densities, which belong to
# durations near 2 s.
#
# **Explore.** The next figure builds an efficient code with your functions, for a world that you
# choose. Move the peak, and watch the neurons follow it. Then raise the share of durations in the
# bump, and look at the precision *far from* the peak. Last, set the share to 0.


# %%
@figure(
    alt="Left: tuning curves crowd around the chosen peak. Right: the Cramér-Rao bound, as a "
    "percentage of the duration, for the efficient code and for the log code.",
    peak=Slider("Peak (s)", [0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.2]),
    share=Slider("Share in the bump", [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6]),
)
def choose_a_world(peak=0.3, share=0.3):
    durations = np.geomspace(SHORTEST, LONGEST, 200)
    codes = {"log code": log_code(), "efficient code": efficient_code(peaked(GRID, peak, share))}
    rates, relative_bounds = {}, {}
    for name, code in codes.items():
        rates[name], slopes = tuning(code, durations, width=0.05, amplitude=40.0)
        bound = 1 / np.sqrt(fisher_information(rates[name], slopes, 0.5))
        relative_bounds[name] = bound / durations
    plots.chosen_world(durations, rates["efficient code"], relative_bounds)


# %% [markdown]
# There are only 30 neurons, so each one that moves to the peak leaves a gap somewhere else.
#
# With a share of 0 the two lines coincide, and this is the puzzle. If $p(s) \propto 1/s$, then
# $1/\sqrt{J} \propto s$. So **an efficient code in a scale-free world obeys Weber's law** as well.
# We have two explanations of one fact.
#
# ## 4. An experiment to separate them
#
# *Stage 2, the experiment. About 35 minutes.*
#
# We cannot read $J$ from a person, but we can ask questions. On each trial of a **two-interval
# task**, an observer hears two tones and says which lasted longer. (The time that a tone fills is
# called an **interval**.) One has a fixed duration, the **standard**. The other, the
# **comparison**, is a little shorter or longer. One group of observers has first spent a long time
# in the scale-free world, and another in the peaked world.
#
# ### What to expect
#
# Suppose that each interval gives an independent Gaussian estimate with variance $1/J$. The observer
# goes by the difference between the two estimates. Independent variances add, even when you
# subtract the estimates, so the difference has variance $2/J$. A comparison that is longer by
# $\Delta$ seconds is therefore judged longer with probability
#
# $$P(\text{longer}) = \Phi\left(\frac{\Delta}{\sqrt{2/J}}\right).$$
#
# Here $\Phi$ gives the share of a Gaussian that lies below a given number of standard deviations
# from its mean. For example, $\Phi(0) = 0.5$ and $\Phi(1) = 0.841$. In SciPy, $\Phi$ is
# `scipy.special.ndtr`. Its inverse, which turns 0.841 back into 1, is `scipy.special.ndtri`.
#
# The **threshold** is the $\Delta$ at which $P(\text{longer})$ reaches a chosen level. Solve for it.
#
# **Worked example.** With $J = 800$ per s², the difference has variance $2/800 = 0.0025$ s² and an
# SD of 0.05 s. A comparison that is 0.05 s longer is one SD away, so it is judged longer on 84.1%
# of trials. The threshold at the level 0.841 is 0.05 s.
#
# <details><summary>Hint 1</summary>
#
# How many standard deviations does it take to reach `level`? One of the two SciPy functions says.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Turn that number of standard deviations into seconds. Use the SD of the difference, which is
# larger than the SD of one estimate.
#
# </details>


# %%
def predicted_threshold(information: np.ndarray, level: float) -> np.ndarray:
    """The two-interval threshold of an observer who is as precise as Fisher information allows.

    Each interval gives an independent, unbiased Gaussian estimate whose variance equals the
    Cramér-Rao bound at the standard.

    Args:
        information: (standards,) Fisher information about one interval, in 1/s², all positive.
        level: how often the comparison must be judged longer, a fraction between 0.5 and 1.

    Returns:
        (standards,) how much longer than the standard the comparison must be, in seconds.
    """
    sd_of_difference = np.sqrt(2 / information)
    return scipy.special.ndtri(level) * sd_of_difference


# %% [markdown]
# We use the 75% level, which is halfway between guessing and certainty. Since
# $\Phi(0.6745) = 0.75$, that threshold is 0.6745 standard deviations of the difference. The SD of
# the difference is $\sqrt 2$ times that of a single estimate, so the same threshold is 0.954
# standard deviations of a single estimate. Papers differ on this, so always say which you mean.
#
# ### From estimates to choices
#
# Our simulated observers decode each interval by maximum likelihood and pick the larger estimate.
# They decode on a grid, so the two estimates are sometimes equal. The observer then guesses, and is
# expected to say "longer" half the time:
#
# $$P(\text{longer}) = P(\hat s_\text{comparison} > \hat s_\text{standard}) + \tfrac12 P(\hat s_\text{comparison} = \hat s_\text{standard}).$$
#
# A **condition** is one pairing of a standard and a comparison, repeated over many trials.
#
# **Worked example.** In four trials of one condition, the standard is estimated as 0.50, 0.52, 0.48
# and 0.50 s, and the comparison as 0.54, 0.52, 0.50 and 0.46 s. The comparison wins, ties, wins and
# loses. That is 2.5 "longer" answers out of 4, or 0.625.
#
# <details><summary>Hint 1</summary>
#
# Comparing two arrays gives an array of `True` and `False`, which count as 1 and 0 in arithmetic.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Each column is a condition, and you want one number for each column. Which axis must disappear?
#
# </details>


# %%
def choice_probability(standard: np.ndarray, comparison: np.ndarray) -> np.ndarray:
    """How often the comparison is judged longer than the standard, in each condition.

    A trial sets its own two estimates against each other. If they are equal, it counts as half a
    "longer" answer. Estimates that are not equal differ by at least 0.05 ms.

    Args:
        standard: (trials, conditions) estimates of the standard interval, in seconds.
        comparison: (trials, conditions) estimates of the comparison on the same trials.

    Returns:
        (conditions,) fractions from 0 to 1.
    """
    longer = np.mean(comparison > standard, axis=0)
    tied = np.mean(comparison == standard, axis=0)
    return longer + tied / 2


# %% [markdown]
# ## 5. The signature of an efficient code
#
# *Stage 3, the signature. About 45 minutes.*
#
# The **psychometric curve** gives the probability of "longer" against the comparison's relative
# excess, $x = (s_\text{comparison} - s_\text{standard}) / s_\text{standard}$. We model it as
# $\Phi(x/\sigma)$, an S-shaped curve that is steep when $\sigma$ is small. We choose $\sigma$ by
# **least squares**. That is, we take the $\sigma$ that makes this sum smallest, where $P_k$ is the
# measured proportion of "longer" answers in condition $k$:
#
# $$\sum_k \big(P_k - \Phi(x_k/\sigma)\big)^2.$$
#
# The **Weber fraction** is the $x$ at which the fitted curve reaches 75%: the threshold as a
# fraction of the standard. Weber's law says that it is the same at every standard.
#
# There is no formula for the best $\sigma$, so search for it. Trying each value in
# `np.geomspace(0.02, 0.5, 300)` is accurate enough, since neighbouring values differ by about 1%.
# An optimiser from `scipy.optimize` also works, if you give it those bounds. For $\Phi$, use
# `scipy.special.ndtr`: inside a loop it is far faster than `scipy.stats.norm.cdf`.
#
# **Worked example.** The standard is 0.5 s. Comparisons of 0.45 and 0.55 s, for which $x$ is $-0.1$
# and $0.1$, are judged longer on 16% and 84% of trials. Try three values of $\sigma$:
#
# | $\sigma$ | the curve at $x = -0.1$ and $0.1$ | sum of squared differences |
# |---|---|---|
# | 0.05 | 0.023, 0.977 | 0.038 |
# | 0.1 | 0.159, 0.841 | 0.000 |
# | 0.2 | 0.309, 0.691 | 0.044 |
#
# The best is $\sigma = 0.1$. That curve reaches 75% at $x = 0.06745$, which is the Weber fraction.
# Keep at least four significant digits in any constant that you type. The check allows an error of
# 1%, and the gaps in the search can already use half of that.
#
# <details><summary>Hint 1</summary>
#
# There are three jobs: turn the comparisons into excesses, find the best $\sigma$, and turn that
# $\sigma$ into a Weber fraction. Try each one on the worked example.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Build the last column of the table for every $\sigma$ that you try. You want the $\sigma$ that
# gave the smallest sum, and not the sum itself.
#
# </details>
# <details><summary>Hint 3</summary>
#
# At $x = \sigma$ the curve is already at 84%, so $\sigma$ is too large to be the answer. You solved
# the same problem in `predicted_threshold`.
#
# </details>


# %%
def weber_fraction(standard: float, comparisons: np.ndarray, p_longer: np.ndarray) -> float:
    """The 75% threshold of a fitted psychometric curve, as a fraction of the standard.

    The curve is Φ(x / σ), where x is the comparison's excess over the standard as a fraction of
    the standard. Its only free parameter, σ, minimises the sum of squared differences between
    the curve and `p_longer`. The best σ lies between 0.02 and 0.5, so search only there.

    Args:
        standard: the standard duration in seconds.
        comparisons: (conditions,) the comparison durations in seconds, in any order.
        p_longer: (conditions,) how often each was judged longer. Values of 0 and 1 can occur.

    Returns:
        One number: the x at which the fitted curve reaches 0.75, to within 1% of its value.
    """
    excess = (comparisons - standard) / standard

    def curve(x: np.ndarray, sigma: float) -> np.ndarray:
        return scipy.special.ndtr(x / sigma)

    (sigma,), _ = scipy.optimize.curve_fit(curve, excess, p_longer, bounds=(0.02, 0.5))
    return float(sigma * scipy.special.ndtri(0.75))


# %% [markdown]
# The cell below runs the experiment. These observers have broader tuning, lower rates and a shorter
# counting window than before, which brings their precision nearer to a person's. You will call
# `run_task` yourself in section 10. For one standard, it does four things:
#
# 1. It makes 13 comparisons, from 30% shorter than the standard to 30% longer.
# 2. It draws Poisson spike counts for both tones of every trial.
# 3. It decodes each tone's counts into an estimate of its duration.
# 4. It gives those estimates to your `choice_probability`.
#
# It returns two arrays. The star in `weber_fraction(s, *run_task(...))` passes them on as two
# separate arguments.
#
# The decoder considers only durations from 0.1 to 2 s. Outside that range a CDF is flat, so all
# durations there would tie. To save time it also skips those far from the standard.

# %%
STANDARDS = np.array([0.15, 0.25, 0.4, 0.6, 0.8, 1.1, 1.4])  # seconds
EXCESS = np.linspace(-0.3, 0.3, 13)  # each comparison is standard * (1 + excess)
WIDTH, AMPLITUDE, WINDOW = 0.15, 20.0, 0.25
N_TRIALS = 100  # for each comparison


def three_observers():
    return {
        "efficient, scale-free world": efficient_code(scale_free(GRID)),
        "efficient, peaked world": efficient_code(peaked(GRID)),
        "fixed log code": log_code(),
    }


def run_task(code, standard, n_trials, rng):
    """The 13 comparisons for one standard, and how often in n_trials each was judged longer."""
    comparisons = standard * (1 + EXCESS)
    candidates = np.geomspace(max(standard / 1.6, SHORTEST), min(standard * 1.6, LONGEST), 64)
    decode = quick_decoder(tuning(code, candidates, WIDTH, AMPLITUDE)[0], candidates, WINDOW)

    def estimates(durations):
        rates, _ = tuning(code, durations, WIDTH, AMPLITUDE)
        return decode(rng.poisson(WINDOW * rates, (n_trials, len(comparisons), N_NEURONS)))

    return comparisons, np.asarray(
        choice_probability(estimates([standard]), estimates(comparisons))
    )


def measured_fractions(n_trials, rng):
    """Each observer's Weber fraction at every standard."""
    return {
        name: np.array([weber_fraction(s, *run_task(code, s, n_trials, rng)) for s in STANDARDS])
        for name, code in with_progress(three_observers().items(), "Observers")
    }


def expected_thresholds(code, durations):
    """The 75% thresholds, in seconds, that Fisher information predicts for an observer."""
    rates, slopes = tuning(code, durations, WIDTH, AMPLITUDE)
    information = np.asarray(fisher_information(rates, slopes, WINDOW))
    return np.asarray(predicted_threshold(information, 0.75))


# %% [markdown]
# **Predict.** The peaked world's density is 1.4 per second at 0.6 s, and 0.93 per second at 0.25 s.
# How will the efficient observer's Weber fraction at 0.25 s compare with the one at 0.6 s?
#
# - **A.** It will be the same.
#   > That is Weber's law, and it needs a world in which every doubling is equally likely.
# - **B.** It will be about 1.5 times as large.
#   > That is right for the threshold in seconds, which follows $1/p(s)$. But the Weber fraction also divides by the standard.
# - **C (right).** It will be three to four times as large.
#   > The threshold in seconds is 1.5 times as large, and it is divided by a standard that is 2.4 times shorter. Together these give a factor of 3.6.

# %% [markdown]
# The next figure tests that observer at both standards, with 200 trials for each comparison.


# %%
@figure(
    alt="The proportion of trials judged longer against the comparison's excess, with fitted "
    "curves, for standards of 0.25 and 0.6 s. A horizontal line marks the 75% level."
)
def psychometric_curves():
    rng = np.random.default_rng(2)
    code = efficient_code(peaked(GRID))
    choices, fractions = {}, {}
    for standard in (0.25, PEAK):
        comparisons, choices[standard] = run_task(code, standard, 200, rng)
        fractions[standard] = weber_fraction(standard, comparisons, choices[standard])
        print(f"Standard {standard} s: Weber fraction {fractions[standard]:.3f}")
    plots.psychometric(EXCESS, choices, fractions)


# %% [markdown]
# This is one observer at two standards. A steeper curve means finer discrimination, and each dotted
# line drops from the 75% level to the Weber fraction. At the peak of its world, the observer needs
# less than a third of the relative difference that it needs at 0.25 s.
#
# Next we measure all three observers at all seven standards. A measurement means little without its
# **standard error**: the SD that it would have if you repeated the whole experiment many times. The
# function below works that out for a Weber fraction. You may skip its details.


# %%
def weber_standard_error(fractions, n_trials):
    """How far the chance in each proportion of "longer" answers moves the fitted fractions."""
    z = 0.6745 * EXCESS / fractions[:, None]
    sensitivity = scipy.stats.norm.pdf(z) * z / fractions[:, None]  # of the curve to the fraction
    variance = scipy.stats.norm.cdf(z) * scipy.stats.norm.sf(z) / n_trials  # of each proportion
    return np.sqrt(np.sum(sensitivity**2 * variance, axis=1)) / np.sum(sensitivity**2, axis=1)


# %%
@figure(
    alt="Weber fraction against standard duration for three simulated observers, with error bars. "
    "Two share one shallow U near 0.07. The third dips to about 0.03 at 0.6 s and rises above 0.1 "
    "at both ends. Predictions from Fisher information run through the points."
)
def weber_fractions():
    measured = measured_fractions(N_TRIALS, np.random.default_rng(3))
    errors = {name: weber_standard_error(values, N_TRIALS) for name, values in measured.items()}
    durations = np.geomspace(STANDARDS[0], STANDARDS[-1], 100)
    predicted = {
        name: expected_thresholds(code, durations) / durations
        for name, code in three_observers().items()
    }
    print(f"{'standard (s)':28}", *(f"{standard:5.2f}" for standard in STANDARDS))
    for name, fractions in measured.items():
        print(f"{name:28}", *(f"{fraction:.3f}" for fraction in fractions))
    plots.weber_fractions(STANDARDS, measured, errors, durations, predicted, PEAK)


# %% [markdown]
# Each error bar reaches two standard errors each way, so about 19 bars in 20 should cover the true
# value. The fixed log code and the efficient code for the scale-free world are the same code. The
# gaps between their points show you how large sampling noise can be.
#
# Their Weber fraction is roughly constant. The shallow U is not noise: the prediction runs from
# 0.083 down to 0.066 and back up to 0.085, because these tuning curves are broad. Even a duration
# well inside the range would get some help from neurons beyond the ends, and there are none.
#
# The peaked world leaves a clear **signature**, far larger than the error bars. Discrimination is
# much finer near 0.6 s, and it is *worse* at short and long durations.
#
# ## 6. Can the data identify the model?
#
# *Stage 4, the model. About 65 minutes.*
#
# A model is **identifiable** if data can tell it from its rivals. Let one number, the exponent
# $\alpha$, say how strongly a code follows its world: $J \propto p^\alpha$. Thresholds are
# proportional to $1/\sqrt J$, so they follow a power law. Taking logarithms makes it a straight line:
#
# $$\Delta = c\,p^{-\alpha/2}, \qquad \ln \Delta = \ln c - \frac{\alpha}{2} \ln p.$$
#
# The scale $c$ absorbs the number of neurons, their rates and the window. Maximising information
# gives $\alpha = 2$. Other goals give other exponents: the warp that minimises squared error has
# slope proportional to $p^{1/3}$, which gives $\alpha = 2/3$ (Wang and colleagues, 2016).
#
# **Worked example.** At densities of 1 and 4 per second, the thresholds are 0.08 and 0.04 s. Then
# $\ln p$ rises by 1.386 while $\ln \Delta$ falls by 0.693, so the line has a slope of $-0.5$, and
# $\alpha = 1$. Where $p = 1$ the threshold is $c$ itself, so $c = 0.08$. With more than two points
# no line passes through them all, and you take the least-squares line: the one with the smallest
# sum of squared vertical distances from the points.
#
# <details><summary>Hint 1</summary>
#
# `np.polyfit(horizontal, vertical, 1)` fits a straight line, and returns its slope and then its
# intercept. Decide first what goes on the horizontal axis and what goes on the vertical one.
#
# </details>
# <details><summary>Hint 2</summary>
#
# The fit gives a slope and an intercept, and neither is what you must return. Find each of them in
# the right-hand equation above, and solve for $\alpha$ and $c$.
#
# </details>


# %%
def fit_exponent(density: np.ndarray, thresholds: np.ndarray) -> tuple[float, float]:
    """Fit the power law Δ = c p^(-α/2), by least squares on the logarithm of the threshold Δ.

    Args:
        density: (standards,) the density p at each standard, per second. All are positive, and
            at least two differ. Use them as they are: they need not add up to 1.
        thresholds: (standards,) the threshold Δ at each standard, in seconds, all positive.

    Returns:
        (alpha, c): the exponent α, which may have either sign, and the scale c.
    """
    slope, intercept = np.polyfit(np.log(density), np.log(thresholds), 1)
    return float(-2 * slope), float(np.exp(intercept))


# %% [markdown]
# Another approach is to let the two explanations, or **accounts**, compete. Each predicts a shape
# $g$ for the thresholds. The efficient account says $g = 1/p(s)$, which is the power law with
# $\alpha = 2$. The fixed account says $g = s$, which is Weber's law. Neither says how good the
# observer is overall, so give each the scale $c$ that suits it best. At standard $k$, the account
# then **misses** by $\ln \Delta_k - \ln (c\,g_k)$. Its **error** is the root mean square (RMS) of
# those misses:
#
# $$\text{error} = \sqrt{\text{mean over } k \text{ of } \big(\ln \Delta_k - \ln (c\,g_k)\big)^2}.$$
#
# An error of 0.1 is a typical miss of about 10%. Your function must find the best $c$ for itself.
# There is a simple formula for it, so you need not search.
#
# **Worked example.** The thresholds are 0.02 and 0.16 s, and the shape is 1 and 2. With $c = 0.02$
# the misses in log units are 0 and 1.386, and the error is 0.980. With $c = 0.04$ they are $-0.693$
# and $0.693$, and the error is 0.693. No other $c$ does better.
#
# <details><summary>Hint 1</summary>
#
# The logarithm of a product is a sum. So changing $c$ shifts every miss by the same amount.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Which single number is closest, in squared distance, to a whole set of numbers? Look at what the
# two misses add up to at the best $c$ in the example.
#
# </details>


# %%
def log_rms_error(thresholds: np.ndarray, shape: np.ndarray) -> float:
    """How far thresholds lie from a predicted shape, once its overall scale is chosen freely.

    Args:
        thresholds: (standards,) measured thresholds in seconds, all positive.
        shape: (standards,) predicted thresholds up to one unknown factor, all positive.

    Returns:
        The root mean square difference between the natural logarithms of the thresholds and of
        the scaled shape, for the factor that makes it smallest. The mean is over all standards,
        with no correction for degrees of freedom.
    """
    log_ratio = np.log(thresholds / shape)
    residuals = log_ratio - log_ratio.mean()
    return float(np.sqrt(np.mean(residuals**2)))


# %%
def judge(fractions, world):
    """Set one observer's thresholds against a world: the power law, and each account's error."""
    density, thresholds = world(STANDARDS), fractions * STANDARDS
    alpha, scale = fit_exponent(density, thresholds)
    errors = {
        "efficient account": log_rms_error(thresholds, 1 / density),
        "fixed account": log_rms_error(thresholds, STANDARDS),
    }
    return {"density": density, "thresholds": thresholds, "fit": (alpha, scale), "errors": errors}


# %% [markdown]
# We know the truth about our simulated observers, so we can test the analysis itself. In each world
# we test two of them: the **efficient observer**, who has that world's efficient code, and the
# **fixed observer**, who keeps the log code.

# %% [markdown]
# **Predict.** The fixed observer lives in the peaked world, and adapts to nothing. Which exponent
# will the fit give it?
#
# - **A.** One close to 0.
#   > This is the natural guess, since its code ignores the density. The fit disagrees.
# - **B.** One close to 1.
#   > That would be halfway to an efficient code. The fit gives it even more.
# - **C (right).** One above 1.5.
#   > It is near 1.7, which looks much like an efficient code. Written question 1 asks you why.

# %% [markdown]
# The top row of the next figure shows the fitted lines, and the bottom row shows the errors.


# %%
@figure(
    alt="Four panels. The top two show threshold against density on logarithmic axes, with a "
    "fitted line for the efficient and the fixed observer in each world. The bottom two show each "
    "account's error as bars."
)
def exponent_and_errors():
    measured = measured_fractions(N_TRIALS, np.random.default_rng(3))  # the same data as above
    results = {}
    for name, world in {"scale-free": scale_free, "peaked": peaked}.items():
        results[name] = {
            "efficient observer": judge(measured[f"efficient, {name} world"], world),
            "fixed observer": judge(measured["fixed log code"], world),
        }
        for observer, result in results[name].items():
            errors = ", ".join(f"{key} {value:.2f}" for key, value in result["errors"].items())
            print(f"{name} world, {observer}: alpha {result['fit'][0]:.2f}; error of {errors}")
    plots.exponents(results)


# %% [markdown]
# In the scale-free world (left) both observers give an exponent near 2, and the two accounts have
# exactly the same error. No amount of data from that world could separate them.
#
# Now look at the peaked world (right). The fixed observer has adapted to nothing, yet its exponent
# is still far above 0. The errors do much better: for each observer, the account that generated the
# data wins clearly. (Even the winner's error is not 0, because of sampling noise and the ends of
# the range.) Simulating from each model and checking that your analysis finds it is called **model
# recovery**. Do it before you test a single person.
#
# People may also adapt only in part. The next figure builds codes for blends of the two worlds,
# from 0% peaked (the log code) to 100%. It uses predicted thresholds, so there is no sampling noise.


# %%
def partly_adapted_code(adaptation):
    """The code of an observer who has gone this fraction of the way to the peaked world."""
    return efficient_code((1 - adaptation) * scale_free(GRID) + adaptation * peaked(GRID))


# %%
@figure(
    alt="Left: as adaptation goes from none to complete, the fitted exponent rises only from "
    "about 1.66 to 2.14. Right: the ratio of adapted to unadapted thresholds is flat at 1 with "
    "no adaptation, and with more adaptation develops a deep dip at 0.6 s with raised sides."
)
def partial_adaptation():
    shares = np.linspace(0, 1, 11)
    unadapted = expected_thresholds(log_code(), STANDARDS)
    exponents, ratios = [], {}
    for share in shares:
        thresholds = expected_thresholds(partly_adapted_code(share), STANDARDS)
        exponents.append(fit_exponent(peaked(STANDARDS), thresholds)[0])
        if share in (0, 0.5, 1):
            ratios[share] = thresholds / unadapted
            print(f"{share:4.0%} adapted: alpha {exponents[-1]:.2f}")
    plots.partial_adaptation(shares, exponents, STANDARDS, ratios)


# %% [markdown]
# On the left, going from no adaptation to full adaptation moves the exponent by only about 0.5. (It
# overshoots 2 because of the ends of the range.) On the right, each threshold is divided by that of
# an observer who has not adapted, so a point below 1 is a gain and a point above 1 is a loss. Here
# even half adaptation is plain to see.
#
# ### Written question 1 (3 points)
#
# A colleague exposes people to the peaked world, fits $\alpha = 1.8$, and concludes that their code
# has become "90% efficient". Explain why an observer who never adapts gets an exponent so far from
# 0. Then propose a change to the world or to the standards that would make $\alpha$ itself a good
# test, and say what the fixed log code would give in your design.

# %% [markdown]
# **Model answer.** The fixed observer's thresholds grow in proportion to $s$. The peaked world is still 70% scale-free, so
# its density mostly falls as $s$ grows: at our standards, $\ln p$ and $\ln s$ have a correlation of -0.84.
# The regression credits the density with what is really an effect of duration, and gives $\alpha$ near
# 1.66 with no adaptation at all. The scale does not run from 0 to 2, so 1.8 is not "90%". It is near what
# a quarter of full adaptation predicts, and sampling noise alone can carry a fixed observer that far.
#
# To repair the test, make $\ln p$ uncorrelated with $\ln s$ across the standards. For example, use a world
# whose density per second is a bump that is symmetric in $\ln s$, with standards placed symmetrically
# around it. The fixed log code then gives $\alpha$ near 0, while the efficient code still gives about 2.
# A world whose density rises with duration also works: there the fixed code gives a negative $\alpha$.
#
# **Rubric.**
#
# - 1 point: the fixed code's thresholds follow duration, and density is (negatively) correlated with
#   duration in this world, so the fit confounds the two.
# - 1 point: a world or a set of standards that removes or reverses that correlation. More trials alone
#   earn nothing.
# - 1 point: the right prediction for the fixed code in that design (near 0 if the correlation is removed,
#   negative if it is reversed).

# %% [markdown]
# ## 7. Could neurons learn the code?
#
# *Stage 5, the implementation. About 40 minutes.*
#
# Nobody hands the brain a density. But even spacing in $u$ just means that the neurons sit at
# evenly spaced **quantiles** of the stimuli. The 0.25 quantile, for example, is the value that a
# quarter of all stimuli fall below. A neuron can find a quantile by itself.
#
# Give neuron $i$ a position $m_i$, which is the stimulus that it prefers, and a target share $q_i$
# between 0 and 1. The neuron aims to have that share of all stimuli fall below it. After each
# stimulus $s$, replace the position as follows:
#
# $$m_i \leftarrow m_i + \eta\,\big(q_i - [s < m_i]\big).$$
#
# The **learning rate** $\eta$ ("eta") sets the size of the steps. The bracket $[s < m_i]$ is 1 if
# the stimulus fell below the neuron's current position, and 0 otherwise. This is mathematical
# notation: in Python, square brackets would make a list.
#
# **Worked example.** A neuron starts at 0.5, with $q_i = 0.25$ and $\eta = 0.1$. The first stimulus,
# 0.9, is above it, so it moves by $0.1 \times (0.25 - 0)$, to 0.525. The second, 0.51, is now below
# it, so it moves by $0.1 \times (0.25 - 1)$, to 0.45.
#
# A step down is three times as large as a step up. The steps therefore cancel where stimuli fall
# below the neuron a third as often as above it, which is at the 0.25 quantile. The rule is
# **local**: a neuron needs no memory of past stimuli and no news of its neighbours.
#
# <details><summary>Hint 1</summary>
#
# You need a loop over the samples, because each step starts from where the last one ended. In the
# example, 0.51 is above the starting position but below the current one.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Giving an array a second name does not copy it. Work on a copy of `start`, and make sure that the
# copy can hold fractions.
#
# </details>


# %%
def learn_quantiles(
    samples: np.ndarray, start: np.ndarray, targets: np.ndarray, rate: float
) -> np.ndarray:
    """Move each neuron's position by the local quantile rule, once for each sample, in order.

    Samples and positions are on the same axis already, so take no logarithm. Neurons learn
    independently, and may pass one another. You may assume that no sample equals a position.

    Args:
        samples: (samples,) the stimuli s, in the order they arrive.
        start: (neurons,) each neuron's position m before the first sample. Leave it unchanged.
        targets: (neurons,) each neuron's target quantile q, a fraction between 0 and 1.
        rate: the learning rate η, the same for every sample.

    Returns:
        (neurons,) the positions after the last sample, in the order of `start`.
    """
    positions = np.array(start, dtype=float)
    for sample in samples:
        positions += rate * (targets - (sample < positions))
    return positions


# %% [markdown]
# We start the neurons at the quantiles of the scale-free world, then show them 30,000 durations
# from the peaked world. Positions and stimuli are both in log duration, so that a step is the same
# *relative* change for every neuron. We try two constant learning rates, and one that decays
# (shrinks as more stimuli are seen).

# %%
TARGETS = np.linspace(0.5, N_NEURONS - 0.5, N_NEURONS) / N_NEURONS
N_STIMULI, BLOCK = 30_000, 100
SCHEDULES = {
    "0.01": lambda seen: 0.01,
    "0.001": lambda seen: 0.001,
    "0.01, decaying": lambda seen: 0.01 / (1 + seen / 500),
}


def log_quantiles(world, shares):
    """The log durations below which these shares of a world's durations fall."""
    return np.interp(shares, cdf_warp(world(GRID), GRID), np.log(GRID))


def migrate(stream, schedule):
    """Every neuron's position at the start, and after each block of stimuli."""
    history = [log_quantiles(scale_free, TARGETS)]
    for seen in range(0, len(stream), BLOCK):
        block = stream[seen : seen + BLOCK]
        history.append(
            np.array(learn_quantiles(block, history[-1].copy(), TARGETS, schedule(seen)))
        )
    return np.array(history)


# %%
@figure(
    alt="Left: preferred durations start evenly spaced on a logarithmic axis and bunch around "
    "0.6 s within about a thousand stimuli. Middle: the final positions lie along the diagonal "
    "against their targets, unlike the starting ones. Right: the largest error falls fast and "
    "levels off for the high learning rate. It falls slowly but further for the low one, and "
    "both fast and far for the decaying one."
)
def learning_the_code():
    rng = np.random.default_rng(4)
    stream = log_quantiles(peaked, rng.random(N_STIMULI))  # durations drawn from the peaked world
    goal = log_quantiles(peaked, TARGETS)
    histories = {name: migrate(stream, schedule) for name, schedule in SCHEDULES.items()}
    errors = {name: np.abs(history - goal).max(axis=1) for name, history in histories.items()}
    print(f"Largest error before learning: {errors['0.01'][0]:.3f} log units")
    for name, error in errors.items():
        print(f"After learning with η = {name}: {error[-1]:.3f}")
    seen = np.arange(0, N_STIMULI + 1, BLOCK)
    plots.learning(seen, np.exp(histories["0.01"]), np.exp(goal), errors)


# %% [markdown]
# The first two panels use $\eta = 0.01$. On the left, each line is one neuron, and the lines gather
# around 0.6 s within about a thousand stimuli. In the middle, the final positions lie close to the
# new quantiles.
#
# On the right is the distance of the worst-placed neuron from its quantile. At a constant learning
# rate it never reaches 0, since every stimulus moves every neuron. This endless wandering is called
# **jitter**. A rate of 0.01 learns fast and jitters a lot, while 0.001 learns slowly and jitters
# little. For the neurons to settle, the learning rate must shrink over time, though not too fast
# (Robbins and Monro, 1951).
#
# **Explore.** The next figure runs your rule on 3,000 stimuli, and the grey lines are the targets.
# Find a learning rate at which the neurons have not arrived by the end, and one at which they
# wander so much that they run into one another.


# %%
@figure(
    alt="The preferred durations of every third neuron over 3,000 stimuli, each moving from its "
    "starting place towards a horizontal line that marks its target.",
    learning_rate=Slider("Learning rate", [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3]),
)
def choose_a_learning_rate(learning_rate=0.003):
    stream = log_quantiles(peaked, np.random.default_rng(4).random(3000))
    history = migrate(stream, lambda seen: learning_rate)
    goal = log_quantiles(peaked, TARGETS)
    plots.migration(BLOCK * np.arange(len(history)), np.exp(history), np.exp(goal), learning_rate)


# %% [markdown]
# Two cautions apply. The rule learns only the centres, and an efficient code also needs the widths
# to follow. And it shows that such a code *could* be learned locally, not that timing circuits do
# so. To find out, you would track neurons' preferred durations during an animal's **exposure**, the
# time that it spends in the new world. Or you would block synaptic plasticity and ask whether
# thresholds still change.
#
# ### Written question 2 (2 points)
#
# The decaying learning rate is both quick at first and steady later. Why might an animal still be
# better off with a constant one? Describe what each kind of learner would do if the peak moved to
# 1.2 s after these 30,000 stimuli, and say what in the animal's world should decide the size of a
# constant learning rate.

# %% [markdown]
# **Model answer.** Real worlds change. After 30,000 stimuli the decaying rate is 61 times smaller than it began, and still
# shrinking. If the peak moved to 1.2 s, that learner would creep towards the new quantiles over a very
# long time, and keep a code for a world that has gone. The learner with a constant rate of 0.01 would move
# within a few thousand stimuli, just as it did the first time. It pays for this with jitter that never ends.
#
# The best constant rate balances the two errors. A world that changes often calls for a large rate, to cut
# the lag. A stable world calls for a small one, to cut the jitter.
#
# **Rubric.**
#
# - 1 point: the constant rate follows the change as fast as before, and the decayed rate is very slow to.
# - 1 point: the rate should grow with how quickly the world changes, since it trades lag against jitter.
#   Naming the trade without tying it to the world earns nothing.

# %% [markdown]
# ## 8. Towards the peak, or away from it? (advanced) <!-- optional: bias -->
#
# *Stage 6, a new prediction. About 65 minutes.*
#
# So far the observer has only compared durations. Now ask it to report one, as a person might by
# holding down a key for as long as a tone lasted. Its **bias** is its average report minus the true
# duration. We call a bias towards the peak **attraction**, and one away from it **repulsion**.
#
# Recall Bayes' rule from lesson 2. The **likelihood** says how well each duration explains the
# spikes. The **prior** says how common each duration is, and here it is the world's density. Their
# product, scaled to add up to 1, is the **posterior**. Multiplying by the prior pulls the posterior
# towards common values, and people who reproduce intervals do show such a pull (Jazayeri and
# Shadlen, 2010). But an efficient code also changes the shape of the likelihood.
#
# **Explore.** The right panel shows the likelihood on a typical trial, on which every neuron fires
# its average count. Compare the two shaded halves of the efficient code's curve at 0.8 s. Then
# guess which half will be wider at 0.45 s and at 0.6 s, and move the slider to see.


# %%
@figure(
    alt="Left: equal steps up and down the warp of the peaked world map back to unequal steps in "
    "duration. Right: on a logarithmic axis the log code's likelihood is symmetric, while the "
    "efficient code's has a long tail on the side away from the peak.",
    duration=Slider("True duration (s)", [0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9]),
)
def skewed_likelihood(duration=0.8):
    candidates = np.geomspace(duration / 1.4, duration * 1.4, 81)  # the middle one is the truth
    codes = {"log code": log_code(), "efficient code": efficient_code(peaked(GRID))}
    likelihoods = {}
    for name, code in codes.items():
        rates, _ = tuning(code, candidates, WIDTH, AMPLITUDE)
        evidence = quick_log_likelihood(rates, WINDOW)(WINDOW * rates[40])
        likelihoods[name] = np.exp(evidence - evidence[40])
    warp, _ = codes["efficient code"]
    plots.skewed_likelihood(GRID, warp, duration, candidates, likelihoods, PEAK)


# %% [markdown]
# The neurons are evenly spaced along $u$, so their uncertainty is the same in both directions along
# $u$. The left panel carries two equal steps in $u$ back to durations. Towards the peak the warp is
# steep, so a step covers few durations. Away from the peak it is shallow, and the same step covers
# many. The likelihood is therefore **skewed**, with a long tail on the side away from the peak.
#
# So there are two forces. The prior pulls towards the peak, and the tail pushes away from it (Wei and
# Stocker, 2015). Which one wins depends on the **estimator**: the rule that turns a posterior
# $P(s_k \mid \text{counts})$ over candidate durations $s_k$ into one report. Each of these three is
# the best rule for a different cost of being wrong:
#
# | estimator | definition | what it minimises |
# |---|---|---|
# | mean | $\sum_k s_k\,P(s_k \mid \text{counts})$ | expected squared error |
# | median | the first $s_k$ at which the cumulative probability reaches $1/2$ | expected absolute error |
# | mode, or maximum a posteriori (MAP) | the most probable $s_k$ | the chance of any error at all |
#
# **Worked example.** The durations 0.7, 0.8, 0.9 and 1.2 s have probabilities 0.4, 0.3, 0.2 and 0.1.
# The mode is 0.7 s. The cumulative probabilities are 0.4, 0.7, 0.9 and 1, so the median is 0.8 s.
# The mean is $0.28 + 0.24 + 0.18 + 0.12 = 0.82$ s.
#
# <details><summary>Hint 1</summary>
#
# Each row is one trial. Solve the problem for one row first, and then repeat it for every row.
#
# </details>
# <details><summary>Hint 2</summary>
#
# For the median, keep a running total along the row. A total of exactly 0.5 is enough.
#
# </details>
# <details><summary>Hint 3</summary>
#
# For the median and the mode you will find a place in the row. The answer is the duration that
# belongs to that place.
#
# </details>


# %%
def posterior_mean(probabilities: np.ndarray, stimuli: np.ndarray) -> np.ndarray:
    """The expected stimulus under each trial's posterior.

    Args:
        probabilities: (trials, stimuli) posterior probabilities. Each row adds up to 1.
        stimuli: (stimuli,) increasing durations in seconds, not always evenly spaced.

    Returns:
        (trials,) estimates in seconds. They may fall between the values in `stimuli`.
    """
    return probabilities @ stimuli


# %%
def posterior_median(probabilities: np.ndarray, stimuli: np.ndarray) -> np.ndarray:
    """The middle of each trial's posterior.

    This is the shortest stimulus s for which the probability of "s or shorter" is at least 0.5.

    Args:
        probabilities: (trials, stimuli) posterior probabilities. Each row adds up to 1.
        stimuli: (stimuli,) increasing durations in seconds, not always evenly spaced.

    Returns:
        (trials,) values from `stimuli`, in seconds. Do not interpolate between them.
    """
    under_half = np.cumsum(probabilities, axis=1) < 0.5
    return stimuli[under_half.sum(axis=1)]


# %%
def posterior_mode(probabilities: np.ndarray, stimuli: np.ndarray) -> np.ndarray:
    """The most probable stimulus on each trial, also called the MAP estimate.

    Args:
        probabilities: (trials, stimuli) posterior probabilities. Each row adds up to 1.
        stimuli: (stimuli,) increasing durations in seconds.

    Returns:
        (trials,) values from `stimuli`, in seconds. If several tie, any one of them will do.
    """
    return stimuli[probabilities.argmax(axis=1)]


# %% [markdown]
# We will measure the bias of three observers:
#
# - The **efficient** observer has the peaked world's code and the peaked world's prior.
# - The **log code** observer has the same prior, but its neurons have not moved.
# - The **control** has the log code and the scale-free prior. It knows nothing of any peak, so
#   whatever bias it shows cannot be due to the peak.
#
# **How the simulation works (optional reading, but run the cell).** The biases are far smaller than
# the scatter from trial to trial. To see them without a huge simulation, we use *stratified* random
# numbers: within a batch of trials, each neuron's counts cover its Poisson distribution evenly, in a
# shuffled order. The differences between ten independent batches give the standard errors.

# %%
REPORTS = np.linspace(SHORTEST, LONGEST, 96)  # evenly spaced, so the mode is per second
PROBED = np.array([0.36, 0.42, 0.48, 0.54, 0.6, 0.68, 0.76, 0.85])
N_BATCHES, BATCH_SIZE = 10, 80


def stratified_counts(code, duration, external_sd, rng):
    """Spike counts for every trial of every batch, with one batch after another."""
    shape = (1 + N_NEURONS, N_BATCHES, BATCH_SIZE)  # the stimulus first, then each neuron
    steps = (np.arange(BATCH_SIZE) + rng.random(shape)) / BATCH_SIZE
    levels = rng.permuted(steps, axis=2).reshape(1 + N_NEURONS, -1).T
    arriving = duration * np.exp(external_sd * scipy.stats.norm.ppf(levels[:, 0]))
    rates, _ = tuning(code, arriving, WIDTH, AMPLITUDE)
    return scipy.stats.poisson.ppf(levels[:, 1:], WINDOW * rates)


def measured_biases(code, world, estimators, durations, external_sd=0.0, seed=5):
    """For each estimator, a (batches, durations) table of biases in seconds."""
    rng = np.random.default_rng(seed)  # every observer meets the same stimuli
    log_likelihood = quick_log_likelihood(tuning(code, REPORTS, WIDTH, AMPLITUDE)[0], WINDOW)
    prior = world(REPORTS) / world(REPORTS).sum()
    biases = np.zeros((len(estimators), N_BATCHES, len(durations)))
    for column, duration in enumerate(durations):
        evidence = log_likelihood(stratified_counts(code, duration, external_sd, rng))
        if external_sd:  # average the likelihood over the durations that could have arrived
            edges = np.r_[0, (REPORTS[1:] + REPORTS[:-1]) / 2, np.inf]
            below = scipy.stats.lognorm.cdf(edges[:, None], external_sd, scale=REPORTS)
            evidence = np.log(np.exp(evidence) @ np.diff(below, axis=0))
        beliefs = np.asarray(posterior(evidence, prior))
        for table, estimator in zip(biases, estimators, strict=True):
            reports = np.reshape(estimator(beliefs, REPORTS), (N_BATCHES, BATCH_SIZE))
            table[:, column] = reports.mean(axis=1) - duration
    return biases


def print_biases(durations, biases):
    print(f"{'bias (ms) at':28}", *(f"{duration:5.2f}" for duration in durations), "s")
    for name, batches in biases.items():
        print(f"{name:28}", *(f"{1000 * bias:+5.1f}" for bias in batches.mean(axis=0)))


# %% [markdown]
# **Predict.** The efficient observer reads the same posterior in three ways. Which estimator will be
# pushed furthest away from the peak?
#
# - **A (right).** The mean.
#   > A duration far out in the tail moves the mean in proportion to its distance.
# - **B.** The median.
#   > The median feels how much probability is in the tail, but not how far out it lies.
# - **C.** The mode.
#   > The mode is the top of the posterior. It ignores the tail, and feels only the prior.

# %% [markdown]
# In the next figure, a point in a shaded region shows attraction.


# %%
@figure(
    alt="Bias against true duration, with error bars, and with shading where a bias points towards "
    "the 0.6 s peak. Left: the efficient observer's three estimators. Right: the posterior mean "
    "of the efficient observer, the log code observer and the control."
)
def attraction_and_repulsion():
    estimators = [posterior_mean, posterior_median, posterior_mode]
    tables = measured_biases(efficient_code(peaked(GRID)), peaked, estimators, PROBED)
    biases = dict(zip(["mean", "median", "mode"], tables, strict=True))
    others = {"mean, log code": peaked, "mean, control": scale_free}
    for name, world in with_progress(others.items(), "Other observers"):
        (biases[name],) = measured_biases(log_code(), world, [posterior_mean], PROBED)
    print_biases(PROBED, biases)
    plots.biases(PROBED, biases, PEAK)


# %% [markdown]
# Look at the short flank, from 0.42 to 0.48 s, and at the long flank, from 0.76 to 0.85 s. On the
# left, the efficient observer's mean is repelled from the peak. The median is repelled less. The
# mode ignores the long tail, and is weakly attracted. These three come from the very same spikes
# and the same prior. On the short side the biases are only a few milliseconds, so read them from
# the printed table.
#
# On the right, the log code's likelihood is not skewed away from the peak, so the prior wins and
# the mean is attracted. And the control is not at 0: it reports every duration a few milliseconds
# too long. Its uncertainty is symmetric in ratios, and a ratio upwards covers more seconds than the
# same ratio downwards. Twice 0.6 s is 0.6 s away, but half of it is only 0.3 s away. **The effect
# of the peak is the gap between an observer and the control**, and not the gap between an observer
# and 0. Here the efficient mean lies below the control on the short flank and above it on the long
# one, so the repulsion is real.
#
# ### Noise in the stimulus
#
# Now add **external noise**, which changes the duration itself by a random amount on each trial,
# before the tuned neurons respond to it. We give its size as an SD in $\ln s$. The observer knows
# about this noise and allows for it, and so does the control.

# %% [markdown]
# **Predict.** The external noise is strong, with an SD of 0.2. Measured against the control, what
# will the efficient observer's mean show?
#
# - **A.** Stronger repulsion on both flanks.
#   > More noise does widen the likelihood. But this noise comes before the warp, so it adds no skew.
# - **B.** Attraction on the short flank and repulsion on the long one.
#   > The raw biases do look like this, because all of them are upwards. The control changes that.
# - **C (right).** Attraction on both flanks.
#   > The noise widens the likelihood equally in both directions of log duration. That hides the skew, and a wide likelihood gives the prior more say.

# %% [markdown]
# The next figure runs the efficient observer and the control at three levels of noise.


# %%
@figure(
    alt="Left: the biases of the efficient observer and of the control under strong external "
    "noise. Right: the difference between those two observers at three levels of noise, with "
    "error bars, and with shading where it points towards the peak."
)
def external_noise():
    durations, efficient = np.array([0.42, 0.48, 0.6, 0.76, 0.85]), efficient_code(peaked(GRID))
    differences = {}
    for noise in with_progress([0.0, 0.05, 0.2], "Noise levels"):
        (observer,) = measured_biases(efficient, peaked, [posterior_mean], durations, noise)
        (control,) = measured_biases(log_code(), scale_free, [posterior_mean], durations, noise)
        differences[f"noise {noise:g}"] = observer - control
    strongest = {"efficient": observer, "control": control}
    print_biases(durations, {f"{name}, noise 0.2": bias for name, bias in strongest.items()})
    print_biases(durations, {f"minus control, {name}": bias for name, bias in differences.items()})
    plots.external_noise(durations, strongest, differences, PEAK)


# %% [markdown]
# The left panel shows why the control matters. At 0.76 and 0.85 s the efficient observer's bias is
# only a few milliseconds, and you might conclude that the peak has almost no effect there. But the
# control, with no peak at all, reports these durations about 40 ms too long. The peak has pulled the
# efficient observer's reports down by nearly that much.
#
# The right panel subtracts the control. With no external noise there is repulsion on both flanks.
# Noise with an SD of 0.05 removes much of it. At 0.2 there is strong **attraction on both flanks**:
# 10 to 20 ms upwards on the short one, and 30 to 40 ms downwards on the long one. (The curves are a
# little below 0 at the peak itself. An observer who knows the peak is more certain there than the
# control is, so it has less of the control's upward bias.)
#
# ## 9. What would prove the model wrong?
#
# *Stage 6, failure. About 25 minutes.*
#
# A model earns trust by risking failure. Here is what this one risks, for observers who behave like
# our simulated ones.
#
# | prediction | measure | evidence against |
# |---|---|---|
# | With full adaptation, thresholds follow $1/p(s)$. | The error of each account, as in section 6. | Another shape fits clearly better. The code may have adapted only in part, or may serve a goal other than information. |
# | Finer discrimination at the peak is paid for elsewhere. | Thresholds far from the peak, before and after the exposure. | Every threshold falls, as it could from practice alone. |
# | The change builds up with experience. | Thresholds after short and long exposures. | The whole change appears at once. That suggests a shift of attention, and not neurons that slowly move. |
#
# ### Written question 3 (3 points) <!-- optional: bias -->
#
# The table has no row for bias, and a laboratory sets out to add one. Its tones have exact
# durations, with no noise added. It trains people until they report the posterior mean, and it
# subtracts the biases of a control group from the scale-free world. It finds attraction on both
# flanks, and concludes that the code for duration is not efficient.
#
# 1. Think through what has to happen in a real brain between the start of a tone and the response
#    of a neuron that is tuned to its duration. What has our simulation left out that could produce
#    this result even with an efficient code?
# 2. The laboratory now measures Weber fractions in both groups. Suppose that your answer to part 1
#    is right. How will they differ from those in section 5 if the code is efficient, and how if it
#    is the fixed log code?
# 3. Describe a set of Weber fractions that *would* count against efficient coding, and say why your
#    answer to part 1 could not explain it away.
#
# Write two or three sentences for each part.

# %% [markdown]
# **Model answer.** 1. A tone has no duration until something has timed it. Our neurons were handed the exact value, but real
#    ones must get it from a clock, and the clock is noisy. So is the detection of the tone's start and end.
#    Noise that enters before the tuning curves acts just as external noise does, and the laboratory cannot
#    remove it. If it is strong enough, an efficient code gives attraction on both flanks.
# 2. The clock's variance adds to the code's, so every Weber fraction rises. The smallest ones rise most, so
#    an efficient code's dip at 0.6 s becomes shallower, but the peaked group still does better there than the
#    scale-free group, and worse far away. With a fixed log code, both groups rise alike and stay equal at every
#    standard.
# 3. A reliable difference between the groups that has the wrong shape: the peaked group is worse at 0.6 s, or
#    gains no more there than elsewhere. The same clock noise is added to both groups, so it can shrink a
#    difference but cannot reverse it or move it. Two equal groups also count against the model, and more
#    strongly the tighter the error bars are, because an efficient code always leaves some dip. That result is
#    less final, since a clock far noisier than the tuned neurons would make the dip too small to see.
#
# **Rubric.**
#
# - 1 point: noise inside the observer that comes before the tuned neurons (a clock, or detecting the tone's
#   edges), and so acts as external noise. Poisson spiking and the choice of estimator earn nothing.
# - 1 point: all the fractions rise; an efficient code keeps a shallower dip at the peak relative to the
#   scale-free group, and a fixed code gives two equal groups.
# - 1 point: a result that compares the groups (no advantage at the peak in precise data, or a difference of the
#   wrong sign or shape), with the reason that noise shared by both groups can only shrink the dip. A result
#   about bias earns nothing.

# %% [markdown]
# ## 10. Plan a study of your own
#
# *Stage 6, your own test. About 40 minutes.*
#
# Our simulated observers each gave 9,100 trials (7 standards, 13 comparisons and 100 repeats), and
# all had equally good neurons. Real volunteers tire, some are better than others at every duration,
# and they may adapt only in part. Before you recruit any, use simulation to find out whether a
# small study could work. These tools are ready:
#
# | call | what it gives |
# |---|---|
# | `rng = np.random.default_rng(0)` | the random numbers that `run_task` needs |
# | `partly_adapted_code(0.5)` | the code of a half-adapted observer; 0 gives the fixed log code |
# | `comparisons, p_longer = run_task(code, standard, n_trials, rng)` | 13 comparisons, and the proportion of "longer" answers to each, from `13 * n_trials` trials |
# | `weber_fraction(standard, comparisons, p_longer)` | your own fit to those answers |
# | `for volunteer in with_progress(range(30), "Volunteers"):` | a loop that shows how far it has got |
# | `plt.plot`, `plt.hist`, `plt.xlabel`, `plt.legend` | Matplotlib's drawing functions |
#
# ### Written question 4 (4 points)
#
# Each volunteer can give you at most 260 trials, after living in the peaked world. Design a test
# that says whether one volunteer is half adapted or has the fixed log code.
#
# Choose the standards, and one number to compute from each volunteer's results. That number should
# not change if a volunteer is simply twice as precise at every duration. Simulate at least 30
# volunteers of each kind, and draw one labelled figure that shows how well your number separates
# them. Then, in a few sentences, explain your choices, give your rule for calling a volunteer
# adapted, and say how often that rule is right.
#
# <details><summary>Hint 1</summary>
#
# The budget pays for two standards with `n_trials=10`, or four with `n_trials=5`. Look back at the
# figure of partial adaptation. Where do the two kinds of volunteer differ most, in each direction?
#
# </details>
# <details><summary>Hint 2</summary>
#
# First write a function that simulates one volunteer and returns your number. Then call it in a
# loop. Make `rng` once, outside that loop, or all your volunteers will be identical.
#
# </details>
# <details><summary>Hint 3</summary>
#
# Draw a histogram of your number for each kind of volunteer, on the same axes. A rule can be as
# simple as a cut-off between the two. Count the volunteers who fall on the correct side of it.
#
# </details>

# %%
from spikekit import figure


@figure(alt="Two histograms of the ratio of Weber fractions at 0.6 and 0.25 s. Half-adapted volunteers gather near 0.5 and fixed ones near 1, with some overlap around the cut-off of 0.7.")
def model_analysis_4():
    rng = np.random.default_rng(0)
    cut_off = 0.7


    def one_volunteer(code):
        at_peak = weber_fraction(0.6, *run_task(code, 0.6, 10, rng))
        far_away = weber_fraction(0.25, *run_task(code, 0.25, 10, rng))
        return at_peak / far_away


    for name, adaptation in {"fixed log code": 0.0, "half adapted": 0.5}.items():
        code = partly_adapted_code(adaptation)
        ratios = np.array([one_volunteer(code) for _ in range(100)])
        print(f"{name}: median {np.median(ratios):.2f}, called adapted {np.mean(ratios < cut_off):.0%}")
        plt.hist(ratios, bins=np.arange(0, 2.55, 0.1), alpha=0.6, label=name)
    plt.axvline(cut_off, color="black", linestyle="--", label="cut-off")
    plt.xlabel("Weber fraction at 0.6 s / Weber fraction at 0.25 s")
    plt.ylabel("simulated volunteers")
    plt.legend()

# %% [markdown]
# **Model answer.** I spend 130 trials at 0.6 s, where adaptation helps most, and 130 at 0.25 s, where it costs most. My number
# is the ratio of the two Weber fractions, so a volunteer's overall precision cancels. Fisher information
# predicts a ratio near 1 for the fixed code and near 0.5 for a half-adapted one, so I put the cut-off at 0.7,
# halfway between them on a logarithmic scale. The test is right for about nine volunteers in ten of either kind.
# That is plenty for comparing two groups, but too few to be sure about any one person.
#
# **Rubric.**
#
# - 1 point: keeps to 260 trials a volunteer, with a standard at or near 0.6 s and at least one far from it, and
#   gives a reason.
# - 1 point: a number in which overall precision cancels, such as a ratio of Weber fractions or a difference
#   between the two accounts' errors. One Weber fraction alone earns nothing.
# - 1 point: the code simulates at least 30 independent volunteers of each kind, and a labelled figure shows
#   the spread within both kinds.
# - 1 point: a rule for deciding, and a rate of right decisions that agrees with the student's own simulation.

# %% [markdown]
# ## Summary
#
# - A modelling study runs from a phenomenon, through an experiment and its signature, to a model,
#   its implementation, and the results that would refute it.
# - Tuning curves spaced evenly along the CDF give $J \propto p^2$, so thresholds follow $1/p$.
# - In a scale-free world that code is the log code, and both obey Weber's law.
# - A test of two models must go where they disagree. Even there, a fitted exponent can mislead:
#   compare errors, and check that you can recover each model from its own simulated data.
# - A local rule moves neurons to the quantiles of their input.
# - Bias depends on the code, the prior, the noise and the estimator together. Measure it against a
#   control. <!-- optional: bias -->
#
# ## Further reading
#
# - Appelle, S. (1972). Perception and discrimination as a function of stimulus orientation: the
#   "oblique effect" in man and animals. *Psychological Bulletin*, 78, 266-278.
# - Barlow, H. B. (1961). Possible principles underlying the transformations of sensory messages. In
#   W. A. Rosenblith (ed.), *Sensory Communication*, 217-234. MIT Press.
# - Ganguli, D. and Simoncelli, E. P. (2014). Efficient sensory encoding and Bayesian inference with
#   heterogeneous neural populations. *Neural Computation*, 26, 2103-2134.
# - Girshick, A. R., Landy, M. S. and Simoncelli, E. P. (2011). Cardinal rules: visual orientation
#   perception reflects knowledge of environmental statistics. *Nature Neuroscience*, 14, 926-932.
# - Jazayeri, M. and Shadlen, M. N. (2010). Temporal context calibrates interval timing. *Nature
#   Neuroscience*, 13, 1020-1026.
# - Robbins, H. and Monro, S. (1951). A stochastic approximation method. *Annals of Mathematical
#   Statistics*, 22, 400-407.
# - Wang, Z., Stocker, A. A. and Lee, D. D. (2016). Efficient neural codes that minimize $L_p$
#   reconstruction error. *Neural Computation*, 28, 2656-2686.
# - Wei, X.-X. and Stocker, A. A. (2015). A Bayesian observer model constrained by efficient coding
#   can explain "anti-Bayesian" percepts. *Nature Neuroscience*, 18, 1509-1517.
