"""Turn any mix of files, folders and zips into one submission a student."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from pathlib import Path, PurePosixPath

from autograder.classroom import lms
from autograder.classroom.files import (
    READ_ERRORS,
    Entry,
    File,
    Folder,
    as_text,
    flatten,
    not_work,
    scan,
    unzip,
)
from autograder.classroom.intake.names import EARLIER_EXPORT, FileNames
from autograder.classroom.lms.interface import Part
from autograder.classroom.notice import Notice
from autograder.classroom.students import Sender, Source
from autograder.errors import UserError
from spikekit.assignment import Assignment
from spikekit.saved.archive import MAX_BYTES
from spikekit.saved.finder import Refusal, answers_in, find_work, lesson_in, may_hold_work
from spikekit.saved.work import Work

BUNDLE_FOLDERS = {"tests", "spikekit"}
OTTER_EXPORT_MARKER = "__zip_filename__"
PAPERWORK = re.compile(
    r"(?i).*\.(csv|tsv|xlsx?|ods|ya?ml)|readme(\.\w+)?|index\.html?|requirements\.txt|\.[\w-]+#?"
)
MOST_COMPARED = 20  # of one student's files
SAMPLE = 7  # submissions that show which lesson a download is for


@dataclass
class Submission:
    sender: Sender
    where: str
    files: dict[str, File] = field(default_factory=dict)
    remark: str = ""  # which attempt this is, when there were several
    doubt: str = ""  # why a person should check that the right attempt was graded

    def read(self) -> dict[str, bytes]:
        """Raises ValueError, naming the cause, if the files cannot be had."""
        if not self.files:
            raise ValueError("no file was handed in")
        if sum(file.size for file in self.files.values()) > MAX_BYTES:
            raise ValueError(f"the files take more than {MAX_BYTES // 2**20} MB")
        try:
            return {name: file.read() for name, file in sorted(self.files.items())}
        except READ_ERRORS as error:
            raise ValueError(f"a file could not be read ({error})") from None


def find_submissions(
    paths: Sequence[Path], assignment: Assignment, skip: Collection[Path], notices: list[Notice]
) -> list[Submission]:
    """Each student's latest attempt. Every other file is accounted for in `notices`."""
    finder = _Finder(assignment, notices)
    # Paths that share a parent are read together, so `download/*` works like `download`.
    parents: dict[Path, Folder] = {}
    resolved = {p.resolve() if p.is_dir() else p.parent.resolve() / p.name: None for p in paths}
    for path in resolved:
        if path in skip or any(parent in resolved for parent in path.parents):
            continue
        if not (path.is_file() or path.is_dir()):
            raise UserError(f"{path} is not a file or a folder.")
        parent = parents.setdefault(path.parent, Folder(as_text(path.parent)))
        parent.add(as_text(path.name), scan(path, skip, notices))

    attempts: dict[object, list[Submission]] = defaultdict(list)
    for parent in parents.values():
        for attempt in finder.in_class(parent, given=True):
            sender = attempt.sender
            attempts[lms.identity(sender) if sender.lms else attempt.where].append(attempt)
    return [finder.latest(group) for group in attempts.values()]


def require_lesson(submissions: Sequence[Submission], assignment: Assignment) -> None:
    """Refuse another assignment's download, which would replace everyone's work."""
    sample, others = submissions[:SAMPLE], []
    for submission in sample:
        try:
            find_work(submission.read(), assignment)
        except Refusal as refusal:
            if refusal.status == "wrong assignment":
                others.append(refusal)
        except ValueError:
            continue
    if len(others) > max(len(sample) / 2, 1):
        raise UserError(f"This is another assignment's work, so nothing was changed: {others[0]}.")


def _same(one: Submission, other: Submission) -> bool:
    with suppress(ValueError):
        return one.read() == other.read()
    return False


def _superseded(file: File, by: Submission) -> Notice:
    detail = f"{by.sender.name} has another attempt"
    return Notice("Earlier attempts, not graded", file.where, detail, urgent=False)


def _stem(name: str, entry: Entry) -> str:
    return name if isinstance(entry, Folder) else PurePosixPath(name).stem


class _Finder:
    def __init__(self, assignment: Assignment, notices: list[Notice]) -> None:
        self.notices = notices
        self.assignment = assignment
        self.names = FileNames(assignment)

    def latest(self, attempts: list[Submission]) -> Submission:
        """The last of one student's attempts."""
        *earlier, latest = sorted(attempts, key=lambda attempt: attempt.sender.order)
        for attempt in earlier:
            self.notices += [_superseded(file, latest) for file in attempt.files.values()]
            if attempt.sender.order in (0, latest.sender.order) and not _same(attempt, latest):
                latest.doubt = "there are several attempts, and the LMS does not say which is last"
            elif self._has_notebook(attempt) and not self._has_notebook(latest):
                latest.doubt = "the last attempt has no notebook, and may add to an earlier one"
        if count := len({attempt.sender.order for attempt in attempts} - {latest.sender.order}):
            latest.remark = f"The latest of {count + 1} attempts was graded."
        return latest

    def in_class(self, folder: Folder, given: bool = False) -> Iterator[Submission]:
        """The attempts in a folder that holds students, or in the paths `given` to the command."""
        parts = lms.recognise(folder)
        yield from self._from_lms(folder, parts)
        taken = {part.entry for part in parts}
        by_stem: dict[str, dict[str, Entry]] = defaultdict(dict)
        for name, entry in folder.entries.items():
            if name in taken:
                continue
            is_file = isinstance(entry, File)
            if PAPERWORK.fullmatch(name) if is_file else name in BUNDLE_FOLDERS:
                self.notices.append(not_work(entry.where))
            elif (inside := self._given(name, entry) if given else self._download(entry)) is None:
                by_stem[_stem(name, entry)][name] = entry
            else:
                yield from inside
        owners = self.names.trail(folder.where)
        if given and by_stem and owners and all(map(self.names.is_ours, by_stem)):
            by_stem = {owners[0]: {n: e for each in by_stem.values() for n, e in each.items()}}
        for stem, entries in by_stem.items():
            yield self._plain(stem, entries)

    def _given(self, name: str, entry: Entry) -> list[Submission] | None:
        """The attempts inside a path given to the command; None if it is one student's own."""
        clutter: list[Notice] = []
        folder = entry if isinstance(entry, Folder) else unzip(entry, clutter)
        if folder is None or OTTER_EXPORT_MARKER in folder.entries:
            return None
        if lms.recognise(folder):
            self.notices += clutter
            return list(self.in_class(folder))

        work = {name: inner for name, inner in folder.entries.items() if self._is_work(name, inner)}
        stems = {_stem(name, inner) for name, inner in work.items()}
        stems = {self.assignment.name if self.names.is_ours(stem) else stem for stem in stems}
        named = [stem for stem in stems if not self.names.is_default(stem)]
        has_bundle = not BUNDLE_FOLDERS.isdisjoint(folder.entries)
        if has_bundle and len(named) <= 1:
            return None
        if len(work) == 1:
            told = len(self.notices)
            wrapped = self._given(*next(iter(work.items()))) or []
            # One student two levels down is that student's own folder, not a class of one.
            working = [a for a in wrapped if any(self._is_work(*f) for f in a.files.items())]
            if len(working) > 1 or any(attempt.sender.lms for attempt in wrapped):
                rest = {name: inner for name, inner in folder.entries.items() if name not in work}
                self.notices += clutter
                return wrapped + list(self.in_class(Folder(folder.where, rest)))
            del self.notices[told:]
        if (len(stems) == 1 and not named) or (len(stems) <= 1 and isinstance(entry, File)):
            return None
        self.notices += clutter
        return list(self.in_class(folder))

    def _download(self, entry: Entry) -> list[Submission] | None:
        """The attempts in an LMS download that was put in a class folder."""
        clutter: list[Notice] = []
        folder = entry if isinstance(entry, Folder) else entry.path and unzip(entry, clutter)
        while folder and len(folder.entries) == 1:
            (inner,) = folder.entries.values()
            folder = inner if isinstance(inner, Folder) else None
        with suppress(UserError):  # one student's odd files must not stop the class
            if folder and len({part.sender.id for part in lms.recognise(folder)}) > 1:
                self.notices += clutter
                return list(self.in_class(folder))
        return None

    def _is_work(self, name: str, entry: Entry) -> bool:
        if isinstance(entry, Folder):
            inside = entry.entries.items()
            return name not in BUNDLE_FOLDERS and any(self._is_work(*inner) for inner in inside)
        with suppress(*READ_ERRORS):
            if entry.size <= MAX_BYTES:
                return may_hold_work(name, entry.read, self.assignment)
        return self._is_whole(name)

    def _is_whole(self, name: str) -> bool:
        """A script is not, since it may be a module that the notebook imports."""
        return may_hold_work(name, lambda: b"", self.assignment)

    def _has_notebook(self, attempt: Submission) -> bool:
        return any(map(self._is_whole, attempt.files))

    def _lesson(self, name: str, file: File) -> Work | None:
        with suppress(*READ_ERRORS):
            return lesson_in(name, file.read(), self.assignment) if file.size <= MAX_BYTES else None
        return None

    def _plain(self, name: str, entries: dict[str, Entry]) -> Submission:
        first = next(iter(entries.values()))
        submission = Submission(Sender(Source.FILES, name, name, (name,)), first.where)
        for entry_name, entry in entries.items():
            prefix = "" if isinstance(entry, Folder) and len(entries) == 1 else entry_name
            submission.files.update(flatten(prefix, entry, self.notices))
        if names := self._different_people(submission.files):
            submission.doubt = f"{names} may be different students'; if so, move them up a folder"
        return submission

    def _different_people(self, files: dict[str, File]) -> str:
        """Two lessons with unrelated names, as in a folder of late work."""
        lesson = cache(lambda name: self._lesson(name, files[name]))
        whole = (name for name in files if self._is_whole(name))
        stems = {name: PurePosixPath(name).stem for name in whole}
        named = [name for name, stem in stems.items() if not self.names.is_default(stem)]
        for one, other in combinations(named[:MOST_COMPARED], 2):
            alike = stems[one] in stems[other] or stems[other] in stems[one]
            if not alike and lesson(one) and lesson(other):
                return f"{one} and {other}"
        return ""

    def _from_lms(self, folder: Folder, parts: list[Part]) -> Iterator[Submission]:
        attempts: dict[object, list[Part]] = defaultdict(list)
        for part in sorted(parts, key=lambda part: part.sender.order):
            attempts[lms.identity(part.sender), part.attempt].append(part)
        for own in attempts.values():
            attempt = Submission(own[-1].sender, folder.entries[own[0].entry].where)
            for part in own:
                self._add(part, folder.entries[part.entry], attempt)
            if own[0].sender.order < attempt.sender.order:  # uploaded one after another
                self._drop_drafts(attempt)
            yield attempt

    def _add(self, part: Part, entry: Entry, attempt: Submission) -> None:
        if part.name is None:
            self.notices.append(not_work(entry.where))
            return
        own_name = part.name or (part.entry if isinstance(entry, File) else "")
        if self._is_whole(own_name) or not self._has_notebook(attempt):
            attempt.where = entry.where
        for name, file in flatten(own_name, entry, self.notices):
            if name in attempt.files:
                self._replace(name, name, attempt)
            attempt.files[name] = file

    def _drop_drafts(self, attempt: Submission) -> None:
        """Of several uploaded copies of the lesson, keep the last that has any answer."""
        uploads = [each for each in attempt.files.items() if self._is_work(*each)][-MOST_COMPARED:]
        if len(uploads) < 2:
            return
        lessons = {name: work for name, file in uploads if (work := self._lesson(name, file))}
        answers = {name: answers_in(work, self.assignment) for name, work in lessons.items()}
        begun = [n for n in lessons if answers[n] and not any(w.loads(n) for w in lessons.values())]
        if len(begun) < 2:
            return
        *drafts, last = sorted(begun, key=lambda name: EARLIER_EXPORT not in name)
        asked = {*self.assignment.points, *(each.number for each in self.assignment.written)}
        for name in (name for name in drafts if answers[name] != answers[last]):
            self._replace(name, last, attempt)
            attempt.where = attempt.files[last].where
            if asked & (answers[name].keys() - answers[last].keys()):
                attempt.doubt = f"{name}, uploaded before {last}, has answers that it lacks"

    def _replace(self, name: str, by: str, attempt: Submission) -> None:
        self.notices.append(_superseded(attempt.files.pop(name), attempt))
        attempt.remark = f"The latest upload, {by}, was graded."
