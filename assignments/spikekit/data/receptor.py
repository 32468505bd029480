"""Two real recordings of a grasshopper's auditory receptor, for lessons 1 and 2."""

import functools
import io
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import numpy as np

BUNDLED = Path(__file__).with_suffix(".npz")
CREDIT = (
    "The grasshopper receptor recordings are from Rokem, Watzl, Gollisch, Stemmler, Herz and "
    "Samengo (2006), Journal of Neurophysiology 95:2541-2552, shared through CRCNS (crcns.org) and "
    "distributed with the nitime package (copyright NIPY Developers, BSD licence, whose text is in "
    "spikekit/data/receptor.npz). They are modified: the sound's amplitude is converted to "
    "decibels about its mean, and averaged in bins of 1 ms."
)
BIN_WIDTH = 0.001  # seconds
_CUTOFFS = {1: 200, 2: 800}  # Hz, by the recording's number
_SAMPLES_PER_BIN = 20  # the sound was sampled every 50 microseconds


@dataclass(frozen=True, eq=False)
class Receptor:
    """Ten seconds of spikes, and the tone of randomly changing loudness that evoked them."""

    spike_times: np.ndarray  # in seconds, rising, (spikes,)
    stimulus: np.ndarray  # the sound level in dB about its mean, in bins of 1 ms, (bins,)
    cutoff: int  # the fastest changes in the sound level, in Hz

    @property
    def duration(self) -> float:
        return len(self.stimulus) * BIN_WIDTH

    @property
    def label(self) -> str:
        return "Grasshopper receptor, recorded by Rokem et al. (2006)"

    def counts(self, window: float = BIN_WIDTH) -> np.ndarray:
        """The spikes in each of the successive windows of this many seconds that fit whole."""
        if not 1e-4 <= window <= self.duration:
            raise ValueError(f"Give a window in seconds, from 0.0001 to {self.duration:g}.")
        # In whole microseconds, a spike on an edge cannot slip into the wrong window.
        width = round(window * 1e6)
        n_windows = round(self.duration * 1e6) // width
        windows = np.round(self.spike_times * 1e6).astype(int) // width
        return np.bincount(windows, minlength=n_windows)[:n_windows]


def load(number: int = 1) -> Receptor:
    """Recording 1 or 2. Each call gives new arrays, so changing them does no harm."""
    if number not in _CUTOFFS:
        raise ValueError(f"There are two recordings, 1 and 2, and no recording {number!r}.")
    with np.load(BUNDLED if BUNDLED.exists() else io.BytesIO(_pack_once())) as arrays:
        stimulus = arrays[f"stimulus{number}"].astype(float)
        return Receptor(arrays[f"spike_times{number}"], stimulus, _CUTOFFS[number])


def pack() -> bytes:
    """The file that a bundle holds, made from the data files of the installed nitime package."""
    try:
        nitime = metadata.distribution("nitime")
    except metadata.PackageNotFoundError:
        message = f"{BUNDLED} is missing. Unzip the assignment again to get it back."
        raise FileNotFoundError(message) from None

    def read(name: str) -> np.ndarray:
        return np.loadtxt(str(nitime.locate_file(f"nitime/data/grasshopper_{name}.txt")))

    licence = next(file for file in nitime.files or [] if file.name == "LICENSE").read_text()
    arrays = {}
    for number in _CUTOFFS:
        decibels = 20 * np.log10(read(f"stimulus{number}")[:, 1])
        binned = decibels.reshape(-1, _SAMPLES_PER_BIN).mean(axis=1)
        arrays[f"stimulus{number}"] = (binned - binned.mean()).astype(np.float32)
        arrays[f"spike_times{number}"] = read(f"spike_times{number}") / 1e6
    np.savez(file := io.BytesIO(), allow_pickle=False, licence=licence.encode(), **arrays)
    return file.getvalue()


_pack_once = functools.cache(pack)
