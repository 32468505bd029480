"""What goes into both zips, and how to zip it the same way every time."""

import ast
import io
import re
import zipfile
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

import spikekit
from autograder.release.sources import files_under
from spikekit.checks.frozen import FrozenQuestion

Files = dict[str, bytes]
SPIKEKIT = Path(spikekit.__file__).parent
TEMPLATES = Path(__file__).with_name("templates")
OPTIONAL = re.compile(r"(plots|data|invariants)/(?!__init__)\w+\.py")


def zipped(files: Files) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system = 3  # Unix, on any platform, so that the mode below counts
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def folder_as(folder: Path, prefix: str) -> Files:
    return {f"{prefix}/{name}": content for name, content in files_under(folder).items()}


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


def requirements(*packages: str) -> bytes:
    """A requirements.txt with the bounds that spikecourse itself declares."""
    declared = [Requirement(line) for line in requires("spikecourse") or []]
    bounds = {requirement.name: requirement.specifier for requirement in declared}
    return "".join(f"{package}{bounds.get(package, '')}\n" for package in packages).encode()
