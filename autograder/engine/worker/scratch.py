"""The one folder that a submission may write to."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from autograder.engine.protocol import Limits


def reset(folder: Path, files: dict[str, bytes], limits: Limits) -> None:
    """Leave in `folder` only the student's own files: as many as half fill it, modules first."""
    empty(folder)
    room = limits.disk // 2
    by_need = sorted(files, key=lambda name: (not name.endswith(".py"), len(files[name])))
    for name in by_need[: limits.files // 4]:
        path = Path(os.path.normpath(folder / name))
        if path.is_relative_to(folder) and (room := room - len(files[name])) >= 0:
            with suppress(OSError, ValueError):  # a name that this file system cannot hold
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(files[name])


def is_overfull(folder: Path, limits: Limits) -> bool:
    size, count, pending = 0, 0, [str(folder)]
    while pending:
        try:
            for entry in os.scandir(pending.pop()):
                size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                if size > limits.disk or count > limits.files:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # made unreadable, or nested too deeply to measure
            return True
    return False


def empty(folder: Path) -> None:
    """Unlike shutil.rmtree, this copes with any depth of nesting and any mode."""
    folder.mkdir(0o700, exist_ok=True)  # unconfined code may have removed it
    while entries := list(folder.iterdir()):
        for entry in entries:
            if entry.is_symlink() or not entry.is_dir():
                entry.unlink()
                continue
            entry.chmod(0o700)
            for inner in list(entry.iterdir()):
                if not inner.is_symlink():
                    inner.chmod(0o700)
                inner.rename(folder / uuid.uuid4().hex)
            entry.rmdir()
