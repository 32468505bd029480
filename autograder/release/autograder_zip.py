"""Makes autograder.zip: the tests, the reference for second looks, and the engine."""

import base64
import json
from functools import partial

from autograder.engine.protocol import RUBRICS_FILE, VERSION, VERSION_FILE
from autograder.errors import UserError
from autograder.release import otter_tests, packing
from autograder.release.course import Unit
from autograder.release.execute import Run, run_definitions
from autograder.release.packing import TEMPLATES, Files
from autograder.release.sources import ROOT
from autograder.release.versions import MODEL_ANALYSIS, solution_version, student_version
from spikekit.assignment import REFERENCES_FILE
from spikekit.checks.calls.answering import answer
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.grading import grade
from spikekit.saved.work import Work

ENGINE_PACKAGES = "ipython matplotlib msgspec numpy pandas psutil py-landlock pyseccomp scipy"


def autograder_files(unit: Unit, tests: list[FrozenQuestion]) -> Files:
    return {
        **otter_tests.tests_folder(unit, tests),
        # Otter copies files/ next to the submission, so the engine stays out of it.
        **packing.spikekit_for(unit.lesson.text, tests, "files/spikekit"),
        **packing.folder_as(ROOT / "autograder/engine", "autograder/engine"),
        **{n: (ROOT / n).read_bytes() for n in ("autograder/__init__.py", "autograder/errors.py")},
        **{n: (TEMPLATES / n).read_text("utf-8").encode() for n in ("setup.sh", "run_autograder")},
        f"tests/{REFERENCES_FILE}": json.dumps(references(unit)).encode(),
        VERSION_FILE: str(VERSION).encode(),
        **{f"files/{name}": content for name, content in unit.data.items()},
        "otter_config.json": json.dumps({"show_hidden": True}).encode(),
        "requirements.txt": packing.requirements(*ENGINE_PACKAGES.split(), *unit.requirements),
    }


def rubrics_file(unit: Unit, run: Run) -> Files:
    """The model answers and rubrics, in Markdown, with what each analysis prints and draws."""
    pictures = {picture.name: picture for picture in run.pictures}
    entries = {}
    for number, model in unit.model_answers.items():
        parts = [model.answer]
        if model.code:
            picture = pictures[f"{MODEL_ANALYSIS}{number}"]
            alt = " ".join(picture.alt.replace("[", "(").replace("]", ")").split())
            png = base64.b64encode(picture.files["png"]).decode()
            parts += [f"![{alt}](data:image/png;base64,{png})", f"```python\n{model.code}\n```"]
            if printed := run.printed[picture.line].strip():
                parts.append(f"```text\n{printed}\n```")
        entries[number] = {"answer": "\n\n".join(parts), "rubric": model.rubric}
    return {RUBRICS_FILE: json.dumps(entries).encode()}


def references(unit: Unit) -> dict[str, list[str]]:
    """By blank, the statements of the solved lesson that define it and all that it needs.

    A blank that calls a later one is left out, since lending it would give that one away.
    """
    solved = Work.read(unit.lesson.name, solution_version(unit).text.encode())
    blanks = list(unit.answers)
    needs = {name: solved.needs([name]) for name in blanks}
    return {
        name: [statement.text for statement in solved.statements if statement.binds & needs[name]]
        for index, name in enumerate(blanks)
        if needs[name].isdisjoint(blanks[index + 1 :])
    }


def verify(unit: Unit, tests: list[FrozenQuestion]) -> None:
    """Refuse a solution short of full marks, and a student version that earns anything."""
    solved = grade(tests, partial(answer, run_definitions(solution_version(unit))))
    untouched = grade(tests, partial(answer, run_definitions(student_version(unit))))
    for question, full, empty in zip(unit.questions, solved, untouched, strict=True):
        reference = unit.answers[question.name]
        for case in full.cases:
            if not case.passed:
                raise UserError(
                    f"{reference.path}:{reference.node.lineno}: in the solved lesson this fails a "
                    f"case of {question.where}. Does a cell redefine a name it uses?\n"
                    + case.explain(question.name)
                )
        if any(case.passed for case in empty.cases):
            raise UserError(
                f"{question.where}: the untouched lesson passes a case of `{question.name}`. "
                "Make each check call the blank, and define the blank only once."
            )
