"""Cases, points and known mistakes: one module a lesson, named like its reference module."""

from autograder.questions.model import Case, Choice, Drawn, Question, Value

__all__ = ["Case", "Choice", "Drawn", "Question", "Value"]
