"""The feedback pages and the class report."""

import re
import statistics
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from autograder.classroom.gradebook.folder import OutputFolder
from autograder.classroom.gradebook.scores import Grade
from autograder.classroom.intake.students import safe_file_name
from autograder.classroom.notice import Notice
from autograder.classroom.views.marks import maxima
from spikekit.assignment import Assignment

BINS = 10
MISTAKES_SHOWN = 15


@dataclass(frozen=True)
class QuestionSummary:
    name: str
    possible: float
    scores: list[float]
    unattempted: int | None  # None for a written question


def write_feedback(folder: OutputFolder, assignment: Assignment, grades: Sequence[Grade]) -> None:
    """Write each page, and a zip of them all under the names that the LMS hands back by."""
    (folder.path / "feedback").mkdir(exist_ok=True)
    template, limits = _templates().get_template("feedback.html"), maxima(assignment)
    for grade in grades:
        page = template.render(assignment=assignment, grade=grade, limits=limits)
        folder.write(f"feedback/{grade.student.page}", page.encode(errors="replace"))
    with folder.replacing("feedback.zip") as stream, zipfile.ZipFile(stream, "w") as archive:
        for student in (grade.student for grade in grades):
            parts = (student.sender.feedback_name or student.page).split("/")
            member = zipfile.ZipInfo("/".join(map(safe_file_name, parts)))
            member.external_attr = 0o644 << 16
            data = folder.file(f"feedback/{student.page}").read_bytes()
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=1)


def report(assignment: Assignment, grades: Sequence[Grade], notices: Sequence[Notice]) -> bytes:
    limits = maxima(assignment)
    totals = [grade.total for grade in grades if grade.total is not None]
    most = limits["total"] or 1
    counts = Counter(min(int(total / most * BINS + 1e-9), BINS - 1) for total in totals)
    mistakes = defaultdict(list)
    for grade in grades:
        for question in grade.result.questions:
            if question.mistake:
                mistakes[question.name, question.mistake].append(grade.student.label)
    page = (
        _templates()
        .get_template("report.html")
        .render(
            assignment=assignment,
            limits=limits,
            grades=grades,
            links={g.student.label: f"feedback/{quote(g.student.page)}" for g in grades},
            urgent=by_topic(notice for notice in notices if notice.urgent),
            recorded=by_topic(notice for notice in notices if not notice.urgent),
            totals=totals,
            median=statistics.median(totals) if totals else None,
            histogram=[counts[index] for index in range(BINS)],
            questions=_questions(assignment, grades),
            mistakes=sorted(mistakes.items(), key=lambda each: -len(each[1]))[:MISTAKES_SHOWN],
        )
    )
    return page.encode(errors="replace")


def by_topic(notices: Iterable[Notice]) -> dict[str, list[Notice]]:
    topics = defaultdict(list)
    for notice in notices:
        topics[notice.topic].append(notice)
    return topics


def _questions(assignment: Assignment, grades: Sequence[Grade]) -> list[QuestionSummary]:
    skipped = Counter(q.name for grade in grades for q in grade.result.questions if not q.attempted)
    scores = defaultdict(list)
    for grade in grades:
        for name, points in (grade.code | grade.written).items():
            if points is not None:
                scores[name].append(points)
    return [
        QuestionSummary(
            name, most, scores[name], skipped[name] if name in assignment.points else None
        )
        for name, most in maxima(assignment).items()
        if name not in ("total", "penalty", "final")
    ]


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("autograder.classroom.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["points"] = lambda n: "pending" if n is None else f"{round(n, 2) + 0.0:g}"
    environment.filters["prose"] = _prose
    return environment


def _prose(text: str) -> Markup:
    """Escaped text, with what stands between backticks set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))
