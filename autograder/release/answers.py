"""Reads `reference/`: the code of each blank, and the model answers to written questions."""

import ast
import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.release.sources import REFERENCE, at, lesson_names, locating, read_source, topic
from spikekit.saved.cells import first_line

LIBRARIES = {"math", "np", "scipy"}


@dataclass(frozen=True)
class Answer:
    name: str
    path: Path
    node: ast.FunctionDef
    module_source: str
    globals_used: frozenset[str]  # names its body takes from its module

    def _lines(self, last: int | None) -> str:
        return "\n".join(self.module_source.split("\n")[first_line(self.node) - 1 : last])

    @property
    def code(self) -> str:
        return self._lines(self.node.end_lineno)

    @property
    def stub(self) -> str:
        """The signature and docstring. The body is never copied, so it cannot be left in."""
        return self._lines(self.node.body[0].end_lineno) + "\n    raise NotImplementedError"


@dataclass(frozen=True)
class ModelAnswer:
    answer: str
    rubric: str


@functools.cache
def reference_answers(lesson: str) -> dict[str, Answer]:
    path = REFERENCE / f"{topic(lesson)}.py"
    source = read_source(path)
    with locating():
        module = ast.parse(source, path)
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    defined = {node.name for node in functions}
    for node in (n for top in module.body if top not in functions for n in ast.walk(top)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            defined.add(node.id)
        elif isinstance(node, ast.alias):
            defined.add(node.asname or node.name.partition(".")[0])
    answers = {}
    for function in functions:
        if function.name.startswith("_"):
            remedy = "students do not get helpers, so inline it or make it a blank."
            raise at(path, function.lineno, f"`{function.name}` is not a blank; {remedy}")
        docstring, *body = function.body
        if not ast.get_docstring(function) or not body or body[0].lineno == docstring.end_lineno:
            raise at(path, function.lineno, f"give `{function.name}` a docstring, then its body.")
        names = {n.id for part in body for n in ast.walk(part) if isinstance(n, ast.Name)}
        local = {n.arg for n in ast.walk(function) if isinstance(n, ast.arg)}
        local |= {
            n.id for n in ast.walk(function) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store
        }
        used = frozenset((names - local) & defined - LIBRARIES)
        answers[function.name] = Answer(function.name, path, function, source, used)
    return answers


def course_answers() -> list[Answer]:
    return [answer for name in lesson_names() for answer in reference_answers(name).values()]


def model_answer_file(lesson: str) -> Path:
    return REFERENCE / "written" / f"{topic(lesson)}.toml"


def model_answers(lesson: str) -> dict[int, ModelAnswer]:
    path = model_answer_file(lesson)
    text = read_source(path)
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: {error}. Put text between triple single quotes.") from None
    for key, table in tables.items():
        filled = isinstance(table, dict) and all(
            isinstance(table.get(part), str) and table[part].strip()
            for part in ("answer", "rubric")
        )
        if not (key.isdecimal() and filled):
            line = text[: max(text.find(f"[{key}]"), 0)].count("\n") + 1
            raise at(path, line, "each table is a number, as in [1], with `answer` and `rubric`.")
    return {
        int(k): ModelAnswer(t["answer"].strip(), t["rubric"].strip()) for k, t in tables.items()
    }
