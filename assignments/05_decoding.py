# %% [markdown]
# # Decoding a recording
#
# **Given only the spikes, can you tell what a mouse was shown? And how do you know that you are
# not fooling yourself?**
#
# A **brain-computer interface** lets a paralysed person move a cursor by intending to. Electrodes
# record spikes, a **decoder** turns the spikes into a guess about what the person wants, and the
# cursor moves. In this lesson you will build a decoder from nothing. That is the easy half. The
# other half is the set of controls that make its score worth believing.
#
# **By the end you can**
#
# - turn a recording into a table, and train a model neuron to read it;
# - measure a decoder's accuracy on trials that it has never seen;
# - test a score against luck, and say when that test fails;
# - ask where and when information is present, and say what the answer does not prove.
#
# **You need** NumPy indexing, logarithms and the idea of a slope. No answer from an earlier lesson
# is used. **Expect** about 8 hours, of which the optional parts take half an hour. Good places to
# stop are after sections 5 and 9.
#
# | Section | Minutes |
# |---|---|
# | 1. From spikes to a table | 25 |
# | 2. One neuron and a threshold | 25 |
# | 3. Train on some trials, test on others | 15 |
# | 4. A model neuron that reads the population | 55 |
# | 5. Learning the weights | 65 |
# | 6. Cross-validation | 35 |
# | 7. What would luck score? | 25 |
# | 8. Which areas carry the information? | 20 |
# | 9. When does the information arrive? | 20 |
# | 10. Where shuffling fails | 50 |
# | 11. Four open exercises | 145 |
#
# **Conventions.** Firing rates are in Hz and times in seconds. Trials are the rows of a table. A
# function leaves its arguments unchanged, and takes randomness only from the `rng` passed in.
#
# Each symbol is explained where it first appears. This table is for looking back.
#
# | Symbol | Meaning | In code |
# |---|---|---|
# | $i$, $j$, $t$ | the number of a trial, a neuron and a time bin | |
# | $N$ | how many trials there are | `len(y)` |
# | $n_{jit}$ | spikes of neuron $j$ on trial $i$ in bin $t$ | `spikes` |
# | $X_{ij}$ | spikes of neuron $j$ on trial $i$ in the whole window | `X` |
# | $y_i$ | the true label of trial $i$, 0 or 1 | `y` |
# | $k$ | a threshold on one neuron's count | `k` |
# | $w_j$, $w_0$ | the weight of neuron $j$, and the intercept | `weights`, `bias` |
# | $z_i$ | the evidence for label 1 | |
# | $p_i$ | the decoder's probability that the label is 1 | |
# | $L$ | the loss | `log_loss` |
# | $\eta$ (eta) | the learning rate | `rate` |
# | $\mu_j$, $\sigma_j$ | the mean and standard deviation of neuron $j$'s counts | |
# | $K$, $M$ | how many folds, and how many shuffles | `n_folds`, `n_shuffles` |
# | $P$ | the p-value of a test | `p` |

# %%
import math
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import scipy

from spikekit import Slider, experiment, figure, with_progress
from spikekit.data.recording import load
from spikekit.plots import decoding as plots
from spikekit.plots import decoding_schematics as schematics

AREAS = ["VISp", "VISam", "LGd", "MD", "CA1", "DG", "MOs", "ACA"]
WINDOW = (0.05, 0.25)  # seconds after the stimulus appears
TRAINING_SHARE = 0.706  # 240 of 340 trials
RATE, N_STEPS = 0.01, 100
N_FOLDS = 5
N_SHUFFLES = 200


# %%
@figure(
    alt="A loop of five boxes: the user intends a movement, electrodes record spikes, the spikes "
    "are counted, a decoder guesses the intention, and the cursor moves, which the user sees."
)
def interface_loop():
    schematics.interface_loop()


# %% [markdown]
# You will build the two shaded boxes, and then test them. Here is the route.


# %%
@figure(
    alt="A flowchart of eight steps: spikes, count table, one neuron and a threshold, train and "
    "test, population decoder, cross-validation, shuffle test, and every area and moment."
)
def pipeline():
    schematics.pipeline()


# %% [markdown]
# ## 1. From spikes to a table
#
# In the experiment of Steinmetz and colleagues (2019), a mouse has a screen on each side and a
# wheel under its paws. On each **trial**, each screen either stays blank or shows a striped patch.
# The patch's **contrast** says how strongly its stripes stand out: 0.25, 0.5 or 1. The mouse earns
# water by turning the wheel to choose the side with the higher contrast, or by holding still if
# both screens are blank. Meanwhile, thin probes in the left half of its brain record hundreds of
# neurons. One sitting of a few hundred trials is a **session**.
#
# Our question is: **was there a stimulus on the right-hand screen?** The true answer for trial $i$
# is its **label** $y_i$, which is 1 for yes and 0 for no. We call these *stimulus* and *blank*
# trials, whatever was on the left and whatever the mouse did.


# %%
@figure(
    alt="Three example trials. A mouse with a wheel faces a left and a right screen. With stripes "
    "on the right only, it should choose right, and the label is 1. With strong stripes on the "
    "left and faint ones on the right, it should choose left, and the label is 1. With stripes "
    "on the left only, it should choose left, and the label is 0."
)
def the_task():
    schematics.task()


# %% [markdown]
# `load()` gives one session. It is **either a real recording or a simulation of one**, as your
# instructor chose. The next cell says which, and so does the heading of every figure drawn from it.
# The checks do not depend on it.
#
# The difference matters when you interpret a result. **A simulation holds only what its programmer
# put in.** It is good for learning a method, but nothing that you find in it is a finding about the
# brain. Where this lesson reports what real neurons do, it says "in the published session", which
# is a real session of 340 trials from that study. A real recording may hold only some of that
# session's neurons, or only part of each trial. Time is counted from the moment when the stimulus
# appears, or would have appeared.
#
# | Area | What it is |
# |---|---|
# | VISp | primary visual cortex, the first part of the cortex to receive vision |
# | VISam | a higher visual area, which gets input from VISp |
# | LGd | the visual thalamus, a relay between the eye and the cortex |
# | MD | the mediodorsal thalamus, linked to frontal cortex |
# | CA1, DG | two parts of the hippocampal formation, which serves memory and navigation |
# | MOs, ACA | secondary motor and anterior cingulate cortex, both frontal |


# %%
@experiment
def the_recording():
    recording = load()
    print(recording)
    print(recording.credit)
    print(", ".join(f"{area} {np.sum(recording.areas == area)}" for area in AREAS), "neurons")


# %% [markdown]
# The recording gives the number of spikes $n_{jit}$ that neuron $j$ fired on trial $i$ in each
# 10 ms time **bin** $t$. A decoder wants something simpler: a table $X$ with a row for each trial
# and a column for each neuron. So we choose a **window**, a run of bins, and add them up:
#
# $$X_{ij} = \sum_{t = \text{start}}^{\text{stop} - 1} n_{jit}.$$
#
# **Worked example.** On one trial, a neuron's bins hold `[4, 0, 2, 1, 5]`. With `start=1` and
# `stop=4`, the window takes bins 1, 2 and 3, so its entry is $0 + 2 + 1 = 3$. A recording of shape
# (2 neurons, 7 trials, 5 bins) gives a table of shape (7, 2).
#
# The array `spikes` takes three indices, in the order neuron, trial, bin. So `spikes[0, 5, 1:4]` is
# bins 1, 2 and 3 of neuron 0 on trial 5, and a `:` on its own takes everything along its axis.
# Your function is given bin numbers, because a test on times such as `times >= 0.05` can gain or
# lose a whole bin through a rounding error.
#
# One trap waits here. To save space, the counts are stored as `uint8`, a type that holds only 0 to
# 255. Add them with `+` or Python's own `sum`, and the total **overflows**: it wraps round to 0
# after 255.
#
# <details><summary>Hint 1</summary>
#
# The axes of `spikes` are numbered 0 (neurons), 1 (trials) and 2 (bins). Which one should you cut
# down to the window, and which should have gone after you add up?
#
# </details>
# <details><summary>Hint 2</summary>
#
# `np.sum` takes an `axis`, and is safe from overflow. Print the shape of your result: if the
# neurons are the rows, `.T` swaps rows and columns.
#
# </details>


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
    raise NotImplementedError


# %%
def table(area, window=WINDOW):
    """One area's count table, for a window in seconds."""
    recording = load()
    return np.array(count_table(recording.spikes_in(area), *recording.bins(*window)), dtype=float)


def labels():
    """1 for each trial with a stimulus on the right, and 0 for the others."""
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
# Each printed row is the start of one trial: the counts of the first 15 VISp neurons, from 50 to
# 250 ms after the stimulus appeared. About half of the trials have each label, so guessing would be
# right about half of the time. That level is called **chance**.
#
# ## 2. One neuron and a threshold
#
# A decoder is any rule that turns a row of the table into a guess at its label. Its **accuracy** is
# the fraction of trials on which the guess is right. The guesses `[1, 0, 0, 1]` against the labels
# `[1, 0, 1, 1]` have an accuracy of 0.75.


# %%
def accuracy(predicted: np.ndarray, actual: np.ndarray) -> float:
    """Measure how often a decoder is right.

    Args:
        predicted: The decoder's labels, 0 or 1 (or False or True), shape (trials,).
        actual: The true labels, 0 or 1, shape (trials,).

    Returns:
        The fraction of trials on which the two agree, from 0 to 1.
    """
    raise NotImplementedError


# %% [markdown]
# The simplest decoder reads one neuron, and says "stimulus" if it fired more than $k$ spikes. The
# **threshold** $k$ is the only number to learn, so you can try every value.
#
# **Worked example.** Four trials have the counts `[0, 1, 3, 2]` and the labels `[0, 0, 1, 1]`.
#
# | $k$ | guesses | accuracy |
# |---|---|---|
# | 0 | `[0, 1, 1, 1]` | 0.75 |
# | 1 | `[0, 0, 1, 1]` | 1 |
# | 2 | `[0, 0, 1, 0]` | 0.75 |
# | 3 | `[0, 0, 0, 0]` | 0.5 |
#
# The best threshold is 1.
#
# <details><summary>Hint 1</summary>
#
# Comparing an array with a number gives an array of `True` and `False`. Your `accuracy` accepts
# those as guesses.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Build the last column of the table above as a list. You want the *position* of its largest entry,
# and the first one if there is a tie. Remember that `range` stops one short.
#
# </details>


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
    raise NotImplementedError


# %% [markdown]
# The next figure tries this on the VISp neuron whose count rises most clearly with the stimulus.
# **Move the slider** from 0 upwards. Which trials does the rule get wrong when $k$ is too low, and
# which when it is too high?


# %%
def most_selective(X, y):
    """The column whose count rises most with the label, relative to its spread."""
    rise = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
    return np.argmax(rise / X.std(axis=0).clip(min=1e-9))


def selective_counts():
    """The counts of the most selective VISp neuron, one for each trial."""
    X = table("VISp")
    return X[:, most_selective(X, labels())].astype(int)


@figure(
    alt="Left: histograms of one neuron's count, low on blank trials and higher on stimulus "
    "trials, cut by a threshold. Right: accuracy against the threshold. It peaks at a few spikes "
    "and falls to about 50% for high thresholds.",
    k=Slider("Threshold k (spikes)", range(16)),
)
def one_neuron(k=5):
    counts, y = selective_counts(), labels()
    sweep = [accuracy(counts > each, y) for each in range(max(counts.max(), 15) + 1)]
    plots.one_neuron(counts, y, k, sweep, int(best_threshold(counts, y)), load().label)


# %% [markdown]
# With its best threshold, one well-chosen neuron is right on most trials. Its errors come from
# where the two histograms overlap, and no threshold can remove those. A very high threshold always
# says "blank", and so is right on only about half of the trials.
#
# But we picked the neuron and the threshold by looking at these trials, and then scored the rule on
# the same trials. Some of that score may be luck that will not happen again.
#
# ## 3. Train on some trials, test on others
#
# The remedy is the first rule of machine learning: **make every choice on training trials, and
# measure on test trials that had no part in it.** Test trials are also called *held-out* trials.
#
# Every decoder from here on has the form of `best_neuron` below. It takes the training rows, their
# labels and the test rows, and returns its guesses for the test rows. It never sees their labels.


# %%
def best_neuron(X_train, y_train, X_test):
    """Choose a neuron and its threshold on the training trials, then label the test trials."""
    X_train, y_train, X_test = map(np.asarray, (X_train, y_train, X_test))
    column = most_selective(X_train, y_train)
    k = best_threshold(X_train[:, column].astype(int), y_train)
    return np.where(X_test[:, column] > k, 1, 0)


def train_and_test(seed=0):
    """The numbers of the training trials and of the test trials, for one random split."""
    order = np.random.default_rng(seed).permutation(len(labels()))
    return np.split(order, [round(TRAINING_SHARE * len(order))])


def report(guesses, y, train, test):
    """Print the accuracy of these guesses on the training trials and on the test trials."""
    seen, unseen = accuracy(guesses[train], y[train]), accuracy(guesses[test], y[test])
    low, high = interval(round(unseen * len(test)), len(test))
    print(f"{len(train)} training trials: {seen:.1%}")
    print(f"{len(test)} test trials: {unseen:.1%} (95% interval {low:.1%} to {high:.1%})")


def interval(right, total):
    """The exact (Clopper-Pearson) 95% confidence interval for an accuracy."""
    low = scipy.special.betaincinv(right, total - right + 1, 0.025) if right else 0.0
    high = scipy.special.betaincinv(right + 1, total - right, 0.975) if right < total else 1.0
    return low, high


@experiment
def one_neuron_held_out():
    X, y = table("VISp"), labels()
    train, test = train_and_test()
    # Learn from the training trials, but guess every trial, so that both sets can be scored.
    report(best_neuron(X[train], y[train], X), y, train, test)


# %% [markdown]
# A test score is an estimate from a sample, so it comes with a **95% confidence interval**: the
# range of true accuracies that could plausibly have given it. With so few trials the range is wide.
# A score of 86 out of 100 has an interval from 77.6% to 92.1%, and even 100 out of 100 reaches down
# to 96.4%. One split therefore says little about the gap between training and test scores.
#
# To see that gap properly, we average over 100 splits. We do it once with the true labels, and once
# with labels made by tossing a coin, which no neuron can know.
#
# **Predict.** With coin-toss labels, what will `best_neuron` score on average?
#
# - [x] Above 50% on the training trials, and about 50% on the test trials.
#   > It picks whichever neuron happens to match the training tosses, and new tosses do not follow.
# - [ ] About 50% on both.
#   > That would hold for a rule fixed in advance. This rule is chosen to suit the training trials.
# - [ ] Above 50% on both.
#   > Nothing in the spikes can foretell a coin that the decoder has not seen.


# %%
@figure(
    alt="Training and test accuracy of the one-neuron decoder on each of 100 splits, and their "
    "means, with true labels and with coin-toss labels."
)
def train_test_gap():
    rng = np.random.default_rng(0)
    X, true_labels = table("VISp"), labels()
    scores = {"true labels": [], "coin-toss labels": []}
    for seed in range(100):
        train, test = train_and_test(seed)
        for name, y in zip(scores, [true_labels, rng.integers(0, 2, len(X))], strict=True):
            guesses = best_neuron(X[train], y[train], X)
            scores[name].append([accuracy(guesses[part], y[part]) for part in (train, test)])
    plots.train_test_gap(scores, load().label)


# %% [markdown]
# With coin tosses there is nothing to find, and yet the training score is a few points above 50%.
# Among so many neurons, one always happens to match the training labels a little. That match is an
# accident, so the test score is at chance. Learning the accidents of the training trials is called
# **overfitting**.
#
# With the true labels, the average gap is much smaller, or even absent, although the decoder has
# just as many neurons and thresholds to choose from. A strong signal decides the choice of neuron,
# and leaves little for accidents to decide. So the gap depends on the data as well as on the
# decoder, and you have to measure it.
#
# ## 4. A model neuron that reads the population
#
# Why listen to only one neuron? Let them all vote. Each spike of neuron $j$ counts as $w_j$ votes,
# where $w_j$ is the neuron's **weight**. A positive weight votes for "stimulus", and a negative one
# votes against. A constant $w_0$, the **intercept**, sets how many votes are needed. The total on
# trial $i$ is the **evidence**,
#
# $$z_i = w_0 + \sum_j X_{ij} w_j,$$
#
# and the decoder says "stimulus" if $z_i > 0$. (In code the intercept is named `bias`, as is usual
# in machine learning. It has nothing to do with the bias of an estimate.)
#
# This is a cartoon of a real neuron. Spikes arrive at synapses, some excitatory and some
# inhibitory, some strong and some weak. The cell adds them up, and fires if the sum is large
# enough. The cartoon is called a **perceptron** (Rosenblatt, 1958). The deep networks of artificial
# intelligence are built from many layers of similar units.


# %%
@figure(
    alt="A perceptron. Three counts, 4, 1 and 2, are multiplied by the weights 0.5, -1 and 0.25, "
    "and added to an intercept of -1. The evidence, 0.5, is above zero, so the guess is 1."
)
def perceptron():
    schematics.perceptron()


# %% [markdown]
# **Worked example.** In the picture, $z = -1 + 4 \times 0.5 + 1 \times (-1) + 2 \times 0.25 = 0.5$,
# so the guess is 1. Had the second neuron fired twice, $z$ would be $-0.5$ and the guess 0.
#
# NumPy's **matrix product** `@` does the multiplying and adding. A table of shape (trials, neurons)
# `@` an array of shape (neurons,) gives one weighted sum for each row, with shape (trials,). For
# example, `np.array([[4, 1], [0, 2]]) @ np.array([10, 1])` is `[41, 2]`. A plain `*` would
# multiply, but not add up.
#
# <details><summary>Hint 1</summary>
#
# You need one guess for each trial, and `if` can test only one number at a time. Loop over the
# trials, or compare the whole array with a number, as you did for the threshold. `.astype(int)`
# turns an array of `True` and `False` into 1 and 0.
#
# </details>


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
    raise NotImplementedError


# %% [markdown]
# ### A score for the weights
#
# Which weights are best? Accuracy is a poor guide, because a small change in a weight seldom
# changes any guess. We need a score that notices every small improvement. **Logistic regression**
# gets one by turning the evidence into a probability that the label is 1:
#
# $$p_i = \frac{1}{1 + e^{-z_i}}.$$
#
# This S-shaped curve is the **sigmoid**. It gives 0.5 when the evidence is zero, and nears 1 or 0
# as the evidence grows large either way.
#
# Now charge the decoder for each trial: minus the natural logarithm of the probability that it gave
# to the *true* label. That probability is $p_i$ if the label is 1, and $1 - p_i$ if it is 0.


# %%
@figure(
    alt="Left: the sigmoid rises from 0 to 1, and passes 0.5 at zero evidence. Right: the cost of "
    "a trial against the evidence. It is near zero when the evidence points strongly to the true "
    "label, and rises in a straight line when it points the other way."
)
def probability_and_cost():
    schematics.sigmoid()


# %% [markdown]
# A confident right answer is almost free, and a confident wrong one is expensive. The mean cost
# over all $N$ trials is the **loss**, and lower is better:
#
# $$L = -\frac{1}{N} \sum_i \big[ y_i \ln p_i + (1 - y_i) \ln (1 - p_i) \big].$$
#
# The factors $y_i$ and $1 - y_i$ only switch on the term that applies. Since we use natural
# logarithms, the unit of the loss is called the *nat*.
#
# **Worked example.** Two trials both have $z = 2$, so $p_i = 0.881$. The first has label 1, and
# costs $-\ln 0.881 = 0.127$. The second has label 0, and costs $-\ln 0.119 = 2.127$. The loss is
# their mean, 1.127. A decoder that always says 0.5 has a loss of $\ln 2 = 0.693$.
#
# On a computer, this formula breaks. From about $z = 37$, $p_i$ is rounded to exactly 1, and
# $\ln(1 - p_i)$ becomes infinite. So work out the cost from $z$ directly, without finding $p_i$.
# Take care with `np.exp` too, which gives infinity for numbers above about 709.
#
# <details><summary>Hint 1</summary>
#
# Start by finding the evidence $z_i$ again, since `predict` returns only the guesses. Then take a
# trial with label 1, and put the sigmoid into $-\ln p_i$ on paper. Use $-\ln(1/a) = \ln a$.
#
# </details>
# <details><summary>Hint 2</summary>
#
# For label 0, first show that $1 - p_i = 1 / (1 + e^{z_i})$. The two costs then differ only in the
# sign of $z_i$, as the mirror images in the figure suggest.
#
# </details>
# <details><summary>Hint 3</summary>
#
# `np.logaddexp(a, c)` finds $\ln(e^a + e^c)$ safely, even for huge numbers. What value of $a$ makes
# $e^a$ equal to 1?
#
# </details>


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
    raise NotImplementedError


# %% [markdown]
# Before the computer finds the weights, try it by hand for the neuron of section 2. Each dot below
# is the fraction of stimulus trials among those with that count, and the curve is the decoder's
# probability. **Move the sliders** until the loss is below 0.3. What does each one do to the curve?


# %%
@figure(
    alt="The fraction of stimulus trials against one neuron's count, as dots that rise from near "
    "0 to 1, with a sigmoid that is too shallow to fit them. The title gives the loss.",
    weight=Slider("Weight", np.linspace(-1, 4, 21)),
    intercept=Slider("Intercept", np.linspace(-6, 2, 17)),
)
def fitting_by_hand(weight=0.25, intercept=-1.0):
    counts, y = selective_counts(), labels()
    X, weights = counts.reshape(-1, 1).astype(float), np.array([weight])
    loss = log_loss(X, y, weights, intercept)
    score = accuracy(np.asarray(predict(X, weights, intercept)), y)
    plots.fitting_by_hand(counts, y, weight, intercept, loss, score, load().label)


# %% [markdown]
# The weight sets how steep the curve is, and the intercept slides it sideways. The guess changes
# where the curve crosses 0.5. You will have seen the loss respond to every move, while the accuracy
# often stood still. Two sliders are manageable, but the whole population would need dozens.
#
# ## 5. Learning the weights
#
# Imagine standing on a hillside in fog. You cannot see the bottom of the valley, but you can feel
# the slope under your feet. So you take a small step downhill, feel the slope again, and repeat.
# That is **gradient descent**. Your position is the set of weights, and your height is the loss.
#
# The **gradient** is the list of slopes, one for each weight. The slope $\partial L / \partial w_j$
# says how fast the loss rises when you increase $w_j$ and hold the others still. For our loss,
#
# $$\frac{\partial L}{\partial w_j} = \frac{1}{N} \sum_i (p_i - y_i) X_{ij}, \qquad
#   \frac{\partial L}{\partial w_0} = \frac{1}{N} \sum_i (p_i - y_i).$$
#
# Call $p_i - y_i$ the **error** on trial $i$. It is positive when the decoder's probability was too
# high. Each neuron takes blame for the error in proportion to how much it fired, so a silent neuron
# takes none. A synapse could learn this way, if something told it the error.
#
# <details><summary>Optional: where the slopes come from (5 minutes)</summary>
#
# The sigmoid's slope is $p_i (1 - p_i)$. By the chain rule, the cost $-\ln p_i$ of a stimulus trial
# changes with $z_i$ at the rate $p_i - 1$, and the cost $-\ln(1 - p_i)$ of a blank trial at the
# rate $p_i$. Both are $p_i - y_i$. Raising $w_j$ by one raises $z_i$ by $X_{ij}$, and raising $w_0$
# by one raises it by 1. Multiply, and average over the trials.
#
# </details>
#
# **Worked example.** One neuron fires 3 spikes on a stimulus trial and 1 on a blank trial. With its
# weight and the intercept at zero, both probabilities are 0.5, so the errors are $-0.5$ and $+0.5$.
# The weight's slope is $(-0.5 \times 3 + 0.5 \times 1) / 2 = -0.5$, and the intercept's is 0. The
# negative slope says that a larger weight would lower the loss.
#
# Loops will pass the check. But this function is called thousands of times, and with array
# operations the figures below take a blink in place of several seconds.
#
# <details><summary>Hint 1</summary>
#
# Go in three steps, each an array of shape (trials,): the evidence, the probabilities and the
# errors. `scipy.special.expit` is the sigmoid, and never overflows.
#
# </details>
# <details><summary>Hint 2</summary>
#
# One weight's slope needs the errors and that neuron's column, `X[:, j]`, so you can loop over the
# neurons. Or use `@`. In `predict` it added along each row, and left one number for each trial.
# Here you need one for each neuron. What could you do to `X` so that each neuron is a row?
#
# </details>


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
    raise NotImplementedError


# %% [markdown]
# The gradient points uphill, so a step goes the other way. The **learning rate** $\eta$ sets the
# size of the step. It is not a firing rate. The arrow means "is replaced by":
#
# $$w_j \leftarrow w_j - \eta \frac{\partial L}{\partial w_j}, \qquad
#   w_0 \leftarrow w_0 - \eta \frac{\partial L}{\partial w_0}.$$
#
# **Worked example.** Continue from above with $\eta = 0.1$. The weight becomes
# $0 - 0.1 \times (-0.5) = 0.05$, the intercept stays at 0, and the loss falls from 0.693 to 0.670.
# The next step needs a new gradient, found at this new position. Your function starts with every
# weight and the intercept at zero, and takes `n_steps` such steps.
#
# <details><summary>Hint 1</summary>
#
# You need one starting weight for each *column* of `X`. Then write a loop that runs `n_steps`
# times, with no early stop.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Call your `logistic_gradient` once in each round, and unpack both of its results before you change
# anything.
#
# </details>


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
    raise NotImplementedError


# %% [markdown]
# Watch your function work on a toy problem with 20 trials and a single weight, where we can draw
# the whole valley. **Move the slider.** Find a learning rate that reaches the bottom in two or
# three steps, and then one that never settles.


# %%
@figure(
    alt="The loss against one weight is a lopsided valley. Ten steps of gradient descent start at "
    "zero and move towards the bottom, getting shorter as the slope flattens.",
    rate=Slider("Learning rate", [0.03, 0.1, 0.3, 0.5, 1.0, 2.0, 3.0, 4.0]),
)
def walking_downhill(rate=0.3):
    # The two halves mirror each other, which keeps the intercept at zero.
    half = np.array([3.0, 3, 3, 3, 2, 2, 2, 1, -1, -3])
    X, y = np.append(half, -half).reshape(-1, 1), np.repeat([1, 0], 10)
    valley = np.linspace(-1.5, 4, 80)
    path = [0.0] + [train_logistic(X, y, rate, n_steps)[0][0] for n_steps in range(1, 11)]
    heights = [[log_loss(X, y, np.array([w]), 0.0) for w in line] for line in (valley, path)]
    plots.walking_downhill(valley, heights[0], path, heights[1], rate)


# %% [markdown]
# A small rate is safe but slow. The steps shorten by themselves, because the slope flattens near
# the bottom. A large rate jumps right across the valley, and can land higher than it started.
#
# Now for the recording. We give every VISp neuron a weight, and take 100 steps with $\eta = 0.01$
# on the training trials.


# %%
def fit(X, y, n_steps=N_STEPS):
    """The weights and intercept of a logistic decoder trained on these trials."""
    weights, bias = train_logistic(np.asarray(X), np.asarray(y), RATE, n_steps)
    return np.asarray(weights), bias


def logistic(X_train, y_train, X_test):
    """Train a logistic decoder, then label the test trials."""
    return np.asarray(predict(np.asarray(X_test), *fit(X_train, y_train)))


@figure(
    alt="Histograms of the decoder's evidence on test trials. Blank trials lie to the left of zero "
    "and stimulus trials to the right, with little or no overlap."
)
def held_out_evidence():
    X, y = table("VISp"), labels()
    train, test = train_and_test()
    weights, bias = fit(X[train], y[train])
    report(np.asarray(predict(X, weights, bias)), y, train, test)
    evidence = [bias + np.dot(row, weights) for row in X[test]]
    plots.evidence(evidence, y[test], load().label)


# %% [markdown]
# The decoder has never seen these trials, and yet it separates them almost perfectly. The further a
# trial lies from zero, the more confident the decoder is. A very good single neuron can come close
# to this, but the population does not rely on your finding one.
#
# ### The learning rate depends on the size of the counts
#
# Our learning rate suits the few spikes that most of these neurons fire in the window. Larger
# counts make the valley steeper and narrower, and the same rate then jumps across it. The usual
# cure is to **standardise** each neuron: subtract its mean count $\mu_j$, and divide by its
# standard deviation $\sigma_j$,
#
# $$X_{ij} \leftarrow \frac{X_{ij} - \mu_j}{\sigma_j}.$$
#
# The mean and standard deviation are choices made from data. So they come from the training trials
# alone, and the same two numbers are applied to the test trials. Standardised values are often
# called z-scores, so the code names the new tables `Z_train` and `Z_test`. They have nothing to do
# with the evidence $z_i$.
#
# **Worked example.** A neuron's training counts are 2 and 6, so $\mu_j = 4$ and $\sigma_j = 2$.
# (Like `np.std`, we divide the summed squares by the number of trials, not by one fewer.) The
# counts become $-1$ and $+1$, and a test count of 10 becomes 3. Another neuron's training counts
# are 5 and 5. You cannot divide by its $\sigma_j$ of 0, so only subtract: a test count of 7
# becomes 2.
#
# <details><summary>Hint 1</summary>
#
# With `axis=0`, `np.mean` and `np.std` give one number for each column. Subtract such an array from
# a table, and NumPy subtracts it from every row.
#
# </details>
# <details><summary>Hint 2</summary>
#
# What can you divide by without changing anything? Give the constant neurons that divisor before
# you divide. `np.where` chooses between two values, entry by entry.
#
# </details>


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
    raise NotImplementedError


# %%
@figure(
    alt="Training loss against the number of steps, for simulated neurons with high counts. Left: "
    "with raw counts it jumps far above its starting value. Right: with standardised counts it "
    "falls smoothly."
)
def learning_curves():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 200)
    X = rng.poisson(10 + np.outer(y, rng.normal(0, 0.4, 66))).astype(float)
    Z_train, _ = standardise(X[:160], X[160:])
    steps = [1, 2, 3, 5, 10, 20, 50, 100]
    losses = {}
    for name, rows in {"raw counts": X[:160], "standardised": np.asarray(Z_train)}.items():
        fits = [fit(rows, y[:160], n_steps) for n_steps in with_progress(steps, "Fits")]
        losses[name] = [log_loss(rows, y[:160], weights, bias) for weights, bias in fits]
        print(f"{name}: the loss goes from {math.log(2):.3f} to {losses[name][-1]:.3f}")
    plots.learning_curves(steps, losses)


# %% [markdown]
# These simulated neurons fire about ten spikes each. On their raw counts, the loss leaps about,
# mostly far *above* where it began. The leaps are so sensitive to rounding that yours may differ
# from the target. On standardised counts, the same learning rate lowers it steadily. Note the two
# panels' different scales. Python raises no error either way, so look at the loss whenever you move
# a decoder to new data. VISp's counts are small enough for our learning rate, so we go on using
# them as they are.
#
# The number of steps matters too. Once every training trial is on the right side of zero, scaling
# all the weights up always lowers the loss, so they would grow for ever. Stopping after a fixed
# number of steps is part of our method.
#
# ## 6. Cross-validation
#
# One split tests fewer than a third of the trials. **Cross-validation** tests them all. Deal the
# trials at random into $K$ groups of near-equal size, called **folds**. Each fold in turn is the
# test set for a new decoder, trained on all the other folds. Report the mean of the $K$ scores.


# %%
@figure(
    alt="A grid of five rounds by twenty trials. In each round, four trials scattered along the "
    "row are test trials and the rest are training trials. Every trial is tested in one round."
)
def folds():
    schematics.folds()


# %% [markdown]
# Your function takes the decoder as an argument, named `fit_predict`. In Python you can pass a
# function around like any other value, and call it by the argument's name. The same code will then
# serve `best_neuron`, `logistic` and any decoder that you invent.
#
# **Worked example.** There are 7 trials and $K = 3$. A random order of the trial numbers is
# `[4, 0, 6, 2, 5, 1, 3]`, so the folds are `[4, 0, 6]`, `[2, 5]` and `[1, 3]`. The first round
# trains on trials 1, 2, 3 and 5, and tests on 4, 0 and 6. If the three rounds score 1, 0.5 and 0,
# the result is 0.5. Report such a score as it is, even when it is below one half.
#
# <details><summary>Hint 1</summary>
#
# Shuffle the trial *numbers*, once, before the loop. `rng.permutation(7)` gives 0 to 6 in a random
# order. Index both `X` and `y` with the same numbers, and each row keeps its label.
#
# </details>
# <details><summary>Hint 2</summary>
#
# `np.array_split` cuts an array into near-equal pieces, and leaves nothing out.
#
# </details>
# <details><summary>Hint 3</summary>
#
# A round's training trials are all those that are not in its fold:
# `np.setdiff1d([0, 1, 2, 3], [1, 3])` gives `[0, 2]`. `fit_predict` returns guesses, not a score.
# Compare them with the labels of the fold, using your `accuracy`.
#
# </details>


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
    raise NotImplementedError


# %%
def scorer(decoder, n_folds=N_FOLDS):
    """A function score(X, y) that gives this decoder's cross-validated accuracy."""

    def score(X, y):
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        return cross_validate(decoder, X, y, n_folds, np.random.default_rng(0))

    return score


@experiment
def cross_validated():
    X, y = table("VISp"), labels()
    decoders = [("best neuron, chosen within each fold", best_neuron), ("all of VISp", logistic)]
    for name, decoder in decoders:
        print(f"{name}: {scorer(decoder)(X, y):.1%}")


# %% [markdown]
# Now every trial has been tested, and the population is still ahead of its best neuron.
#
# The cell above also made a tool for the rest of the lesson. `scorer` is a function that returns
# another function. After `score = scorer(logistic)`, the call `score(X, y)` cross-validates that
# decoder and gives its accuracy. `scorer(logistic)(X, y)` does both steps in one line.
#
# Cross-validation protects only the choices made *inside* it. Suppose that you pick the best neuron
# using all the trials, and then cross-validate its threshold. We try that on 40 simulated sessions
# of 340 trials, each with 66 neurons that know nothing at all.
#
# **Predict.** What will the cross-validated accuracy be, on average, if the neuron is picked first?
#
# - [ ] About 50%.
#   > The threshold is learned without the test trials, but the neuron was not chosen without them.
# - [x] About 55%.
#   > The luckiest of 66 neurons is a little lucky in every fold, since every fold helped to pick it.
# - [ ] About 90%.
#   > Luck does not stretch that far over 340 trials.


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
# Any such path from the test labels to the decoder is called a **leak**. This one does little harm
# when one neuron stands far above the rest, and most harm when the signal is weak.
#
# ## 7. What would luck score?
#
# A fair coin seldom gives exactly half heads, and a useless decoder seldom scores exactly 50%. To
# see what it does score, **shuffle** the labels: put them in a random order. Each trial keeps its
# spikes, but any link to the stimulus is broken. Repeat the whole analysis, training included, for
# each of $M$ shuffles. Their scores form the **null distribution**, or "null": the scores to expect
# when there is nothing to find.
#
# The **p-value** says how often luck does at least as well as the true labels did:
#
# $$P = \frac{1 + \text{number of shuffles that reach the observed score}}{1 + M}.$$
#
# By convention, a result passes the test if $P \le 0.05$. A result that passes when there is
# nothing to find is a **false alarm**, and this rule keeps those to at most 5% of such cases.
#
# Why add 1 above and below the line? If labels and spikes are unrelated, the true order is just one
# more shuffle, and it always reaches its own score. Without the added 1s, $P$ could be zero, and a
# test with 20 shuffles would raise a false alarm about 9.5% of the time.
#
# **Worked example.** The true labels score 0.7, and four shuffles score 0.5, 0.7, 0.4 and 0.8. Two
# of them reach 0.7, counting the tie, so $P = (1 + 2) / (1 + 4) = 0.6$.
#
# <details><summary>Hint 1</summary>
#
# `score` is a function like those that `scorer` makes, so it does all the training and testing. You
# call it once with the labels as they are, and once for each shuffle. Leave `X` alone: if the rows
# moved with the labels, nothing would be broken.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Given an array, `rng.permutation` returns a shuffled copy. (`rng.shuffle` changes its argument and
# returns nothing.) To count, compare an array with a number and add up the `True` entries. A list
# must go through `np.array` first.
#
# </details>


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
    raise NotImplementedError


# %% [markdown]
# With 200 shuffles and five folds, we must train 1,000 decoders. Gradient descent would keep you
# waiting, so from here on we use a quicker relative, **ridge regression**. It too gives each neuron
# a weight. It makes the weighted sum as close as it can to the labels 0 and 1, with a penalty on
# large weights, and a formula gives those weights in one step. We feed it the square roots of the
# counts, so that a burst of spikes does not count for too much. You need not follow its algebra.
#
# A score must always be compared with the null of the *same* decoder, so the true labels are scored
# with ridge regression too.
#
# **Predict.** There are 340 trials. How high must a score be to beat 95% of the shuffles?
#
# - [ ] Anything above 50%.
#   > About half of the shuffles score above 50%.
# - [ ] About 51%.
#   > Luck would stay this close to one half only with several thousand trials.
# - [x] About 55%.
#   > The share of heads in 340 tosses has a standard deviation of 2.7 percentage points, and one
#   > run in twenty is high by more than 1.6 times that.
# - [ ] About 70%.
#   > Luck could do that with 20 trials, but not with 340.


# %%
def ridge(X_train, y_train, X_test):
    """A quick decoder: penalised least squares on root counts, rounded to the nearer label."""
    roots, new_roots = np.sqrt(X_train), np.sqrt(X_test)
    centre = np.mean(roots, axis=0)
    centred = roots - centre
    penalised = centred.T @ centred + len(roots) / 3 * np.eye(len(centre))
    slopes = np.linalg.solve(penalised, centred.T @ y_train)
    return np.rint(np.mean(y_train) + (new_roots - centre) @ slopes).clip(0, 1).astype(int)


def against_luck(X, y, n_shuffles=N_SHUFFLES):
    """Your shuffle test of the cross-validated ridge decoder: (observed, null, p)."""
    return shuffle_test(scorer(ridge), X, y, n_shuffles, np.random.default_rng(1))


@figure(
    alt="A histogram of 200 accuracies with shuffled labels, with lines at their 95th percentile "
    "and at the accuracy with the true labels."
)
def shuffle_null():
    observed, null, p = against_luck(table("VISp"), labels())
    line = np.percentile(null, 95)
    print(f"{N_SHUFFLES} shuffles: mean {np.mean(null):.1%}, 95th percentile {line:.1%}")
    print(f"true labels: {observed:.1%}, P = {p:.3f}")
    plots.shuffle_null(null, observed, line, load().label)


# %% [markdown]
# Ridge regression reads VISp about as well as logistic regression did. The dashed line is the
# null's **95th percentile**, the score that only 5% of the shuffles exceed. It lies near 55%, so a
# score of 53% would have meant nothing.
#
# No shuffle comes near the true score, so $P$ is as small as 200 shuffles can make it:
# $1 / 201$, or 0.005. A p-value says whether luck could explain a score. It does not say how large
# the effect is, so report the accuracy too.
#
# ## 8. Which areas carry the information?
#
# Now decode the stimulus from each area. The bars will be the same in all three panels below. Only
# the limit that an area must beat changes, in two steps.
#
# 1. It is tempting to use the line from VISp's shuffles for every area.
# 2. But areas differ in their number of neurons and spikes, so each needs its own shuffles.
# 3. And eight tests give luck eight tries. If they are independent, the risk of at least one false
#    alarm is $1 - 0.95^8 = 34\%$. **Bonferroni's correction** divides the 5% among the tests, and
#    asks each for $P \le 0.05 / 8 = 0.00625$. With 200 shuffles, that means beating every one,
#    since a single shuffle that reaches the score makes $P = 2 / 201 = 0.010$.


# %%
@figure(
    alt="The same accuracies of eight brain areas, three times: against VISp's 95th percentile, "
    "against each area's own, and against each area's corrected limit, which is higher. VISp is "
    "near 100%, several areas lie between 60% and 80%, and the others are nearer 50%."
)
def areas():
    names = recorded(AREAS)
    tables = [table(area) for area in names]
    tests = [against_luck(X, labels()) for X in with_progress(tables, "Areas")]
    scores, nulls, p_values = zip(*tests, strict=True)
    print("area   neurons  accuracy      P  after correction")
    for area, X, score, p in zip(names, tables, scores, p_values, strict=True):
        verdict = "passes" if p <= 0.05 / 8 else "could be luck"
        print(f"{area:6} {X.shape[1]:7} {score:9.1%} {p:6.3f}  {verdict}")
    own_lines = np.percentile(nulls, 95, axis=1)
    limits = {
        "1. VISp's 95th percentile": np.full(len(names), own_lines[0]),
        "2. Its own 95th percentile": own_lines,
        "3. Its own, corrected for 8 tests": np.max(nulls, axis=1),
    }
    plots.areas(names, scores, limits, load().label)


# %% [markdown]
# A filled bar beats its limit. VISp is far ahead, and CA1 cannot be told from chance. From one
# panel to the next, the limits move by a few points at most. That matters only for a weak area:
# look for one that passes in the first two panels and fails in the third. Its verdict can also
# change with the folds, so your picture may differ from the target.
#
# The published session also has VISp far ahead, VISam and MD next, and CA1 at chance. The
# simulation was written to resemble it, so its agreement is no further evidence.
#
# A low score does not show that an area lacks the information. In a real mouse, LGd carries vision
# to the cortex. But a probe catches only a few of its neurons, and they may respond to another part
# of the screen.
#
# ### Present is not the same as used
#
# MD is not a visual area, and yet it decodes the stimulus. Does it see? There is another
# explanation. What the mouse sees predicts what it does, so an area that knows only about the
# movement will decode the stimulus too. Movement is a **confound**: something that varies along
# with the label, and could produce the result by itself. Steinmetz and colleagues found signals
# related to movement in nearly every area that they recorded, so the same doubt hangs over DG, MOs
# and ACA.
#
# To control for it, we sort the trials into three groups by the mouse's action: it chose right,
# held still or chose left. Then we train and test a decoder within each group.
#
# **Predict.** Suppose that an area knows only which action the mouse takes. Among trials with the
# same action, 80% have the label 1. What will a decoder of that area score on those trials?
#
# - [ ] Nearly 100%.
#   > That would need the spikes to differ between trials on which the mouse did the same thing.
# - [ ] About 50%.
#   > It can do better with no help from the spikes, by always saying 1.
# - [x] About 80%.
#   > Its spikes no longer tell the trials apart, so it can only learn which label is commoner. A high
#   > score can mean no information at all.


# %%
@figure(
    alt="Accuracy of VISp and MD on all trials and within each action of the mouse, beside the "
    "score for always guessing the commoner label."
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
        scores[area] = [scorer(ridge)(X[kept], y[kept]) for kept in groups.values()]
    print(" " * 8, *(f"{name:>12}" for name in groups))
    for name, row in {**scores, "guessing": guessing}.items():
        print(f"{name:8}", *(f"{value:12.0%}" for value in row))
    plots.confound(list(groups), scores, guessing, load().label)


# %% [markdown]
# Within a group, one label is commoner than the other, so chance is no longer 50%. The score to
# beat is that of always guessing the commoner label, which is the black line across each pair of
# bars. That is why MD can score higher within a group than on all trials, and yet tell us less. A
# bar can even fall below its line, if the decoder has overfitted.
#
# With the action held fixed, VISp keeps a clear lead over guessing, while MD's lead shrinks. In the
# simulation it vanishes, as it should: the programmer gave MD no visual input. In the published
# session part of it remains. Even that need not be visual, since two turns to the same side can
# differ in speed and timing.
#
# This is the main caveat of decoding. **A decoder shows that information is present. It does not
# show why it is there, or that the brain uses it.**
#
# ## 9. When does the information arrive?
#
# So far we have used one window. Now slide a short window along the trial, and train and test a new
# decoder at each position.
#
# **Worked example.** With 9 bins, `width=4` and `step=2`, the windows hold bins 0 to 3, 2 to 5, and
# 4 to 7. A fourth would need bins 6 to 9, but the last bin is number 8. So there are three scores.
# With 10 bins, the fourth window would just fit.
#
# <details><summary>Hint 1</summary>
#
# List the first bin of every window. `range` takes a step as its third argument. Try yours on both
# cases above.
#
# </details>
# <details><summary>Hint 2</summary>
#
# You have already written the function that turns a window into a table. `score` does the rest.
#
# </details>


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
    raise NotImplementedError


# %%
def time_course(area, y, kept=slice(None), span=(-0.4, 0.95)):
    """The centres of 100 ms windows, 50 ms apart, and the ridge decoder's accuracy in each."""
    recording = load()
    start, stop = recording.bins(*span)
    spikes = recording.spikes_in(area)[:, kept, start:stop]
    scores = np.asarray(decode_windows(scorer(ridge), spikes, y[kept], 10, 5))
    return recording.edges[start] + 0.05 * np.arange(1, len(scores) + 1), scores


@figure(
    alt="Accuracy of VISp against time. It is above 90% in the first 100 ms after the stimulus "
    "appears, dips near 200 ms and then recovers. Any windows that end before the stimulus are "
    "near 50%."
)
def when():
    centres, scores = time_course("VISp", labels())
    print(f"{len(scores)} windows; the best scores {scores.max():.1%}")
    plots.time_course(centres, scores, "Decoding the right-hand stimulus from VISp", load().label)


# %% [markdown]
# Each dot sits at the centre of its window, so the dot at 0.05 s uses the spikes from 0 to 0.1 s.
# That window already decodes the stimulus well. If your recording starts early enough to have a dot
# at 0 s, that can beat chance too, since half of its window comes after the stimulus.
#
# In the published session, accuracy peaks with the first burst of spikes, dips near 200 ms and then
# recovers. The simulation has a dip only because its programmer copied that shape. Late windows are
# the hardest to interpret, because the mouse is moving by then.
#
# If your recording has windows that end before the stimulus, they are a control, and should be near
# chance. A high score there would mean that something else predicts the label, such as a leak in
# your code or a pattern in the order of the trials.
#
# ## 10. Where shuffling fails
#
# A shuffle test assumes that the labels are **exchangeable**: every order of them was as likely as
# the one that occurred. That holds if a coin is tossed for each trial. It does not hold if the
# labels come in **blocks**, which are long runs of one label.
#
# This matters because firing rates **drift**: they change slowly over a session. Drift tells a
# decoder roughly when a trial happened, and with blocks, that gives its label away. Shuffled labels
# have no blocks, so they get no such help, and the null is too low. **Shuffling does not control
# for drift.**
#
# Two other nulls keep the slow pattern in the labels.
#
# - A **circular shift** moves all the labels along by the same number of trials, and those that
#   fall off the end come back at the start. The blocks survive, but are parted from their spikes.
# - **Redrawn labels** come from running the experiment's own recipe for choosing labels again. They
#   are the labels of sessions that could have happened, but did not.
#
# **Worked example.** A shift of 2 turns the labels `[1, 1, 1, 0, 0, 0]` into `[0, 0, 1, 1, 1, 0]`.
# A shift of 4 gives `[1, 0, 0, 0, 1, 1]`.
#
# <details><summary>Hint 1</summary>
#
# This is like your shuffle test, with nothing random and no p-value. Always start from the true
# labels, not from the previous shift.
#
# </details>
# <details><summary>Hint 2</summary>
#
# Join the last few labels to the front of the others with `np.concatenate`, or look up `np.roll`.
# (Between arrays, `+` adds and does not join.) Check the direction against the example.
#
# </details>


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
    raise NotImplementedError


# %%
@experiment
def shifting_the_recording():
    X, y = table("VISp"), labels()
    shifts = len(y) * np.arange(1, 20) // 20
    observed, null = scorer(ridge)(X, y), shift_null(scorer(ridge), X, y, shifts)
    print(load().label)
    print(
        f"a trial has the same label as the one before on {np.mean(np.diff(y) == 0):.0%} of trials"
    )
    print(f"VISp: {observed:.1%}; best of 19 shifts: {max(null):.1%}")


# %% [markdown]
# VISp's score is far beyond every shift, so drift does not explain it. With tossed coins, a label
# would repeat about half of the time. In the published session it repeats on 61% of trials, so its
# trials are not quite exchangeable, and its weak areas deserve extra caution.
#
# ### Written question 1 (2 points)
#
# A colleague rewards a rat with water for the first 150 trials of a session, and with juice for the
# next 150. She decodes the reward from the hippocampus at 88%, with random folds, and 1,000
# shuffles give $P = 0.001$. What can she conclude? Would a circular shift or redrawn labels settle
# it? It may help to sketch her labels, and what each method would turn them into. Say what she
# should do next.

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ### Optional: three nulls put to the test (25 minutes) <!-- optional: three_nulls -->
#
# You can test a test, by giving it data in which you know that there is nothing to find. We
# simulate sessions in which 20 neurons drift and **ignore the stimulus**, so every detection is a
# false alarm. Drift is a slowly changing *gain*, a factor that multiplies a neuron's firing rate.
# To save time, each test uses one split of the trials and 19 null scores, so $P \le 0.05$ means
# beating all 19.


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
    """Logarithms of gains that wander, and forget their past in about 50 trials."""
    memory = math.exp(-1 / 50)
    gains = rng.normal(0, 0.3, (340, n_neurons))
    for trial in range(1, 340):
        gains[trial] = memory * gains[trial - 1] + math.sqrt(1 - memory**2) * gains[trial]
    return gains


def trending(n_neurons, rng):
    """Logarithms of gains that rise or fall steadily."""
    return np.outer(np.linspace(-1.7, 1.7, 340), rng.normal(0, 0.3, n_neurons))


def alternate_score(X, y):
    """The accuracy of ridge regression, trained on the even trials and tested on the odd ones."""
    X, y = np.asarray(X), np.asarray(y)
    return accuracy(ridge(X[::2], y[::2], X[1::2]), y[1::2])


def false_alarms(score, design, drift, n_neurons, n_sessions, rng):
    """How often the shuffle, shift and redraw tests find an effect that is not there."""
    alarms = []
    for _ in with_progress(range(n_sessions), "Sessions"):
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
    rng, n_sessions = np.random.default_rng(3), 60
    rates = {
        name: false_alarms(alternate_score, design, drift, 20, n_sessions, rng)
        for name, design, drift in [
            ("independent labels, wandering rates", independent_labels, wandering),
            ("labels in blocks, wandering rates", block_labels, wandering),
            ("more stimuli later, trending rates", rising_labels, trending),
        ]
    }
    plots.false_alarms(rates, n_sessions)


# %% [markdown]
# A valid test stays near the 5% line, give or take a few points with so few sessions.
#
# - With independent labels, drift does no harm.
# - With blocks, the shuffle test finds an effect in about half of the sessions or more. Shifting
#   repairs it.
# - With a trend, shifting fails too. It assumes that no part of the session is special, and here
#   the two halves differ.
# - Only redrawn labels hold throughout.
#
# You may meet the advice to make each fold a run of consecutive trials. That helps with blocks, but
# not with the trend.
#
# ## 11. Four open exercises
#
# Now the analyses are yours. For each, write code in the cell provided, draw one labelled figure,
# and say what you conclude in a few sentences. A person marks these, and there is more than one
# good answer. Say whether your recording is real or simulated, and word your conclusion to match.
#
# You can use all of your own functions, and these:
#
# | Code | What it gives |
# |---|---|
# | `table("MD")`, `table("MD", (0.25, 0.75))` | an area's count table, in the usual window or in another |
# | `labels()` | the labels of the right-hand screen |
# | `load().contrast_left`, `load().contrast_right` | each trial's contrasts, 0 for blank |
# | `load().response` | each trial's action: -1 chose right, 0 held still, 1 chose left |
# | `scorer(ridge)(X, y)` | a cross-validated accuracy; `ridge` takes square roots, so give it raw counts |
# | `against_luck(X, y)` | `(observed, null, p)` from 200 shuffles |
# | `X[y == 1]` | the rows of the trials that meet a condition; select their labels in the same way |
# | `X[:, [0, 4, 7]]` | the columns of some of the neurons |
# | `rng = np.random.default_rng(0)`, then `rng.choice(20, 3, replace=False)` | three different numbers from 0 to 19, at random |
# | `plt.plot`, `plt.bar`, `plt.xlabel`, `plt.ylabel`, `plt.legend` | Matplotlib's drawing functions |
#
# A window that reaches past the end of the recording is cut short there.
#
# Give your variables new names. After `labels = ...` or `accuracy = ...`, the function of that name
# is gone until you run its cell again. Your cells here may use `X` and `y`, but must make them
# first: `X, y = table("VISp"), labels()`.
#
# ### Written question 2 (2 points)
#
# **Can VISp decode the left-hand screen?** The probes are in the left half of the brain, whose
# visual cortex responds mainly to the right half of the visual field. Label each trial by whether
# the *left* screen showed a stimulus, and test VISp against luck. Does the result show that these
# neurons respond to the left-hand screen? Design a control that would settle it, run it, and plot
# the result. It may help to count the trials of each kind first.

# %%
# Write your code here.

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ### Decoding the turn
#
# An interface must decode what its user means to do. So keep the trials on which the mouse turned
# the wheel, and label them by its direction. The figure below does this for VISp. The two
# directions need not be equally common, so 50% is not a safe guide. The grey **null band** runs
# from the worst to the best of 40 shuffles in each window. About one window in forty will poke
# above it by luck, so look for a run of them.


# %%
def turn_course(area):
    """Window centres, the accuracy for the turn's direction, and the null band's two edges."""
    turned, direction = load().response != 0, np.where(load().response > 0, 1, 0)
    centres, scores = time_course(area, direction, turned, span=(-0.2, 0.5))
    nulls = []
    for centre in with_progress(centres, "Windows"):
        X = table(area, (centre - 0.05, centre + 0.05))
        nulls.append(against_luck(X[turned], direction[turned], 40)[1])
    return centres, scores, (np.min(nulls, axis=1), np.max(nulls, axis=1))


@figure(
    alt="Accuracy at decoding the direction of the turn from VISp, against time, with a grey band "
    "around 50% for shuffled labels."
)
def choice():
    centres, scores, band = turn_course("VISp")
    plots.time_course(centres, scores, "Decoding the turn from VISp", load().label, band)


# %% [markdown]
# ### Written question 3 (2 points)
#
# **Which way will the mouse turn?** Plot the same curve for VISam and MD.
# `centres, scores, (worst, best) = turn_course("MD")` gives the times, the accuracies and the two
# edges of the band, and `plt.fill_between(centres, worst, best, alpha=0.2)` shades it. Which of the
# three areas best predicts the turn after 0.25 s? Which rises above its band first, and when?
#
# A reader concludes that the earliest area makes the decision. Give two reasons why your figure
# cannot show that. Then say whether each reason would trouble an engineer who wants to drive a
# cursor for a paralysed user.

# %%
# Write your code here.

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ### Written question 4 (2 points)
#
# **What does a negative weight mean?** `weights, bias = fit(X, y)` trains a logistic decoder. Train
# it on every VISp trial, and find the neuron with the most negative weight (`np.argmin` gives its
# column). Does the stimulus silence that neuron?
#
# Plot its **peristimulus time histogram** (PSTH), which is its mean firing rate in Hz against time,
# for blank and for stimulus trials. `load().spikes_in("VISp")` has shape (neurons, trials, bins),
# and `load().edges[:-1]` gives the time at which each 10 ms bin starts.
#
# Then train again on standardised counts, and see what becomes of that neuron's weight. There are
# no test trials here, so give `standardise` the same table twice. Compare the neuron's mean count
# with those of the other neurons, too. What do you think the decoder was using it for?

# %%
# Write your code here.

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ### Written question 5 (2 points)
#
# **How many neurons do you need?** An engineer can afford to record only a few VISp neurons, and
# cannot choose which ones she gets. She wants to decode the right-hand stimulus with an accuracy of
# at least 90%. Design an analysis that tells her how many to record, and plot it. Show how much the
# result depends on which neurons she happens to get, and give her a number.

# %%
# Write your code here.

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ### Optional: a large weight on a neuron that knows nothing (5 minutes) <!-- optional: weights -->
#
# Neighbouring neurons often share their **noise**: their counts go up and down together from trial
# to trial, for reasons that have nothing to do with the stimulus. Below, one simulated neuron
# responds to the stimulus. A second ignores it, but shares the first one's noise. We print each
# neuron's **correlation** with the label, a number from -1 to 1 that is 0 if they are unrelated.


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
# first's. The decoder subtracts it to cancel the noise, as noise-cancelling headphones do. **A
# weight does not tell you what a neuron responds to.**
#
# ## Summary
#
# - A decoder turns the rows of a table, trials by neurons, into labels. Logistic regression is a
#   model neuron that learns its weights by gradient descent.
# - Every choice made from data belongs inside the training set: weights, thresholds, scaling and
#   the choice of neurons. Cross-validation then tests each trial once.
# - A shuffle test says what luck would score, if the labels are exchangeable. If they come in
#   blocks, the null must keep the blocks. If you run many tests, each needs a stricter limit.
# - Decoding shows that information is present. It may come from a confound, the brain may not use
#   it, and a large weight need not mark a neuron that responds to the stimulus.
#
# A brain-computer interface counts and decodes many times a second, and its user sees each guess.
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
