"""Joins a lesson to its reference answers and its questions, and refuses any that do not match."""

import difflib
import hashlib
import pkgutil
from dataclasses import dataclass
from importlib import import_module

from autograder.errors import UserError
from autograder.questions import Question
from autograder.release import answers
from autograder.release.answers import Answer, ModelAnswer
from autograder.release.lesson import Lesson, read_lesson
from autograder.release.sources import QUESTIONS, REFERENCE, at, lesson_names, locating, topic
from spikekit.assignment import Assignment


@dataclass(frozen=True)
class Unit:
    """Everything written for one assignment."""

    lesson: Lesson
    answers: dict[str, Answer]  # by blank, borrowed ones too
    questions: list[Question]  # in lesson order
    model_answers: dict[int, ModelAnswer]

    @property
    def assignment(self) -> Assignment:
        asked = [answer.stub for answer in self.answers.values()]
        asked += [prompt.question.prompt for prompt in self.lesson.prompts]
        return Assignment(
            name=self.lesson.name,
            title=self.lesson.headings[0],
            points={question.name: question.points for question in self.questions},
            written=[prompt.question for prompt in self.lesson.prompts],
            headings=self.lesson.headings,
            course={name: sorted(answers.reference_answers(name)) for name in lesson_names()},
            blanks=list(self.answers),
            edition=hashlib.sha256(" ".join(asked).encode()).hexdigest()[:8],
        )


def load_unit(name: str) -> Unit:
    lesson = read_lesson(name)
    by_blank = _match_answers(lesson)
    return Unit(lesson, by_blank, _match_questions(lesson), _match_model_answers(lesson))


def rubrics(lesson_name: str) -> dict[int, str]:
    return {number: model.rubric for number, model in answers.model_answers(lesson_name).items()}


def _match_answers(lesson: Lesson) -> dict[str, Answer]:
    own = answers.reference_answers(lesson.name)
    known = {answer.name: answer for answer in answers.course_answers()} | own
    for function in lesson.functions:
        if function.is_blank and function.name not in known:
            remedy = f"define it in {REFERENCE / topic(lesson.name)}.py."
            remedy += "".join(
                f" Or is it `{n}`?" for n in difflib.get_close_matches(function.name, own, 1)
            )
            raise at(lesson.path, function.first_line, f"`{function.name}` has no answer; {remedy}")
        if not function.is_blank and function.name in known:
            raise at(
                lesson.path,
                function.first_line,
                f"`{function.name}` is a blank, so its body must be `raise NotImplementedError`.",
            )
    by_blank = {blank.name: known[blank.name] for blank in lesson.blanks}
    for answer in by_blank.values():
        # A grade must not rest on a borrowed answer, which is not graded here.
        allowed = by_blank.keys() & own.keys() if answer.name in own else by_blank.keys()
        if extra := answer.globals_used - allowed:
            raise at(
                answer.path,
                answer.node.lineno,
                f"`{answer.name}` uses `{min(extra)}`, which is not a blank of {lesson.name}; "
                "use only that lesson's blanks, math, np and scipy.",
            )
    return by_blank


def _match_questions(lesson: Lesson) -> list[Question]:
    found = _questions(topic(lesson.name))
    own = answers.reference_answers(lesson.name)
    graded = [blank for blank in lesson.blanks if blank.name in own]
    for blank in graded:
        if blank.name not in found:
            remedy = f"add a Question for it in {QUESTIONS / topic(lesson.name)}.py."
            raise at(lesson.path, blank.first_line, f"`{blank.name}` has no question; {remedy}")
    for name, question in found.items():
        if name not in (blank.name for blank in graded):
            remedy = f"add one to {lesson.path}, or delete this question."
            raise UserError(f"{question.where}: `{name}` has no blank; {remedy}")
    if not graded:
        raise at(lesson.path, 1, "add a blank: a function that raises NotImplementedError.")
    return [found[blank.name] for blank in graded]


@locating()
def _questions(module_name: str) -> dict[str, Question]:
    if module_name not in (module.name for module in pkgutil.iter_modules([str(QUESTIONS)])):
        return {}
    package = import_module(f"autograder.questions.{module_name}")
    inner = pkgutil.iter_modules(getattr(package, "__path__", []), f"{package.__name__}.")
    found: dict[str, Question] = {}
    for module in [package, *(import_module(module.name) for module in inner)]:
        for value in vars(module).values():
            if isinstance(value, Question) and found.setdefault(value.name, value) is not value:
                raise UserError(f"{value.where}: `{value.name}` has two questions; keep one.")
    return found


def _match_model_answers(lesson: Lesson) -> dict[int, ModelAnswer]:
    models, path = answers.model_answers(lesson.name), answers.model_answer_file(lesson.name)
    for prompt in lesson.prompts:
        if (number := prompt.question.number) not in models:
            message = f"add [{number}] with an `answer` and a `rubric` to {path}."
            raise at(lesson.path, prompt.line, message)
    if extra := models.keys() - {prompt.question.number for prompt in lesson.prompts}:
        raise at(path, 1, f"[{min(extra)}] has no prompt in {lesson.path}; add one or delete it.")
    return models
