"""Applies course.toml to a lesson: its points, its sections and its rules on library functions."""

import copy
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from autograder.errors import UserError
from autograder.questions import Question, Value
from autograder.release.reading import sections
from autograder.release.reading.answers import ModelAnswer
from autograder.release.reading.lesson import Lesson, parse_lesson
from autograder.release.reading.settings import Settings, Tailoring, require_known
from autograder.release.reading.unit import Unit
from autograder.release.reading.versions import solution_version
from spikekit.notebook.cards import counted
from spikekit.saved.cells import script_cells
from spikekit.saved.statements import Statement, statements

Graded = TypeVar("Graded", Question, Value)
RUBRIC_ITEM = re.compile(r"(?im)^([-*+] +)([+-]?\d*\.?\d+) +points?")
NUMBERED_HEADING = re.compile(r"(\d+)\. ")


def tailored(whole: Unit, settings: Settings) -> Unit:
    wanted = settings.lessons[whole.lesson.name]
    lesson = _tailored_lesson(whole.lesson, wanted)
    for name in wanted.points:
        written = [prompt.question.name for prompt in whole.lesson.prompts]
        require_known(wanted.where, name, [*whole.assignment.points, *written], "question")
    kept = {blank.name for blank in [*lesson.blanks, *lesson.values]}
    questions = [_repointed(q, wanted) for q in whole.questions if q.name in kept]
    answers = {name: answer for name, answer in whole.answers.items() if name in kept}
    for question in questions:
        if not wanted.by_hand:
            question.by_hand = ()
        answers[question.name] = replace(answers[question.name], by_hand=question.by_hand)
    was_worth = {prompt.question.number: prompt.question.points for prompt in whole.lesson.prompts}
    models = {
        q.number: _rescaled(whole.model_answers[q.number], was_worth[q.number], q.points)
        for q in (prompt.question for prompt in lesson.prompts)
    }
    unit = replace(
        whole,
        lesson=lesson,
        answers=answers,
        questions=questions,
        values=[_repointed(value, wanted) for value in whole.values if value.name in kept],
        model_answers=models,
        settings=settings,
    )
    if wanted.leave_out:
        if broken := [*_broken_code(whole, unit), *_broken_prose(whole, unit)]:
            remedy = "Keep it, or leave out what needs it too (see `spikecourse list`)."
            heading = f"{wanted.where}: something that is kept needs what is left out. {remedy}"
            raise UserError("\n".join([heading, *broken]))
        if not unit.assignment.points:
            raise UserError(f"{wanted.where}: this leaves no blank; keep one more section.")
    return unit


def _repointed(question: Graded, wanted: Tailoring) -> Graded:
    question = copy.copy(question)
    question.points = wanted.points.get(question.name, question.points)
    return question


def _rescaled(model: ModelAnswer, old: float, new: float) -> ModelAnswer:
    """With its rubric's items in proportion, rounded so that they keep their sum.

    Items that fall short of the question's points grow too, or nobody could earn full marks.
    """
    old = min(old, sum(max(float(points), 0) for _, points in RUBRIC_ITEM.findall(model.rubric)))
    if old in (0, new):
        return model
    total = 0.0

    def item(found: re.Match[str]) -> str:
        nonlocal total
        before, total = total, total + float(found[2]) * new / old
        return found[1] + counted(round(round(total, 2) - round(before, 2), 2), "point")

    return replace(model, rubric=RUBRIC_ITEM.sub(item, model.rubric))


def _tailored_lesson(lesson: Lesson, wanted: Tailoring) -> Lesson:
    optional = sections.optional_lines(lesson.path, lesson.text)
    lines = dict(enumerate(sections.unmarked(lesson.text).split("\n"), 1))
    for prompt in lesson.prompts:
        if (points := wanted.points.get(prompt.question.name)) is not None:
            lines[prompt.line] = re.sub(
                r"\(.*\)", f"({counted(points, 'point')})", lines[prompt.line]
            )
    for name in wanted.leave_out:
        require_known(wanted.where, name, optional, "optional section")
        lines = {number: line for number, line in lines.items() if number not in optional[name]}
    if wanted.leave_out:
        title = lesson.cells[0].line
        lines[title] += (
            "\n#\n# *Your course leaves out part of this lesson, so numbers may skip.*\n#"
        )
    numbers = [number for number, line in lines.items() for _ in line.split("\n")]
    return replace(parse_lesson(lesson.path, "\n".join(lines.values())), line_numbers=numbers)


def _broken_code(whole: Unit, unit: Unit) -> Iterator[str]:
    kept = list(_solved_statements(unit))
    gone = {name for _, statement in _solved_statements(whole) for name in statement.binds}
    gone -= {name for _, statement in kept for name in statement.binds}
    for origin, statement in kept:
        user = f"`{min(statement.binds)}`" if statement.binds else "this code"
        yield from (f"{origin}: {user} uses `{name}`." for name in sorted(statement.reads & gone))


def _solved_statements(unit: Unit) -> Iterator[tuple[str, Statement]]:
    version = solution_version(unit)
    for cell in script_cells(version.text):
        for statement in statements(cell.source) if cell.is_code else []:
            yield version.origins[cell.line + statement.line - 2], statement


def _broken_prose(whole: Unit, unit: Unit) -> Iterator[str]:
    """Text that sends the student to a blank or a section that is not there."""
    gone = [f"`{name}`" for name in whole.answers if name not in unit.answers]
    for heading in whole.lesson.headings:
        if heading not in unit.lesson.headings and (numbered := NUMBERED_HEADING.match(heading)):
            gone.append(rf"(?<!'s )\b[Ss]ection {numbered[1]}\b(?! of)")
    for index, line in enumerate(unit.lesson.text.split("\n") if gone else []):
        if mention := re.search("|".join(gone), line):
            remedy = "mark that passage optional too, or reword it"
            yield f"{unit.lesson.origins[index]}: the text mentions {mention[0]}; {remedy}."
