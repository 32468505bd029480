"""Gives grading an assignment's autograder, which is built again only if its sources changed."""

from pathlib import Path

from autograder.release.packing import publish
from autograder.release.reading import sources
from autograder.release.reading.kit import SPIKEKIT
from autograder.release.reading.settings import read_settings
from autograder.release.reading.sources import folder_as


@sources.locating()
def autograder_for(assignment: str, store: Path) -> Path:
    [name] = sources.select((assignment,))
    everything = publish.tools("assignments", "autograder", "reference")
    settings = read_settings()
    everything["settings"] = repr(settings).encode()
    if settings.recording and settings.recording.is_file():
        everything["recording"] = str(settings.recording.stat().st_mtime_ns).encode()
    fingerprint = publish.digest(everything | folder_as(SPIKEKIT, "spikekit"))
    if not publish.is_current(store / name, fingerprint):
        from autograder.release.building import build_autograder  # slow to import

        content = build_autograder(name)
        publish.publish(store, {name: (fingerprint, {"autograder.zip": content})})
    return store / name / "autograder.zip"
