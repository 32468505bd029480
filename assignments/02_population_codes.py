# %% [markdown]
# # Tuning curves and population codes
#
# A neuron in motor cortex fires for reaches over half the circle, and its spike count changes from
# one reach to the next. Yet the hand goes where it should. **How can vague, noisy neurons add up to
# a precise message?**
#
# We start with single neurons, and find out what a real one listens for. Then we put many neurons
# together, read their message in three ways, and ask how well it could ever be read.
#
# **Goals.** By the end you can:
#
# - describe a neuron by its tuning curve, or by a filter that you recover from its spikes;
# - read a stimulus from a population in three ways, and say what each way assumes;
# - work out how precise a code is, from the shape of its tuning curves;
# - explain how spike counts carry their own uncertainty, and how the layout of a population shapes
#   its errors.
#
# **You need** the Poisson distribution and Bayes' rule from lesson 1, sines and cosines, and the
# idea of a derivative as the slope of a curve. You need no code from another lesson.
#
# **Time.** We estimate seven and a half hours, with the minutes given in each heading. Optional
# parts take extra time. Plan four sittings: sections 1 to 4, 5 to 8, 9 to 11, and 12 and 13.
#
# **Symbols.** Each is explained where it first appears. Come back to this table when you need it.
#
# | Symbol | Meaning | Unit |
# |---|---|---|
# | $s$, $\hat s$ ("s hat") | the stimulus, and an estimate of it | radians, for a direction |
# | $d$ | a stimulus that is a duration | seconds |
# | $N$, $i$ | the number of neurons, and which one we mean | |
# | $n$, $\mathbf n$ | a spike count ($k$ in lesson 1), and a list with one for each neuron | |
# | $T$ | the window in which spikes are counted | seconds |
# | $f$, $f'$ | a mean rate, and the slope of a tuning curve | Hz, and Hz per unit of $s$ |
# | $\lambda$ (lambda) | the expected count, $f T$ | |
# | $r_0$, $A$ | the baseline rate, and the amplitude of a tuning curve | Hz |
# | $c$ | a neuron's preferred stimulus, the centre of its tuning curve | that of the stimulus |
# | $\sigma$ (sigma) | the width of a tuning curve, in log duration | |
# | $t$, $\Delta t$ | which time bin we mean, and the width of a bin | $\Delta t$ in seconds |
# | $j$, $L$ | a lag, and the number of lags | bins |
# | $w_j$, $u_t$ | a filter's weight at lag $j$, and the drive in bin $t$ | |
# | $\beta$ (beta) | the steepness of the exponential that turns drive into rate | |
# | $\mathbf v$ | the population vector | spikes |
# | $P$ | a probability | |
# | $\varepsilon$ (epsilon) | the error of an estimate | that of the stimulus |
# | $J$ | Fisher information | per squared unit of $s$ |
# | $x$, $y$ | any numbers, in a general rule | |
#
# **Conventions in code.** Rates are in Hz, times in seconds and angles in radians: $\pi$ radians is
# 180°. Figures and worked examples use degrees, which `np.radians` converts. A direction of 0° is
# to the right, and 90° is up. Adding a whole turn changes nothing, so 370° is the same direction as
# 10°. That is what a docstring means by "on any turn of the circle".
#
# In a docstring, `(trials, neurons)` is an array's shape, with a row for each trial and a column
# for each neuron. Your functions get NumPy arrays and should leave them unchanged. They may call
# your earlier answers. Plain loops are fine.

# %%
import math

import matplotlib.pyplot as plt
import numpy as np
import scipy

from spikekit import Slider, experiment, figure, with_progress
from spikekit.data import receptor
from spikekit.plots import population_codes as plots

# %% [markdown]
# ## 1. Encoding: from a stimulus to spikes (25 minutes)
#
# A neural code can be studied from either end. An **encoding model** says how probable a response
# $\mathbf n$ is when the stimulus is $s$. It is the distribution $P(\mathbf n \mid s)$. A
# **decoder** starts from the response and estimates the stimulus. We build the model first, and
# then turn it round. We call whatever the neurons represent "the stimulus", even if it is a reach.
#
# What should count as the response? A *latency code* puts the message in the time of the first
# spike. A *rate code* puts it in the number of spikes in a window. A **population code** spreads it
# over many neurons. In this lesson $\mathbf n$ is a list of spike counts, one for each neuron.
#
# A **tuning curve** $f(s)$ is a neuron's mean rate at each value of the stimulus. In monkey motor
# cortex, the rate varies roughly as the cosine of the angle between the reach and the neuron's
# **preferred direction** $c$ (Georgopoulos et al., 1982). Our simulated neurons fire at a
# **baseline** rate $r_0$, and rise above it by at most the **amplitude** $A$:
#
# $$f(s) = r_0 + A\,\big[\cos(s - c)\big]_+$$
#
# Here $[x]_+$ is $x$ when $x$ is positive, and 0 otherwise. Cutting off the negative part like this
# is called **rectifying**. Your function should make a table for a whole population, with a row for
# each stimulus and a column for each neuron.
#
# **Worked example.** Take $r_0 = 5$ Hz and $A = 40$ Hz. A neuron that prefers 0° fires at
# $5 + 40 \cos 60° = 25$ Hz for a reach at 60°. At 180° the cosine is −1, which is rectified to 0.
# Three reaches and two neurons give a table of shape `(3, 2)`:
#
# | | prefers 0° | prefers 60° |
# |---|---|---|
# | reach at 0° | 45 | 25 |
# | reach at 60° | 25 | 45 |
# | reach at 180° | 5 | 5 |
#
# Try each function that you write on its worked example, in a new cell. For this one, run
# `cosine_tuning(np.radians([0, 60, 180]), np.radians([0, 60]), 5, 40)`.
#
# <details><summary>Hint 1</summary>
#
# `np.zeros((3, 2))` makes a table of zeros with 3 rows and 2 columns, and
# `table[row, column] = ...` fills one entry. Which argument sets the number of rows?
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# Use one loop over the stimuli and another inside it over the neurons. Python's `max` of two
# numbers can do the rectifying (`np.max` is a different function, and cannot). Rectify before you
# add the baseline.
#
# </details>


# %%
def cosine_tuning(
    stimuli: np.ndarray, preferred: np.ndarray, baseline: float, amplitude: float
) -> np.ndarray:
    """The mean rate of every neuron at every direction, for rectified cosine tuning.

    Args:
        stimuli: (stimuli,) directions in radians, on any turn of the circle.
        preferred: (neurons,) preferred directions in radians.
        baseline: the rate in Hz a quarter turn or more from the preferred direction.
        amplitude: how far the rate rises above the baseline at the preferred direction, in Hz.

    Returns:
        (stimuli, neurons) rates in Hz, with both axes even if one has length 1.
    """
    raise NotImplementedError


# %% [markdown]
# The curve gives only the mean. As in lesson 1, we model the count in a window of $T$ seconds as
# Poisson, with expected count $\lambda = f(s)\,T$. The next cell sets up the neurons for most of
# this lesson. The one after it simulates one of them, on 30 trials at each of 12 directions.

# %%
BASELINE = 5.0  # Hz
AMPLITUDE = 40.0  # Hz
WINDOW = 0.5  # seconds


def around_the_circle(n):
    """n evenly spaced directions. -pi and pi are one direction, so only -pi is included."""
    return np.linspace(-np.pi, np.pi, n, endpoint=False)


def direction_rates(directions, preferred):
    """Our neurons' rates in Hz, with a row for each direction."""
    return np.asarray(cosine_tuning(directions, preferred, BASELINE, AMPLITUDE))


def simulate(directions, preferred, window, rng):
    """Spike counts on one trial for each entry of `directions`."""
    return rng.poisson(direction_rates(directions, preferred) * window)


GRID = around_the_circle(360)  # the candidate directions, 1 degree apart


# %%
@figure(
    alt="Left: spike counts scatter around a tuning curve that peaks at 0 degrees and is flat beyond "
    "90 degrees on each side. Right: the variance of the count is close to its mean."
)
def one_noisy_neuron():
    rng = np.random.default_rng(1)
    preferred, directions = np.array([0.0]), around_the_circle(12)
    counts = simulate(np.tile(directions, 30), preferred, WINDOW, rng).reshape(30, 12)
    curve = direction_rates(GRID, preferred)[:, 0] * WINDOW
    means, variances = counts.mean(axis=0), counts.var(axis=0, ddof=1)
    plots.tuning_and_noise(GRID, curve, directions, counts, means, variances)


# %% [markdown]
# On the left, each dot is one trial. On the right, each dot summarises the 30 trials at one direction.
# The variance of a Poisson count equals its mean, so the Fano factor (variance divided by mean) is 1.
# With only 30 trials, the dots scatter widely about that line.
#
# This neuron alone says little about direction. A count of 20 could easily come from −30°, 0° or
# 30°. Over half the circle the curve is flat, so no count can tell those directions apart. We will
# need a population. First, though: how do you find out what a neuron responds to, if you have no
# good guess?
#
# ## 2. A neuron that filters its input (30 minutes)
#
# A sensory neuron responds to only a part of the world, its **receptive field**. Within that part,
# a stronger stimulus may excite the neuron in one place and suppress it in another. So we describe
# a receptive field by a **weight** for each place, positive or negative. The same goes for time: a
# neuron weighs what happened 10 ms ago differently from what happened 40 ms ago. How long ago
# something happened is its **lag**, and the list of weights at each lag is a **filter**, or kernel.


# %%
def model_filter(n_lags=60, bin_width=0.002):
    """The lags in seconds, and our model neuron's weight at each. The squared weights sum to 1."""
    lags = bin_width * np.arange(n_lags)
    weights = np.exp(-lags / 0.015) * np.sin(2 * np.pi * lags / 0.060)
    return lags, weights / np.linalg.norm(weights)


# %%
@figure(
    alt="Three sketches of receptive fields. The first is an exciting centre inside a suppressing "
    "ring. The second is an exciting stripe between two suppressing ones. The third is a filter in "
    "time, with a large positive lobe at lags under 30 ms and a small negative lobe after it."
)
def receptive_fields():
    plots.receptive_fields(*model_filter())


# %% [markdown]
# The retinal cell on the left fires most for a bright spot with a dark surround. The cell from
# visual cortex in the middle prefers a bright bar at one angle. The filter on the right has a
# positive bump, or *lobe*, and then a negative one. Such **biphasic** filters are common in the
# retina and the thalamus. We will work in time alone, though the method is the same in space.
#
# Cut time into bins of width $\Delta t$, and write $s_t$ for the stimulus in bin $t$. The
# **linear-nonlinear-Poisson** (LNP) model turns it into spikes in three stages.
#
# 1. *Linear.* Multiply the stimulus $j$ bins ago by the weight $w_j$, and add up over all $L$ lags.
#    The total is the **drive** $u_t$. ("Linear" means that we only weigh and add.)
# 2. *Nonlinear.* The drive can be negative, but a rate cannot. So we pass the drive through an
#    exponential, whose **steepness** is $\beta$, to get the mean rate $f_t$.
# 3. *Poisson.* The count $n_t$ in the bin is Poisson, with expected count $f_t\,\Delta t$.
#
# $$u_t = \sum_{j=0}^{L-1} w_j\,s_{t-j}, \qquad f_t = r_0\,e^{\beta u_t}$$
#
# The sign $\sum$ means "add up", here for each $j$ from 0 to $L - 1$. Here the baseline $r_0$ is
# the rate when the drive is 0, and a negative drive takes the rate below it.
#
# Write the first two stages. In the code, the filter is named `kernel`, and the steepness is named
# `slope`. The exponential $e^x$ is `np.exp(x)`.
#
# **Worked example.** The stimulus is 1, 0, 2, and the weights are $w_0 = 1$ and $w_1 = -0.5$. Take
# $r_0 = 10$ Hz and $\beta = 0.5$.
#
# | Bin $t$ | $w_0 \times$ this bin $+\; w_1 \times$ the bin before | Drive | Rate in Hz |
# |---|---|---|---|
# | 0 | $1 \times 1$, and there is no bin before | 1 | $10\,e^{0.5} = 16.5$ |
# | 1 | $1 \times 0 - 0.5 \times 1$ | −0.5 | $10\,e^{-0.25} = 7.8$ |
# | 2 | $1 \times 2 - 0.5 \times 0$ | 2 | $10\,e^{1} = 27.2$ |
#
# <details><summary>Hint 1</summary>
#
# Find the drive in every bin first, with one loop over bins and another over lags. Turn the drives
# into rates at the end.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# In Python, `stimulus[-1]` is the *last* bin. It raises no error. What must you do when $t - j$ is
# negative?
#
# </details>
#
# <details><summary>Hint 3</summary>
#
# A sliding weighted sum is called a *convolution*, and NumPy has a function for it. If you use
# that, try it on the worked example. It returns four numbers, and you need three of them.
#
# </details>


# %%
def lnp_rate(stimulus: np.ndarray, kernel: np.ndarray, baseline: float, slope: float) -> np.ndarray:
    """The rate of a neuron that filters a stimulus and takes the exponential of the result.

    Args:
        stimulus: (bins,) the stimulus in each time bin. It counts as 0 before the first bin.
        kernel: (lags,) the filter, no longer than the stimulus. Entry j weighs the stimulus
            j bins ago, so entry 0 weighs the present bin.
        baseline: the rate in Hz when the filtered stimulus is 0.
        slope: how much the natural log of the rate rises per unit of filtered stimulus.

    Returns:
        (bins,) the rate in Hz in each time bin.
    """
    raise NotImplementedError


# %%
@figure(
    alt="Four rows show the stages of the model. A jagged noise stimulus passes through a filter to "
    "give a smoother drive. An exponential turns that into a rate with sharp peaks. Spikes on 20 "
    "repeats cluster under those peaks, but differ from one repeat to the next."
)
def the_lnp_cascade():
    rng = np.random.default_rng(3)
    baseline, steepness, bin_width = 22.0, 1.2, 0.002
    lags, kernel = model_filter()
    noise = rng.standard_normal(250)
    rate = np.asarray(lnp_rate(noise, kernel, baseline, steepness))
    drive = np.log(rate / baseline) / steepness  # undoes the exponential
    spikes = rng.poisson(rate * bin_width, size=(20, len(noise)))
    plots.cascade(lags, kernel, noise, drive, rate, spikes)


# %% [markdown]
# Read the figure from the top down. The filter smooths the stimulus, because each drive is a sum
# over many bins. The exponential flattens the troughs of the drive and stretches its peaks. The
# first two stages give the same result whenever this stimulus is played. Only the last is random,
# so the 20 repeats agree on roughly when to fire, but not on the single spikes.
#
# ## 3. Finding the filter from the spikes (40 minutes)
#
# Now play the experimenter, who knows the stimulus and the spikes but not the filter. Collect the
# stretch of stimulus that led up to each spike, and average the stretches. What the neuron ignores
# differs from one stretch to the next, and averages away. What it responds to remains. This is the
# **spike-triggered average** (STA):
#
# $$\mathrm{STA}_j = \frac{\sum_t n_t\,s_{t-j}}{\sum_t n_t}$$
#
# Both sums run over the bins $t$ whose whole history, all $L$ lags of it, was recorded.
#
# **Worked example.** We want two lags.
#
# | Bin $t$ | 0 | 1 | 2 | 3 |
# |---|---|---|---|---|
# | Stimulus | 4 | 1 | −2 | 7 |
# | Spikes | 1 | 1 | 0 | 2 |
#
# The spike in bin 0 has no bin before it, so we leave it out. That leaves three spikes. At lag 0
# they saw 1, 7 and 7, whose average is 5. At lag 1 they saw 4, −2 and −2, whose average is 0. The
# STA is 5, 0.
#
# <details><summary>Hint 1</summary>
#
# Keep a running total for each lag, and a running total of the spikes that you have used. Which is
# the first bin that has a whole history?
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# Each usable bin adds something to the total at every lag. In the worked example, why does bin 3
# add 14 at lag 0, and bin 2 add nothing?
#
# </details>
#
# <details><summary>Hint 3</summary>
#
# If you get 0, 5 for the worked example, your lags are backwards. A slice of the stimulus runs from
# old to new, but entry 0 of the result is the newest.
#
# </details>


# %%
def spike_triggered_average(stimulus: np.ndarray, spikes: np.ndarray, n_lags: int) -> np.ndarray:
    """The average stimulus that led up to a spike.

    Every spike counts once, so a bin that holds two spikes counts twice. Spikes in the first
    `n_lags - 1` bins have too short a history: leave them out altogether, at every lag.

    Args:
        stimulus: (bins,) the stimulus in each time bin. Use it as it is, without centring it.
        spikes: (bins,) the integer spike count in each bin. At least one spike is late enough
            to be used.
        n_lags: how many lags to return, 1 or more.

    Returns:
        (n_lags,) in the units of the stimulus. Entry j is the average stimulus j bins before
        a spike, so entry 0 is for the spike's own bin.
    """
    raise NotImplementedError


# %% [markdown]
# The method needs a stimulus with no pattern of its own. In **white noise**, each bin is an
# independent random draw with mean 0. If the draws are Gaussian (from the bell-shaped normal
# distribution), then the STA of an LNP neuron is, apart from chance, a multiple of its filter
# (Chichilnisky, 2001). For our exponential neuron and noise of variance 1, that multiple is the
# steepness $\beta$, so the figure divides the STA by $\beta$.
#
# We test this where we know the answer. The model neuron gets ten runs of white noise, each 20 s
# long. To score the result we print the **cosine similarity** of the two curves, which is 1 if they
# have the same shape and near 0 if they are unrelated. (It has nothing to do with cosine tuning.)


# %%
@figure(
    alt="Left: the spike-triggered average lies on the true filter, with a large peak 10 ms before "
    "the spike and a shallow dip at 40 ms. Right: the response to a step rises, then sags slightly."
)
def recovering_a_filter():
    rng = np.random.default_rng(2)
    baseline, steepness, bin_width = 22.0, 1.2, 0.002
    lags, kernel = model_filter()
    averages, n_spikes = [], []
    for _ in with_progress(range(10), "Runs"):
        noise = rng.standard_normal(10_000)
        spikes = rng.poisson(np.asarray(lnp_rate(noise, kernel, baseline, steepness)) * bin_width)
        averages.append(spike_triggered_average(noise, spikes, len(lags)))
        n_spikes.append(spikes.sum())
    average = np.average(averages, axis=0, weights=n_spikes)
    step_response = np.cumsum(kernel)  # the drive after the stimulus jumps from 0 to 1 and stays
    plots.recovered_filter(lags, kernel, average / steepness, step_response)

    similarity = average @ kernel / np.linalg.norm(average)
    print(f"{sum(n_spikes):,} spikes. Cosine similarity of STA and filter: {similarity:.3f}")
    print(f"The filter's dip is {-kernel.min() / kernel.max():.1%} of its peak.")
    print(f"The step response keeps {step_response[-1] / step_response.max():.0%} of its peak.")


# %% [markdown]
# About 9,000 spikes are enough to trace the filter. The neuron tends to fire 10 ms after the
# stimulus was high, and 40 ms after it was a little low.
#
# The right panel shows the drive after a *step*, in which the stimulus jumps up and stays there.
# Two lobes of equal area would cancel for a steady stimulus, so the drive would return to 0 and the
# neuron would signal only change. These lobes are far from equal, and 88% of the response remains.
# This neuron mainly reports the recent level of the stimulus, smoothed.
#
# ### Written question 1 (2 points)
#
# A second neuron has the same filter, but its rate is proportional to the *square* of the drive,
# $u_t^2$. You give it the same white noise and record a million spikes. What does its STA look
# like, and why? What may you conclude, and what may you not, when a real neuron has such an STA?

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ## 4. The filter of a real neuron (15 minutes)
#
# Lesson 1 opened on an auditory receptor of a grasshopper, the locust *Locusta migratoria*. Ariel
# Rokem and colleagues (2006) recorded its spikes while they played a tone whose loudness changed at
# random. They shared the data through [CRCNS](https://crcns.org), and our copy comes from the
# `nitime` package. Nobody gave this neuron its filter, but your function can find it.
#
# There are two recordings of ten seconds, in bins of 1 ms. The stimulus is the sound level in
# decibels (dB) above or below its mean. In recording 2 the level changes so fast that neighbouring
# bins are almost unrelated, as in white noise. In recording 1 it changes more slowly.
#
# With only about 900 spikes, some bumps in the STA will be chance. To see how big those are, we
# also slide the spikes a second or more along the recording, so that they no longer line up with
# the sound that caused them, and take the STA again.
#
# **Predict.** How will the STA for the slow sound compare with the STA for the fast one?
#
# - [ ] It will be the same, since a filter belongs to the neuron.
#   > The filter does. But the STA is an average of pieces of the stimulus, so it also inherits any
#   > pattern that the stimulus has.
# - [x] Its peak will be broader.
#   > In a slow sound, a loud bin has loud neighbours. They enter the average too, whether or not
#   > the neuron responded to them.
# - [ ] Its peak will be narrower.
#   > An average of slowly changing stretches cannot change faster than they do.

# %% [markdown]
# The grey band in each panel reaches two standard deviations of those chance bumps on either side
# of 0. About one point in twenty would fall outside it by chance alone.


# %%
@figure(
    alt="Two panels, for the slow and the fast sound, plot the mean sound level against the time "
    "before a real receptor's spikes. A grey band around zero marks the size of chance bumps."
)
def a_real_filter():
    averages, chance = {}, {}
    for number in (1, 2):
        cell = receptor.load(number)
        spikes = cell.counts()
        averages[number] = np.asarray(spike_triggered_average(cell.stimulus, spikes, 25))
        slid = [np.roll(spikes, shift) for shift in range(1000, 10_000, 2000)]
        chance[number] = np.std([spike_triggered_average(cell.stimulus, row, 25) for row in slid])
        likeness = np.corrcoef(cell.stimulus[:-1], cell.stimulus[1:])[0, 1]
        print(
            f"Recording {number}: {spikes.sum()} spikes, peak at {averages[number].argmax()} ms, "
            f"dip at {averages[number].argmin()} ms. "
            f"Correlation of neighbouring sound bins: {likeness:.2f}"
        )
    plots.receptor_filters(averages, chance, cell.label)


# %% [markdown]
# Start on the right. The printed **correlation** is 0 for unrelated bins and 1 for identical ones,
# so at 0.03 this sound is nearly white, and its STA is our estimate of the filter. Almost nothing
# in the last 5 ms before a spike matters: the sound needs time to cause a spike, and the spike
# needs time to reach the electrode. Then comes a sharp peak at 7 ms, and a dip from 9 to 12 ms. So
# the real filter is biphasic too, and far quicker than our model's. This receptor fires when a
# quiet moment is followed by a loud one.
#
# On the left the peak, at 6 ms, is broader and has ripples on both sides. Neighbouring bins of this
# sound have a correlation of 0.77, so we see the filter blurred by the sound's own pattern. Reading
# each ripple as a property of the neuron would be a mistake.
#
# One caution applies to both panels. The LNP model has no memory of its own spikes, but lesson 1
# showed that this receptor is *refractory*: it cannot fire twice in quick succession. A quiet moment
# leaves it ready to fire, which may account for part of the dip.
#
# ## 5. Decoding by vote: the population vector (30 minutes)
#
# Back to simulated reaches. We now record $N$ neurons, and neuron $i$ prefers direction $c_i$. One
# trial gives one count $n_i$ from each. Which direction was it?
#
# Let the neurons vote (Georgopoulos et al., 1986). Each draws an arrow along its preferred
# direction. The arrow's length is the number of spikes that it fired beyond the $r_0 T$ expected at
# baseline, and a neuron below its baseline abstains. An arrow of length 1 in direction $c_i$ goes
# $\cos c_i$ to the right and $\sin c_i$ up. Putting the arrows end to end gives the **population
# vector**, written with its rightward part above its upward part:
#
# $$\mathbf v = \sum_i \big[n_i - r_0 T\big]_+ \begin{pmatrix} \cos c_i \\ \sin c_i \end{pmatrix}$$
#
# The estimate is the direction in which $\mathbf v$ points.
#
# **Worked example.** Three neurons prefer 0° (right), 90° (up) and 180° (left). The baseline is
# 4 Hz and the window 0.5 s, so 2 spikes are expected at baseline. They fire 6, 5 and 1 spikes, so
# their votes are 4, 3 and 0. The sum goes 4 to the right and 3 up, which points at 36.9°, or 0.644
# radians.
#
# <details><summary>Hint 1</summary>
#
# Take one trial at a time, and keep two totals: how far right the arrows go, and how far up.
# Remember that `baseline` is a rate, while the votes are counts.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# Dividing "up" by "right" cannot tell an arrow from its opposite. Look up `np.arctan2`, which takes
# the two parts separately, and check their order on the worked example.
#
# </details>


# %%
def population_vector(
    counts: np.ndarray, preferred: np.ndarray, baseline: float, window: float
) -> np.ndarray:
    """The direction of the neurons' summed votes on each trial.

    A neuron votes for its preferred direction. The weight of its vote is the number of spikes
    it fired beyond those expected at the baseline rate, or 0 if it fired fewer than that.

    Args:
        counts: (trials, neurons) integer spike counts.
        preferred: (neurons,) preferred directions in radians, not always evenly spaced.
        baseline: the baseline rate in Hz, the same for every neuron.
        window: the time in seconds over which spikes were counted.

    Returns:
        (trials,) directions in radians, from -pi to pi. Where the votes sum to nothing, the
        result does not matter.
    """
    raise NotImplementedError


# %% [markdown]
# **Explore.** The next figure decodes one trial of 16 neurons with your function. The left panel
# draws every vote from the same point, and the right panel puts them end to end. Move the true
# direction, and watch which neurons vote. Can the sum point between two preferred directions? Then
# shorten the window to 0.05 s, and try several directions again.


# %%
@figure(
    alt="Left: arrows fan out from a centre, one for each neuron that votes, and are longest near "
    "the true direction of 40 degrees. Right: laid end to end, they reach a point whose direction "
    "from the start is within a few degrees of the truth.",
    direction=Slider("True direction (degrees)", range(-180, 180, 10)),
    window=Slider("Window (s)", [0.05, 0.1, 0.2, 0.5, 1.0, 2.0]),
)
def votes_as_arrows(direction=40, window=0.5):
    rng = np.random.default_rng(13)
    preferred, truth = around_the_circle(16), math.radians(direction)
    counts = simulate(np.array([truth]), preferred, window, rng)
    (estimate,) = population_vector(counts, preferred, BASELINE, window)
    plots.arrows(preferred, counts[0], BASELINE * window, truth, estimate)


# %% [markdown]
# The preferred directions are 22.5° apart, yet the sum usually lands within several degrees of the
# truth. The votes on either side of the true direction pull against each other, and their balance
# can point anywhere. The clump at the centre of the left panel is a few short arrows that point the
# wrong way, from neurons that fired above baseline by chance. In a brief window the real votes are
# short too, so those strays matter more.
#
# ## 6. A primer on shapes, broadcasting and logarithms (20 minutes)
#
# The next decoder needs a number for every trial, every candidate stimulus and every neuron. Three
# tools make that manageable. Try each example in a new cell.
#
# **Shapes and axes.** An array's `.shape` gives its length along each **axis**. Axis 0 runs down
# the rows, and axis 1 along the columns. Summing along an axis makes that axis disappear. Take
# `table = np.array([[1, 2, 3], [4, 5, 6]])`, which has shape `(2, 3)`:
#
# | Code | Meaning | Result | Shape |
# |---|---|---|---|
# | `table[0]` | the first row | `[1, 2, 3]` | `(3,)` |
# | `table[:, 0]` | the first column | `[1, 4]` | `(2,)` |
# | `table.sum(axis=0)` | a total for each column | `[5, 7, 9]` | `(3,)` |
# | `table.sum(axis=1)` | a total for each row | `[6, 15]` | `(2,)` |
# | `table.sum(axis=1, keepdims=True)` | the same, kept as a column | `[[6], [15]]` | `(2, 1)` |
#
# **Broadcasting.** Arithmetic on two arrays works entry by entry. If their shapes differ, NumPy
# lines the shapes up from the right, and repeats an array along any axis where it has length 1, or
# which it lacks. This is **broadcasting**. Indexing with `None` adds an axis of length 1, so with
# `pair = np.array([10, 20])`, `pair[:, None]` is a column of shape `(2, 1)`.
#
# | Code | Shapes | Result |
# |---|---|---|
# | `table + np.array([10, 20, 30])` | `(2, 3)` and `(3,)` | `[[11, 22, 33], [14, 25, 36]]` |
# | `table + pair[:, None]` | `(2, 3)` and `(2, 1)` | `[[11, 12, 13], [24, 25, 26]]` |
# | `table + pair` | `(2, 3)` and `(2,)` | an error, because 3 does not match 2 |
#
# When NumPy says "operands could not be broadcast together", print the shapes. Test your functions
# on tables that are not square, since a square one hides a mix-up of rows and columns.
#
# **Logarithms.** A `float` cannot hold a positive number much below $10^{-323}$, and rounds it to 0.
# The probabilities of 400 neurons, each 0.1, multiply to $10^{-400}$. Every stimulus would then
# seem impossible. The natural logarithm $\ln$ avoids this by turning products into sums:
# $\ln 0.1^{400} = 400 \ln 0.1 = -921$, an ordinary number. Its unit is called the *nat*. A larger
# probability always has a larger logarithm, so the best stimulus stays the best.
#
# | Rule | In Python, for whole arrays |
# |---|---|
# | $\ln(x y) = \ln x + \ln y$, and $\ln(x^y) = y \ln x$ | $\ln x$ is `np.log(x)` |
# | $e^{\ln x} = x$, and $e^{x - y} = e^x / e^y$ | $e^x$ is `np.exp(x)` |
# | $\ln 1 = 0$, and $\ln 0 = -\infty$ | $-\infty$ is `-np.inf` |
# | $171!$ is too large for a float, but $\ln 171!$ is only 712 | $\ln n!$ is `scipy.special.gammaln(n + 1)` |
#
# One trap remains. NumPy gives `0 * np.log(0)` as `nan`, "not a number", and any sum that includes
# a `nan` is `nan` too.
#
# **Predict.** `counts` has shape `(100, 16)`, and `rates` has shape `(360, 16)`. What is the shape
# of `(counts[0] * rates).sum(axis=1)`?
#
# - [ ] `(16,)`
#   > That is what summing along axis 0 would leave. Axis 1 is the one of length 16, and it goes.
# - [x] `(360,)`
#   > `counts[0]` has shape `(16,)`, and is repeated for each of the 360 rows. The sum then leaves
#   > one number for each row.
# - [ ] There is an error, because 100 does not match 360.
#   > `counts * rates` would fail for that reason. But `counts[0]` is a single row.

# %% [markdown]
# ## 7. Decoding by maximum likelihood (50 minutes)
#
# The vote uses little of what we know. It ignores the shape of the tuning curves and the nature of
# the noise. The encoding model holds both, so we can ask of each candidate stimulus: if this were
# the truth, how probable would these counts be?
#
# Under stimulus $s$, neuron $i$ has the expected count $\lambda_i = f_i(s)\,T$. The Poisson
# probability of its count is $\lambda_i^{n_i} e^{-\lambda_i} / n_i!$. We assume that each neuron's
# noise is **independent** of the others', so their probabilities multiply, and their logarithms add:
#
# $$\ln P(\mathbf n \mid s) = \sum_i \big( n_i \ln \lambda_i - \lambda_i - \ln n_i! \big)$$
#
# With the counts fixed and $s$ varied, $P(\mathbf n \mid s)$ is called the **likelihood** of $s$,
# and this sum is its **log-likelihood**.
#
# **Worked example.** Two neurons fire 2 and 0 spikes in 0.5 s. A reach to the right would give them
# rates of 6 and 2 Hz, so expected counts of 3 and 1. A reach to the left would give 2 and 6 Hz.
#
# | Candidate | First neuron | Second neuron | Log-likelihood |
# |---|---|---|---|
# | right | $2 \ln 3 - 3 - \ln 2! = -1.496$ | $0 \ln 1 - 1 - \ln 0! = -1$ | −2.496 |
# | left | $2 \ln 1 - 1 - \ln 2! = -1.693$ | $0 \ln 3 - 3 - \ln 0! = -3$ | −4.693 |
#
# In code, `counts` is `np.array([[2, 0]])`, with one row for the one trial. `rates` is
# `np.array([[6, 2], [2, 6]])`, with a row for each candidate. The result is `[[-2.496, -4.693]]`.
# The two differ by 2.197, so the counts are $e^{2.197} = 9$ times more probable under "right". Most
# of that evidence comes from the second neuron's silence.
#
# A rate of 0 needs care. Such a neuron is certain to be silent, so a count of 0 has probability 1
# and any other count has probability 0. A warning from NumPy about $\ln 0$ costs no points if the
# result is right.
#
# **Speed.** The figures need millions of these terms. Three nested loops will do, and the slowest
# figures then take about six seconds. Whole-array operations make them almost instant.
#
# <details><summary>Hint 1</summary>
#
# Make a table of results with a row for each trial and a column for each stimulus. Each entry is a
# sum over the neurons. The primer shows how to get $\ln n!$ without computing $n!$. Get the worked
# example right before you think about zeros.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# To save loops, take one trial at a time. Its counts have shape `(neurons,)`, so they broadcast
# against a `(stimuli, neurons)` table. Along which axis should you then sum?
#
# </details>
#
# <details><summary>Hint 3</summary>
#
# In a loop, an `if` can deal with a rate of 0 before any logarithm is taken. Take care not to lose
# what the other neurons have already added. For arrays, look up `scipy.special.xlogy`, and try it
# with zeros.
#
# </details>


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
    raise NotImplementedError


# %% [markdown]
# The **maximum-likelihood** (ML) estimate is the candidate under which the counts are most
# probable. In symbols, where "arg max" means "the $s$ that gives the largest value of",
#
# $$\hat s = \operatorname*{arg\,max}_s \; \ln P(\mathbf n \mid s).$$
#
# **Worked example.** The candidates are 10°, 20° and 30°, and one trial's log-likelihoods are −7,
# −3 and $-\infty$. The largest is −3, in position 1 (counting from 0), so the estimate is 20°. The
# $-\infty$ means that a neuron fired whose rate at 30° is exactly 0, which rules that stimulus out.
#
# <details><summary>Hint 1</summary>
#
# The function you have just written gives every score that you need. Each row is one trial.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# `np.argmax` gives the *position* of the largest entry, and takes an `axis` as `sum` does. You must
# return the stimulus at that position.
#
# </details>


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
    raise NotImplementedError


# %% [markdown]
# ## 8. Decoding with Bayes' rule (40 minutes)
#
# One best guess does not say how sure we should be. Bayes' rule gives every candidate a
# probability. It multiplies the likelihood by the **prior** $P(s)$, the probability of that
# stimulus before we saw the spikes. Dividing by the total then gives the **posterior**, its
# probability afterwards:
#
# $$P(s \mid \mathbf n) = \frac{P(\mathbf n \mid s)\,P(s)}{\text{the sum of that product over all candidates}}$$
#
# This needs the likelihoods themselves, so you must take the exponential of the log-likelihoods.
# That can fail: as a float, $e^{-800}$ is 0 and $e^{800}$ is infinite. But if all of a trial's
# likelihoods are multiplied by the same number, it cancels between the top and the bottom of the
# fraction. Adding a number to a logarithm is such a multiplication, because $e^{x + y} = e^x\,e^y$.
# So you may add any one number to all of a trial's log-likelihoods.
#
# **Worked example.** Two candidates have log-likelihoods of −1000 and −1002, and priors of 0.2 and
# 0.8. Adding 1000 gives 0 and −2, whose exponentials are 1 and 0.135. Multiplying by the priors
# gives 0.2 and 0.108. These sum to 0.308, so the posterior is 0.65 and 0.35. The spikes favour the
# first candidate enough to overturn the prior.
#
# <details><summary>Hint 1</summary>
#
# Why was 1000 a good number to add in the worked example? Find a rule that picks such a number from
# any row of log-likelihoods.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# Each trial needs its own shift and its own total. Loop over the rows, or look again at `keepdims`
# in the primer. It works for `max` as well as `sum`.
#
# </details>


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
    raise NotImplementedError


# %% [markdown]
# We can now try all three decoders on the trial whose arrows you saw. The true direction is 40°.
# The prior is **flat**, which means that it gives every direction the same probability.
#
# **Predict.** Each neuron responds over a range of 180°, and their preferred directions are 22.5°
# apart. How wide a range will hold 95% of the posterior?
#
# - [ ] About 180°, like one tuning curve.
#   > That is the width of the hill of active neurons. The position of a hill can be known much
#   > more precisely than its width.
# - [ ] About 45°, from one neighbouring neuron to the other.
#   > That would be so if we only asked which neuron fired most. The decoder also uses how much each
#   > of the others fired.
# - [x] Under 20°.
#   > A direction must fit all 16 counts at once, and few directions do.

# %%
TRUE_DIRECTION = math.radians(40)
FLAT_PRIOR = np.full(len(GRID), 1 / len(GRID))


def two_estimates(counts, preferred):
    """Each trial's direction, by population vector and by maximum likelihood."""
    by_vector = population_vector(counts, preferred, BASELINE, WINDOW)
    by_likelihood = ml_decode(counts, direction_rates(GRID, preferred), GRID, WINDOW)
    return np.asarray(by_vector), np.asarray(by_likelihood)


def beliefs(counts, preferred, window, prior):
    """Each trial's posterior over GRID."""
    scores = poisson_log_likelihood(counts, direction_rates(GRID, preferred), window)
    return np.asarray(posterior(np.asarray(scores), prior))


# %%
@figure(
    alt="Left: the spike counts of 16 neurons against their preferred directions. Right: the "
    "posterior over direction, with lines at the true direction and at the two estimates."
)
def reading_one_trial():
    rng = np.random.default_rng(13)
    preferred = around_the_circle(16)
    counts = simulate(np.array([TRUE_DIRECTION]), preferred, WINDOW, rng)
    (by_vector,), (by_likelihood,) = two_estimates(counts, preferred)
    belief = beliefs(counts, preferred, WINDOW, FLAT_PRIOR)[0]
    plots.one_trial(preferred, counts[0], GRID, belief, TRUE_DIRECTION, by_vector, by_likelihood)
    low, high = np.degrees(GRID[np.searchsorted(np.cumsum(belief), [0.025, 0.975])])
    print(f"Population vector: {math.degrees(by_vector):.1f}°")
    print(f"Maximum likelihood: {math.degrees(by_likelihood):.1f}°")
    print(f"The middle 95% of the posterior: {low:.0f}° to {high:.0f}°")


# %% [markdown]
# Compare the two horizontal axes. On the left, the hill of active neurons spans half the circle. On
# the right, 95% of the posterior lies within a range of 17°, which includes the truth. The
# posterior's peak is called its **mode**. With a flat prior, the mode is the ML estimate. The
# figure shows the posterior as a *density*, or probability per degree. The area over a range of
# directions is the probability of that range, and the whole shaded area is 1.
#
# The small notch at 45°, just right of the peak, is no mistake in your code. A rectified cosine has
# a sharp corner 90° from its preferred direction, where it meets the baseline. The neurons that
# prefer −45° and 135° both have a corner at 45°. The log-likelihood is built from the tuning
# curves, so it inherits their corners. Smooth tuning curves would give a smooth posterior.
#
# Now suppose that reaches near 0° are the most common, so that the prior is a hill around 0°. We
# decode a very brief trial of 64 neurons, and a longer one. The true direction is still 40°. To
# draw the likelihood beside the prior and the posterior, we *normalise* it, which means scaling it
# to an area of 1.
#
# **Explore.** Compare how far the prior moves the mode in the two panels. Then move the prior's
# centre to 40°: what does a correct prior do to the posterior's width? Put it back, and find how
# narrow a wrong prior must be to move the longer trial's mode by 10°.


# %%
@figure(
    alt="Two panels show a prior centred on 0 degrees, a likelihood near 40 degrees and a posterior. "
    "The brief trial's broad likelihood is pulled towards the prior. The long trial's barely moves.",
    centre=Slider("Prior's centre (degrees)", range(-20, 81, 10)),
    spread=Slider("Prior's width (degrees)", [5, 7, 10, 15, 20, 30, 60]),
)
def when_the_prior_matters(centre=0, spread=20):
    rng = np.random.default_rng(24)
    preferred = around_the_circle(64)
    rates = direction_rates(GRID, preferred)
    # A bell curve on a circle. Its standard deviation is close to `spread`.
    prior = np.exp(np.cos(GRID - math.radians(centre)) / math.radians(spread) ** 2)
    prior = prior / prior.sum()
    trials = {}
    for window in (0.01, 0.25):
        counts = simulate(np.array([TRUE_DIRECTION]), preferred, window, rng)
        scores = np.asarray(poisson_log_likelihood(counts, rates, window))
        flat, informed = (np.asarray(posterior(scores, p))[0] for p in (FLAT_PRIOR, prior))
        trials[window] = counts.sum(), flat, informed
    plots.prior_and_evidence(GRID, prior, trials)


# %% [markdown]
# The prior is the same in both panels. The posterior lies between the prior and the likelihood,
# nearer to whichever is narrower. So an ordinary prior matters when spikes are few, and hardly at
# all when they are many. A correct prior narrows the posterior. A wrong one can still mislead the
# longer trial, but it must be very confident, with a width of about 5°, to move the mode by 10°.
#
# ## 9. How precise can a code be? (70 minutes)
#
# To score a decoder we need its errors, and on a circle that takes care. Angles that differ by a
# whole turn, 360° or $2\pi$, are the same direction. So the **error** $\varepsilon$ is $\hat s - s$,
# with whole turns added or taken away until it lies between $-\pi$ and $\pi$.
#
# **Worked example.** The truth is 179° and the estimate is −179°. Subtracting gives −358°, and
# adding a turn gives an error of 2°. A difference of 750° needs two turns taken away, leaving 30°.
#
# <details><summary>Hint 1</summary>
#
# One way is to take one trial at a time, and keep adding or subtracting a turn *while* the
# difference is out of range. Remember that your angles are in radians.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# Another way uses the remainder: `x % 360` lies between 0 and 360, even for a negative `x`. That
# range has the right length, but starts in the wrong place.
#
# </details>


# %%
def angular_error(estimates: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The signed turn from each true direction to its estimate, the shorter way round.

    Args:
        estimates: (trials,) directions in radians, on any turn of the circle.
        truth: (trials,) the true directions in radians, on any turn of the circle.

    Returns:
        (trials,) errors in radians, from -pi to pi. An error is positive when the estimate
        lies anticlockwise of the truth, towards larger angles. Exactly half a turn may have
        either sign.
    """
    raise NotImplementedError


# %% [markdown]
# ### Fisher information
#
# Is an error of 5° good? That depends on how much the spikes had to tell. We want a yardstick that
# belongs to the neurons, whichever decoder reads them.
#
# **Predict.** A neuron prefers 0°. From its count alone, you must tell apart two reaches that
# differ by a few degrees. Where will you do best?
#
# - [ ] Near 0°, where it fires most.
#   > The top of the curve is level, so two nearby reaches give almost the same mean count there.
# - [x] Near 80°, low on the side of its tuning curve.
#   > The curve is steep there, so a small turn changes the count. The count is also low, and a low
#   > Poisson count has little variance.
# - [ ] Near 180°, where its count varies least.
#   > The noise is small there, but the curve is flat, so the two reaches give the same mean count.

# %% [markdown]
# We can derive the yardstick in four steps. Write $f'(s)$ for the **slope** of the tuning curve:
# the change in rate for each unit of change in the stimulus. Over a small range of stimuli, the
# curve is nearly a straight line with that slope.
#
# 1. **Signal.** If the stimulus changes by one unit, the expected count changes by $T f'$.
# 2. **Noise.** The count is Poisson, so it misses its expected value with a standard deviation of
#    $\sqrt{T f}$.
# 3. **Error.** A decoder cannot tell noise from signal. It reads each stray spike as a change of
#    $1 / (T f')$ in the stimulus. So its estimate has a standard deviation of
#    $\sqrt{T f} / |T f'|$. Squaring gives the variance, $f / (T f'^2)$.
# 4. **Many neurons.** One over a variance is called a *precision*, which here is $T f'^2 / f$. When
#    independent estimates are averaged, each weighted by its precision, the precisions add. For
#    example, averaging two equally good estimates halves the variance.
#
# The total precision is the population's **Fisher information**:
#
# $$J(s) = T \sum_i \frac{f_i'(s)^2}{f_i(s)}$$
#
# A decoder's **bias** is its mean error at one stimulus, and a decoder with no bias at any stimulus
# is **unbiased**. We reasoned about one way to decode, but a theorem says that no unbiased decoder
# can do better. This is the **Cramér–Rao bound** (see Seung and Sompolinsky, 1993):
#
# $$\text{variance of } \hat s \;\ge\; \frac{1}{J(s)}$$
#
# **Worked example.** A neuron fires at 20 Hz, with a slope of 2 Hz per degree. In 0.5 s it gives
# $0.5 \times 2^2 / 20 = 0.1$ per squared degree. A second fires at 5 Hz with a slope of −1, and
# gives $0.5 \times (-1)^2 / 5 = 0.1$ as well. Together $J = 0.2$, so an unbiased estimate has a
# standard deviation of at least $\sqrt{1 / 0.2} = 2.2°$.
#
# <details><summary>Hint 1</summary>
#
# `rates` and `slopes` have the same shape, so you can find every neuron's share at every stimulus
# entry by entry. Square and divide before you add anything up.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# The result has one number for each stimulus. Which axis must disappear?
#
# </details>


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
    raise NotImplementedError


# %% [markdown]
# To find a slope, the next cell takes the rates a tiny step to each side of a direction, and
# divides their difference by the distance between them. At the corner of a rectified cosine there
# is no one slope, so $J$ is undefined there. We therefore use directions that miss every corner.

# %%
OFF_CORNERS = around_the_circle(512) + np.pi / 512


def direction_information(directions, preferred, baseline=BASELINE, amplitude=AMPLITUDE):
    """The Fisher information of cosine-tuned neurons at each direction, per squared radian."""
    step = 1e-6
    below, rates, above = (
        np.asarray(cosine_tuning(directions + shift, preferred, baseline, amplitude))
        for shift in (-step, 0, step)
    )
    return np.asarray(fisher_information(rates, (above - below) / (2 * step), WINDOW))


# %% [markdown]
# **Explore.** Check your prediction in the next figure. Then double the baseline, from 5 to 10 Hz.
# The slopes stay the same, so why does the information change? Put it back, and halve the amplitude.


# %%
@figure(
    alt="Left: one neuron's rate against direction. Right: its Fisher information against direction.",
    baseline=Slider("Baseline (Hz)", [3, 5, 10, 20, 40]),
    amplitude=Slider("Amplitude (Hz)", [10, 20, 30, 40]),
)
def where_a_neuron_informs(baseline=5, amplitude=40):
    preferred = np.array([0.0])
    rates = np.asarray(cosine_tuning(OFF_CORNERS, preferred, baseline, amplitude))[:, 0]
    information = direction_information(OFF_CORNERS, preferred, baseline, amplitude)
    plots.where_information_lies(OFF_CORNERS, rates, information)


# %% [markdown]
# At its preferred direction a neuron fires hardest, and its Fisher information is zero. A small
# turn either way leaves its rate almost unchanged. It informs most low on the sides of its curve,
# where the slope is steep and the count has little variance. Beyond 90° the curve is flat, and the
# information drops to zero again. The figure's unit is per squared *radian*. A radian is 57.3°, so
# the peak of 153 is $153 / 57.3^2 \approx 0.05$ per squared degree.
#
# Doubling the baseline about halves that peak, because the extra spikes bring noise and no signal.
# Halving the amplitude cuts it to about a quarter, because the slope is squared.
#
# ### The same formula from the likelihood (optional, 15 minutes) <!-- optional: curvature -->
#
# This part needs the rules for derivatives. A sharply peaked log-likelihood pins the stimulus down,
# and a gently curved one does not. The general definition of Fisher information is the average
# sharpness of that peak: minus the second derivative of the log-likelihood, averaged over trials.
#
# For one neuron, the log-likelihood is $n \ln(f T) - f T - \ln n!$, and only $f$ depends on $s$.
# The derivative of $\ln f$ is $f' / f$, so the first derivative is
#
# $$\left(\frac{n}{f} - T\right) f'.$$
#
# Differentiate again with the product rule, and write $f''$ for the derivative of $f'$:
#
# $$\left(\frac{n}{f} - T\right) f'' - \frac{n\,f'^2}{f^2}.$$
#
# Now average over trials, which replaces $n$ by its mean, $f T$. The bracket becomes 0, and the
# last term becomes $-T f'^2 / f$. Changing the sign gives the formula that we found before. The
# log-likelihoods of independent neurons add, and so their Fisher information adds too.
#
# ### The decoders against the bound
#
# How close do our decoders come to the bound? We take populations of 4 to 128 evenly spaced
# neurons, and decode 400 random directions with each. We summarise the errors by their **root mean
# square** (RMS): square them, average the squares, and take the square root. The matching bound is
# the square root of the mean of $1/J$ around the circle.
#
# To save time, the next cell calls your ML decoder twice: first on every fifteenth candidate, and
# then on all those near the winner. This almost always finds the same answer as trying all 360.
#
# **Predict.** We go from 16 neurons to 64. What happens to the RMS error?
#
# - [ ] It falls to a quarter.
#   > The *variance* falls to a quarter. The RMS error is its square root.
# - [x] It falls to a half.
#   > Four times the neurons give four times the Fisher information, and the error follows
#   > $1 / \sqrt{J}$.
# - [ ] It hardly changes, since the new tuning curves overlap the old ones.
#   > Even a neuron with the very same tuning helps, so long as its noise is independent.


# %%
def decode_in_two_passes(counts, rates, candidates):
    """ML estimates from a rough search of the ordered candidates, and then a fine one."""
    rows = np.arange(len(candidates))
    rough = np.asarray(ml_decode(counts, rates[::15], rows[::15], WINDOW)).astype(int)
    estimates = np.zeros(len(counts))
    for row in np.unique(rough):
        near, trials = np.arange(row - 10, row + 11) % len(candidates), rough == row
        estimates[trials] = ml_decode(counts[trials], rates[near], candidates[near], WINDOW)
    return estimates


def decoding_errors(truth, preferred, rng):
    """The errors of the population vector (row 0) and of ML (row 1), on a trial at each truth."""
    counts = simulate(truth, preferred, WINDOW, rng)
    by_vector = np.asarray(population_vector(counts, preferred, BASELINE, WINDOW))
    by_likelihood = decode_in_two_passes(counts, direction_rates(GRID, preferred), GRID)
    return np.array([angular_error(by_vector, truth), angular_error(by_likelihood, truth)])


def rms_errors(preferred, n_trials, rng):
    """The RMS errors of the population vector and of maximum likelihood, and their bound."""
    errors = decoding_errors(rng.uniform(-np.pi, np.pi, n_trials), preferred, rng)
    least_variance = 1 / direction_information(OFF_CORNERS, preferred)
    return np.sqrt([*np.mean(errors**2, axis=1), least_variance.mean()])


# %%
@figure(
    alt="RMS error against the number of neurons, on logarithmic axes, for the population vector, "
    "maximum likelihood and the Cramér-Rao bound."
)
def more_neurons_less_error():
    rng = np.random.default_rng(5)
    sizes = np.array([4, 8, 16, 32, 64, 128])
    errors = np.array(
        [rms_errors(around_the_circle(n), 400, rng) for n in with_progress(sizes, "Populations")]
    )
    plots.decoder_errors(sizes, *errors.T)
    print("neurons  vector      ML   bound")
    for size, row in zip(sizes, np.degrees(errors), strict=True):
        print(f"{size:7d}", *(f"{error:6.2f}°" for error in row))


# %% [markdown]
# Both axes are logarithmic, so equal steps along them are equal *ratios*. Information adds over
# independent neurons, so error falls as $1/\sqrt N$, which is a straight line here. Sixteen broadly
# tuned neurons already give the direction to about 5°.
#
# Maximum likelihood comes close to the bound without reaching it: the theorem sets a limit, and
# does not promise that any decoder attains it. Over many thousands of trials, its RMS error is
# about 5–11% above the bound at these sizes. With only 400 trials each point is uncertain by about
# 4%, so one can lie outside that range, or even below the bound, by chance. The population vector
# is simpler, and less precise.
#
# Real neurons are not independent. They share some of their noise, and shared noise that looks like
# a change in the stimulus cannot be averaged away. Precision then levels off as $N$ grows (Zohary
# et al., 1994; Moreno-Bote et al., 2014).
#
# ## 10. Uneven preferences (20 minutes)
#
# So far the preferred directions have been evenly spaced, which real ones are not. We keep 16
# evenly spaced neurons, and add 16 more that prefer directions within 45° of 0°. This time we plot
# the bias: the mean error, with its sign, over 100 trials at each direction. The ticks along the
# bottom are the preferred directions.


# %%
def uneven_population():
    """16 evenly spaced preferred directions, and 16 more within 45 degrees of 0."""
    return np.append(around_the_circle(16), np.radians(np.linspace(-45, 45, 16)))


# %%
@figure(
    alt="Mean error against true direction. Maximum likelihood stays near zero. The population vector "
    "is about 28 degrees too high at minus 90 degrees, right at 0, and 28 degrees too low at 90."
)
def uneven_preferences():
    rng = np.random.default_rng(6)
    preferred, directions = uneven_population(), around_the_circle(16)
    errors = [
        decoding_errors(np.full(100, direction), preferred, rng)
        for direction in with_progress(directions, "Directions")
    ]
    biases = np.mean(errors, axis=2)  # a row for each direction, and a column for each decoder
    plots.decoder_bias(preferred, directions, *biases.T)
    at_90 = np.degrees(biases[12])
    print(f"Bias at 90°: population vector {at_90[0]:.1f}°, maximum likelihood {at_90[1]:.1f}°")


# %% [markdown]
# Adding neurons has made the population vector much worse. A reach at 90° is now read as about 62°,
# and averaging more trials would not help. Maximum likelihood is unharmed.
#
# ### Written question 2 (3 points)
#
# (a) Explain the sign of the population vector's bias at 90°, and why there is none at 0°.
#
# (b) The electrode that records the 16 extra neurons breaks, so their counts are now always 0.
# Nobody notices, and both decoders still use all 32 neurons. For a reach at 90°, what happens to
# the bias of each decoder, and why? Give the sign of any bias that you expect.

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ## 11. More spikes, more certainty (15 minutes)
#
# Rates and window enter the likelihood only through their product, the expected count. So halving
# every rate, as a dimmer stimulus might, is the same as halving the window. The overall size of the
# response is called its **gain**. What does gain do to the posterior?
#
# We decode 200 trials of 32 neurons at each of three windows, with a flat prior over the candidates
# within 50° of the truth. (The rest would get almost no probability.) Each trial's posterior peaks
# in a slightly different place. To see their typical shape, we slide each one until its mode is at
# 0, and then average. We measure the result's width as the RMS distance from the mode.


# %%
@figure(
    alt="Three bell-shaped average posteriors, centred on their modes. The one for a window of 0.1 "
    "seconds is low and wide, the one for 0.5 is narrower, and the one for 2 is tall and narrow."
)
def more_spikes_more_certainty():
    rng = np.random.default_rng(7)
    preferred, truth = around_the_circle(32), np.full(200, TRUE_DIRECTION)
    offsets = np.radians(np.arange(-50, 51))
    rates = direction_rates(TRUE_DIRECTION + offsets, preferred)
    flat = np.full(len(offsets), 1 / len(offsets))
    averages = {}
    for window in with_progress([0.1, 0.5, 2.0], "Windows"):
        scores = poisson_log_likelihood(simulate(truth, preferred, window, rng), rates, window)
        belief = np.asarray(posterior(np.asarray(scores), flat))
        averages[window] = np.mean([np.roll(row, 50 - row.argmax()) for row in belief], axis=0)
        width = math.degrees(math.sqrt(np.sum(averages[window] * offsets**2)))
        error = math.degrees(math.sqrt(np.mean(offsets[belief.argmax(axis=1)] ** 2)))
        print(f"{window:g} s: width {width:.1f}°, RMS error of the mode {error:.1f}°")
    plots.posterior_widths(offsets, averages)


# %% [markdown]
# More spikes give a narrower posterior. From 0.5 s to 2 s the gain is four times as large, and the
# width halves, just as the error did with four times the neurons.
#
# Sliding the curves removed the decoding error, so the figure shows only how sure the decoder is on
# a single trial. The printed lines put that beside how wrong it really is. The two agree closely.
# The same spikes that give the estimate also say how far to trust it. This is the idea of a
# **probabilistic population code** (Ma et al., 2006).
#
# ### Combining two senses (optional, 15 minutes) <!-- optional: two_senses -->
#
# Say that sight and touch each drive a population, with the same tuning curves but different gains,
# and with independent noise. Bayes' rule says to multiply their likelihoods, which means adding
# their log-likelihoods. How could neurons do that? Here is the log-likelihood again, without the
# terms that are the same for every stimulus:
#
# $$\sum_i n_i \ln f_i(s) \;-\; T \sum_i f_i(s)$$
#
# **If the summed rate $\sum_i f_i(s)$ is the same for every stimulus,** the second term can go too.
# Only then is the log-likelihood *linear* in the counts: it is just a weighted sum of them. Adding
# two such log-likelihoods is the same as adding the counts first. So a third population could
# combine the senses by *adding their spikes*, and its decoder need not know either gain.
#
# If the summed rate does depend on the stimulus, the added spikes are not enough. The decoder must
# also be told the total gain, the $T$ in the second term.
#
# We test this on a reach at 40°, giving each sense 32 neurons. Their preferences are first even,
# and then uneven as in section 10. The cell prints the mode of three posteriors. The first is the
# exact answer from Bayes' rule, with the posterior from sight as the prior for touch. The other two
# come from the added spikes, with and without the total gain.


# %%
@experiment
def combining_two_senses():
    rng = np.random.default_rng(8)
    truth = np.array([TRUE_DIRECTION])
    strong, weak = 0.3, 0.1  # the two gains, as windows in seconds
    for name, preferred in {"Even": around_the_circle(32), "Uneven": uneven_population()}.items():
        sight, touch = (simulate(truth, preferred, gain, rng) for gain in (strong, weak))
        rates, added = direction_rates(GRID, preferred), sight + touch
        after_sight = beliefs(sight, preferred, strong, FLAT_PRIOR)[0]  # the prior for touch
        weighted_sum = np.sum(added * np.log(rates), axis=1)
        posteriors = {
            "Bayes' rule, one sense after the other": beliefs(touch, preferred, weak, after_sight),
            "added spikes and the total gain": beliefs(added, preferred, strong + weak, FLAT_PRIOR),
            "added spikes alone": posterior(weighted_sum[None, :], FLAT_PRIOR),
        }
        summed = rates.sum(axis=1)
        print(f"{name} preferences: the summed rate is {summed.min():.0f} to {summed.max():.0f} Hz")
        for method, belief in posteriors.items():
            print(f"  {math.degrees(GRID[np.argmax(belief)]):3.0f}° from {method}")


# %% [markdown]
# With the total gain known, adding spikes agrees with Bayes' rule, whether the preferences are even
# or not. Nothing had to weigh the two senses: the more reliable one counts for more because it
# brings more spikes. The spikes alone do about as well where the summed rate is nearly constant,
# and go wrong where it is not.
#
# ## 12. A population for duration (40 minutes)
#
# Some neurons are tuned to time itself. Cells in monkey medial premotor cortex prefer particular
# durations (Merchant et al., 2013), and brain imaging finds maps of preferred duration in human
# parietal and frontal cortex (Harvey et al., 2020).
#
# Let each neuron have a Gaussian (bell-shaped) tuning curve in the *logarithm* of the duration $d$,
# with preferred duration $c$ and width $\sigma$. Here $\exp(x)$ is another way to write $e^x$.
#
# $$f(d) = r_0 + A \exp\!\left(-\frac{(\ln d - \ln c)^2}{2\sigma^2}\right)$$
#
# **Worked example.** A neuron prefers 1 s, with $\sigma = 0.5$, $r_0 = 1$ Hz and $A = 30$ Hz. At
# 2 s, $\ln 2 - \ln 1 = 0.693$. Its square is 0.480, and dividing by $2 \times 0.5^2$ gives 0.961.
# The rate is $1 + 30\,e^{-0.961} = 12.5$ Hz. At 0.5 s the difference is −0.693, so the rate is the
# same. To this neuron, half as long and twice as long are equally far away.
#
# <details><summary>Hint 1</summary>
#
# The table has the same layout as in `cosine_tuning`. Only the formula for each entry changes.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# Take the logarithm of both durations, but not of `width`. Put brackets around the whole of
# $2\sigma^2$ when you divide by it.
#
# </details>


# %%
def duration_tuning(
    durations: np.ndarray, preferred: np.ndarray, width: float, baseline: float, amplitude: float
) -> np.ndarray:
    """The mean rate of every neuron at every duration, for Gaussian tuning in log duration.

    Args:
        durations: (stimuli,) durations in seconds, all above 0.
        preferred: (neurons,) preferred durations in seconds (not their logarithms).
        width: the standard deviation of the Gaussian, along the natural log of duration.
        baseline: the rate in Hz far from the preferred duration.
        amplitude: how far the rate rises above the baseline at the preferred duration, in Hz.

    Returns:
        (stimuli, neurons) rates in Hz, with both axes even if one has length 1.
    """
    raise NotImplementedError


# %% [markdown]
# We space 40 preferred durations evenly in log time, from 0.1 s to 4 s, so that each is about 10%
# longer than the last. All have the same $\sigma$. Spikes are counted for 0.5 s once the stimulus
# is over, however long it lasted. Your ML decoder needs no change. It never knew that its stimuli
# were directions.
#
# **Predict.** We decode 500 trials at each of six durations. At 0.5 s, the estimates have a
# standard deviation (SD) of about 15 ms. What will it be at 2 s?
#
# - [ ] About 15 ms again.
#   > As many neurons respond to 2 s as to 0.5 s, but in seconds their curves are four times as wide.
# - [ ] About 30 ms.
#   > An SD that grows as the square root would come from counting random ticks of a clock. These
#   > neurons fire no more spikes for a longer duration.
# - [x] About 60 ms.
#   > The error is the same in log time, so it is the same *fraction* of each duration.

# %%
PREFERRED_DURATIONS = np.geomspace(0.1, 4.0, 40)


def duration_rates(durations):
    """The rates in Hz of 40 neurons with width 0.3, baseline 1 Hz and amplitude 30 Hz."""
    return np.asarray(duration_tuning(durations, PREFERRED_DURATIONS, 0.3, 1.0, 30.0))


# %%
@figure(
    alt="Three panels have duration on the horizontal axis. They show the tuning curves, the "
    "standard deviation of the estimate, and that standard deviation divided by the duration."
)
def webers_law_from_a_log_code():
    rng = np.random.default_rng(9)
    durations = np.array([0.25, 0.5, 0.75, 1.0, 1.5, 2.0])
    candidates = np.geomspace(0.1, 4.0, 200)
    table = duration_rates(candidates)
    spreads = []
    for rates in with_progress(duration_rates(durations), "Durations"):
        counts = rng.poisson(rates * WINDOW, size=(500, len(rates)))
        spreads.append(np.std(decode_in_two_passes(counts, table, candidates), ddof=1))
    sd = np.array(spreads)

    axis = np.linspace(0.02, 3.0, 600)
    plots.webers_law(axis, duration_rates(axis)[:, ::3], durations, sd, sd / durations)
    print("SD ÷ duration:", *(f"{value:.3f}" for value in sd / durations))


# %% [markdown]
# The SD grows in proportion to the duration. Their ratio, the **coefficient of variation** (CV),
# stays constant. (Lesson 1 took the same ratio for the intervals between spikes. Here it describes
# the estimates.) People and animals judge durations in much this way. It is **Weber's law** for
# time, also called the *scalar property* (Gibbon, 1977).
#
# The left panel shows why the model obeys it. In seconds, short durations get many narrow curves
# and long ones get a few broad curves. In log time the population looks the same everywhere, away
# from its ends. So the error in $\ln d$ is constant, and a constant error in $\ln d$ is a constant
# *fraction* of $d$.
#
# The CV is about 3%, where people often show 10–20%. Our only noise is independent Poisson spiking,
# so the model explains why the CV is flat, not how large it is. Lesson 4 asks why a population
# might be laid out this way, and what it should do when some durations are more common than others.
#
# ### Written question 3 (3 points)
#
# (a) Suppose instead that the preferred durations were evenly spaced in seconds, and that all the
# curves had the same width in seconds. How would the middle and right panels look?
#
# (b) A volunteer has a CV of 15% at every duration you test. Does that show that their neurons are
# evenly spaced in log duration? Support your answer with another way to get the same result, or
# with an argument that there is none.

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ## 13. Your own analysis (55 minutes)
#
# In section 4 you found the receptor's filter, the first stage of an LNP model. We never checked
# the second stage, which turns drive into rate. We chose an exponential for our model neuron, but a
# real one need not agree. Written question 4, below, asks you to find out. Use the STA as the
# filter. Scaling a filter only stretches the drive's axis, so you may give the drive in arbitrary
# units.
#
# These pieces may be useful:
#
# | Code | What it gives |
# |---|---|
# | `cell = receptor.load(2)` | the recording with the fast sound |
# | `cell.stimulus`, `cell.counts()` | the sound level and the spike count, in 10,000 bins of 1 ms |
# | `np.log(lnp_rate(stimulus, kernel, 1.0, 1.0))` | the drive in each bin, from your own function |
# | `x[:100]`, `x[100:]` | the first 100 entries of `x`, and all the rest |
# | `x[(y > 0) & (y <= 5)]` | the entries of `x` where `y` is above 0 and at most 5 (`and` fails on arrays) |
# | `np.percentile(x, [25, 50, 75])` | the values that cut `x` into four equally large groups |
# | `plt.plot(x, y, "o")`, `plt.errorbar(x, y, errors)` | a plot of points, and one with error bars |
# | `plt.xlabel("...")`, `plt.ylabel("...")`, `plt.yscale("log")` | axis labels, and a logarithmic axis |
#
# <details><summary>Hint 1</summary>
#
# One bin holds a spike or none, which says little about a rate. Many bins with a similar drive say
# more. How do you turn their mean count into Hz?
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# An STA is built to resemble whatever came before *those* spikes, chance included. So it would seem
# to predict them even if the neuron were deaf. Which spikes would make a fair test?
#
# </details>
#
# <details><summary>Hint 3</summary>
#
# Take the logarithm of $r_0\,e^{\beta u}$. What shape does it have, as a function of $u$?
#
# </details>
#
# ### Written question 4 (4 points)
#
# How does the real receptor's rate depend on its drive, and is an exponential a good description?
# Design an analysis of recording 2 that answers this, and draw one figure with labelled axes. Then
# say in a few sentences what you did, why it is a fair test, what you conclude, and one thing that
# limits your conclusion.

# %%
# Write your code here.

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ## Summary
#
# - A tuning curve and a noise model make an encoding model. Poisson noise has a variance equal to
#   its mean.
# - With Gaussian white noise, the spike-triggered average recovers the filter of our LNP neuron. A
#   slower stimulus blurs it. The real receptor responds to the sound of 6 or 7 ms before.
# - The population vector is simple, but uneven preferences bias it. Maximum likelihood uses the
#   whole encoding model. The posterior adds a prior, and says how sure to be.
# - Fisher information comes from the sides of tuning curves. With independent noise, error falls
#   as $1/\sqrt N$, and maximum likelihood comes close to the Cramér–Rao bound.
# - In a Poisson population, gain carries certainty.
# - Adding spikes combines evidence. If the summed rate is the same for every stimulus, the reader
#   need not know the gains. <!-- optional: two_senses -->
# - A population that is uniform in log duration obeys Weber's law.
#
# ## Further reading
#
# - Chichilnisky (2001). A simple white noise analysis of neuronal light responses. *Network* 12,
#   199–213.
# - Georgopoulos, Kalaska, Caminiti and Massey (1982). On the relations between the direction of
#   two-dimensional arm movements and cell discharge in primate motor cortex. *Journal of
#   Neuroscience* 2, 1527–1537.
# - Georgopoulos, Schwartz and Kettner (1986). Neuronal population coding of movement direction.
#   *Science* 233, 1416–1419.
# - Gibbon (1977). Scalar expectancy theory and Weber's law in animal timing. *Psychological Review*
#   84, 279–325.
# - Harvey, Dumoulin, Fracasso and Paul (2020). A network of topographic maps in human association
#   cortex hierarchically transforms visual timing-selective responses. *Current Biology* 30,
#   1424–1434.
# - Ma, Beck, Latham and Pouget (2006). Bayesian inference with probabilistic population codes.
#   *Nature Neuroscience* 9, 1432–1438.
# - Merchant, Pérez, Zarco and Gámez (2013). Interval tuning in the primate medial premotor cortex
#   as a general timing mechanism. *Journal of Neuroscience* 33, 9082–9096.
# - Moreno-Bote, Beck, Kanitscheider, Pitkow, Latham and Pouget (2014). Information-limiting
#   correlations. *Nature Neuroscience* 17, 1410–1417.
# - Rokem, Watzl, Gollisch, Stemmler, Herz and Samengo (2006). Spike-timing precision underlies the
#   coding efficiency of auditory receptor neurons. *Journal of Neurophysiology* 95, 2541–2552.
# - Seung and Sompolinsky (1993). Simple models for reading neuronal population codes. *Proceedings
#   of the National Academy of Sciences* 90, 10749–10753.
# - Zohary, Shadlen and Newsome (1994). Correlated neuronal discharge rate and its implications for
#   psychophysical performance. *Nature* 370, 140–143.
