"""`grader.check` and `grader.export`, as a lesson calls them."""

import sys
from functools import partial
from importlib.util import find_spec
from typing import Any

from spikekit.assignment import FILE_NAME, FOLDER, TESTS, Assignment
from spikekit.notebook import experiments

MOST_FAILURES_SHOWN = 3


def _is_being_graded() -> bool:
    """Whoever runs the file then does the checking, once, on the final definitions."""
    return experiments.handler() is not experiments.show


def load_assignment() -> Assignment:
    if not (TESTS / FILE_NAME).exists():
        raise SystemExit(
            "The folder tests is missing. Unzip all of student.zip, so that tests and spikekit "
            "are next to this file, then run this again."
        )
    if missing := [
        name for name in ("numpy", "scipy", "matplotlib", "otter") if not find_spec(name)
    ]:
        raise SystemExit(
            f"{missing[0]} is not installed. Run `pip install -r requirements.txt` (in a notebook, "
            "`%pip install -r requirements.txt`), then run this again."
        )
    return Assignment.from_json((TESTS / FILE_NAME).read_bytes())


class Grader:
    def __init__(self, namespace: dict[str, Any] | None = None, edition: str = "") -> None:
        """`edition` tells grading which build of the lesson this file came from."""
        self._namespace = sys._getframe(1).f_globals if namespace is None else namespace
        if not _is_being_graded():
            load_assignment()

    def check(self, name: str) -> None:
        """Run the public cases of one blank, and print what they find."""
        if not _is_being_graded():
            print_checks([name], self._namespace)

    def check_all(self) -> None:
        if not _is_being_graded():
            print_checks(list(load_assignment().points), self._namespace)

    def export(self) -> None:
        """Make the zip to hand in."""
        if not _is_being_graded():
            from spikekit.notebook.export import export_running

            print(export_running(load_assignment(), FOLDER, self._namespace))


def print_checks(names: list[str], namespace: dict[str, Any]) -> bool:
    """Whether every public case of these blanks passed."""
    from spikekit.checks.grading import name_causes

    blanks = load_assignment().points
    if unknown := [name for name in names if name not in blanks]:
        print(f"There is no check called {unknown[0]}. The checks are: {', '.join(blanks)}.")
        return False
    runs = {name: _run_otter_test(name, namespace) for name in names}
    used = {other for run in runs.values() if not run.result.passed for other in run.result.uses}
    runs |= {name: _run_otter_test(name, namespace) for name in used & blanks.keys() - runs.keys()}
    results = name_causes([run.result for run in runs.values()])[: len(set(names))]
    for result in results:
        print(_report(result, runs[result.name].withheld))
    return all(result.passed for result in results)


def _run_otter_test(name: str, namespace: dict[str, Any]) -> Any:
    from otter.test_files import ExceptionTestFile

    from spikekit.checks.calls.answering import answer
    from spikekit.checks.otter_cases import REQUEST, Request

    request = Request(partial(answer, namespace))
    ExceptionTestFile.from_file(str(TESTS / f"{name}.py")).run({REQUEST: request})
    return request


def _report(result: Any, withheld: int) -> str:
    name, count = result.name, len(result.cases)
    if not result.attempted:
        return f"{name}: not attempted. {result.cases[0].hint}"
    if result.passed:
        return f"{name}: passed all {count} public cases. {withheld} hidden cases remain."
    failed = [case for case in result.cases if not case.passed]
    first_by_hint = {case.hint: case for case in reversed(failed)}
    shown = [case for case in failed if first_by_hint[case.hint] is case][:MOST_FAILURES_SHOWN]
    tally = f"{name}: failed {len(failed)} of {count} public cases. {result.note}".rstrip()
    return "\n".join([*(case.explain(name) for case in shown), tally])
