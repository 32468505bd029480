"""Freezes what a question's mistakes return, so that they are recognised without their code."""

from collections.abc import Callable
from dataclasses import replace

from autograder.questions import Question
from autograder.questions.model import Function
from spikekit.checks.calls.asking import Answers, ask
from spikekit.checks.compare import difference
from spikekit.checks.frozen import FrozenCase, FrozenQuestion


def with_clues(
    question: Question, tests: FrozenQuestion, answered_by: Callable[[Function], Answers]
) -> FrozenQuestion:
    for call in (call for case in tests.cases for call in case.calls):
        for number, (_, mistake) in enumerate(question.mistakes):
            got = ask(answered_by(mistake), question.name, call.arguments, call.keywords)
            if got.error:
                call.wrong[str(number)] = {"raises": got.error.kind, "summary": got.error.summary}
            elif got.changed or difference(got.value, call.accepted, tests.rtol, tests.atol):
                call.wrong[str(number)] = {"value": got.value, "changed": got.changed}
    _drop_messages(tests.cases)
    # Numbered, because a mistake's name could say more than its hint.
    return replace(tests, hints={str(n): hint for n, (hint, _) in enumerate(question.mistakes)})


def _drop_messages(cases: list[FrozenCase]) -> None:
    """Where a mistake raises on some calls only, those calls identify it better than its words."""
    calls = [call for case in cases for call in case.calls]
    for call in calls:
        for mistake, outcome in call.wrong.items():
            if "raises" in outcome and not all(mistake in other.wrong for other in calls):
                outcome["summary"] = ""
