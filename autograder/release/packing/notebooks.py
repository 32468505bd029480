"""Turns a version of a lesson into the notebooks, script and page that people open."""

import base64
import html
import re
from typing import Any

import jupytext
from nbformat import v4
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.prose import to_html
from autograder.release.proving.execute import Picture, Run
from autograder.release.reading.lesson import lesson_cells, parse_lesson
from autograder.release.reading.sources import TEMPLATES, Files
from autograder.release.reading.unit import Unit
from autograder.release.reading.versions import solution_version, student_version
from autograder.times import parse_time
from spikekit.assignment import Assignment
from spikekit.notebook.cards import counted
from spikekit.saved.cells import Cell, script_cells
from spikekit.saved.work import CHECK

TARGETS = "spikekit/targets/"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def target_path(picture: Picture) -> str:
    return f"{TARGETS}{picture.name}.png"


def student_cells(unit: Unit, pictures: list[Picture]) -> list[Cell]:
    """The lesson, with points above and a check below each blank, and a target for each figure."""
    lesson = parse_lesson(unit.lesson.path, student_version(unit).text)
    targets, points = {picture.name: picture for picture in pictures}, unit.assignment.points
    facts = _facts(unit.assignment).replace("\n", "\n# ")
    cells = [lesson.cells[0], *script_cells(template("opening.txt", unit, COURSE_FACTS=facts))]
    is_predicted = False  # whether the next target would give a prediction away
    for cell in lesson.cells[1:]:
        names = [function.name for function in lesson.functions if function.cell == cell]
        cells += [_target(targets[name], is_predicted) for name in names if name in targets]
        if re.search(r"(?m)^@(figure|experiment)\b", cell.source):
            is_predicted = False
        after = unit.cells_after(cell)
        is_predicted |= any(call.source.startswith("grader.predict") for call in after)
        for name in (name for check in after for name in CHECK.findall(check.source)):
            number, worth = list(points).index(name) + 1, counted(points[name], "point")
            cells.append(Cell(False, f"**Exercise {number}: `{name}`** ({worth})"))
        cells += [cell, *after]
    return [*cells, *script_cells(template("closing.txt", unit))]


def student_files(name: str, cells: list[Cell]) -> Files:
    notebook = notebook_of(cells)
    only_cells = {"notebook_metadata_filter": "-all", "cell_metadata_filter": "-all"}
    script = jupytext.writes(notebook, {"extension": ".py", "format_name": "percent", **only_cells})
    return {f"{name}.ipynb": v4.writes(notebook).encode(), f"{name}.py": script.encode()}


def solution_files(unit: Unit, run: Run) -> Files:
    cells = lesson_cells(solution_version(unit).text)
    notebook, count = notebook_of(cells), 0
    for cell, node in zip(cells, notebook.cells, strict=True):
        if cell.is_code:
            node.execution_count = count = count + 1
            if text := run.printed[cell.line]:
                node.outputs.append(v4.new_output("stream", text=text))
            node.outputs += [_display(p) for p in run.pictures if p.line == cell.line]
    body = "\n".join(map(_as_html, notebook.cells))
    page = template("solution.html", unit, TITLE=html.escape(unit.assignment.title), BODY=body)
    name = unit.lesson.name
    return {f"{name}.ipynb": v4.writes(notebook).encode(), f"{name}.html": page.encode()}


def template(file: str, unit: Unit, **fields: str) -> str:
    """The template's text, with each field's name, in capitals there, replaced by its value."""
    assignment = unit.assignment
    usual = {"TITLE": assignment.title, "LESSON": assignment.name, "EDITION": assignment.edition}
    fields = usual | {"COURSE_FACTS": _facts(assignment)} | fields
    text = (TEMPLATES / file).read_text("utf-8")
    return re.sub("|".join(fields), lambda field: fields[field[0]], text)


def notebook_of(cells: list[Cell]) -> Any:
    nodes = [
        (v4.new_code_cell if cell.is_code else v4.new_markdown_cell)(cell.source, id=f"cell-{n}")
        for n, cell in enumerate(cells)
    ]
    return v4.new_notebook(cells=nodes, metadata=METADATA)


def _facts(assignment: Assignment) -> str:
    automatic = sum(assignment.points.values())
    written = sum(question.points for question in assignment.written)
    facts = [f"**{assignment.course_name}.**"] if assignment.course_name else []
    facts.append(f"This assignment is worth {counted(automatic + written, 'point')}.")
    if written:
        facts.append(f"A person marks the written questions, which carry {written:g} of them.")
    if assignment.due:
        due = parse_time(assignment.due)
        facts.append(f"It is due on {due:%A} {due.day} {due:%B %Y at %H:%M} ({due:%Z}).")
    return f"{' '.join(facts)}\n\n{assignment.policy}".strip()


def _target(picture: Picture, is_folded: bool) -> Cell:
    alt = picture.alt.replace("[", "(").replace("]", ")").replace("\n", " ")
    link = f"![{alt}]({target_path(picture)})"
    if is_folded:
        text = "<b>Target.</b> Make your prediction, then open this to see what to expect."
        return Cell(False, f"<details><summary>{text}</summary>\n\n{link}\n\n</details>")
    return Cell(False, f"**Target.** The next cell should draw a figure like this one.\n\n{link}")


def _display(picture: Picture) -> Any:
    data = {"image/png": base64.b64encode(picture.files["png"]).decode(), "text/plain": picture.alt}
    return v4.new_output("display_data", data)


def _as_html(node: Any) -> str:
    if node.cell_type == "markdown":
        return to_html(node.source)
    parts = [highlight(node.source, PythonLexer(), HtmlFormatter(noclasses=True))]
    for output in node.outputs:
        if output.output_type == "stream":
            parts.append(f"<pre>{html.escape(output.text)}</pre>")
        else:
            png, alt = output.data["image/png"], html.escape(output.data["text/plain"])
            parts.append(f'<img src="data:image/png;base64,{png}" alt="{alt}">')
    return "\n".join(parts)
