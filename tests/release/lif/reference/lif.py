import numpy as np
import pandas as pd

THRESHOLD = -50.0
RESISTANCE = 100.0


def settling_voltage(current, rest=-65.0):
    return rest + RESISTANCE * current


def decay(v0, t, tau=0.02, rest=-65.0, *, in_volts=False):
    """The voltage in mV, or in volts, `t` seconds after it was `v0` mV, with no input."""
    voltage = rest + (v0 - rest) * np.exp(-t / tau)
    return voltage / 1000 if in_volts else voltage


def regime(current):
    """Say "firing" if this current in nA would settle above THRESHOLD, and "silent" if not."""
    return "firing" if settling_voltage(current) > THRESHOLD else "silent"


def spike_steps(current, dt):
    """The steps at which the neuron fires, by Euler's method with a time constant of 0.02 s."""
    voltage, steps = -65.0, []
    for step in range(len(current)):
        voltage += dt * (settling_voltage(current[step]) - voltage) / 0.02
        if voltage > THRESHOLD:
            voltage = -65.0
            steps.append(step)
    return np.array(steps, dtype=int)


def describe(current, dt):
    """A dictionary: "count" is the number of spikes, and "fired" says whether there were any."""
    count = len(spike_steps(current, dt))
    return {"count": count, "fired": count > 0}


def gain(currents, rates):
    """The least-squares slope of rate against current, in Hz per nA."""
    spread = currents - currents.mean()
    return float(spread @ rates / (spread @ spread))


def rate_table(currents, rates):
    """A DataFrame with the columns "current", "interval" (1 / rate) and "regime"."""
    regimes = [regime(current) for current in currents]
    return pd.DataFrame({"current": currents, "interval": 1 / rates, "regime": regimes})
