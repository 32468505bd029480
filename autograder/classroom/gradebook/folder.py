"""The output folder: its lock, its memory of earlier runs, and writes that are whole or absent."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import filelock
import msgspec
from msgspec import Struct

from autograder.classroom.lms.downloads import Sender
from autograder.engine.protocol import Result
from autograder.errors import UserError

FORMAT = 1
PRIVATE = ".spikecourse"
OUTPUTS = ("grades.csv", "marks.csv", "upload.csv", "report.html", "feedback", "feedback.zip")


class Options(Struct, frozen=True):
    """What a rerun remembers. Paths are absolute, and "" means not set."""

    autograder: str = ""
    roster: str = ""
    column: str = ""
    due: str = ""
    late_penalty: str = ""
    late_cap: str = ""
    extensions: str = ""


class Student(Struct):
    label: str  # unique, and kept from run to run
    page: str  # the feedback page's file name
    sender: Sender
    where: str
    remark: str = ""
    doubt: str = ""
    content: str = ""  # a digest of the files
    graded_by: str = ""  # the autograder's digest
    result: str = ""  # the stored result's name


class Mark(Struct, frozen=True):
    """What a TA typed in one row of the marks sheet."""

    student: str
    question: str
    points: str = ""
    comment: str = ""
    seen: str = ""  # a digest of the work that the row showed
    changed: bool = False  # the work has changed since, and the TA has not confirmed the mark
    extra: dict[str, str] = {}  # the TA's own columns


class State(Struct):
    format: int = FORMAT
    assignment: str = ""
    options: Options = Options()
    students: list[Student] = []
    marks: list[Mark] = []  # a copy, for rows that go missing from the sheet
    reported: dict[str, tuple[float | None, float | None]] = {}  # total and final, by student


class _Version(Struct):
    format: int


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.private = path / PRIVATE
        self._results = self.private / "results"
        self._results.mkdir(exist_ok=True)
        self.state = self._load()

    def _load(self) -> State:
        file = self.private / "state.json"
        if not file.exists():
            return State()
        data = file.read_bytes()
        try:
            if (found := msgspec.json.decode(data, type=_Version).format) == FORMAT:
                return msgspec.json.decode(data, type=State)
        except ValueError:
            raise UserError(
                f"{file} is damaged; grade into a new folder and copy marks.csv there."
            ) from None
        raise UserError(
            f"{self.path} has format {found}, and this version reads format {FORMAT}; "
            "choose another --out."
        )

    def file(self, name: str) -> Path:
        return self.path / os.fsdecode(name.encode())  # UTF-8 on disk, in any locale

    def save(self) -> None:
        self.write(f"{PRIVATE}/state.json", msgspec.json.encode(self.state), durable=True)

    def remember(self, assignment: str, options: Options) -> None:
        """Store the options at once, so that they outlast an interrupted run."""
        state = self._load()
        state.assignment = self.state.assignment = assignment
        state.options = self.state.options = options
        self.write(f"{PRIVATE}/state.json", msgspec.json.encode(state), durable=True)

    def replace_marks(self, data: bytes) -> None:
        if (sheet := self.path / "marks.csv").exists():
            self.write(f"{PRIVATE}/marks-before.csv", sheet.read_bytes(), durable=True)
        self.write("marks.csv", data, durable=True)

    @contextmanager
    def replacing(self, name: str, durable: bool = False) -> Iterator[BinaryIO]:
        """A stream that becomes the file `name` only once it is complete."""
        partial = self.private / "partial"  # one name is enough under the lock
        try:
            with partial.open("wb") as stream:
                yield stream
                if durable:
                    stream.flush()
                    os.fsync(stream.fileno())
            partial.replace(self.file(name))
        except BaseException:
            partial.unlink(missing_ok=True)
            raise

    def write(self, name: str, data: bytes, durable: bool = False) -> None:
        file = self.file(name)
        if not (file.is_file() and file.read_bytes() == data):
            with self.replacing(name, durable) as stream:
                stream.write(data)

    def result(self, name: str) -> Result | None:
        try:
            return msgspec.json.decode((self._results / name).read_bytes(), type=Result)
        except (FileNotFoundError, ValueError):
            return None

    def keep_result(self, name: str, result: Result) -> None:
        self.write(f"{PRIVATE}/results/{name}", msgspec.json.encode(result))

    def forget_results_except(self, names: Collection[str]) -> None:
        for file in self._results.iterdir():
            if file.name not in names:
                file.unlink()


@contextmanager
def open_folder(path: Path) -> Iterator[OutputFolder]:
    """Hold `path` for one run, and turn a failure to read or write into a plain error."""
    private = path / PRIVATE
    try:
        foreign = [name for name in OUTPUTS if (path / name).exists() and name != "marks.csv"]
        if foreign and not private.is_dir():
            raise UserError(
                f"{path} holds a {foreign[0]} that spikecourse did not write; choose another --out."
            )
        private.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(private / "lock", timeout=0):
            yield OutputFolder(path.resolve())
    except filelock.Timeout:
        raise UserError(f"Another run is using {path}; wait for it to finish.") from None
    except OSError as error:
        raise UserError(
            f"Could not use {error.filename or path} ({error.strerror or error}); "
            "put that right and run the command again to carry on."
        ) from None
