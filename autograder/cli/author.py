"""The instructor's commands."""

from functools import partial
from pathlib import Path

import click

from autograder.cli.work import each_lesson
from autograder.errors import UserError
from autograder.release.reading.sources import select

FOLDER = click.Path(file_okay=False, path_type=Path)

assignments_argument = click.argument("assignments", nargs=-1, metavar="[ASSIGNMENT]...")
recording_option = click.option(
    "--recording",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="A real recording to use in place of the simulated one, or of the one in course.toml.",
)


@click.command("list")
@assignments_argument
def list_(assignments: tuple[str, ...]) -> None:
    """Show assignments, questions, points and optional sections.

    \b
    Example:
      spikecourse list
    """
    from autograder.release.reading.course import load_unit
    from autograder.release.reading.lesson import read_lesson
    from autograder.release.reading.sections import optional_lines

    for name in select(assignments):
        unit = load_unit(name)
        assignment, left_out = unit.assignment, unit.settings.lessons[name].leave_out
        written = {f"written question {q.number}": q.points for q in assignment.written}
        totals = f"{sum(assignment.points.values()):g} code + {sum(written.values()):g} written"
        click.secho(f"{name}: {assignment.title} ({totals})", bold=True)
        for question, points in (assignment.points | written).items():
            click.echo(f"  {question:<32}{points:>4g}")
        lesson = read_lesson(name)
        if optional := optional_lines(lesson.path, lesson.text):
            sections = (f"{s} (left out)" if s in left_out else s for s in optional)
            click.echo(f"  Optional sections: {', '.join(sections)}")
        if assignment.due:
            click.echo(f"  Due: {assignment.due}")


@click.command()
@assignments_argument
@click.option("--check", is_flag=True, help="Change nothing; fail if a file is out of date.")
def sync(assignments: tuple[str, ...], check: bool) -> None:
    """Refresh each blank's signature and docstring, and write solutions/.

    \b
    Example:
      spikecourse sync --check
    """
    from autograder.release.reading import versions
    from autograder.release.reading.course import load_whole_unit

    units = [load_whole_unit(name) for name in select(assignments)]
    stale = [path for unit in units for path in versions.sync(unit, write=not check)]
    if check and stale:
        raise UserError(f"Out of date: {', '.join(stale)}. Run `spikecourse sync`.")
    click.echo("\n".join(f"wrote {path}" for path in stale) or "Everything is in step.")


@click.command()
@assignments_argument
@click.option("--out", type=FOLDER, default="build", show_default=True, help="Where to write.")
@recording_option
def build(assignments: tuple[str, ...], out: Path, recording: Path | None) -> None:
    """Make each student bundle, solution and autograder.

    \b
    Example:
      spikecourse build 3 --out build
    """
    from autograder.release.building import build_release
    from autograder.release.packing.publish import publish

    names = select(assignments)
    builds = each_lesson("Building", partial(build_release, out, recording), names)
    publish(out, {name: release for name, release in builds.items() if release})
    for name, release in builds.items():
        click.echo(f"{'built' if release else 'up to date':<11}{out / name}")
        if not (out / name / f"{name}_standalone.ipynb").exists():
            click.echo(f"{'':<11}It has too much data for a standalone notebook.")
    click.echo("Give students only student.zip, or the standalone notebook beside it.")


@click.command()
@assignments_argument
@click.option("--out", type=FOLDER, default="figures", show_default=True, help="Where to write.")
@recording_option
def figures(assignments: tuple[str, ...], out: Path, recording: Path | None) -> None:
    """Draw every lesson figure as PNG and SVG, with a gallery page.

    \b
    Example:
      spikecourse figures 2 --out figures
    """
    from autograder.release.packing.gallery import draw_figures, write_gallery

    names = select(assignments)
    pictures = each_lesson("Drawing", partial(draw_figures, recording), names)
    page = write_gallery(out, pictures)
    click.echo(f"Drew {sum(map(len, pictures.values()))} figures. Open {page}")


@click.command()
@assignments_argument
def audit(assignments: tuple[str, ...]) -> None:
    """Prove the tests: right answers pass, wrong ones fail and are diagnosed.

    \b
    Example:
      spikecourse audit 3
    """
    from autograder.release.proving.audit import audit_lesson

    audits = each_lesson("Auditing", audit_lesson, select(assignments))
    row = "{:<30}{:>8}{:>9}{:>8}{:>9}{:>9}{:>8}".format
    for name, lesson in audits.items():
        header = row(name, "right", "caught", "hinted", "public", "no work", "lookup")
        click.secho(header, bold=True)
        for found in lesson.questions:
            counts = [
                f"{n}/{found.mistakes}" for n in (found.caught, found.diagnosed, found.public)
            ]
            right, shares = f"{found.accepted}/{found.variants}", (found.idle, found.lookup)
            click.echo(row(f"  {found.name}", right, *counts, *(f"{s:.0%}" for s in shares)))
        for found in (found for found in lesson.questions if found.shortcuts):
            click.echo(f"  {found.name} is by hand, so it refuses {', '.join(found.shortcuts)}")
        kept = f"{lesson.pairs - len(lesson.knock_ons)}/{lesson.pairs}"
        click.echo(f"  {kept} right answers keep their points when a blank that they call is wrong")
    click.echo(
        "\nright: correct answers at full marks. caught, hinted, public: mistakes that lose points,"
        "\nget their own hint, and fail a public case. no work, lookup: the share that a constant"
        "\nand a table of the public cases earn."
    )
    shortfalls = [line for a in audits.values() for q in a.questions for line in q.shortfalls]
    shortfalls += [line for lesson in audits.values() for line in lesson.knock_ons]
    if shortfalls:
        raise UserError("\n".join(["The tests fall short:", *shortfalls]))
