"""Finds written answers. Each runs from its numbered prompt to the lesson's own next words."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from spikekit.assignment import Assignment, WrittenQuestion
from spikekit.saved.cells import Cell, parse, parses, uncomment
from spikekit.saved.pictures import Pictures
from spikekit.saved.statements import GRADER_CALL, Statement
from spikekit.saved.work import Work

PLACEHOLDER = "*Write your answer here.*"
CODE_PLACEHOLDER = "# Write your code here."
CLOSING_HEADING = "## Hand in"  # the build adds it below the lesson
HEADING = re.compile(r" {0,3}#{1,6}\s+(\S.*)")
PROMPT = re.compile(
    r"[#*_\s]{0,20}written question\s*(\d{1,4})\b(?:\s*\(([\d.]+) points?\))?", re.I
)
DEFINED = re.compile(r"(?m)^def (\w+)")
CODE_LIKE = re.compile(r"(?m)^[^#\n]*([=\[]|\w\()")
DRAWS = re.compile(r"\bplt\b|plot|\.hist\(|@figure")
MOST_PRINTED = 3000
LONG_PASSAGE = 200  # characters


@dataclass
class WrittenAnswers:
    pictures: Pictures
    texts: dict[int, str | None] = field(default_factory=dict)  # None if the prompt is gone
    analyses: set[Statement] = field(default_factory=set)  # the code of open analyses
    cells: set[int] = field(default_factory=set)  # the numbers of those that hold an answer
    undrawn: dict[int, list[Statement]] = field(default_factory=dict)  # those with no picture

    def add_pictures(self, number: int, drawn: list[bytes], trouble: str) -> None:
        links = [f"![]({self.pictures.keep('image/png', picture)})" for picture in drawn]
        said = (
            [_fenced(f"When this code was run for grading: {trouble}", "text")] if trouble else []
        )
        self.texts[number] = "\n\n".join([self.texts[number] or "", *links, *said])


def lines_with_headings(cells: list[Cell]) -> Iterator[tuple[str, str]]:
    """Each line, with its text if it is a heading and "" otherwise."""
    for cell in cells:
        fenced = False
        for line in [*cell.source.split("\n"), ""]:
            fenced ^= line.lstrip().startswith("```")
            heading = None if cell.is_code or fenced else HEADING.match(line)
            yield line, heading[1].strip() if heading else ""


def read_answers(work: Work, assignment: Assignment, files: Mapping[str, bytes]) -> WrittenAnswers:
    """Each answer as Markdown, with its code and its pictures."""
    answers = WrittenAnswers(Pictures(files))
    cells = _answer_cells(work, assignment)
    for question in assignment.written:
        own = cells.get(question.number, [])
        text = "\n\n".join(part for cell in own for part in _markdown(cell, answers.pictures))
        answers.cells.update(cell.number for cell in own)
        answers.texts[question.number] = text.strip() if question.number in cells else None
        if question.is_analysis:
            code = [s for cell in own if cell.is_code for s in work.statements_in(cell.number)]
            answers.analyses.update(code)
            if code and "](picture:" not in text and DRAWS.search(text):
                answers.undrawn[question.number] = code
    return answers


def _answer_cells(work: Work, assignment: Assignment) -> dict[int, list[Cell]]:
    questions = {question.number: question for question in assignment.written}
    found: dict[int, list[Cell]] = {}
    for number, section in _sections(work.cells, questions):
        question = questions[number]
        for cell in _above_the_lesson(section, question, work, assignment):
            if (own := _own_words(cell, question)).source:
                found.setdefault(number, []).append(own)
        found.setdefault(number, [])
    return found


def _sections(
    cells: list[Cell], questions: Mapping[int, WrittenQuestion]
) -> list[tuple[int, list[Cell]]]:
    """What stands between each prompt's heading and the next one."""
    sections: list[tuple[int, list[Cell]]] = [(0, [])]
    for cell in cells:
        if "written question" not in cell.source.lower():
            sections[-1][1].append(cell)
            continue
        lines: list[str] = []
        for line, heading in lines_with_headings([cell]):
            prompt = PROMPT.match(line)
            if prompt and (heading or prompt[2]) and int(prompt[1]) in questions:
                sections[-1][1].append(replace(cell, source="\n".join(lines)))
                sections.append((int(prompt[1]), []))
                lines, line = [], line[prompt.end() :].strip("*_: ")
            lines.append(line)
        sections[-1][1].append(replace(cell, source="\n".join(lines)))
    return sections[1:]


def _above_the_lesson(
    cells: list[Cell], question: WrittenQuestion, work: Work, assignment: Assignment
) -> Iterator[Cell]:
    """The cells, as far as the line where the lesson takes up again."""
    lesson = assignment.lesson_file
    asked_at = lesson.lines.get(question.prompt.rpartition("\n")[2].strip(), 0)
    is_other_edition = work.edition not in (None, assignment.edition)

    def is_ours(line: str) -> bool:
        line = line.strip()
        is_later = lesson.lines.get(line, 0) > asked_at or line == CLOSING_HEADING
        return is_later and line not in (PLACEHOLDER, CODE_PLACEHOLDER)

    def resumes(rest: list[str], later: list[Cell], opens_cell: bool) -> bool:
        """Whether the lesson goes on at the first of these lines, or the student only echoes it."""
        first = rest[0]
        if first.startswith("## ") and opens_cell:
            is_bare = is_ours(first) and not any(rest[1:])
            if is_other_edition or is_bare or first == CLOSING_HEADING:
                return not any(first in cell.source.split("\n") for cell in later)
        if not is_ours(first):
            return False
        following = [*rest[1:], *(cell.source.partition("\n")[0] for cell in later[:1])]
        second = next((line for line in following if line.strip()), CLOSING_HEADING)
        ours = sum(len(line) for line in rest if is_ours(line))
        return 2 * ours > sum(map(len, rest)) and (is_ours(second) or ours > LONG_PASSAGE)

    for index, cell in enumerate(cells):
        lines, later = cell.source.split("\n"), cells[index + 1 :]
        if cell.is_code:
            is_figure = cell.source.startswith(("@figure", "@experiment"))
            if (is_figure or not question.is_analysis) and resumes(lines, later, False):
                return
            if not {*DEFINED.findall(cell.source)}.isdisjoint(lesson.blanks):
                return
        else:
            for start in (start for start, line in enumerate(lines) if line.strip()):
                if (start == 0 or is_ours(lines[start])) and resumes(
                    lines[start:], later, not start
                ):
                    yield replace(cell, source="\n".join(lines[:start]))
                    return
        yield cell


def _own_words(cell: Cell, question: WrittenQuestion) -> Cell:
    """Without the prompt and the placeholder."""
    if cell.is_code:
        is_ours = GRADER_CALL.match(cell.source)
        source = "" if is_ours else cell.source.replace(CODE_PLACEHOLDER, "")
        return replace(cell, source=source.strip("\n").rstrip())
    asked = [line.strip() for line in question.prompt.split("\n")]
    lines = [
        line for line in cell.source.split("\n") if not line.strip() or line.strip() not in asked
    ]
    # The answer may have been typed straight after the prompt's last words.
    text = re.sub(rf"(?m)^ *{re.escape(asked[-1])} *", "", "\n".join(lines))
    text = text.replace(PLACEHOLDER, "").replace(PLACEHOLDER.strip("*"), "")
    return replace(cell, source=text.strip("\n").rstrip())


def _markdown(cell: Cell, pictures: Pictures) -> Iterator[str]:
    if not cell.is_code:
        yield pictures.in_text(cell)
        return
    yield _as_prose(cell.source) or _fenced(cell.source, "python")
    if printed := cell.printed.strip():
        yield _fenced(printed[:MOST_PRINTED], "text")
    yield from (f"![]({address})" for address in pictures.plotted_by(cell))


def _as_prose(source: str) -> str:
    """The words in a code cell that holds only comments, a string or plain sentences."""
    if CODE_LIKE.search(source) and not source.endswith(('"', "'")):
        return ""
    match parse(source).body if parses(source) else None:
        case None:
            return "" if CODE_LIKE.search(source) else source
        case []:
            return "\n".join(map(uncomment, source.split("\n")))
        case [ast.Expr(ast.Constant(str()))] if not source.startswith("#"):
            return source.lstrip("r").strip("\"'\n")
    return ""


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
