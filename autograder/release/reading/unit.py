"""Everything written for one assignment."""

import functools
import hashlib
from dataclasses import dataclass

from autograder.questions import Question, Value
from autograder.release.reading.answers import Answer, ModelAnswer, reference_answers
from autograder.release.reading.lesson import Lesson
from autograder.release.reading.settings import Settings
from autograder.release.reading.sources import Files, lesson_names
from autograder.release.reading.supplies import Supplies, made_data
from spikekit.assignment import Assignment
from spikekit.saved.cells import Cell
from spikekit.saved.statements import statements


@dataclass(frozen=True)
class Unit:
    lesson: Lesson
    answers: dict[str, Answer]  # by blank function, borrowed ones too
    questions: list[Question]  # in lesson order
    values: list[Value]  # with the choices
    model_answers: dict[int, ModelAnswer]
    supplies: Supplies
    settings: Settings

    @functools.cached_property
    def assignment(self) -> Assignment:
        lesson = self.lesson
        asked = [answer.stub for answer in self.answers.values()]
        asked += [prompt.question.prompt for prompt in lesson.prompts]
        asked += [value.name for value in self.values]
        points = {question.name: question.points for question in self.questions}
        points |= {value.name: value.points for value in self.values}
        blanks = sorted([*lesson.blanks, *lesson.values], key=lambda blank: blank.first_line)
        return Assignment(
            name=lesson.name,
            title=lesson.headings[0],
            points={blank.name: points[blank.name] for blank in blanks if blank.name in points},
            written=[prompt.question for prompt in lesson.prompts],
            headings=lesson.headings,
            course={name: sorted(reference_answers(name)) for name in lesson_names()},
            due=self.settings.lessons[lesson.name].due,
            blanks=list(self.answers),
            edition=hashlib.sha256(" ".join(asked).encode()).hexdigest()[:8],
            packages=self.supplies.modules,
            course_name=self.settings.name,
            policy=self.settings.policy,
            data=list(self.supplies.files),
            values=[value.name for value in self.values],
            predictions=[prediction.options for prediction in lesson.predictions],
        )

    @property
    def data(self) -> Files:
        """Every data file, by its place in the bundle."""
        return self.supplies.files | self._made_data[0]

    @property
    def credits(self) -> list[str]:
        return [credit for credit in (self.supplies.credit, *self._made_data[1]) if credit]

    @property
    def requirements(self) -> list[str]:
        """The packages that this lesson adds to the usual ones."""
        return self.supplies.requirements

    @functools.cached_property
    def _made_data(self) -> tuple[Files, list[str]]:
        return made_data(self.lesson.text, self.settings.recording)

    def cells_after(self, cell: Cell) -> list[Cell]:
        """The check or the prediction that follows this cell of the student's version."""
        if cell.is_code:
            bound = {name for statement in statements(cell.source) for name in statement.binds}
            calls = [f'grader.check("{name}")' for name in self.assignment.points if name in bound]
        else:
            asked = (p for p in self.lesson.predictions if cell.source.endswith(p.invitation))
            calls = [f'grader.predict({prediction.number}, choice="")' for prediction in asked]
        return [Cell(True, call) for call in calls]
