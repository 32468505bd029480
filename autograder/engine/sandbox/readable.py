"""Which files student code may read: Python and its libraries, but nothing of the course."""

import site
import sys
import sysconfig
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

SYSTEM = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/fonts", "/usr/share/zoneinfo"]
SYSTEM_FILES = ["/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/dev/zero"]
COURSE_PACKAGES = ["assignments", "autograder", "reference", "solutions"]


def library_roots() -> set[Path]:
    paths = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", *site.getsitepackages()]
    for package in ("numpy", "scipy", "matplotlib"):
        spec = find_spec(package)
        paths += [str(Path(spec.origin).parents[1])] if spec and spec.origin else []
    if kit := find_spec("spikekit"):
        paths += kit.submodule_search_locations or []
    resolved = {Path(path).resolve() for path in [*paths, *SYSTEM, *SYSTEM_FILES]}
    return {path for path in resolved if path.exists()}


def among_libraries(paths: list[Path]) -> list[str]:
    """The paths that need cutting out. The rest are unreadable anyway, and may name students."""
    roots = library_roots()
    return [str(path) for path in map(Path.resolve, paths) if not roots.isdisjoint(path.parents)]


def without_secrets(roots: set[Path], private: list[Path]) -> set[Path]:
    """The same trees, split around installed copies of the course and the private paths.

    Landlock can only allow, so a folder with a secret in it is replaced by its other entries.
    """
    sites = [s for r in roots for p in ("*-packages", "python3*/*-packages") for s in r.glob(p)]
    course = [folder / name for folder in [*roots, *sites] for name in COURSE_PACKAGES]
    secrets = {path.resolve() for path in [*course, *private] if path.exists()}
    above = {parent for secret in secrets for parent in secret.parents}

    def split(path: Path) -> Iterator[Path]:
        if path in above:
            for child in path.iterdir():
                if not child.is_symlink():  # a link is judged by where it leads
                    yield from split(child)
        elif path not in secrets:
            yield path

    return {part for root in roots for part in split(root)}
