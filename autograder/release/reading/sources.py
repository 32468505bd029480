"""Where a lesson's source files are. Lessons are found by name, so there is no list to keep."""

import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import UserError

ROOT = Path(__file__).resolve().parents[3]
LESSONS = ROOT / "assignments"
REFERENCE = ROOT / "reference"
QUESTIONS = ROOT / "autograder" / "questions"
SOLUTIONS = ROOT / "solutions"
TEMPLATES = ROOT / "autograder" / "release" / "templates"

Files = dict[str, bytes]  # by relative name


def lesson_names() -> list[str]:
    paths = sorted(LESSONS.glob("[0-9]*.py"))
    for path in paths:
        if not re.fullmatch(r"\d+_[a-z][a-z0-9_]*", path.stem):
            raise at(path, 1, "name a lesson like `06_my_topic.py`, in lower case.")
    return [path.stem for path in paths]


def select(wanted: tuple[str, ...]) -> list[str]:
    """The lessons with these names or numbers, or all of them if none is given."""
    names = lesson_names()
    chosen = []
    for word in wanted:
        found = [name for name in names if means(word, name)]
        if len(found) != 1:
            raise UserError(f"`{word}` does not name one assignment; use {', '.join(names)}.")
        chosen += found
    return list(dict.fromkeys(chosen)) or names


def means(word: str, name: str) -> bool:
    """Whether `word` is this lesson's name, number, topic or file."""
    number, stem = name.partition("_")[0], Path(word).name.lower().removesuffix(".py")
    return stem in (name, topic(name)) or stem.lstrip("0") == number.lstrip("0")


def require_clone(command: str) -> None:
    if not (ROOT / "pyproject.toml").exists():
        remedy = "install a clone with `pip install -e .`"
        raise UserError(f"`{command}` edits the course's sources: {remedy}")


def topic(name: str) -> str:
    return name.partition("_")[2]


def at(path: Path, line: int, message: str) -> UserError:
    return UserError(f"{path}:{line}: {message}")


def defined_at(function: Callable[..., object]) -> str:
    return f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}"


@contextmanager
def locating() -> Iterator[None]:
    """Turn an exception from the course's own sources into a message with the file and line."""
    try:
        yield
    except UserError:
        raise
    except SyntaxError as error:
        message = f"SyntaxError: {error.msg}."
        raise at(Path(error.filename or ""), error.lineno or 1, message) from None
    except Exception as error:
        folders = (LESSONS, REFERENCE, QUESTIONS)
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if any(Path(frame.filename).is_relative_to(folder) for folder in folders):
                message = f"{type(error).__name__}: {error}"
                raise at(Path(frame.filename), frame.lineno or 1, message) from None
        raise


def read_source(path: Path) -> str:
    """A file's text, or "" if there is no such file yet."""
    try:
        return path.read_text("utf-8-sig") if path.exists() else ""
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise at(path, line, "this is not UTF-8 text; save the file as UTF-8.") from None


def files_under(folder: Path) -> Files:
    """Every file that belongs to a package, by relative name."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    litter = re.compile(r"(^|/)(\.|__pycache__)|(~|\.pyc)$")
    kept = [name for name in names if not litter.search(name) and (folder / name).is_file()]
    return {name: (folder / name).read_bytes() for name in kept}


def folder_as(folder: Path, prefix: str) -> Files:
    return {f"{prefix}/{name}": content for name, content in files_under(folder).items()}
