"""What a lesson needs besides its code: data files and packages."""

import ast
import functools
import sys
from dataclasses import dataclass
from importlib import import_module, metadata
from pathlib import Path, PurePosixPath

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder.errors import UserError
from autograder.release.reading.kit import spikekit_for
from autograder.release.reading.lesson import Lesson
from autograder.release.reading.settings import check_keys, read_toml
from autograder.release.reading.sources import LESSONS, Files, at
from spikekit.running.limits import MB
from spikekit.running.surroundings import PACKAGES, PARTS_OF_THEM

MOST_DATA = 16 * MB  # each submission gets its own copy
TAKEN = {"spikekit", "tests", "readme.md", "requirements.txt"}
STAFF_ONLY = {"reference", "autograder", "solutions"}
RECORDING = "spikekit/data/recording"


@dataclass(frozen=True)
class Supplies:
    """As declared in the .toml file beside the lesson."""

    files: Files
    credit: str
    requirements: list[str]
    modules: list[str]  # what those packages are imported as


def declared_supplies(lesson: Lesson) -> Supplies:
    path = lesson.path.with_suffix(".toml")
    declared = read_toml(path)
    check_keys(str(path), declared, {"data": list, "credit": str, "packages": list})
    names, packages = declared.get("data", []), declared.get("packages", [])
    if sum(_data_file(path, name).stat().st_size for name in names) > MOST_DATA:
        raise UserError(f"{path}: the data files come to over {MOST_DATA // MB} MB; keep less.")
    files = {PurePosixPath(name).as_posix(): (LESSONS / name).read_bytes() for name in names}
    modules = sorted({module for package in packages for module in _modules(path, package)})
    _refuse_undeclared(lesson, modules)
    return Supplies(files, declared.get("credit", "").strip(), packages, modules)


def _data_file(declared_in: Path, name: str) -> Path:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or "\\" in name or not (LESSONS / name).is_file():
        remedy = "put it there, and give its path from that folder"
        raise UserError(f"{declared_in}: there is no file `{name}` in {LESSONS}; {remedy}.")
    if path.parts[0].lower() in TAKEN or path.suffix in (".py", ".ipynb"):
        raise UserError(
            f"{declared_in}: `{name}` could be taken for part of the lesson; rename it."
        )
    return LESSONS / name


_distributions = functools.cache(metadata.packages_distributions)


def _modules(declared_in: Path, package: str) -> list[str]:
    try:
        wanted = canonicalize_name(Requirement(package).name)
    except InvalidRequirement:
        wanted = canonicalize_name(package)
    found = [m for m, names in _distributions().items() if wanted in map(canonicalize_name, names)]
    if not found:
        remedy = "give the name that `pip install` takes, and install it"
        if package in _distributions():
            remedy = f"that module comes from `{_distributions()[package][0]}`, so name that"
        raise UserError(f"{declared_in}: no package `{package}` is installed; {remedy}.")
    return [module for module in found if module.isidentifier() and module != "__pycache__"]


def _refuse_undeclared(lesson: Lesson, modules: list[str]) -> None:
    """What works on the instructor's machine alone, and so would pass a trial run there."""
    known = {*PACKAGES, *PARTS_OF_THEM, *sys.stdlib_module_names, *modules, "ipywidgets"}
    sidecar = lesson.path.with_suffix(".toml")
    for node in ast.walk(ast.parse(lesson.text)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [getattr(node, "module", None) or alias.name for alias in node.names]
            if unknown := {name.partition(".")[0] for name in names} - known:
                remedy = f"name its package under `packages` in {sidecar}."
                remedy = "remove the import." if unknown & STAFF_ONLY else remedy
                raise at(lesson.path, node.lineno, f"students lack `{min(unknown)}`; {remedy}")
        elif isinstance(node, ast.Constant) and _is_local_path(node.value):
            remedy = f"use a relative path, and list the file under `data` in {sidecar}."
            raise at(lesson.path, node.lineno, f"students lack {node.value!r}; {remedy}")


def _is_local_path(value: object) -> bool:
    if not isinstance(value, str) or len(value) > 250 or not any(map(str.isalpha, value)):
        return False
    return value.startswith("~/") or (Path(value).is_absolute() and Path(value).exists())


def made_data(lesson: str, recording: Path | None) -> tuple[Files, list[str]]:
    """The .npz file of each data module that makes one with `pack`, and their credits."""
    files, credits = {}, []
    for name in spikekit_for(lesson, [], "spikekit"):
        stem = name.removesuffix(".py")
        if stem == RECORDING:
            files[f"{stem}.npz"], credit = _recording(recording)
            credits.append(credit)
        elif name.startswith("spikekit/data/") and stem != name:
            module = import_module(stem.replace("/", "."))
            if hasattr(module, "pack"):
                files[f"{stem}.npz"] = module.pack()
                credits.append(getattr(module, "CREDIT", ""))
    return files, credits


def _recording(path: Path | None) -> tuple[bytes, str]:
    from spikekit.data import recording

    try:
        session = recording.read(path) if path else recording.load()
    except recording.RecordingError as error:
        raise UserError(str(error)) from None
    return recording.pack(session), session.credit
