"""What the functions in an otter test file call."""

from dataclasses import dataclass
from functools import partial

from spikekit.checks.calls.answering import Namespace, answer
from spikekit.checks.calls.asking import Answers
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.grading import grade
from spikekit.checks.results import QuestionResult

REQUEST = "spikekit request"  # no variable can have this name


@dataclass
class Request:
    """`grader.check` hands otter this in the environment, and gets the whole result back in it."""

    answers: Answers
    result: QuestionResult | None = None
    withheld: int = 0  # how many hidden cases remain


class OtterCases:
    def __init__(self, frozen: str) -> None:
        self._question = FrozenQuestion.from_json(frozen)

    def require(self, env: Namespace, index: int) -> None:
        """Raise AssertionError, with the feedback, unless this case passes."""
        if index == 0:  # a diagnosis weighs all the cases, so the first one runs them all
            self._result = self._run(env)
        case = self._result.cases[index]
        if not case.passed:
            raise AssertionError(
                f"{case.explain(self._question.name)}\n{self._result.note}".strip()
            )

    def _run(self, env: Namespace) -> QuestionResult:
        question = self._question
        if any(case.hidden for case in question.cases):
            from spikekit.running.under_otter import results

            if question.name in results():
                return results()[question.name]
        request = env.get(REQUEST) or Request(partial(answer, env))
        [result] = grade([question], request.answers)
        request.result, request.withheld = result, question.withheld
        return result
