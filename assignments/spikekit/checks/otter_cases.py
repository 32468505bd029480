"""What the functions in an otter test file call."""

from functools import partial

from spikekit.checks.calls.answering import Namespace, answer
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.grading import grade


class OtterCases:
    def __init__(self, frozen: str) -> None:
        self.question = FrozenQuestion.from_json(frozen)

    def require(self, env: Namespace, index: int) -> None:
        """Raise AssertionError, with the feedback, unless this case passes."""
        if index == 0:  # a diagnosis weighs all the cases, so the first one runs them all
            [self.result] = grade([self.question], partial(answer, env))
        case = self.result.cases[index]
        if not case.passed:
            raise AssertionError(case.explain(self.question.name))
