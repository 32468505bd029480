"""Get each student's result, running the engine only on what has changed."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from autograder.classroom.gradebook.folder import OutputFolder, Student
from autograder.classroom.intake.submissions import Submission
from autograder.engine.host import pool
from autograder.engine.host.package import Autograder
from autograder.engine.protocol import Result


def grade_changed(
    autograder: Autograder,
    work: Sequence[tuple[Student, Submission]],
    folder: OutputFolder,
    *,
    jobs: int,
    sandbox: bool,
    private: Sequence[Path],
    advance: Callable[[], None],
) -> int:
    """Store a result for each student as it arrives, and return how many the engine graded."""

    def changed() -> Iterator[tuple[str, dict[str, bytes]]]:
        for student, submission in work:
            student.graded_by = autograder.digest
            try:
                files = submission.read()
            except ValueError as cause:
                student.content, student.result = "", digest(str(cause))
                folder.keep_result(student.result, Result("unreadable", str(cause)))
                advance()
                continue
            student.content = digest(*files.values())
            student.result = digest(student.content, *files, autograder.digest, str(sandbox))
            stored = folder.result(student.result)
            if stored is None or stored.status == "grader fault":
                yield student.result, files
            else:
                advance()

    waiting = changed()
    if (first := next(waiting, None)) is None:
        return 0  # without starting the engine
    graded = 0
    queue = chain([first], waiting)
    for name, result in pool.grade_all(
        autograder, queue, jobs=jobs, sandbox=sandbox, private=private
    ):
        folder.keep_result(name, result)
        graded += 1
        advance()
    return graded


def digest(*parts: str | bytes) -> str:
    total = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="replace")
        total.update(b"%d:" % len(data))
        total.update(data)
    return total.hexdigest()[:32]
