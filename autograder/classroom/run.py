"""One run of `spikecourse grade`, from the download to every output."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.gradebook.folder import OUTPUTS, PRIVATE, Options, OutputFolder, Student
from autograder.classroom.gradebook.late import Lateness, late_policy
from autograder.classroom.gradebook.scores import Grade, grades_csv, score
from autograder.classroom.intake.students import Directory, enrol, names_of
from autograder.classroom.intake.submissions import Submission, find_submissions
from autograder.classroom.lms.roster import Roster
from autograder.classroom.notice import Notice
from autograder.classroom.results import grade_changed
from autograder.classroom.views import pages
from autograder.classroom.views.marks import MarksSheet, maxima
from autograder.engine.host.package import Autograder
from autograder.engine.protocol import Result
from autograder.errors import UserError

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]
LOST = Result("grader fault", "its stored result is missing; grade it again")


@dataclass(frozen=True)
class RunSummary:
    grades: list[Grade]
    notices: list[Notice]
    graded: int  # by the engine, in this run
    upload: str  # what upload.csv holds; "" with no roster


def grade_class(
    autograder: Autograder,
    paths: Sequence[Path],
    folder: OutputFolder,
    options: Options,
    *,
    rubrics: Mapping[int, str],
    jobs: int,
    sandbox: bool,
    progress: Progress,
) -> RunSummary:
    assignment, state, limits = autograder.assignment, folder.state, maxima(autograder.assignment)
    if state.assignment not in ("", assignment.name):
        raise UserError(
            f"{folder.path} holds the results of {state.assignment}; choose another --out."
        )

    # Everything the TA supplied is checked before any grading starts.
    notices: list[Notice] = []
    own = [Path(path) for path in (options.roster, options.extensions, autograder.path) if path]
    skip = {*own, *(folder.path / name for name in (*OUTPUTS, PRIVATE))}
    if not any(path.resolve().is_relative_to(folder.path) for path in paths):
        skip.add(folder.path)
    submissions = find_submissions(paths, assignment, skip, notices)
    if not submissions:
        raise UserError(f"There are no submissions in {', '.join(map(str, paths))}.")
    students, current = enrol(folder, submissions, notices)
    roster = Roster(Path(options.roster), options.column, assignment) if options.roster else None
    directory = _directory(students, roster)
    policy = late_policy(options, _directory(students, roster, absent_too=True))

    def read_marks() -> MarksSheet:
        sheet = MarksSheet(folder.path / "marks.csv", limits)
        sheet.read(directory, [student.label for student in students], state.marks)
        return sheet

    read_marks()
    folder.remember(assignment.name, options)

    work = [(student, current[student.label]) for student in students if student.label in current]
    private = [*(path.resolve() for path in paths), folder.path, *own]
    with progress(len(work)) as advance:
        graded = grade_changed(
            autograder, work, folder, jobs=jobs, sandbox=sandbox, private=private, advance=advance
        )

    sheet = read_marks()  # again, since the TA may have saved it meanwhile
    marked = {mark.student for mark in sheet.typed()}
    gone = sorted(set(_withdrawn(students, current, paths, folder)) - marked)
    everyone = []
    for student in (student for student in students if student.label not in gone):
        time = student.sender.time or (roster.time(student.label) if roster else None)
        lateness = Lateness()
        if policy:
            lateness = policy.judge(student.label, student.sender, time, limits["final"])
        result = folder.result(student.result) or LOST
        everyone.append(score(student, result, assignment, rubrics, lateness, sheet))
    grades = [grade for grade in everyone if not grade.dropped]

    # The state goes first, because the new sheet can be read only if its students are known.
    state.students, state.marks = [grade.student for grade in everyone], sheet.typed()
    folder.save()
    items = [i for g in everyone for i in g.items if not g.dropped or i.question in g.marks]
    if (updated := sheet.updated(items)) is not None:
        folder.replace_marks(updated)

    notices = [
        *_about_students(everyone, current, autograder.digest, has_policy=policy is not None),
        *sheet.notices(),
        *(Notice("Removed: renamed, or gone with no score", label, urgent=False) for label in gone),
        *_moved(grades, state.reported),
        *notices,
    ]
    upload = ""
    if roster:
        notices += roster.match([grade.student for grade in grades])
        finals = {grade.student.label: grade.final for grade in grades}
        data, count = roster.upload(finals, limits["final"], notices)
        folder.write("upload.csv", data)
        column = roster.sheet.header[roster.column]
        upload = f"{count} of {len(roster.rows)} scores for {column!r} in the {roster.kind}"
    else:
        (folder.path / "upload.csv").unlink(missing_ok=True)
    folder.write("grades.csv", grades_csv(grades, assignment))
    pages.write_feedback(folder, assignment, grades)
    for page in {student.page for student in students} - {g.student.page for g in grades}:
        folder.file(f"feedback/{page}").unlink(missing_ok=True)
    folder.write("report.html", pages.report(assignment, grades, notices))

    state.reported = {grade.student.label: (grade.total, grade.final) for grade in grades}
    folder.save()
    folder.forget_results_except({student.result for student in state.students})
    return RunSummary(grades, notices, graded, upload)


def _directory(
    students: list[Student], roster: Roster | None, absent_too: bool = False
) -> Directory:
    names = [(student.label, names_of(student)) for student in students]
    if roster:
        roster.match(students)
        names += [(label, roster.names(row)) for label, row in roster.matches.items()]
        matched = {row.number for row in roster.matches.values()}
        absent = [row for row in roster.rows if absent_too and row.number not in matched]
        names += [(f"roster row {row.number}", roster.names(row)) for row in absent]
    return Directory(names)


def _withdrawn(
    students: list[Student],
    current: Mapping[str, Submission],
    paths: Sequence[Path],
    folder: OutputFolder,
) -> Iterator[str]:
    """Plain files that have left the input, if they were renamed or never had a score."""
    new = [student for student in students if student.label not in folder.state.reported]
    renamed = {student.content for student in new if student.label in current}
    inputs = [path.resolve() for path in paths]
    for student in students:
        if student.label in current or student.sender.lms:
            continue
        unscored = (folder.result(student.result) or LOST).total is None
        searched = any(Path(student.where).is_relative_to(path) for path in inputs)
        if searched and (unscored or student.content in renamed):
            yield student.label


def _about_students(
    grades: list[Grade], current: Mapping[str, Submission], digest: str, has_policy: bool
) -> Iterator[Notice]:
    waiting = [notice for grade in grades if not grade.dropped for notice in grade.waiting]
    yield from sorted(waiting, key=lambda notice: notice.topic == "Written answers to mark")
    for grade in grades:
        student, label = grade.student, grade.student.label
        if grade.dropped:
            yield Notice("Dropped in marks.csv", label, urgent=False)
            continue
        if grade.total == 0 and not any(q.attempted for q in grade.result.questions):
            yield Notice("No code attempted; perhaps the wrong copy", label, grade.file)
        missing = [name for name, answer in grade.result.written.items() if answer is None]
        if numbers := [str(n) for n in missing if grade.written.get(f"written_{n}") is None]:
            yield Notice("Written prompt missing", label, f"question {', '.join(numbers)}")
        if student.graded_by != digest:
            yield Notice("Graded by an earlier autograder", label, f"grade {student.where} again")
        elif label not in current:
            yield Notice("Kept from an earlier run", label, student.where, urgent=False)
        for name in grade.result.unread:
            yield Notice("Handed in too, and not read", label, name, urgent=False)
        if student.remark:
            yield Notice("Latest attempt graded", label, student.remark, urgent=False)
        if grade.lateness.penalty:
            yield Notice("Late", label, grade.lateness.account, urgent=False)
        elif student.sender.late and not has_policy and "penalty" not in grade.marks:
            yield Notice("Flagged late by Canvas, which gives no time; no penalty is set", label)


def _moved(
    grades: list[Grade], reported: Mapping[str, tuple[float | None, float | None]]
) -> Iterator[Notice]:
    def show(points: float | None) -> str:
        return "none" if points is None else f"{points:g}"

    for grade in grades:
        total, final = reported.get(grade.student.label, (grade.total, grade.final))
        moves = [f"total {show(total)} to {show(grade.total)}"] * (total != grade.total)
        if final is not None and final != grade.final:
            moves.append(f"final {show(final)} to {show(grade.final)}")
        if moves:
            yield Notice("Scores that moved", grade.student.label, ", ".join(moves), urgent=False)
