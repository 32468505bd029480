"""Explains an exception by its cause, in our own words. The case's detail quotes the line."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from spikekit.checks.calls.asking import Error

REFUSED = "Your own `raise` or `assert` refuses an input that the docstring allows."


def exception_hint(error: Error) -> str:
    return REFUSED if error.line.startswith(("raise ", "assert ")) else cause_of(error.summary)


@lru_cache(256)
def cause_of(summary: str) -> str:
    return next((hint for words, hint in _causes().items() if re.search(words, summary)), "")


@cache
def _causes() -> dict[str, str]:
    known = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    causes = {}
    for old, new in known["removed"].items():
        words = f"'numpy' has no attribute '{old}'|`np.{old}` was removed"
        causes[words] = f"`np.{old}` has been removed from NumPy. Use `{new}`."
    return causes | {cause["words"]: cause["hint"] for cause in known["causes"]}
