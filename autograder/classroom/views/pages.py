"""The feedback pages and the class report."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape
from msgspec.json import encode

from autograder import prose
from autograder.classroom.gradebook.folder import Folder
from autograder.classroom.gradebook.history import moves_in
from autograder.classroom.gradebook.scores import Grade, GradedClass, possible
from autograder.classroom.gradebook.store import Store
from autograder.classroom.lms import write_feedback_zip
from autograder.classroom.notice import Notice
from autograder.classroom.students import digest

TEMPLATES = Path(__file__).with_name("templates")
BINS = 10
MISTAKES_SHOWN = 15


def write_feedback(folder: Folder, graded: GradedClass, grades: Sequence[Grade]) -> list[Notice]:
    """Write the pages whose content has changed, and the zip of them all that the LMS takes."""
    (folder.path / "feedback").mkdir(exist_ok=True)
    store = folder.store
    before, after = store.setting("pages", dict[str, str], {}), {}
    design = [file.read_bytes() for file in [*sorted(TEMPLATES.glob("*.*")), Path(prose.__file__)]]
    shared = digest(*design, encode(graded.setup))
    files = {grade.label: folder.file(f"feedback/{grade.student.page}") for grade in grades}
    for grade in grades:
        name, page = graded.classlist.name(grade.label), grade.student.page
        marks = [(task.mark.revision, task.given) for task in grade.tasks.values()]
        facts = (name, grade.student, grade.work, grade.result.reason, grade.lateness, marks)
        after[page] = digest(shared, encode(facts))
        if before.get(page) != after[page] or not files[grade.label].exists():
            text = render("feedback.html", name=name, **feedback(store, graded, grade))
            with folder.replacing(f"feedback/{page}") as stream:
                stream.write(text.encode(errors="replace"))
    for page in before.keys() - after.keys():
        folder.file(f"feedback/{page}").unlink(missing_ok=True)
    if before != after:
        store.put("pages", after)
    with folder.replacing("feedback.zip") as stream:
        pages = [(grade.student, files[grade.label]) for grade in grades]
        return write_feedback_zip(stream, pages, graded.roster)


def feedback(store: Store, graded: GradedClass, grade: Grade) -> dict[str, Any]:
    """What work.html needs, which is the body of a feedback page."""
    assignment = graded.setup.assignment
    most = possible(assignment)
    return {
        "assignment": assignment,
        "grade": grade,
        "possible": most,
        "scale": graded.roster.scale(most) if graded.roster else 1,
        "pictures": store.pictures(grade.result),
    }


def report(
    store: Store, graded: GradedClass, grades: Sequence[Grade], notices: Sequence[Notice]
) -> bytes:
    assignment, history = graded.setup.assignment, store.standings()
    totals = [grade.total for grade in grades if grade.total is not None]
    most = sum(assignment.points.values())
    counts = Counter(min(int(total / (most or 1) * BINS + 1e-9), BINS - 1) for total in totals)
    scores, mistakes = defaultdict(list), defaultdict(list)
    for grade in grades:
        for name, points in (grade.code | grade.written).items():
            if points is not None:
                scores[name].append(points)
        for question in grade.result.questions:
            if question.mistake:
                mistakes[question.name, question.mistake].append(grade.label)
    skipped = Counter(q.name for grade in grades for q in grade.result.questions if not q.attempted)
    recorded = [notice for notice in notices if not notice.urgent]
    for grade in grades:
        if moves := moves_in(history[grade.label]):
            recorded.append(Notice("Scores that moved", grade.label, "; ".join(moves)))
    recorded += [Notice("Changes to the class", "", f"{t[:16]} {w}") for t, w in store.changes()]
    page = render(
        "report.html",
        assignment=assignment,
        most=most,
        grades=grades,
        names={grade.label: graded.classlist.name(grade.label) for grade in grades},
        links={g.label: f"feedback/{quote(g.student.page)}" for g in grades if not g.absent},
        urgent=by_topic(notice for notice in notices if notice.urgent),
        recorded=by_topic(recorded),
        totals=totals,
        median=statistics.median(totals) if totals else None,
        histogram=[counts[index] for index in range(BINS)],
        maxima=assignment.points | {each.name: each.points for each in assignment.written},
        scores=scores,
        skipped=skipped,
        mistakes=sorted(mistakes.items(), key=lambda each: -len(each[1]))[:MISTAKES_SHOWN],
    )
    return page.encode(errors="replace")


def by_topic(notices: Iterable[Notice]) -> dict[str, list[Notice]]:
    topics = defaultdict(list)
    for notice in notices:
        topics[notice.topic].append(notice)
    return topics


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["points"] = lambda n: "pending" if n is None else f"{round(n, 2) + 0.0:g}"
    environment.filters["ticks"] = _ticks
    environment.filters["markdown"] = lru_cache(maxsize=256)(prose.to_html)
    environment.filters["with_pictures"] = prose.to_html
    return environment


@lru_cache(maxsize=1024)
def _ticks(text: str) -> Markup:
    """Escaped text, with what stands between backticks set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))
