"""A TA's desk. Its stand-in engine reads the scores from the submitted notebook."""

import csv
import json
from pathlib import Path

from click.testing import CliRunner

from autograder.cli.grade import grade
from autograder.engine.host.package import Autograder
from autograder.engine.protocol import CaseResult, QuestionResult, Result
from autograder.errors import UserError
from spikekit.assignment import Assignment, WrittenQuestion
from spikekit.saved.archive import unpack

RUBRIC = "One point for naming the bias."
HINT = "This is the entropy in nats."
LESSON = "03_information"
ASSIGNMENT = Assignment(
    name=LESSON,
    title="Information",
    points={"entropy": 4, "mutual_information": 4},
    written=[WrittenQuestion(1, 2, "Why is the estimate too high?")],
    headings=[],
    course={LESSON: ["entropy", "mutual_information"]},
)


def work(entropy=4, answer="Few samples.", status="ok", code="def entropy(p): ..."):
    """A notebook that earns `entropy` + 4 of the 8 points for code."""
    return json.dumps({"entropy": entropy, "answer": answer, "status": status, "code": code})


def _result(files):
    found = [(n, c) for n, c in unpack(files)[0].items() if c.startswith(b'{"entropy"')]
    if len({content for _, content in found}) != 1:
        return Result("ambiguous" if found else "unreadable", "no single notebook")
    name, fields = found[0][0], json.loads(found[0][1])
    if fields["status"] == "grader fault":
        return Result("grader fault", "a detail for staff")
    right = fields["entropy"] == 4
    case = CaseResult("a fair coin carries a bit", False, right, "" if right else fields["code"])
    mistake = "" if right else HINT
    questions = [
        QuestionResult("entropy", fields["entropy"], 4, True, [case], mistake, "", fields["code"]),
        QuestionResult("mutual_information", 4, 4, True, [], code="def mutual_information(): ..."),
    ]
    reason = "" if fields["status"] == "ok" else "a package is missing"
    return Result(fields["status"], reason, name, questions, written={1: fields["answer"]})


class Desk:
    def __init__(self, root):
        self.root = root
        self.digest = "first"
        self.assignment = ASSIGNMENT
        self.sent = []  # the files that reached the engine in the last run
        self.after_each = lambda: None
        (root / "autograder.zip").touch()

    def load(self, path):
        return Autograder(path, self.assignment, self.digest)

    def grade_all(self, autograder, submissions, *, jobs, sandbox, private):
        self.private = private
        for key, files in submissions:
            self.sent.append(files)
            yield key, _result(files)
            self.after_each()

    def put(self, files, under=""):
        for name, content in files.items():
            path = self.root / under / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def invoke(self, *arguments, assignment="3", out="out"):
        self.sent = []
        arguments = [assignment, *(arguments or ["in"]), "--out", out]
        arguments += ["--autograder", str(self.root / "autograder.zip")]
        return CliRunner().invoke(grade, arguments)

    def grade(self, *arguments, **options):
        result = self.invoke(*arguments, **options)
        if result.exception:
            raise result.exception
        return result.output

    def refusal(self, *arguments, **options):
        error = self.invoke(*arguments, **options).exception
        assert isinstance(error, UserError), error
        return str(error)

    def text(self, name):
        return (self.root / "out" / name).read_text(encoding="utf-8-sig")

    def rows(self, name, out="out"):
        with Path(self.root, out, name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name="total", out="out"):
        return {row["student"]: row[name] for row in self.rows("grades.csv", out)}

    def save_marks(self, rows, separator=",", encoding="utf-8"):
        with (self.root / "out/marks.csv").open("w", encoding=encoding, errors="replace") as file:
            columns = list(dict.fromkeys(name for row in rows for name in row))
            writer = csv.DictWriter(file, columns, delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)

    def mark(self, student, question, points, comment="", **cells):
        """Type in the student's row of the marks sheet, adding one if there is none."""
        rows = self.rows("marks.csv")
        row = next((r for r in rows if (r["student"], r["question"]) == (student, question)), None)
        if row is None:
            rows.append(row := {"student": student, "question": question})
        row.update(points=points, comment=comment, **cells)
        self.save_marks(rows)

    def mark_all(self, points="2"):
        rows = self.rows("marks.csv")
        self.save_marks([r | {"points": points} if "written" in r["question"] else r for r in rows])
