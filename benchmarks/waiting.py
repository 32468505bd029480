"""How long a student waits when every answer is right, but written as plain loops."""

import ast
import json
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

LOOPED = Path(__file__).with_name("looped")


def slowest(bundle: Path) -> dict[str, tuple[float, str]]:
    """By kind of wait, the longest one and what it was for. `bundle` is a student's folder."""
    from benchmarks.timing import timed

    code = f"import runpy; runpy.run_path({__file__!r}, run_name='__main__')"
    [lesson] = bundle.glob("[0-9]*.py")
    return json.loads(timed(sys.executable, "-c", code, lesson, cwd=bundle).output.splitlines()[-1])


def _looped_answers(lesson: Path) -> dict[str, str]:
    source = (LOOPED / lesson.name.partition("_")[2]).read_text("utf-8")
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return {function.name: ast.unparse(function) for function in functions}


def _measure(lesson: Path) -> dict[str, tuple[float, str]]:
    import matplotlib.pyplot as plt

    from spikekit.grader import Grader
    from spikekit.plots import style
    from spikekit.running import experiments
    from spikekit.saved.work import Work

    plt.switch_backend("agg")
    waits: dict[str, list[tuple[float, str]]] = {"cell": [], "slider": [], "check": []}

    def record(kind: str, name: str, action) -> None:
        start = time.perf_counter()
        action()
        waits[kind].append((time.perf_counter() - start, name))

    def draw(experiment, **values) -> None:
        with style():
            experiment.function(**values)
            if experiment.alt:
                plt.gcf().canvas.draw()
        plt.close("all")

    def run(experiment) -> None:
        name = experiment.function.__name__
        record("cell", name, lambda: draw(experiment))
        for argument, slider in experiment.sliders.items():
            for value in (slider.values[0], slider.values[-1]):
                record("slider", name, lambda moved={argument: value}: draw(experiment, **moved))

    answers, namespace = _looped_answers(lesson), {"__name__": "__main__"}
    work = Work.read(lesson.name, lesson.read_bytes())
    blanks = [
        name for statement in work.statements if statement.is_stub for name in statement.binds
    ]
    with experiments.handled_by(run):
        for code in answers.values():
            exec(f"import math\nimport numpy as np\nimport scipy\n{code}", namespace)
        for statement in (s for s in work.statements if not s.is_stub):
            exec(statement.code, namespace)
    assert set(blanks) <= answers.keys()
    grader = Grader(namespace)
    for name in work.checks.keys() - {""}:
        record("check", name, lambda name=name: grader.check(name))
    first_check = waits["check"].pop(0)
    return {kind: max(found) for kind, found in waits.items()} | {"first check": first_check}


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        longest = _measure(Path(sys.argv[1]))
    print(json.dumps(longest))
