"""Proves that a wrong or skipped blank costs nothing in the right answers that call it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from autograder.release.proving.execute import folder_with
from autograder.release.proving.solution import references
from autograder.release.reading.sources import defined_at
from autograder.release.reading.unit import Unit
from autograder.release.reading.versions import solution_version, student_version
from autograder.release.simulated import as_answer
from spikekit.checks.frozen import FrozenQuestion
from spikekit.running.examination import Tests, examine
from spikekit.running.in_process import ThisProcess
from spikekit.running.limits import Limits
from spikekit.saved.cells import Cell
from spikekit.saved.finder import Found
from spikekit.saved.work import Work

PATIENT = Limits(step_seconds=60)  # in this process, waiting for a core counts as time


def knock_on_costs(unit: Unit, tests: list[FrozenQuestion]) -> tuple[int, list[str]]:
    """How many pairs of a mistake and an answer that calls it were graded, and any that lost."""
    assignment = replace(unit.assignment, text=student_version(unit).text, written=[])
    whole = Work.read("solution", solution_version(unit).text.encode())
    setting = [Cell(True, statement.text) for statement in whole.statements_for(unit.answers)]
    lendable, pairs, shortfalls = references(unit), 0, []
    wrong_answers = list(_wrong_answers(unit))
    with folder_with(unit.supplies.files) as folder:
        new_runner = partial(ThisProcess, folder, assignment.packages, PATIENT)
        for name, right in _right_answers(unit):
            called = Work("", [*setting, Cell(True, right)]).needs([name]) - {name}
            for blank, where, wrong in (m for m in wrong_answers if m[0] in called):
                work = Work("", [*setting, Cell(True, wrong), Cell(True, right)])
                only = Tests(assignment, [test for test in tests if test.name == name], lendable)
                found = Found(work, b"", {}, [], [], [])
                pairs += 1
                if not examine(found, only, new_runner, PATIENT).questions[0].passed:
                    shortfalls.append(
                        f"{where}: a wrong `{blank}` also costs points in a right `{name}`. "
                        "Put each blank below those that it calls."
                    )
    return pairs, shortfalls


def _right_answers(unit: Unit) -> Iterator[tuple[str, str]]:
    """For each blank, the reference, and each variant that calls a blank that it does not."""
    blanks = list(unit.answers)
    for question in unit.questions:
        name, covered = question.name, set[str]()
        earlier = blanks[: blanks.index(name)]
        variants = [as_answer(name, variant, earlier) for variant in question.variants]
        for source in [unit.answers[name].code, *variants]:
            called = Work("", [Cell(True, source)]).needs([name]) & {*blanks} - {name}
            if called - covered:
                covered |= called
                yield name, source


def _wrong_answers(unit: Unit) -> Iterator[tuple[str, str, str]]:
    """Each as its blank, where it is written, and its code."""
    for name, answer in unit.answers.items():
        yield name, f"{answer.path}:{answer.node.lineno}", answer.stub
    for question in unit.questions:
        for _, mistake in question.mistakes:
            yield question.name, defined_at(mistake), as_answer(question.name, mistake)
