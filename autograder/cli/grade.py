"""`spikecourse grade`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.work import cores, progress
from autograder.errors import UserError
from autograder.release.reading.sources import lesson_names, means

if TYPE_CHECKING:
    from autograder.classroom.gradebook.records import Rubric
    from autograder.engine.host.package import Autograder

FILE_OPTIONS = ("autograder", "roster", "extensions")
LATE_OPTIONS = ("late_penalty", "late_cap", "extensions")


@click.command()
@click.argument("assignment")
@click.argument(
    "paths",
    metavar="[PATH]...",
    nargs=-1,
    type=click.Path(exists=True, path_type=Path),
)
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for this assignment's results.",
)
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    help="Submissions to grade at once.  [default: one for each core]",
)
@click.option("--autograder", metavar="ZIP", help="Use this autograder.zip instead of building.")
@click.option(
    "--update-autograder",
    is_flag=True,
    help="Regrade with the current tests and rubrics, in place of those that DIR keeps.",
)
@click.option("--no-sandbox", is_flag=True, help="Run student code unconfined, with your access.")
@click.option(
    "--roster", metavar="CSV", help="A gradebook exported from the LMS; writes upload.csv."
)
@click.option("--column", metavar="NAME", help="This assignment's column in the roster.")
@click.option(
    "--due",
    metavar="TIME",
    help="Such as '2027-03-05 23:59 America/New_York'.  [default: the course's]",
)
@click.option("--late-penalty", metavar="PERCENT", help="Of the possible points, each day begun.")
@click.option("--late-cap", metavar="PERCENT", help="The largest penalty.  [default: 100]")
@click.option("--extensions", metavar="CSV", help="Columns: student, and due or days.")
def grade(
    assignment: str,
    paths: tuple[Path, ...],
    out: Path,
    jobs: int | None,
    no_sandbox: bool = False,
    update_autograder: bool = False,
    **given: str | Path | None,
) -> None:
    """Grade notebooks, folders or an LMS download.

    ASSIGNMENT is a lesson's name or number. Each PATH is a notebook, a .py file, a zip or a
    folder, for one student or for the class.

    Then mark the written answers with `spikecourse mark DIR`, or in DIR/marks.csv. DIR keeps
    the work, the autograder, the roster and the late-work options, so a rerun needs no PATH
    and grades only what changed. Give an option the value "none" to forget it.

    \b
    Example:
      spikecourse grade 3 submissions.zip --out graded --roster gradebook.csv
    """
    from msgspec.structs import asdict

    from autograder.classroom.gradebook.records import Options
    from autograder.classroom.opening import open_folder
    from autograder.classroom.results import Engine
    from autograder.classroom.run import grade_class, new_setup
    from autograder.classroom.views.summary import summary

    out, paths = Path(out), tuple(map(Path, paths))
    no_work = UserError(f"{out} holds no graded work yet; give the PATH of the submissions.")
    if not paths and not out.is_dir():
        raise no_work
    with open_folder(out) as folder, folder.grading():
        store, kept = folder.store, folder.store.setup()
        if kept:
            held = kept.assignment.name
            _require(assignment, held, f"{out} holds the results of", "choose another --out")
        if not paths and not store.students():
            raise no_work
        remembered = kept.options if kept else store.setting("options", Options, Options())
        options = Options(**_with_remembered(given, asdict(remembered)))
        if kept and not update_autograder and given.get("autograder") is None:
            click.echo("As before: the folder's autograder (--update-autograder takes a new one)")
            setup = new_setup(store, options, None, {})
        else:
            built, rubrics = _autograder(assignment, options.autograder, folder.private / "build")
            setup = new_setup(store, options, built, rubrics)
            if kept and kept.autograder_file != setup.autograder_file:
                click.echo("The folder now takes another autograder, with its rubrics.")
        files = [Path(path) for name in FILE_OPTIONS if (path := getattr(options, name))]
        private = [*(path.resolve() for path in paths), folder.path, *files]
        engine = Engine(jobs or cores(), not no_sandbox, private)
        outcome, graded = grade_class(folder, setup, paths, engine, partial(progress, "Grading"))
    click.echo(summary(outcome, graded, out))


def _autograder(
    assignment: str, path: str, build: Path
) -> tuple["Autograder", dict[int, "Rubric"]]:
    """The autograder at `path`, or else the course's, and its rubrics."""
    from autograder.classroom.gradebook.records import Rubric
    from autograder.classroom.gradebook.rubrics import rubrics_in
    from autograder.engine.host.package import Autograder

    if not path:
        from autograder.release import release

        path = str(release.autograder_for(assignment, build))
    built = Autograder.load(Path(path))
    name = built.assignment.name
    _require(assignment, name, f"{path} grades", "give the autograder.zip of that assignment")
    rubrics = rubrics_in(built.path)
    if built.protocol == 1 and name in lesson_names():
        # Such a zip has no rubrics. The course's fit wherever it still asks the same question.
        from autograder.release.reading.course import load_unit

        unit = load_unit(name)
        for question in set(built.assignment.written) & set(unit.assignment.written):
            model = unit.model_answers[question.number]
            rubrics[question.number] = Rubric(model.answer, model.rubric)
    return built, rubrics


def _require(assignment: str, lesson: str, subject: str, advice: str) -> None:
    if not means(assignment, lesson):
        raise UserError(f"{subject} {lesson}, not assignment {assignment}; {advice}.")


def _with_remembered(
    given: dict[str, str | Path | None], remembered: dict[str, str]
) -> dict[str, str]:
    from autograder.classroom.gradebook.records import NO_DUE_TIME

    options = dict(remembered)
    forgotten = {name for name, value in given.items() if value in ("none", "None", "")}
    if "due" in forgotten:
        options |= dict.fromkeys(LATE_OPTIONS, "")
    if "roster" in forgotten:
        options["column"] = ""
    if "late_penalty" in forgotten:
        options["late_cap"] = ""
    for name in options:
        value, flag = given.get(name), f"--{name.replace('_', '-')}"
        if name in forgotten:
            options[name] = NO_DUE_TIME if name == "due" else ""
        elif value is not None and name in FILE_OPTIONS:
            options[name] = str(Path(value).resolve())
            if not Path(value).is_file():
                raise UserError(f"The {flag} file {options[name]} does not exist; check it.")
        elif value is not None:
            options[name] = str(value)
        elif options[name] and name != "autograder":
            gone = name in FILE_OPTIONS and not Path(options[name]).is_file()
            note = " (it is gone, so the folder's own record is used)" if gone else ""
            click.echo(f"As before: {flag} {options[name]!r}{note}")
    return options
