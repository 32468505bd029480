"""`python -m spikekit check` and `python -m spikekit export`, for work done in an editor."""

import argparse
import os
import sys
import warnings
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from spikekit.assignment import FOLDER, Assignment
from spikekit.grader import load_assignment, print_checks
from spikekit.notebook import experiments
from spikekit.notebook.export import saved_work, write_zip
from spikekit.saved.cells import Unreadable
from spikekit.saved.shell import new_namespace
from spikekit.saved.statements import execute
from spikekit.saved.work import Work


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m spikekit",
        description="Check your saved lesson, or make the zip to hand in.",
        epilog="Example: python -m spikekit check",
    )
    parser.add_argument("action", choices=["check", "export"])
    parser.add_argument("names", nargs="*", help="your file, if renamed; functions to check")
    options = parser.parse_args()
    assignment = load_assignment()
    files = [name for name in options.names if Path(name).suffix in (".py", ".ipynb")]
    path = Path(files[0]) if files else _find_work(assignment)
    try:
        work = Work.read(path.name, path.read_bytes())
    except OSError as error:
        sys.exit(f"{path}: {error.strerror}.")
    except Unreadable as error:
        sys.exit(f"{path} {error}.")
    print(f"Reading {path.name}")
    namespace = _run(work)
    if options.action == "export":
        print(write_zip(assignment, path, work))
    else:
        names = [name for name in options.names if name not in files] or list(assignment.points)
        sys.exit(not print_checks(names, namespace))


def _find_work(assignment: Assignment) -> Path:
    saved = saved_work(FOLDER, assignment)
    begun = [path for path, work in saved.items() if work.attempted(assignment.points)]
    begun = [p for p in begun if not any(saved[o].loads(p.name) for o in saved if o != p)]
    if len(begun) > 1:
        sys.exit(f"Name the file you mean: {' or '.join(sorted(path.name for path in begun))}.")
    return begun[0] if begun else FOLDER / f"{assignment.name}.py"


def _run(work: Work) -> dict[str, Any]:
    """Run the file as grading will: top to bottom, passing over what fails, with no figures."""
    from spikekit.checks.calls.answering import describe

    os.environ["MPLBACKEND"] = "agg"
    warnings.simplefilter("ignore")  # such as log(0), which a right answer may take
    namespace = new_namespace()
    for place, statement in work.program:
        problem = statement.error
        try:
            if statement.code:
                with redirect_stdout(None), experiments.handled_by(experiments.skip):
                    execute(statement.code, statement.text, statement.line, namespace)
        except (Exception, SystemExit) as error:
            problem = describe(error, namespace)["summary"]
        if problem:
            print(f"Passed over {'the cell at ' * (not statement.code)}{place}: {problem}")
    return namespace


if __name__ == "__main__":
    main()
