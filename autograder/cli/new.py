"""The command that starts a new assignment."""

import keyword
import re

import click

from autograder.errors import UserError
from autograder.release.reading import sources

TEMPLATES = sources.TEMPLATES / "new"


@click.command()
@click.argument("name")
def new(name: str) -> None:
    """Write a small working assignment to start from.

    NAME is a topic, which takes the next number, or a number and a topic, such as 07_synapses.

    \b
    Example:
      spikecourse new synapses
    """
    sources.require_clone("new")
    parts = re.fullmatch(r"(?:(\d+)_)?([a-z][a-z0-9_]*)", re.sub(r"[ -]+", "_", name.lower()))
    if not parts or keyword.iskeyword(parts[2]):
        raise UserError(f"`{name}` cannot name a Python module; use a name like `synapses`.")
    numbers = [int(lesson.partition("_")[0]) for lesson in sources.lesson_names()]
    number, topic = int(parts[1] or max(numbers, default=0) + 1), parts[2]
    paths = {
        "lesson": sources.LESSONS / f"{number:02}_{topic}.py",
        "reference": sources.REFERENCE / f"{topic}.py",
        "questions": sources.QUESTIONS / f"{topic}.py",
        "written": sources.REFERENCE / "written" / f"{topic}.toml",
    }
    if number in numbers:
        raise UserError(f"There is already an assignment {number}; choose another number.")
    for path in paths.values():
        if taken := [p for p in (path, path.with_suffix("")) if p.exists()]:
            raise UserError(f"{taken[0]} already exists; choose another name.")
    for template, path in paths.items():
        text = (TEMPLATES / f"{template}.txt").read_text("utf-8")
        text = text.replace("TOPIC", topic).replace("TITLE", topic.replace("_", " ").capitalize())
        path.write_text(text, "utf-8", newline="\n")
        click.echo(f"wrote {path.relative_to(sources.ROOT).as_posix()}")
    click.echo("Edit these as docs/authoring.md describes, then run:")
    for command in ("sync", "audit", "build"):
        click.echo(f"  spikecourse {command} {number}")
