"""Turns a version of a lesson into the notebooks and script that people open."""

import base64
import html
from typing import Any

import jupytext
from nbformat import v4

from autograder.release.course import Unit
from autograder.release.execute import Picture, Run
from autograder.release.lesson import lesson_cells, parse_lesson
from autograder.release.packing import TEMPLATES, Files
from autograder.release.versions import solution_version, student_version
from spikekit.saved.cells import Cell, script_cells

NO_ALT_TEXT = "No description has been provided for this image"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def target_path(picture: Picture) -> str:
    return f"spikekit/targets/{picture.name}.png"


def student_cells(unit: Unit, pictures: list[Picture]) -> list[Cell]:
    """The lesson, with a check after each graded blank and a target before each figure."""
    lesson = parse_lesson(unit.lesson.path, student_version(unit).text)
    targets = {picture.name: picture for picture in pictures}
    cells = [lesson.cells[0], *_template("opening.txt", unit)]
    for cell in lesson.cells[1:]:
        names = [function.name for function in lesson.functions if function.cell == cell]
        cells += [_target(targets[name]) for name in names if name in targets]
        cells += [cell, *unit.cells_after(cell)]
    return [*cells, *_template("closing.txt", unit)]


def student_files(unit: Unit, pictures: list[Picture]) -> Files:
    notebook = _notebook(student_cells(unit, pictures))
    only_cells = {"notebook_metadata_filter": "-all", "cell_metadata_filter": "-all"}
    script = jupytext.writes(notebook, {"extension": ".py", "format_name": "percent", **only_cells})
    name = unit.lesson.name
    return {f"{name}.ipynb": v4.writes(notebook).encode(), f"{name}.py": script.encode()}


def solution_files(unit: Unit, run: Run) -> Files:
    from nbconvert import HTMLExporter

    cells = lesson_cells(solution_version(unit).text)
    notebook = _notebook(cells)
    code = [(cell, node) for cell, node in zip(cells, notebook.cells, strict=True) if cell.is_code]
    for count, (cell, node) in enumerate(code, 1):
        node.execution_count = count
        if text := run.printed[cell.line]:
            node.outputs.append(v4.new_output("stream", text=text))
        node.outputs += [_display(picture) for picture in run.pictures if picture.line == cell.line]
    name = unit.lesson.name
    exporter = HTMLExporter()
    exporter.log.disabled = True  # it cannot be given alt text, and warns that there is none
    page, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": name}})
    for picture in run.pictures:
        page = page.replace(NO_ALT_TEXT, html.escape(picture.alt), 1)
    return {f"{name}.ipynb": v4.writes(notebook).encode(), f"{name}.html": page.encode()}


def _template(file: str, unit: Unit) -> list[Cell]:
    text = (TEMPLATES / file).read_text("utf-8")
    return script_cells(text.replace("EDITION", unit.assignment.edition))


def _target(picture: Picture) -> Cell:
    alt = picture.alt.replace("[", "(").replace("]", ")").replace("\n", " ")
    text = "**Target.** The next cell should draw a figure like this one."
    return Cell(False, f"{text}\n\n![{alt}]({target_path(picture)})")


def _display(picture: Picture) -> Any:
    data = {"image/png": base64.b64encode(picture.files["png"]).decode(), "text/plain": picture.alt}
    return v4.new_output("display_data", data)


def _notebook(cells: list[Cell]) -> Any:
    nodes = [
        (v4.new_code_cell if cell.is_code else v4.new_markdown_cell)(cell.source, id=f"cell-{n}")
        for n, cell in enumerate(cells)
    ]
    return v4.new_notebook(cells=nodes, metadata=METADATA)
