"""Zips files the same way every time, and lists the packages that they need."""

import io
import zipfile
from importlib.metadata import requires

from packaging.requirements import Requirement

from autograder.release.reading.sources import Files


def zipped(files: Files) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system = 3  # Unix, on any platform, so that the mode below counts
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def requirements(*packages: str) -> bytes:
    """A requirements.txt with the bounds that spikecourse itself declares."""
    declared = [Requirement(line) for line in requires("spikecourse") or []]
    bounds = {requirement.name: requirement.specifier for requirement in declared}
    return "".join(f"{package}{bounds.get(package, '')}\n" for package in packages).encode()
