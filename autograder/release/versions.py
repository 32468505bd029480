"""The two texts of a lesson. Answers are only ever inserted, never stripped."""

from dataclasses import dataclass

from autograder.errors import UserError
from autograder.release.course import Unit
from autograder.release.sources import ROOT, SOLUTIONS, read_source


@dataclass(frozen=True)
class Version:
    text: str
    origins: list[str]  # for each line, the source file and line it came from


def student_version(unit: Unit) -> Version:
    return _spliced(unit, solved=False)


def solution_version(unit: Unit) -> Version:
    return _spliced(unit, solved=True)


def sync(unit: Unit, write: bool) -> list[str]:
    """Refresh the lesson's stubs and its solution. Returns the files that were out of date."""
    if not (ROOT / "pyproject.toml").exists():
        raise UserError(
            "`sync` edits the course's sources: install a clone with `pip install -e .`"
        )
    wanted = {
        unit.lesson.path: student_version(unit).text,
        SOLUTIONS / unit.lesson.path.name: solution_version(unit).text,
    }
    stale = [p for p, text in wanted.items() if read_source(p) != text]
    for path in stale if write else []:
        path.parent.mkdir(exist_ok=True)
        path.write_text(wanted[path], "utf-8", newline="\n")
    return [path.relative_to(ROOT).as_posix() for path in stale]


def _spliced(unit: Unit, solved: bool) -> Version:
    lesson = unit.lesson
    rows = [[(text, f"{lesson.path}:{n}")] for n, text in enumerate(lesson.text.split("\n"), 1)]
    for blank in lesson.blanks:
        answer = unit.answers[blank.name]
        code = enumerate((answer.code if solved else answer.stub).split("\n"), answer.node.lineno)
        for index in range(blank.first_line - 1, blank.last_line):
            rows[index] = []
        rows[blank.first_line - 1] = [(text, f"{answer.path}:{n}") for n, text in code]
    for prompt in lesson.prompts if solved else []:
        model = unit.model_answers[prompt.question.number]
        text = f"**Model answer.** {model.answer}\n\n**Rubric.**\n\n{model.rubric}"
        [(_, origin)] = rows[prompt.placeholder_line - 1]
        commented = [(f"# {line}".rstrip(), origin) for line in text.split("\n")]
        rows[prompt.placeholder_line - 1] = commented
    lines = [line for row in rows for line in row]
    return Version("\n".join(text for text, _ in lines), [origin for _, origin in lines])
