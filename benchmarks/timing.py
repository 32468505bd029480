"""Times whole commands, as a person runs them."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

BIN = Path(sys.executable).parent
CORES = len(os.sched_getaffinity(0))
# Peers get one BLAS thread too, since they run one process on each core.
ENVIRONMENT = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "OPENBLAS_NUM_THREADS": "1"}


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the main process
    output: str


def timed(*command: object, limit: float = 3600, **options: Any) -> Timing:
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        options = {"env": ENVIRONMENT, "stdout": output, "stderr": output} | options
        process = psutil.Popen([str(word) for word in command], **options)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            if time.perf_counter() - start > limit:
                for running in [*process.children(recursive=True), process]:
                    running.kill()
                raise subprocess.TimeoutExpired(str(command), limit)
            time.sleep(0.01)
        seconds = time.perf_counter() - start
        output.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{output.read()}")
        return Timing(seconds, peak / 2**20, output.read())
