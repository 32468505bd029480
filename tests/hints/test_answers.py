"""Model-written rewrites of public implementations get the right grade and their labelled hint."""

from pathlib import Path

import pytest

from benchmarks.hint_report import check, leading_hint, read_answers

ANSWERS = read_answers(sorted(Path(__file__).with_name("answers").glob("*.toml")))


@pytest.mark.parametrize("given", ANSWERS, ids=lambda given: given["blank"])
def test_grade_and_hint(given):
    shown, graded = check(given)
    assert graded.passed == given["right"]
    assert (graded.score == graded.possible) == given["right"]
    if not given["right"]:
        assert given["hint"] and leading_hint(graded) == graded.mistake == given["hint"]
        assert shown.passed or shown.mistake == graded.mistake
