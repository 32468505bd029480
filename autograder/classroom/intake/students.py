"""Students' names: comparing them, looking them up, and making labels and file names of them."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from pathvalidate import sanitize_filename

from autograder.classroom.intake.records import Student
from autograder.classroom.notice import Notice


def fold(name: str) -> str:
    """A name less the differences that typing or a file system introduces."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def safe_file_name(name: str) -> str:
    name = "".join(letter if letter.isprintable() else "_" for letter in name)
    return str(sanitize_filename(name, "_", max_len=180, fs_encoding="utf-8")).lstrip(".") or "_"


class Directory:
    """Finds the student that a TA means by a name, login, email address or number."""

    def __init__(self, names: Iterable[tuple[str, Iterable[str]]]) -> None:
        self._labels: set[str] = set()
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_number: dict[str, set[str]] = defaultdict(set)
        for label, aliases in names:
            self._labels.add(label)
            for name in map(fold, [label, *aliases]):
                self._by_name[name].add(label)
                if name.isdigit():  # spreadsheets drop leading zeros
                    self._by_number[name.lstrip("0")].add(label)

    def find(self, name: str) -> str:
        """The student's label. Raises ValueError unless exactly one student fits."""
        if not name:
            raise ValueError("it names no student")
        if name in self._labels:
            return name
        found = self._by_name.get(fold(name)) or self._by_number.get(name.lstrip("0"), set())
        if len(found) == 1:
            return next(iter(found))
        if found:
            raise ValueError(f"{name!r} could be {' or '.join(map(repr, sorted(found)))}")
        raise ValueError(f"there is no student {name!r}")


def names_of(student: Student) -> list[str]:
    return [student.sender.name, student.sender.id, *student.sender.aliases]


def printable(name: str) -> str:
    visible = (" " if unicodedata.category(letter) == "Cc" else letter for letter in name)
    return " ".join(unicodedata.normalize("NFC", "".join(visible)).split()) or "unnamed"


def numbered(name: str) -> Iterator[str]:
    yield name
    for number in count(2):
        yield f"{name} ({number})"


def enrol(
    folder: Any, submissions: list[Any], notices: list[Notice]
) -> tuple[list[Any], dict[str, Any]]:
    """Every student so far, and the submissions to grade now by student label."""
    from autograder.classroom.gradebook.folder import Student

    students = {student.label: student for student in folder.state.students}
    by_id = defaultdict(list)
    for student in students.values():
        by_id[student.sender.lms, student.sender.id].append(student)
    ids = Counter((each.sender.lms, each.sender.id) for each in submissions)
    names = Counter(printable(each.sender.name) for each in submissions)
    pages = {fold(student.page) for student in students.values()}

    current = {}
    for submission in submissions:
        sender = submission.sender
        known = by_id[sender.lms, sender.id]
        if len(known) > 1 or ids[sender.lms, sender.id] > 1:  # namesakes among plain files
            known = [each for each in known if _place(each.where) == _place(submission.where)]
        if not known:
            name = printable(sender.name)
            if names[name] > 1 or name in students:
                apart = sender.id if sender.lms else PurePosixPath(submission.where).parent.name
                name = printable(f"{name} ({apart})")
            label = next(each for each in numbered(name) if each not in students)
            stems = numbered(safe_file_name(label))
            page = next(f"{stem}.html" for stem in stems if fold(f"{stem}.html") not in pages)
            pages.add(fold(page))
            students[label] = Student(label, page, sender, submission.where)
        else:
            label, before = known[0].label, known[0]
            if before.sender.order > sender.order and _still_stands(before, folder):
                detail = f"{label} has a later attempt, graded in an earlier run"
                notices.append(Notice("Earlier attempts, not graded", submission.where, detail))
                continue
            if not sender.lms and _place(before.where) != _place(submission.where):
                detail = f"{submission.where} replaces {before.where}"
                notices.append(Notice("Taken to be the same student as before", label, detail))
        student = students[label]
        student.sender, student.where = sender, submission.where
        student.remark, student.doubt = submission.remark, submission.doubt
        current[label] = submission
    return sorted(students.values(), key=lambda each: (fold(each.label), each.label)), current


def _still_stands(student: Any, folder: Any) -> bool:
    """False once the TA has deleted the attempt from its folder, or if it earned no score."""
    path, result = Path(student.where), folder.result(student.result)
    deleted = path.parent.is_dir() and not path.exists()
    return not deleted and result is not None and result.total is not None


def _place(where: str) -> PurePosixPath:
    return PurePosixPath(where).parent
