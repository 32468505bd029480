"""Bring every file of a grading folder up to date with its gradebook."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.classroom.gradebook import history
from autograder.classroom.gradebook.folder import Folder
from autograder.classroom.gradebook.scores import Grade, GradedClass, Wait, possible
from autograder.classroom.gradebook.tasks import PENALTY
from autograder.classroom.lms.classlist import ClassList
from autograder.classroom.notice import Notice
from autograder.classroom.sheets import format_number, write_sheet
from autograder.classroom.views import pages
from autograder.classroom.views.marks import write_marks
from autograder.classroom.views.merging import merge_sheets
from spikekit.assignment import Assignment

LONG_ANSWER = 120  # characters; shorter answers are often the same by chance


@dataclass(frozen=True)
class Outcome:
    grades: list[Grade]
    notices: list[Notice]
    moves: dict[str, str]  # since the outputs were last written, by student
    upload: str  # what upload.csv holds; "" with no roster


def write_outputs(
    folder: Folder, graded: GradedClass, told: Sequence[Notice] = (), marking: bool = False
) -> Outcome:
    store, assignment = folder.store, graded.setup.assignment
    with folder.writing:
        told = [*told, *merge_sheets(folder, graded)]
        everyone = graded.grades(store.marks(), store.items())
        grades = [g for g in everyone if not g.dropped and (not g.absent or g.final is not None)]
        moves = history.record(store, grades, provisional=marking)
        handed_in = [grade for grade in grades if not grade.absent]
        if any(grade.dropped for grade in everyone):
            students = [grade.student for grade in handed_in]
            graded = replace(graded, classlist=ClassList(students, graded.roster))

        notices = [*_about_students(graded, everyone), *told, *_identical(graded, handed_in)]
        notices += store.setting("notices", list[Notice], [])
        for path in folder.named_as_marks(".xlsx", ".xls", ".ods", ".numbers"):
            notices.append(Notice("Marks not read", path.name, "save it as CSV UTF-8 instead"))
        settled = {grade.label for grade in grades if grade.absent}
        notices += [notice for notice in graded.classlist.notices if notice.subject not in settled]
        upload = graded.classlist.upload({g.label: g.final for g in grades}, possible(assignment))
        if upload:
            folder.write("upload.csv", upload.data)
            notices += upload.notices
        else:
            (folder.path / "upload.csv").unlink(missing_ok=True)
        folder.write("grades.csv", _grades_csv(grades, assignment))
        notices += pages.write_feedback(folder, graded, handed_in)
        folder.write("report.html", pages.report(store, graded, grades, notices))
        write_marks(folder, graded.setup, everyone)
    return Outcome(grades, notices, moves, upload.summary if upload else "")


def _grades_csv(grades: Sequence[Grade], assignment: Assignment) -> bytes:
    header = ["student", "file", "status", "total", "possible", *assignment.points]
    rows = [[*header, *(question.name for question in assignment.written), "penalty", "final"]]
    for grade in grades:
        result, missing = grade.result, "" if grade.absent else "pending"
        status = "ok" if result.status == "ok" else f"{result.status}: {result.reason}"
        code = [grade.total, sum(assignment.points.values()), *grade.code.values()]
        row = [grade.label, grade.file, status, *(format_number(points, "") for points in code)]
        row += [format_number(each, missing) for each in [*grade.written.values(), grade.penalty]]
        rows.append([*row, format_number(grade.final, "")])
    return write_sheet(rows)


def _about_students(graded: GradedClass, grades: Sequence[Grade]) -> Iterator[Notice]:
    for wait in Wait:
        for grade in (g for g in grades if wait in g.waiting and not g.dropped):
            listed = wait is not Wait.UNMARKED
            yield Notice(wait.value, grade.label, grade.waiting[wait], listed=listed)
    charges = graded.policy is not None and graded.policy.percent_a_day > 0
    for grade in grades:
        student, label, result = grade.student, grade.label, grade.result
        if grade.dropped:
            yield Notice("Dropped", label, urgent=False)
        if grade.dropped or grade.absent:
            continue
        if result.total == 0 and not any(q.attempted for q in result.questions):
            yield Notice("No code attempted; perhaps the wrong copy", label, grade.file)
        for question in graded.setup.assignment.written:
            missing = result.written.get(question.number, "") is None
            if missing and grade.written[question.name] is None:
                yield Notice("Written prompt missing", label, f"question {question.number}")
        for task in (task for task in grade.tasks.values() if task.mark.garbled):
            topic = "Check these comments: it seems the sheet was not saved as CSV UTF-8"
            yield Notice(topic, label, f"{task.question}: {task.mark.comment}")
        if grade.work.graded_by != graded.setup.digest and grade.work.content:
            yield Notice("Graded by an earlier autograder", label, f"grade {student.where} again")
        if not result.confined:
            topic = "Graded with --no-sandbox, so the code could have read tests or changed scores"
            yield Notice(topic, label, listed=False)
        for name in result.unread:
            yield Notice("Handed in too, and not read", label, name, urgent=False)
        if student.remark:
            yield Notice("Latest attempt graded", label, student.remark, urgent=False)
        if grade.lateness.days:
            yield Notice("Late", label, grade.lateness.account, urgent=False)
        elif student.sender.late and not charges and grade.tasks[PENALTY].points is None:
            yield Notice("Flagged late by Canvas, which gives no time; no penalty is set", label)


def _identical(graded: GradedClass, grades: Sequence[Grade]) -> Iterator[Notice]:
    for question in graded.setup.assignment.written:
        writers = defaultdict(list)
        for grade in grades:
            answer = " ".join((grade.result.written.get(question.number) or "").split())
            if len(answer) >= LONG_ANSWER:
                writers[answer].append(grade.label)
        for first, *others in writers.values():
            if others:
                names = ", ".join(map(graded.classlist.name, others))
                detail = f"question {question.number} is the same as that of {names}"
                yield Notice("Identical long answers", first, detail)
