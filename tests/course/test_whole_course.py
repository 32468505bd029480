"""What holds of all five lessons together."""

from dataclasses import replace

import pytest

from autograder.release.proving.audit import score
from autograder.release.proving.freeze import freeze
from autograder.release.reading.course import load_unit, load_whole_unit
from autograder.release.reading.sections import optional_lines
from autograder.release.reading.settings import Tailoring
from autograder.release.reading.sources import lesson_names
from autograder.release.reading.tailoring import tailored

CORE = """binomial_coefficient poisson_log_likelihood ml_decode entropy mutual_information ista
    learn_quantiles cross_validate shuffle_test"""
UNITS = [load_unit(name) for name in lesson_names()]
QUESTIONS = {question.name: question for unit in UNITS for question in unit.questions}


def test_the_course_is_as_large_as_promised():
    assert len(QUESTIONS) >= 35
    assert sum(unit.lesson.text.count("@figure(") for unit in UNITS) >= 26


@pytest.mark.parametrize("name", CORE.split())
def test_a_core_blank_has_many_known_answers(name):
    assert len(QUESTIONS[name].mistakes) >= 6 and len(QUESTIONS[name].variants) >= 3


def test_every_blank_has_known_answers():
    assert [q.name for q in QUESTIONS.values() if len(q.mistakes) < 3 or not q.variants] == []


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_course_seed_changes_hidden_inputs_only(name):
    first, second = freeze(QUESTIONS[name], 1), freeze(QUESTIONS[name], 2)
    assert first.public().to_json() == second.public().to_json()
    assert first.to_json() != second.to_json()


@pytest.mark.parametrize("name", lesson_names())
def test_a_lesson_stands_without_its_optional_sections(name):
    whole = load_whole_unit(name)
    optional = optional_lines(whole.lesson.path, whole.lesson.text)
    lessons = {name: Tailoring("a test", by_hand=True, leave_out=list(optional))}
    unit = tailored(whole, replace(whole.settings, lessons=lessons))
    left_out = set().union(*optional.values())
    assert left_out.isdisjoint(unit.lesson.line_numbers)
    assert "<!-- optional" not in unit.lesson.text


@pytest.mark.slow
@pytest.mark.parametrize("name", [n for n, q in QUESTIONS.items() if any(c.check for c in q.cases)])
def test_no_right_answer_is_rejected_in_a_thousand_seeds(name):
    question = QUESTIONS[name]
    rejected = [
        (seed, function.__name__)
        for seed in range(1000)
        for tests in [freeze(question, seed)]
        for function in (question.reference, *question.variants)
        if not score(tests, function).passed
    ]
    assert rejected == []
