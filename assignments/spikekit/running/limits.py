"""How much a submission may use."""

from dataclasses import dataclass

MB = 2**20
# The environment of every run, so that threads and hashes cannot make two of them differ.
FIXED_VARIABLES = {
    "MALLOC_ARENA_MAX": "2",
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "VECLIB_MAXIMUM_THREADS": "1",  # Apple's thread pool does not survive a fork
}


@dataclass(frozen=True)
class Limits:
    """Seconds are CPU time or time asleep, never time spent waiting for a core."""

    step_seconds: float = 5  # one statement, or one call of a blank
    retry_seconds: float = 1  # one call of a blank that has already run out of time
    total_seconds: float = 120
    wall_seconds: float = 180  # for one step; past it the machine is at fault, not the student
    restarts: int = 4
    memory: int = 400 * MB  # with the libraries and the worker, this fits Gradescope's 768 MB
    file_size: int = 16 * MB
    disk: int = 64 * MB
    files: int = 2000
    open_files: int = 64
    threads: int = 64
    reply: int = 16 * MB  # all that one step sends back
    callbacks: int = 5000  # in one call
