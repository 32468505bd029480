# %% [markdown]
# # Decoding a recording
#
# **Given only the spikes, can you tell what a mouse was shown? And how do you know that you are
# not fooling yourself?**
#
# A brain-computer interface turns spikes into a guess about what its user wants. You will build
# that step, a *decoder*, from nothing. The decoder is the easy half. The other half is the set of
# controls that make its score worth believing.
#
# **By the end you can**
#
# - turn a recording into a table, and train logistic regression on it;
# - measure accuracy on held-out trials, by cross-validation;
# - test a score against shuffled labels, and say when that test fails;
# - ask where and when information is present, and say what the answer does not prove.
#
# **You need** NumPy indexing, the matrix product `@` and the idea of a derivative. No answer from
# an earlier lesson is used. **Expect** about four hours.
#
# **Conventions.** Rates are in Hz and times in seconds. Trials are the rows of a table. A function
# leaves its arguments unchanged, and takes randomness only from the `rng` passed in.

# %%
import math
from collections.abc import Callable

import numpy as np
import scipy

from spikekit import experiment, figure
from spikekit.data.recording import load
from spikekit.plots import decoding as plots

AREAS = ["VISp", "VISam", "LGd", "MD", "CA1", "DG", "MOs", "ACA"]
WINDOW = (0.05, 0.25)  # seconds after the stimulus appears
TRAINING_SHARE = 0.706  # 240 of 340 trials
N_FOLDS = 5
RATE, N_STEPS = 0.01, 1000
N_SHUFFLES = 19  # raise this to 200 for a finer p-value; sections 6 and 7 are then slower


# %%
@figure(
    alt="A flowchart of eight steps: spikes, count table, one neuron and a threshold, train and "
    "test, population decoder, cross-validation, shuffle test, and every area and moment."
)
def pipeline():
    plots.pipeline()


# %% [markdown]
# ## 1. From spikes to a table
#
# A mouse sits between two screens. On each trial, each screen shows a striped patch at one of three
# contrasts, or stays blank. The mouse turns a wheel to choose the side with the higher contrast, or
# holds still if both are blank. Probes in the left hemisphere record hundreds of neurons. This is
# the task of Steinmetz and colleagues (2019).
#
# `load()` gives one session. It is **either their recording or a simulation of one**, as your
# instructor chose. The next cell says which, and so does every figure. Your marks do not depend on
# it.
#
# | Area | What it is |
# |---|---|
# | VISp | primary visual cortex |
# | VISam | a higher visual area |
# | LGd | the visual thalamus, between the eye and the cortex |
# | MD | the mediodorsal thalamus, linked to frontal cortex |
# | CA1, DG | two parts of the hippocampal formation |
# | MOs, ACA | secondary motor and anterior cingulate cortex |


# %%
@experiment
def the_recording():
    recording = load()
    print(recording)
    print(recording.credit)
    print(", ".join(f"{area} {np.sum(recording.areas == area)}" for area in AREAS), "neurons")


# %% [markdown]
# Our question is: **was there a stimulus on the right-hand screen?** A classifier wants the data as
# a table $X$, with a row for each trial and a column for each neuron, and a list $y$ of right
# answers, called *labels*. Here $y_i$ is 1 if trial $i$ had a stimulus on the right and 0 if not.
# We call these *stimulus* and *blank* trials, whatever was on the left.
# If neuron $j$ fired $s_{jib}$ spikes in bin $b$ of trial $i$, then
#
# $$X_{ij} = \sum_{b = \text{start}}^{\text{stop} - 1} s_{jib}.$$
#
# Two traps wait here.
#
# - **Choose windows by whole bin numbers.** A test such as `times >= 0.05` is at the mercy of
#   rounding. With a 10 ms width stored in single precision, it moves our window by a whole bin.
#   `recording.bins` turns seconds into bin numbers for you.
# - **Small integers overflow.** The counts are stored as `uint8` to save space. Add them one at a
#   time with `+` and the total wraps round after 255.


# %%
def count_table(spikes: np.ndarray, start: int, stop: int) -> np.ndarray:
    """Count each neuron's spikes on each trial, in one window of time bins.

    Args:
        spikes: Spike counts, shape (neurons, trials, bins). They may be stored as `uint8`,
            which holds nothing above 255.
        start: Index of the window's first bin.
        stop: Index just past its last bin, with 0 <= start < stop <= bins.

    Returns:
        Total counts, not rates, shape (trials, neurons). A total may exceed 255.
    """
    return spikes[:, :, start:stop].sum(axis=2, dtype=float).T


# %%
def table(area, window=WINDOW):
    """One area's count table, for a window in seconds."""
    recording = load()
    return np.array(count_table(recording.spikes_in(area), *recording.bins(*window)), dtype=float)


def labels():
    return np.where(load().contrast_right > 0, 1, 0)


def recorded(areas):
    """Those of these areas that the recording has."""
    return [area for area in areas if area in load().areas]


@experiment
def the_table():
    X, y = table("VISp"), labels()
    print(f"VISp: {X.shape[0]} trials by {X.shape[1]} neurons; {y.sum()} trials have label 1")
    for trial in (y.argmin(), y.argmax()):
        print(f"trial {trial}, label {y[trial]}: {X[trial, :15].astype(int)} ...")


# %% [markdown]
# ## 2. One neuron and a threshold
#
# A decoder is any rule that turns a row of the table into a guess $\hat y_i$. Its **accuracy** is
# the fraction of trials on which $\hat y_i = y_i$. The simplest decoder reads one neuron, and says
# "stimulus" if it fired more than $k$ spikes. It has one number to learn, so you can try every
# value.


# %%
def accuracy(predicted: np.ndarray, actual: np.ndarray) -> float:
    """Measure how often a decoder is right.

    Args:
        predicted: The decoder's labels, 0 or 1 (or False or True), shape (trials,).
        actual: The true labels, 0 or 1, shape (trials,).

    Returns:
        The fraction of trials on which the two agree, from 0 to 1.
    """
    return float(np.mean(predicted == actual))


# %%
def best_threshold(counts: np.ndarray, y: np.ndarray) -> int:
    """Find the best k for the rule "say 1 if the neuron fires more than k spikes".

    Args:
        counts: One neuron's spike counts, integers, shape (trials,).
        y: The true labels, 0 or 1, shape (trials,).

    Returns:
        The whole number k, from 0 up to and including the largest count, whose rule is right on
        the most trials. If several tie, the smallest.
    """
    scores = [accuracy(counts > k, y) for k in range(int(counts.max()) + 1)]
    return int(np.argmax(scores))


# %%
def most_selective(X, y):
    """The column whose count rises most with the label, relative to its spread."""
    rise = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
    return np.argmax(rise / X.std(axis=0).clip(min=1e-9))


@figure(
    alt="Histograms of one neuron's spike count, low on blank trials and higher on stimulus "
    "trials, with a threshold between them."
)
def one_neuron():
    X, y = table("VISp"), labels()
    column = most_selective(X, y)
    counts = X[:, column].astype(int)
    k = int(best_threshold(counts, y))
    best, too_high = accuracy(counts > k, y), accuracy(np.zeros_like(y), y)
    neuron = load().neuron_ids[load().areas == "VISp"][column]
    print(f"neuron {neuron}, k = {k}: {best:.1%} correct; k = {counts.max()}: {too_high:.1%}")
    plots.one_neuron(counts, y, k, neuron, load().label)


# %% [markdown]
# One well-chosen neuron is right on most trials. Its errors come from where the two histograms
# overlap. Set the threshold too high and the rule always says "blank", which is right about half
# the time.
#
# But we picked the neuron and the threshold by looking at these trials, and then scored the rule on
# the same trials. Some of that score may be luck that will not happen again.
#
# ## 3. Train on some trials, test on others
#
# The remedy is the first rule of machine learning: **make every choice on training trials, and
# measure on test trials that had no part in it.** A test score is still an estimate from a sample,
# so we print its exact 95% binomial interval too.


# %%
def train_and_test():
    """Trial numbers for one random split."""
    order = np.random.default_rng(0).permutation(len(labels()))
    return np.split(order, [round(TRAINING_SHARE * len(order))])


def interval(right, total):
    """The exact (Clopper-Pearson) 95% interval for an accuracy."""
    low = scipy.special.betaincinv(right, total - right + 1, 0.025) if right else 0.0
    high = scipy.special.betaincinv(right + 1, total - right, 0.975) if right < total else 1.0
    return low, high


def report(decoder, X, y):
    """Print a decoder's accuracy on its training trials and on held-out ones."""
    train, test = train_and_test()
    seen = accuracy(decoder(X[train], y[train], X[train]), y[train])
    unseen = accuracy(decoder(X[train], y[train], X[test]), y[test])
    low, high = interval(round(unseen * len(test)), len(test))
    print(f"{len(train)} training trials: {seen:.1%}")
    print(f"{len(test)} test trials: {unseen:.1%} (95% interval {low:.1%} to {high:.1%})")


def best_neuron(X_train, y_train, X_test):
    """Choose a neuron and its threshold on the training trials, then label the test trials."""
    X_train, y_train, X_test = map(np.asarray, (X_train, y_train, X_test))
    column = most_selective(X_train, y_train)
    k = best_threshold(X_train[:, column].astype(int), y_train)
    return np.where(X_test[:, column] > k, 1, 0)


@experiment
def one_neuron_held_out():
    report(best_neuron, table("VISp"), labels())


# %% [markdown]
# On average a decoder does better on its training trials, and the gap grows with the number of
# things it is free to choose. One split measures that gap poorly. A score of 86 out of 100 has an
# interval from 77.6% to 92.1%, and even 100 out of 100 reaches down to 96.4%. The test score can
# beat the training score by chance.
#
# Every decoder from here on has the form of `best_neuron`. It takes training rows, their labels and
# test rows, and returns labels for the test rows. It never sees the test labels.
#
# ## 4. A decoder that reads the whole population
#
# Give neuron $j$ a weight $w_j$, and add a bias $b$. The **evidence** on trial $i$ is
#
# $$z_i = b + \sum_j X_{ij} w_j,$$
#
# and the decoder says "stimulus" if $z_i > 0$. Weighted inputs, a sum and a threshold make a model
# neuron. This one is Rosenblatt's perceptron (1958), an ancestor of the units in deep networks.


# %%
def predict(X: np.ndarray, weights: np.ndarray, bias: float) -> np.ndarray:
    """Label each trial with a linear decoder.

    Args:
        X: The table, shape (trials, neurons).
        weights: One weight for each neuron, shape (neurons,).
        bias: The constant term of the evidence.

    Returns:
        Labels, shape (trials,): 1 where the evidence z is above zero, and 0 elsewhere,
        including where it is exactly zero.
    """
    return (X @ weights + bias > 0).astype(int)


# %% [markdown]
# Which weights? Accuracy is a poor guide, because a small change in a weight seldom changes any
# guess. **Logistic regression** reads the evidence as a probability that the label is 1,
#
# $$p_i = \frac{1}{1 + e^{-z_i}},$$
#
# and minimises the **loss**, the mean negative log-probability of the true labels over $n$ trials:
#
# $$L = -\frac{1}{n} \sum_i \big[ y_i \ln p_i + (1 - y_i) \ln (1 - p_i) \big].$$
#
# Do not compute it that way. From about $z = 37$, $p$ rounds to exactly 1, and $\ln(1 - p)$ is
# infinite. Put $p_i$ into the loss on paper, and you will be left with logarithms of the form
# $\ln(1 + e^{a})$. Look up `np.logaddexp`, which finds these safely.


# %%
def log_loss(X: np.ndarray, y: np.ndarray, weights: np.ndarray, bias: float) -> float:
    """Measure how badly a logistic decoder fits the labels.

    Args:
        X: The table, shape (trials, neurons).
        y: The true labels, 0 or 1, shape (trials,).
        weights: One weight for each neuron, shape (neurons,).
        bias: The constant term of the evidence.

    Returns:
        The loss L in nats, a mean over trials. It must be right, with no clipping, for
        evidence z anywhere from -1000 to 1000.
    """
    evidence = X @ weights + bias
    return float(np.mean(np.logaddexp(0, evidence) - y * evidence))


# %% [markdown]
# The slopes of the loss are simple:
#
# $$\frac{\partial L}{\partial w_j} = \frac{1}{n} \sum_i (p_i - y_i) X_{ij}, \qquad
#   \frac{\partial L}{\partial b} = \frac{1}{n} \sum_i (p_i - y_i).$$
#
# The slope for a weight needs only that neuron's own count and one error, $p_i - y_i$, that all the
# neurons share. A synapse could learn this way, if something told it the error.
#
# **Write this one with array operations, and no loop over trials or neurons.** The lesson calls it
# over 300,000 times, so a loop would turn seconds into many minutes. `scipy.special.expit` turns
# $z$ into $p$ without overflow.


# %%
def logistic_gradient(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, bias: float
) -> tuple[np.ndarray, float]:
    """Find the slope of the loss L with respect to each weight and the bias.

    Args:
        X: The table, shape (trials, neurons).
        y: The true labels, 0 or 1, shape (trials,).
        weights: One weight for each neuron, shape (neurons,).
        bias: The constant term of the evidence.

    Returns:
        `(weight_gradient, bias_gradient)`: an array of shape (neurons,) and a number. Both are
        means over trials, and point uphill.
    """
    errors = (scipy.special.expit(X @ weights + bias) - y) / len(y)
    return errors @ X, float(errors.sum())


# %% [markdown]
# **Gradient descent** takes many small steps downhill. With a learning rate $\eta$, one step is
#
# $$w_j \leftarrow w_j - \eta \frac{\partial L}{\partial w_j}, \qquad
#   b \leftarrow b - \eta \frac{\partial L}{\partial b}.$$


# %%
def train_logistic(
    X: np.ndarray, y: np.ndarray, rate: float, n_steps: int
) -> tuple[np.ndarray, float]:
    """Fit a logistic decoder by gradient descent, starting with every weight and the bias at zero.

    Args:
        X: The table, shape (trials, neurons), to be used as it is.
        y: The true labels, 0 or 1, shape (trials,).
        rate: The learning rate.
        n_steps: The number of steps, 1 or more. Each uses all the trials, and moves the weights
            and the bias together, from the gradient at one point.

    Returns:
        `(weights, bias)` after the last step: an array of shape (neurons,) and a number.
    """
    weights, bias = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        weight_gradient, bias_gradient = logistic_gradient(X, y, weights, bias)
        weights = weights - rate * weight_gradient
        bias = bias - rate * bias_gradient
    return weights, bias


# %%
def fit(X, y):
    weights, bias = train_logistic(np.asarray(X), np.asarray(y), RATE, N_STEPS)
    return np.asarray(weights), bias


def logistic(X_train, y_train, X_test):
    return np.asarray(predict(np.asarray(X_test), *fit(X_train, y_train)))


@figure(
    alt="Histograms of the decoder's evidence on test trials. Blank trials lie to the left of zero "
    "and stimulus trials to the right, with little or no overlap."
)
def held_out_evidence():
    X, y = table("VISp"), labels()
    report(logistic, X, y)
    train, test = train_and_test()
    weights, bias = fit(X[train], y[train])
    evidence = [bias + np.dot(row, weights) for row in X[test]]
    plots.evidence(evidence, y[test], load().label)


# %% [markdown]
# The population separates trials that it has never seen almost perfectly. Distance from zero is the
# decoder's confidence. A very good single neuron can come close to this, but the population does
# not rely on your finding one.
#
# ### The learning rate depends on the scale of the counts
#
# We decode raw counts with $\eta = 0.01$, which suits the few spikes that most of these neurons
# fire in the window. Larger counts make the loss steeper, and the same rate then overshoots. The
# usual cure is to **standardise** each neuron,
#
# $$Z_{ij} = \frac{X_{ij} - \mu_j}{\sigma_j}.$$
#
# The mean $\mu_j$ and standard deviation $\sigma_j$ are choices made from data. So they come from
# the training trials alone, and the same two numbers are applied to the test trials.


# %%
def standardise(X_train: np.ndarray, X_test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centre and scale each neuron's counts, using statistics of the training trials only.

    Args:
        X_train: The training table, shape (training trials, neurons).
        X_test: The test table, shape (test trials, neurons). Both may hold integers.

    Returns:
        `(Z_train, Z_test)`: floats, with the same shapes. The standard deviation divides by the
        number of training trials (ddof=0). A neuron that is constant in training is centred in
        both tables, but not scaled.
    """
    mean, spread = X_train.mean(axis=0), X_train.std(axis=0)
    # Rounding can leave a constant column a tiny spread, so compare the values themselves.
    is_constant = X_train.min(axis=0) == X_train.max(axis=0)
    scale = np.where(is_constant, 1.0, spread)
    return (X_train - mean) / scale, (X_test - mean) / scale


# %%
@figure(
    alt="Training loss against the number of steps, for simulated neurons with high counts. With "
    "raw counts it jumps far above its starting value. With standardised counts it falls smoothly."
)
def learning_curves():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 340)
    X = rng.poisson(10 + np.outer(y, rng.normal(0, 0.4, 66))).astype(float)
    Z_train, _ = standardise(X[:272], X[272:])
    steps = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000]
    losses = {}
    for name, rows in {"raw counts": X[:272], "standardised": np.asarray(Z_train)}.items():
        fits = [train_logistic(rows, y[:272], RATE, n) for n in steps]
        losses[name] = [log_loss(rows, y[:272], np.asarray(w), b) for w, b in fits]
        print(f"{name}: the loss goes from {math.log(2):.3f} to {losses[name][-1]:.3f}")
    plots.learning_curves(steps, losses)


# %% [markdown]
# With about ten spikes a neuron, the loss on raw counts leaps about, mostly far above where it
# began. No error is raised, so look at the loss whenever you move a decoder to new data.
#
# The number of steps matters too. If some plane separates the training trials perfectly, scaling
# the weights up always lowers the loss, and they grow without limit. Stopping at 1,000 steps is
# part of our method.
#
# ## 5. Cross-validation
#
# One split tests fewer than a third of the trials. **Cross-validation** tests them all. Deal the
# trials at random into $K$ groups of near-equal size, called *folds*. Each fold in turn is the test
# set for a new decoder, trained on the other $K - 1$. If fold $k$ scores $a_k$, report
#
# $$\bar a = \frac{1}{K} \sum_{k=1}^{K} a_k.$$
#
# Your function takes the decoder as an argument, so it works for any decoder. For a random order,
# use `rng.permutation`, which returns a shuffled copy. (`rng.shuffle` changes its argument, and
# returns nothing.)


# %%
def cross_validate(
    fit_predict: Callable[..., np.ndarray],
    X: np.ndarray,
    y: np.ndarray,
    n_folds: int,
    rng: np.random.Generator,
) -> float:
    """Estimate a decoder's accuracy on new trials, testing every trial exactly once.

    Args:
        fit_predict: `fit_predict(X_train, y_train, X_test)` trains a decoder and returns its
            labels for the rows of `X_test`. Call it once for each fold, with that fold as the
            test rows and all the other rows for training.
        X: The table, shape (trials, neurons). Pass its rows on as they are.
        y: The true labels, 0 or 1, shape (trials,).
        n_folds: The number of folds, 2 or more. Trials go to folds at random, and the folds
            are equal in size but for the few trials left over.
        rng: The only source of randomness.

    Returns:
        The mean held-out accuracy, as a fraction. You may average over folds or over trials.
    """
    scores = []
    for test in np.array_split(rng.permutation(len(y)), n_folds):
        train = np.delete(np.arange(len(y)), test)
        predicted = fit_predict(X[train], y[train], X[test])
        scores.append(accuracy(predicted, y[test]))
    return float(np.mean(scores))


# %%
def scorer(decoder, n_folds=N_FOLDS):
    """A function score(X, y): this decoder's cross-validated accuracy."""

    def score(X, y):
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        return cross_validate(decoder, X, y, n_folds, np.random.default_rng(0))

    return score


@experiment
def cross_validated():
    X, y = table("VISp"), labels()
    population, single = scorer(logistic)(X, y), scorer(best_neuron)(X, y)
    print(f"all of VISp: {population:.1%}; its best neuron, chosen within each fold: {single:.1%}")


# %% [markdown]
# Cross-validation protects only the choices made *inside* it. Suppose you pick the best neuron from
# all the trials, and then cross-validate its threshold. Try that on simulated neurons that know
# nothing at all.


# %%
@experiment
def choosing_outside_the_folds():
    rng = np.random.default_rng(0)
    score = scorer(best_neuron)
    outside, inside = [], []
    for _ in range(40):
        X, y = rng.poisson(3, (340, 66)), rng.integers(0, 2, 340)
        outside.append(score(X[:, [most_selective(X, y)]], y))
        inside.append(score(X, y))
    print(f"simulated noise, neuron chosen from all the trials: {np.mean(outside):.1%}")
    print(f"simulated noise, neuron chosen within each fold:    {np.mean(inside):.1%}")


# %% [markdown]
# Pure noise scores several points above chance, because the test labels helped to pick the neuron.
# The bias is small when one neuron stands far above the rest, and worst when the signal is weak.
#
# ## 6. What would luck score?
#
# With a finite number of trials, a useless decoder does not score exactly 50%. To see what it does
# score, shuffle the labels. Each trial keeps its spikes, but any link to the stimulus is broken.
# Repeat the whole analysis, training included, for each of $B$ shuffles. Their scores form the
# **null distribution**, and
#
# $$p = \frac{1 + \#\{\text{shuffles that score at least the observed value}\}}{1 + B}.$$
#
# Why the ones? If labels and spikes are unrelated, the true order is just one more shuffle, and it
# always reaches its own score. Without them $p$ could be zero, and a test at 5% with 20 shuffles
# would raise a false alarm about 9.5% of the time.


# %%
def shuffle_test(
    score: Callable[..., float],
    X: np.ndarray,
    y: np.ndarray,
    n_shuffles: int,
    rng: np.random.Generator,
) -> tuple[float, np.ndarray, float]:
    """Compare a score with the scores that shuffled labels earn.

    Args:
        score: `score(X, y)` returns a number; higher is better.
        X: The table, shape (trials, neurons).
        y: The true labels, 0 or 1, shape (trials,).
        n_shuffles: The number of shuffles, 1 or more. Each pairs the same rows with the same
            labels in a new random order.
        rng: The only source of randomness.

    Returns:
        `(observed, null, p)`: the score of the true pairing; the scores of the shuffles, shape
        (n_shuffles,); and the one-sided p-value. A shuffle that ties with the observed score
        counts as reaching it, and the true pairing counts as one more shuffle.
    """
    observed = score(X, y)
    null = np.array([score(X, rng.permutation(y)) for _ in range(n_shuffles)])
    p = (1 + np.sum(null >= observed)) / (1 + n_shuffles)
    return observed, null, float(p)


# %%
@figure(
    alt="A histogram of accuracies with shuffled labels, gathered around 50%. The accuracy with "
    "the true labels is a line far to the right, near 100%."
)
def shuffle_null():
    rng = np.random.default_rng(1)
    observed, null, p = shuffle_test(scorer(logistic), table("VISp"), labels(), N_SHUFFLES, rng)
    line = np.percentile(null, 95)
    print(f"{N_SHUFFLES} shuffles: mean {np.mean(null):.1%}, 95th percentile {line:.1%}")
    print(f"true labels: {observed:.1%}, p = {p:.3g}")
    plots.shuffle_null(null, observed, line, load().label)


# %% [markdown]
# Luck reaches a few points above 50%, and no shuffle comes near the true score. So $p$ is as small
# as it can be, $1 / (1 + B)$. That is 0.05 for our 19 shuffles, which we chose for speed. Set
# `N_SHUFFLES = 200` in the setup cell and run it again, and $p$ falls to 0.005.
#
# ## 7. Which areas know?
#
# Now decode from each area. It is tempting to draw one chance line and to believe every area above
# it. But each area has its own null distribution. And eight independent tests at 5% give at least
# one false alarm $1 - 0.95^8 = 34\%$ of the time. **Bonferroni's correction** asks each area for
# $p \le 0.05 / 8 = 0.00625$ instead, which takes at least 159 shuffles an area.
#
# That is too slow for gradient descent. For such jobs we use **ridge regression**, which fits the
# labels by least squares with a penalty on large weights, in one step. A score must be compared
# with the null distribution of the *same* decoder.


# %%
def ridge(X_train, y_train, X_test):
    """A quick linear decoder: penalised least squares, rounded to the nearer label."""
    centre = np.mean(X_train, axis=0)
    centred = X_train - centre
    penalised = centred.T @ centred + 100 * np.eye(len(centre))
    slopes = np.linalg.solve(penalised, centred.T @ y_train)
    return np.rint(np.mean(y_train) + (X_test - centre) @ slopes).clip(0, 1).astype(int)


@figure(
    alt="Two bar charts of accuracy by brain area. VISp is far the highest; some are near 50%. "
    "The left has one shuffle line for all areas. The right has a corrected limit for each area, "
    "and some weak areas fall short of theirs."
)
def areas():
    rng = np.random.default_rng(2)
    names, y = recorded(AREAS), labels()
    tables = [table(area) for area in names]
    scores = [scorer(logistic)(X, y) for X in tables]
    tests = [shuffle_test(scorer(ridge), X, y, 159, rng) for X in tables]
    quick, nulls, p_values = zip(*tests, strict=True)
    print("area   neurons  logistic   ridge        p")
    for area, X, slow, fast, p in zip(names, tables, scores, quick, p_values, strict=True):
        verdict = "passes" if p < 0.0063 else "could be luck"  # 0.05 / 8 = 0.00625
        print(f"{area:6} {X.shape[1]:7} {slow:9.1%} {fast:7.1%} {p:8.5f}  {verdict}")
    as_before = np.random.default_rng(1)  # the shuffles of section 6
    _, visp_null, _ = shuffle_test(scorer(logistic), tables[0], y, N_SHUFFLES, as_before)
    line, limits = np.percentile(visp_null, 95), np.max(nulls, axis=1)
    plots.areas(names, scores, quick, line, limits, load().label)


# %% [markdown]
# Primary visual cortex is far ahead, and CA1 is close to chance. To pass the corrected test, an
# area must beat all 159 of its own shuffles. A weak area may clear the single line and still fail,
# and its verdict can change with the folds, so yours may differ from the target picture.
#
# A low score does not show that an area lacks the information. LGd carries vision to the cortex,
# but we have only a few of its neurons, and they may look at another part of the screen.
#
# ### Present is not the same as used
#
# MD is not a visual area, yet it decodes the stimulus. A decoder can pool signals too weak to show
# in any one neuron, but there is another explanation. What the mouse sees predicts what it does.
# An area that knows only about the movement will therefore decode the stimulus. Movement is a
# **confound**, and signals related to it are found over most of the mouse brain.
#
# To control for it, decode within trials that share one response. The labels are then unbalanced,
# so the score to beat is that of always guessing the commoner label.


# %%
@figure(
    alt="Accuracy of VISp and MD on all trials and within each response, beside the score for "
    "always guessing the commoner label. VISp stays near 100%. MD's lead over guessing shrinks."
)
def movement_confound():
    y, response = labels(), load().response
    groups = {
        "all trials": np.full(len(y), True),
        "chose right": response == -1,
        "held still": response == 0,
        "chose left": response == 1,
    }
    groups = {name: kept for name, kept in groups.items() if kept.sum() >= 20}
    guessing = [np.bincount(y[kept]).max() / kept.sum() for kept in groups.values()]
    scores = {}
    for area in recorded(["VISp", "MD"]):
        X = table(area)
        scores[area] = [scorer(logistic)(X[kept], y[kept]) for kept in groups.values()]
    print(" " * 8, *(f"{name:>12}" for name in groups))
    for name, row in {**scores, "guessing": guessing}.items():
        print(f"{name:8}", *(f"{value:12.0%}" for value in row))
    plots.confound(list(groups), scores, guessing, load().label)


# %% [markdown]
# With the response held fixed, VISp stays near 100%, while MD's lead over guessing shrinks. In the
# simulated recording, where MD has no visual input, it all but vanishes. A lead that remains in the
# real one need not be visual either: two turns to the same side can differ in speed and timing.
#
# This is the main caveat of decoding. **A decoder shows that information is present. It does not
# show why it is there, or that the brain uses it.**
#
# ## 8. When does the brain know?
#
# Slide a short window along the trial, and train and test a new decoder at each position.


# %%
def decode_windows(
    score: Callable[..., float], spikes: np.ndarray, y: np.ndarray, width: int, step: int
) -> np.ndarray:
    """Score a decoder in a window that slides along the trial.

    Args:
        score: `score(X, y)` returns a number, for a count table X of shape (trials, neurons).
        spikes: Spike counts, shape (neurons, trials, bins). No count in a window exceeds 255.
        y: The true labels, 0 or 1, shape (trials,).
        width: The number of bins in a window, at most `bins`.
        step: The number of bins from the start of one window to the start of the next. The
            first starts at bin 0.

    Returns:
        One score for each window that fits wholly within the bins, in order, shape (windows,).
    """
    starts = range(0, spikes.shape[2] - width + 1, step)
    return np.array([score(count_table(spikes, start, start + width), y) for start in starts])


# %%
def time_course(decoder, area, y, kept=slice(None)):
    """The centres of 100 ms windows, 50 ms apart, and the accuracy in each."""
    recording = load()
    start, stop = recording.bins(-0.4, 0.95)
    spikes = recording.spikes_in(area)[:, kept, start:stop]
    scores = np.asarray(decode_windows(scorer(decoder), spikes, y[kept], 10, 5))
    return recording.edges[start] + 0.05 * np.arange(1, len(scores) + 1), scores


@figure(
    alt="Accuracy of VISp against time. It is above 90% within about 100 ms of stimulus onset, "
    "dips near 200 ms and then stays high. Any windows that end before onset are near 50%."
)
def when():
    centres, scores = time_course(logistic, "VISp", labels())
    print(
        f"{len(scores)} windows; the best, {scores.max():.1%}, at {centres[scores.argmax()]:.2f} s"
    )
    plots.time_course(centres, {"VISp": scores}, "Decoding the right-hand stimulus", load().label)


# %% [markdown]
# The information arrives within 100 ms, with the first burst of spikes. Accuracy dips as that burst
# ends, and then recovers. The late windows are harder to interpret: the stimulus is still there,
# but the mouse is now moving.
#
# If your recording has windows that end before the stimulus, they are a control: they should be
# near chance. A high score there means that something else predicts the label, such as a leak in
# your code or a pattern in the order of the trials.
#
# ## 9. Where shuffling fails
#
# A shuffle test assumes that the labels are **exchangeable**: with no effect, every order of them
# was as likely as the true one. Labels drawn independently on each trial are. Labels that come in
# blocks are not.
#
# Firing rates also drift over a session, as the animal tires or the probe moves. If the labels
# change slowly too, the drift tells a decoder roughly when a trial happened, and so what its label
# was. Shuffling destroys that slow structure, so the shuffles score too low. **Shuffling does not
# control for drift.**
#
# A better null keeps the structure. A **circular shift** by $s$ trials moves all the labels along
# together, which keeps the blocks but parts them from the spikes:
#
# $$y^{(s)}_{(i + s) \bmod n} = y_i.$$


# %%
def shift_null(
    score: Callable[..., float], X: np.ndarray, y: np.ndarray, shifts: np.ndarray
) -> np.ndarray:
    """Score the table against labels that are shifted in time, as if around a circle.

    Args:
        score: `score(X, y)` returns a number.
        X: The table, shape (trials, neurons), with its trials in the order they were run.
        y: The true labels, 0 or 1, shape (trials,).
        shifts: Integers from 1 to trials - 1, shape (n_shifts,). A shift s gives the true label
            of trial i to trial i + s. Labels pushed off the end come back at the start.

    Returns:
        One score for each shift, in the order of `shifts`, shape (n_shifts,).
    """
    return np.array([score(X, np.roll(y, shift)) for shift in shifts])


# %% [markdown]
# There is a third null. If you know how the experiment drew its labels, draw new ones in the same
# way. We try all three on simulated sessions in which the neurons drift and **ignore the
# stimulus**, so every detection is false. With 19 null scores, $p \le 0.05$ means beating them all.


# %%
def independent_labels(rng):
    return rng.integers(0, 2, 340)


def block_labels(rng):
    """Blocks of one label, 20 trials long on average."""
    return (rng.integers(2) + np.cumsum(rng.random(340) < 1 / 20)) % 2


def rising_labels(rng):
    """A stimulus on 30% of the trials in the first half, and 70% in the second."""
    return rng.binomial(1, np.repeat([0.3, 0.7], 170))


def wandering(n_neurons, rng):
    """Log-gains that wander, with an SD of 0.3 and a time constant of 50 trials."""
    memory = math.exp(-1 / 50)
    gains = rng.normal(0, 0.3, (340, n_neurons))
    for trial in range(1, 340):
        gains[trial] = memory * gains[trial - 1] + math.sqrt(1 - memory**2) * gains[trial]
    return gains


def trending(n_neurons, rng):
    """Log-gains that rise or fall steadily."""
    return np.outer(np.linspace(-1.7, 1.7, 340), rng.normal(0, 0.3, n_neurons))


def false_alarms(score, design, drift, n_neurons, n_sessions, rng):
    """How often the shuffle, shift and redraw tests find an effect that is not there."""
    alarms = []
    for _ in range(n_sessions):
        X, y = rng.poisson(3 * np.exp(drift(n_neurons, rng))).astype(float), design(rng)
        observed, shuffled, _ = shuffle_test(score, X, y, 19, rng)
        shifted = shift_null(score, X, y, 17 * np.arange(1, 20))
        redrawn = [score(X, design(rng)) for _ in range(19)]
        alarms.append([observed > max(null) for null in (shuffled, shifted, redrawn)])
    return np.mean(alarms, axis=0)


@figure(
    alt="False alarm rates of three tests in three simulated experiments. With independent labels "
    "all are near 5%. With blocks, shuffling is far above 5%. With a trend, shuffling and shifting "
    "both are. Redrawing the labels stays near 5% throughout."
)
def drift_false_alarms():
    rng = np.random.default_rng(3)
    score, n_sessions = scorer(ridge, n_folds=2), 60
    rates = {
        name: false_alarms(score, design, drift, 20, n_sessions, rng)
        for name, design, drift in [
            ("independent labels, wandering rates", independent_labels, wandering),
            ("labels in blocks, wandering rates", block_labels, wandering),
            ("more stimuli later, trending rates", rising_labels, trending),
        ]
    }
    for name, (shuffle, shift, redraw) in rates.items():
        print(f"{name}: shuffle {shuffle:.0%}, shift {shift:.0%}, redraw {redraw:.0%}")
    plots.false_alarms(rates, n_sessions)


# %% [markdown]
# A valid test stays near the 5% line, give or take a few points with so few sessions.
#
# - With independent labels, drift does no harm.
# - With blocks, the shuffle test finds an effect in about half of the sessions or more. Shifting
#   repairs it.
# - With a steady trend, shifting fails too. It assumes that no part of the session is special, and
#   here the two halves differ.
# - Only labels redrawn from the design hold throughout.
#
# Folds made of consecutive trials help with blocks, but not with the trend. The best defence is to
# randomise the trials when you design the experiment. Our VISp result is not in doubt, as its score
# is far beyond every shift. Treat the weak areas with more care, above all if the next cell shows
# labels repeating well over half of the time: the trials were then not independent.


# %%
@experiment
def shifting_the_recording():
    X, y = table("VISp"), labels()
    shifts = len(y) * np.arange(1, 20) // 20
    observed, null = scorer(ridge)(X, y), shift_null(scorer(ridge), X, y, shifts)
    print(
        f"{load().label}: a trial repeats the last label {np.mean(np.diff(y) == 0):.0%} of the time"
    )
    print(f"VISp, ridge decoder: {observed:.1%}; best of 19 shifts: {max(null):.1%}")


# %% [markdown]
# ### Written question 1 (2 points)
#
# A colleague rewards a rat with water for the first 150 trials of a session, and with juice for the
# next 150. She decodes the reward from the hippocampus at 88%, with random folds, and 1,000
# shuffles give $p = 0.001$. What can she conclude? Would a circular shift or redrawn labels settle
# it? Say what she should do next.

# %% [markdown]
# **Model answer.** Only that hippocampal activity differs between the early and late trials. Reward type is perfectly
# confounded with time, so satiety, tiredness or a moving probe would give the same score. Random
# folds leave each test trial's neighbours in the training set, and the shuffles treat 300 trials as
# independent when there was really one switch. The small p-value is no evidence about reward.
#
# Neither null rescues her. A steady trend is best split at the midpoint, so the true labels beat most
# shifts even if reward has no effect. Her design has no randomness, so redrawing it gives the same
# labels every time. She needs new data: rewards interleaved at random, or many short blocks of random
# length, tested against labels redrawn from that design.
#
# **Rubric.**
#
# - 1 point: reward is confounded with time, so drift could explain both the score and the p-value.
# - 1 point: no reanalysis settles it (shifts fail under a trend, or there is nothing random to
#   redraw), and the remedy is a randomised or interleaved design.

# %% [markdown]
# ## 10. Four more questions
#
# ### Can VISp decode the left-hand screen?
#
# The probes are in the left hemisphere, whose visual cortex responds mainly to the right half of
# the visual field.


# %%
@experiment
def left_stimulus():
    left = np.where(load().contrast_left > 0, 1, 0)
    score, agreement = scorer(logistic)(table("VISp"), left), accuracy(left, labels())
    print(f"{load().label}: VISp decodes the left stimulus at {score:.1%}")
    print(f"the two screens are both on or both blank on {agreement:.1%} of trials")


# %% [markdown]
# ### Written question 2 (2 points)
#
# Suppose that this score passes a shuffle test. Does it show that these neurons respond to the
# left-hand screen? Use both printed numbers in your answer. Describe one further analysis of this
# recording that would settle the matter, and say what result you expect.

# %% [markdown]
# **Model answer.** No. The screens agree on well over half of the trials, and VISp reports the right one almost
# perfectly. Copying that report as a guess about the left screen would score about the printed
# agreement, with no response to the left at all. The decoder does no better than this, so the
# correlation between the stimuli can explain all of it. A shuffle breaks that correlation too, and
# so cannot tell the two accounts apart.
#
# Decode the left stimulus separately among trials with the same right contrast (and, ideally, the
# same response), and compare with the commoner label in each group or with shuffles within groups.
# The advantage should all but vanish.
#
# **Rubric.**
#
# - 1 point: explains the score by the correlation between the screens, comparing it with the agreement.
# - 1 point: holds the right stimulus fixed (or balances the four combinations), and predicts little
#   or no advantage over the proper baseline.

# %% [markdown]
# ### What do the weights mean?
#
# Train on every trial, and look at the neurons with the most positive and the most negative weight.
# A **peristimulus time histogram** (PSTH) shows a neuron's mean rate against time.


# %%
@figure(
    alt="Left: the sorted weights of the VISp neurons, of both signs. Middle: the PSTH of the "
    "neuron with the most positive weight, with a burst after the stimulus. Right: the PSTH of the "
    "neuron with the most negative weight, which is active on blank trials too."
)
def weights_and_psths():
    recording, y = load(), labels()
    weights, _ = fit(table("VISp"), y)
    start, stop = recording.bins(-0.2, 0.6)
    ids, spikes = recording.neuron_ids[recording.areas == "VISp"], recording.spikes_in("VISp")
    psths = {}
    for column in (weights.argmax(), weights.argmin()):
        name = f"Neuron {ids[column]}, weight {weights[column]:+.2f}"
        psths[name] = [spikes[column, y == c, start:stop].mean(axis=0) / 0.01 for c in (0, 1)]
    plots.weights_and_psths(
        weights, recording.edges[start : stop + 1], psths, WINDOW, recording.label
    )


# %% [markdown]
# A negative weight can mean that the stimulus suppresses a neuron, but it need not. A neuron that
# fires on every trial can stand in for the bias. And there is a third use. Below, one simulated
# neuron responds to the stimulus. A second ignores it, but shares the first one's noise.


# %%
@experiment
def cancelling_noise():
    rng = np.random.default_rng(0)
    y, shared = rng.integers(0, 2, 2000), rng.uniform(0, 16, 2000)
    X = rng.poisson(np.column_stack([shared + 4 * y, shared])).astype(float)
    weights, _ = fit(X, y)
    for name, counts, weight in zip(["responsive", "indifferent"], X.T, weights, strict=True):
        correlation = np.corrcoef(counts, y)[0, 1]
        print(f"{name} neuron: correlation with the label {correlation:+.2f}, weight {weight:+.2f}")


# %% [markdown]
# The second neuron alone says nothing about the stimulus, yet its weight is about as large as the
# first's. The decoder subtracts it to cancel the noise. **Weights are not tuning.**
#
# ### How many neurons do you need?


# %%
@figure(
    alt="Accuracy against the number of randomly chosen VISp neurons, on a logarithmic axis. The "
    "mean rises from about 60% for one neuron and levels off above 90%. Single draws scatter "
    "widely when the neurons are few."
)
def neuron_count():
    rng = np.random.default_rng(4)
    X, y = table("VISp"), labels()
    sizes = [size for size in (1, 2, 5, 10, 20, 40) if size < X.shape[1]] + [X.shape[1]]
    draws = [[rng.choice(X.shape[1], size, replace=False) for _ in range(30)] for size in sizes]
    scores = np.array([[scorer(ridge)(X[:, chosen], y) for chosen in row] for row in draws])
    print(", ".join(f"{n}: {mean:.0%}" for n, mean in zip(sizes, scores.mean(axis=1), strict=True)))
    plots.neuron_count(sizes, scores, load().label)


# %% [markdown]
# A neuron picked at random is much worse than the best one. Each added neuron helps less than the
# last, and a few dozen are enough for this easy question. (The quick ridge decoder levels off a few
# points below logistic regression.)
#
# ### Which way will the mouse turn?
#
# An interface must decode what its user means to do, not what they see. Keep the trials on which
# the mouse turned the wheel, and label them by direction.


# %%
@figure(
    alt="Accuracy at decoding the direction of the turn against time, for VISp, VISam and MD. The "
    "curves rise above chance after the stimulus appears."
)
def choice():
    recording = load()
    turned, direction = recording.response != 0, np.where(recording.response > 0, 1, 0)
    begin, end = recording.edges[list(recording.bins(0.25, 0.75))]
    late, curves = {}, {}
    for area in recorded(["VISp", "VISam", "MD"]):
        late[area] = scorer(logistic)(table(area, (begin, end))[turned], direction[turned])
        centres, curves[area] = time_course(ridge, area, direction, turned)
    print(f"{begin:g} to {end:g} s:", ", ".join(f"{area} {s:.0%}" for area, s in late.items()))
    plots.time_course(
        centres, curves, "Decoding the direction of the turn (ridge)", recording.label
    )


# %% [markdown]
# ### Written question 3 (2 points)
#
# Which area best predicts the turn, and how early does any area beat chance? A reader concludes
# that the earliest area makes the decision. Give two reasons why this figure cannot show that. Then
# say whether each reason would trouble an engineer who wants to drive a cursor for a paralysed user.

# %% [markdown]
# **Model answer.** The printed scores give the best area, which depends on the recording. VISp leaves chance first,
# within about 100 ms of onset.
#
# First, the stimulus predicts the turn, so a purely visual area decodes direction early without
# deciding anything. Second, activity can follow a movement rather than cause it: it may be a copy of
# the command, or sensory feedback from the turn. (Areas also differ in how many neurons were sampled,
# which changes when their curves rise.) A causal claim needs an intervention, such as silencing.
#
# The engineer does not need the area to be the cause: a reliable copy of the command will do. But a
# signal that comes from the stimulus fails once the user chooses freely, and feedback from a real
# movement is absent in paralysis. Both would trouble her.
#
# **Rubric.**
#
# - 1 point: reads the area and the time from their own output, and gives two sound reasons (stimulus
#   confound, feedback or a copy of the command, unequal sampling, no intervention).
# - 1 point: sees that an interface needs no causal role, but does need a signal that survives without
#   the stimulus or the movement.

# %% [markdown]
# ## Summary
#
# - A decoder maps the rows of a table, trials by neurons, to labels. Logistic regression is a model
#   neuron that learns its weights by gradient descent.
# - Every choice made from data belongs inside the training set: weights, thresholds, scaling and
#   the choice of neurons. Cross-validation then tests each trial once.
# - A shuffle test says what luck would score, if the labels are exchangeable. With drift and
#   structured labels, the null must keep that structure. Many tests need a correction.
# - Decoding shows that information is present. It may come from a confound, the brain may not use
#   it, and a large weight need not mark a tuned neuron.
#
# A brain-computer interface runs these steps in real time, and feeds each guess back to its user.
#
# ## Further reading
#
# - Steinmetz, Zatka-Haas, Carandini and Harris (2019). Distributed coding of choice, action and
#   engagement across the mouse brain. *Nature* 576, 266-273.
# - Rosenblatt (1958). The perceptron: a probabilistic model for information storage and
#   organization in the brain. *Psychological Review* 65, 386-408.
# - Kriegeskorte, Simmons, Bellgowan and Baker (2009). Circular analysis in systems neuroscience:
#   the dangers of double dipping. *Nature Neuroscience* 12, 535-540.
# - Phipson and Smyth (2010). Permutation p-values should never be zero. *Statistical Applications
#   in Genetics and Molecular Biology* 9, article 39.
# - Haufe and colleagues (2014). On the interpretation of weight vectors of linear models in
#   multivariate neuroimaging. *NeuroImage* 87, 96-110.
# - Harris (2020). Nonsense correlations in neuroscience. *bioRxiv*, doi:10.1101/2020.11.29.402719.
