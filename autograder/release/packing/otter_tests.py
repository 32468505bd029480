"""Writes frozen questions as otter test files."""

from dataclasses import replace

from autograder.release.reading.unit import Unit
from autograder.release.reading.versions import student_version
from spikekit import assignment as assignments
from spikekit.checks.frozen import FrozenQuestion

HEADER = """\
from otter.test_files import test_case

from spikekit.running.otter_cases import OtterCases

OK_FORMAT = False
name = {name!a}

FROZEN = r'''{frozen}'''
CASES = OtterCases(FROZEN)
"""
CASE = """

@test_case(name={sentence!a}, points={points!r}, hidden={hidden})
def case_{index}(env):
    CASES.require(env, {index})
"""


def tests_folder(unit: Unit, questions: list[FrozenQuestion]) -> dict[str, bytes]:
    assignment = replace(unit.assignment, text=student_version(unit).text)
    files = {f"tests/{question.name}.py": _test_file(question) for question in questions}
    files[f"tests/{assignments.FILE_NAME}"] = assignment.to_json()
    return {name: text.encode("ascii") for name, text in files.items()}


def _test_file(question: FrozenQuestion) -> str:
    frozen = question.to_json().replace("'", r"\u0027")
    return HEADER.format(name=question.name, frozen=frozen) + "".join(
        CASE.format(
            sentence=case.sentence, points=question.points_of(case), hidden=case.hidden, index=index
        )
        for index, case in enumerate(question.cases)
    )
