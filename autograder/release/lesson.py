"""Parses a lesson file, and refuses one that is malformed."""

import ast
from dataclasses import dataclass
from pathlib import Path

from autograder.release.sources import LESSONS, at, read_source
from spikekit.assignment import WrittenQuestion
from spikekit.saved import cells as cell_reader
from spikekit.saved.cells import Cell
from spikekit.saved.written import PLACEHOLDER, PROMPT, lines_with_headings

STAFF_ONLY = {"reference", "autograder", "solutions"}


@dataclass(frozen=True)
class Function:
    """A top-level function of a lesson."""

    name: str
    cell: Cell
    first_line: int
    last_line: int
    is_blank: bool


@dataclass(frozen=True)
class Prompt:
    question: WrittenQuestion
    line: int
    placeholder_line: int


@dataclass(frozen=True)
class Lesson:
    name: str
    path: Path
    text: str
    cells: list[Cell]
    headings: list[str]
    functions: list[Function]
    prompts: list[Prompt]

    @property
    def blanks(self) -> list[Function]:
        return [function for function in self.functions if function.is_blank]


def read_lesson(name: str) -> Lesson:
    path = LESSONS / f"{name}.py"
    return parse_lesson(path, read_source(path))


def parse_lesson(path: Path, text: str) -> Lesson:
    _check_markers(path, text.split("\n"))
    cells = lesson_cells(text)
    headings = [heading for _, heading in lines_with_headings(cells) if heading]
    if not cells or cells[0].is_code or not cells[0].source.startswith("# "):
        raise at(path, 1, "open with `# %% [markdown]` and the title, as in `# # My title`.")
    functions = [function for cell in cells if cell.is_code for function in _functions(path, cell)]
    for index, function in enumerate(functions):
        if function.name in (earlier.name for earlier in functions[:index]):
            raise at(path, function.first_line, f"`{function.name}` is defined twice; keep one.")
    return Lesson(path.stem, path, text, cells, headings, functions, _prompts(path, cells))


def lesson_cells(text: str) -> list[Cell]:
    """Without the header that Jupytext adds when a lesson is edited as a notebook."""
    cells = cell_reader.script_cells(text)
    return [c for c in cells if not (c.source.startswith("# ---") and c.source.endswith("# ---"))]


def _check_markers(path: Path, lines: list[str]) -> None:
    in_text = False
    for number, line in enumerate(lines, 1):
        if marker := cell_reader.MARKER.fullmatch(line):
            options = marker[1] or ""
            in_text = options.startswith("[markdown]")
            if options.startswith("[") and not in_text:
                raise at(path, number, "start a cell with `# %%` or `# %% [markdown]`.")
        elif line.replace(" ", "").startswith("#%%["):
            raise at(path, number, "write this marker as `# %% [markdown]`.")
        elif in_text and line.strip() and not line.startswith("#"):
            raise at(path, number, "start this text line with `# `, or put `# %%` above code.")


def _functions(path: Path, cell: Cell) -> list[Function]:
    try:
        module = ast.parse("\n" * (cell.line - 1) + cell.source)
    except SyntaxError as error:
        raise at(path, error.lineno or cell.line, f"SyntaxError: {error.msg}.") from None
    for node in ast.walk(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [getattr(node, "module", None) or alias.name for alias in node.names]
            if STAFF_ONLY & {name.partition(".")[0] for name in names}:
                raise at(path, node.lineno, "students do not get this package; remove the import.")
    functions = []
    for node in module.body:
        if isinstance(node, ast.FunctionDef):
            if "figure" in map(ast.unparse, node.decorator_list):
                raise at(path, node.lineno - 1, 'write `@figure(alt="What it shows.")`.')
            body = [ast.unparse(part) for part in node.body[bool(ast.get_docstring(node)) :]]
            is_blank = any(part.startswith("raise NotImplementedError") for part in body)
            if is_blank and (len(body) > 1 or len(module.body) > 1):
                message = "a blank has a cell to itself, and only raises NotImplementedError."
                raise at(path, node.lineno, message)
            first, last = cell_reader.first_line(node), node.end_lineno or node.lineno
            functions.append(Function(node.name, cell, first, last, is_blank))
    return functions


def _prompts(path: Path, cells: list[Cell]) -> list[Prompt]:
    lines = [
        (cell.line + offset, line, heading)
        for cell in cells
        for offset, (line, heading) in enumerate(lines_with_headings([cell]))
    ]
    prompts: list[Prompt] = []
    for index, (number, _, heading) in enumerate(lines):
        if not (found := PROMPT.match(heading)):
            continue
        expected = f"### Written question {len(prompts) + 1} (2 points)"
        if int(found[1]) != len(prompts) + 1 or not found[2] or heading != found[0]:
            raise at(path, number, f"write this heading like `{expected}`.")
        rest = lines[index + 1 :]
        section = rest[: next((i for i, (*_, later) in enumerate(rest) if later), len(rest))]
        filled = [(at_line, text) for at_line, text, _ in section if text.strip()]
        if len(filled) < 2 or filled[-1][1] != PLACEHOLDER:
            raise at(path, number, f"follow this with the prompt, `{PLACEHOLDER}`, then a heading.")
        prompt = "\n".join(text for at_line, text, _ in section if at_line < filled[-1][0]).strip()
        question = WrittenQuestion(len(prompts) + 1, float(found[2]), prompt)
        prompts.append(Prompt(question, number, filled[-1][0]))
    return prompts
