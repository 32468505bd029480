"""Which files student code may read: Python and its libraries, but nothing of the course."""

import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

COURSE_PACKAGES = ["assignments", "autograder", "reference", "solutions"]


def library_roots(system: Iterable[str]) -> set[Path]:
    paths = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", *site.getsitepackages()]
    for package in ("numpy", "scipy", "matplotlib"):
        spec = find_spec(package)
        paths += [str(Path(spec.origin).parents[1])] if spec and spec.origin else []
    if kit := find_spec("spikekit"):
        paths += kit.submodule_search_locations or []
    resolved = {Path(path).resolve() for path in [*paths, *system]}
    return {path for path in resolved if path.exists()}


def secrets(roots: set[Path], private: list[Path]) -> set[Path]:
    """Installed copies of the course, and the private paths."""
    sites = [s for r in roots for p in ("*-packages", "python3*/*-packages") for s in r.glob(p)]
    course = [folder / name for folder in [*roots, *sites] for name in COURSE_PACKAGES]
    return {path.resolve() for path in [*course, *private] if path.exists()}


def without_secrets(roots: set[Path], private: list[Path]) -> set[Path]:
    """The same trees, split around installed copies of the course and the private paths.

    Landlock can only allow, so a folder with a secret in it is replaced by its other entries.
    """
    hidden = secrets(roots, private)
    above = {parent for secret in hidden for parent in secret.parents}

    def split(path: Path) -> Iterator[Path]:
        if path in above:
            for child in path.iterdir():
                if not child.is_symlink():  # a link is judged by where it leads
                    yield from split(child)
        elif path not in hidden:
            yield path

    return {part for root in roots for part in split(root)}
