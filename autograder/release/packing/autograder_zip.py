"""Makes autograder.zip: the tests, the reference for second looks, and the engine."""

import base64
import json

from autograder.engine.protocol import RUBRICS_FILE, VERSION, VERSION_FILE
from autograder.release.packing import otter_tests
from autograder.release.packing.zips import requirements
from autograder.release.proving.execute import Run
from autograder.release.proving.solution import references
from autograder.release.reading.kit import spikekit_for
from autograder.release.reading.sources import ROOT, TEMPLATES, Files, folder_as
from autograder.release.reading.unit import Unit
from autograder.release.reading.versions import (
    MODEL_ANALYSIS,
)
from spikekit.assignment import REFERENCES_FILE
from spikekit.checks.frozen import FrozenQuestion

ENGINE_PACKAGES = "ipython matplotlib msgspec numpy pandas psutil py-landlock pyseccomp scipy"


def autograder_files(unit: Unit, tests: list[FrozenQuestion]) -> Files:
    return {
        **otter_tests.tests_folder(unit, tests),
        # Otter copies files/ next to the submission, so the engine stays out of it.
        **spikekit_for(unit.lesson.text, tests, "files/spikekit"),
        **folder_as(ROOT / "autograder/engine", "autograder/engine"),
        **{n: (ROOT / n).read_bytes() for n in ("autograder/__init__.py", "autograder/errors.py")},
        **{n: (TEMPLATES / n).read_text("utf-8").encode() for n in ("setup.sh", "run_autograder")},
        f"tests/{REFERENCES_FILE}": json.dumps(references(unit)).encode(),
        VERSION_FILE: str(VERSION).encode(),
        **{f"files/{name}": content for name, content in unit.data.items()},
        "otter_config.json": json.dumps({"show_hidden": True}).encode(),
        "requirements.txt": requirements(*ENGINE_PACKAGES.split(), *unit.requirements),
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
