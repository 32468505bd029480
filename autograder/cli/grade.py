"""`spikecourse grade`."""

from functools import partial
from pathlib import Path

import click

from autograder.cli.work import cores, progress
from autograder.errors import UserError
from autograder.release.sources import means

FILE_OPTIONS = ("autograder", "roster", "extensions")
LATE_OPTIONS = ("late_penalty", "late_cap", "extensions")


@click.command()
@click.argument("assignment")
@click.argument(
    "paths",
    metavar="PATH...",
    nargs=-1,
    required=True,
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
    help="Submissions to grade at once.  [default: one a core]",
)
@click.option("--autograder", metavar="ZIP", help="Use this autograder.zip instead of building.")
@click.option("--no-sandbox", is_flag=True, help="Run student code unconfined, with your access.")
@click.option("--roster", metavar="CSV", help="A Canvas or Moodle export; writes upload.csv.")
@click.option("--column", metavar="NAME", help="This assignment's column in the roster.")
@click.option("--due", metavar="TIME", help="Such as '2027-03-05 23:59 America/New_York'.")
@click.option("--late-penalty", metavar="PERCENT", help="Of the possible points, each day begun.")
@click.option("--late-cap", metavar="PERCENT", help="The largest penalty.  [default: 100]")
@click.option("--extensions", metavar="CSV", help="Columns: student, and due or days.")
def grade(
    assignment: str,
    paths: tuple[Path, ...],
    out: Path,
    jobs: int | None,
    no_sandbox: bool,
    **given: str | Path | None,
) -> None:
    """Grade notebooks, folders or an LMS download.

    ASSIGNMENT is a lesson's name or number. Each PATH is a notebook, a .py file, a zip or a
    folder, for one student or for the class.

    Type marks for the written answers in DIR/marks.csv, then run the command again. A rerun
    grades only what changed, and remembers --autograder, the roster and the late-work options;
    give one the value "none" to forget it.

    \b
    Example:
      spikecourse grade 3 submissions.zip --out graded --roster gradebook.csv
    """
    from msgspec.structs import asdict

    from autograder.classroom.gradebook.folder import Options, open_folder
    from autograder.classroom.run import grade_class
    from autograder.classroom.views.summary import summary
    from autograder.engine.host.package import Autograder
    from autograder.release import course

    with open_folder(Path(out)) as folder:
        if held := folder.state.assignment:
            _require(assignment, held, f"{out} holds the results of", "choose another --out")
        options = Options(**_with_remembered(given, asdict(folder.state.options)))
        if options.autograder:
            built = Autograder.load(Path(options.autograder))
            advice = "give the autograder.zip of that assignment"
            _require(assignment, built.assignment.name, f"{options.autograder} grades", advice)
        else:
            from autograder.release import release

            built = Autograder.load(release.autograder_for(assignment, folder.private / "build"))
        outcome = grade_class(
            built,
            [Path(path) for path in paths],
            folder,
            options,
            rubrics=course.rubrics(built.assignment.name),
            jobs=jobs or cores(),
            sandbox=not no_sandbox,
            progress=partial(progress, "Grading"),
        )
    click.echo(summary(outcome, Path(out)))


def _require(assignment: str, lesson: str, subject: str, advice: str) -> None:
    if not means(assignment, lesson):
        raise UserError(f"{subject} {lesson}, not assignment {assignment}; {advice}.")


def _with_remembered(
    given: dict[str, str | Path | None], remembered: dict[str, str]
) -> dict[str, str]:
    options = dict(remembered)
    forgotten = {name for name, value in given.items() if value in ("none", "None", "")}
    if "due" in forgotten:
        options |= dict.fromkeys(LATE_OPTIONS, "")
    if "roster" in forgotten:
        options["column"] = ""
    for name, value in given.items():
        if value is not None:
            options[name] = "" if name in forgotten else str(value)
        flag = f"--{name.replace('_', '-')}"
        if name in FILE_OPTIONS and options[name]:
            options[name] = str(Path(options[name]).resolve())
            if not Path(options[name]).is_file():
                advice = f"give its new place, or '{flag} none'" if value is None else "check it"
                raise UserError(f"The {flag} file {options[name]} does not exist; {advice}.")
        if value is None and options[name]:
            click.echo(f"As before: {flag} {options[name]!r}")
    return options
