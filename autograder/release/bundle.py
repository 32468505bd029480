"""Makes the student bundle, and refuses one that gives an answer away."""

import json

from autograder.release import notebooks, otter_tests, packing
from autograder.release.course import Unit
from autograder.release.execute import Picture
from autograder.release.leaks import refuse_leaks_in_file
from autograder.release.packing import TEMPLATES, Files
from spikekit.checks.frozen import FrozenQuestion

STUDENT_PACKAGES = "jupyterlab jupytext matplotlib numpy otter-grader scipy"


def student_bundle(unit: Unit, tests: list[FrozenQuestion], pictures: list[Picture]) -> Files:
    readme = (TEMPLATES / "README.txt").read_text("utf-8")
    readme = readme.replace("TITLE", unit.assignment.title).replace("LESSON", unit.lesson.name)
    if unit.credits:
        readme += "\n## Data\n\n" + "\n\n".join(unit.credits) + "\n"
    texts = notebooks.student_files(unit, pictures) | {"README.md": readme.encode()}
    for name, content in texts.items():
        # A notebook keeps its lines as JSON strings, in sources, outputs and metadata alike.
        text = _strings(json.loads(content)) if name.endswith(".ipynb") else content.decode()
        refuse_leaks_in_file(f"student/{name}", text)
    return {
        **texts,
        **otter_tests.tests_folder(unit, [question.public() for question in tests]),
        **packing.spikekit_for(unit.lesson.text, tests, "spikekit"),
        **{notebooks.target_path(picture): picture.files["png"] for picture in pictures},
        **unit.data,
        "requirements.txt": packing.requirements(*STUDENT_PACKAGES.split(), *unit.requirements),
    }


def _strings(value: object) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(_strings, value)) if isinstance(value, list) else str(value)
