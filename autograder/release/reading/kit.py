"""Chooses the files of spikekit that go with a lesson."""

import ast
import re
from pathlib import Path

import spikekit
from autograder.release.reading.sources import Files, files_under
from spikekit.checks.frozen import FrozenQuestion

SPIKEKIT = Path(spikekit.__file__).parent
OPTIONAL = re.compile(r"(plots|data|invariants)/(?!__init__)\w+\.py")


def spikekit_for(lesson: str, tests: list[FrozenQuestion], prefix: str) -> Files:
    """All of spikekit but the plots, data and invariants that only other lessons use."""
    files = files_under(SPIKEKIT)
    optional = {name for name in files if OPTIONAL.fullmatch(name)}
    checks = {case.check.partition(".")[0] for question in tests for case in question.cases}
    pending = [lesson, *(f"import spikekit.invariants.{module}" for module in checks if module)]
    while pending:
        imported = _imported_by(pending.pop())
        used = {name for name in optional if name.removesuffix(".py") in imported}
        optional -= used
        pending += [files[name].decode() for name in used]
    return {f"{prefix}/{name}": content for name, content in files.items() if name not in optional}


def _imported_by(source: str) -> set[str]:
    """Paths within spikekit, without .py."""
    names = set()
    module = ast.parse(source)
    # A data module that packs its data needs what it imports inside functions only to make it.
    packs = any(isinstance(node, ast.FunctionDef) and node.name == "pack" for node in module.body)
    for node in module.body if packs else ast.walk(module):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)}
    return {name.removeprefix("spikekit.").replace(".", "/") for name in names}
