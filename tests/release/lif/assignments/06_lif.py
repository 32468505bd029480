# %% [markdown]
# # The leaky integrate-and-fire neuron
#
# A membrane charges, leaks, and fires when it reaches a threshold.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from spikekit import figure

THRESHOLD = -50.0  # mV
RESISTANCE = 100.0  # megohms, so that 1 nA gives 100 mV
CURRENTS, RATES = np.loadtxt("fi.csv", delimiter=",", skiprows=1, unpack=True)


def settling_voltage(current, rest=-65.0):
    return rest + RESISTANCE * current


# %% [markdown]
# ## 1. The leak


# %%
def decay():
    raise NotImplementedError


# %%
def regime():
    raise NotImplementedError


# %% [markdown]
# What is the smallest current that reaches the threshold, in nA?

# %%
rheobase = ...

# %% [markdown]
# Does a longer time constant make that current "larger", "smaller" or leave it "unchanged"?

# %%
tau_effect = ...

# %% [markdown]
# ## 2. Spikes


# %%
def spike_steps(current, dt):
    voltage, steps = -65.0, []
    for step in range(len(current)):
        # Move the voltage, then see whether it fires.
        raise NotImplementedError
    return np.array(steps, dtype=int)


# %%
def describe():
    raise NotImplementedError


# %% [markdown]
# **Predict.** What does the rate do just above the smallest current that fires?
#
# - [x] It rises steeply from zero.
#   > The time to reach the threshold grows without
#   > limit as the drive falls towards it.
# - [ ] It jumps to a fixed rate.
#   > Some real neurons do, but this model has no lowest rate.


# %%
@figure(alt="Firing rate against current.")
def rate_by_current():
    plt.plot(CURRENTS, [len(spike_steps(np.full(1000, c), 0.001)) for c in CURRENTS])


# %% [markdown]
# ## 3. Fitting a neuron <!-- optional: fitting -->


# %%
def gain():
    raise NotImplementedError


# %% [markdown]
# ### Written question 1 (3 points)
#
# `CURRENTS` and `RATES` are from a simulated neuron. Plot how far it departs from a straight line.

# %%
# Write your code here.

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ## 4. A table <!-- optional: table -->


# %%
def rate_table():
    raise NotImplementedError


# %% [markdown]
# ## 5. What the model leaves out
#
# ### Written question 2 (2 points)
#
# Name one thing that a real neuron does and this one cannot.

# %% [markdown]
# *Write your answer here.*

# %% [markdown]
# ## Summary
#
# - A leak sets a smallest current that fires.
# - The slope of rate against current
#   is called the gain. <!-- optional: fitting -->
# - A reset makes firing regular.
