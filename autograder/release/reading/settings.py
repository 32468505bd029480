"""Reads course.toml, where an instructor tailors the course."""

import difflib
import math
import os
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from autograder.errors import UserError
from autograder.release.reading.sources import QUESTIONS, lesson_names, means, read_source
from autograder.times import parse_time

VARIABLE = "SPIKECOURSE_SETTINGS"  # names another file to read in place of course.toml
COURSE_KEYS = {"seed": int, "name": str, "policy": str, "timezone": str, "recording": str}
LESSON_KEYS: dict[str, Any] = {"due": str | date, "points": dict, "leave_out": list}
SHARED_KEYS = {"by_hand": bool}
EXAMPLES = {
    "seed": "2027",
    "by_hand": "false",
    "due": '"2027-02-01 17:00"',
    "points": "{ entropy = 3 }",
    "leave_out": '["a_section"]',
    "data": '["rates.csv"]',
    "packages": '["scikit-learn"]',
}


@dataclass(frozen=True)
class Tailoring:
    """What course.toml says of one assignment."""

    where: str
    by_hand: bool
    due: str = ""
    points: dict[str, float] = field(default_factory=dict)
    leave_out: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Settings:
    seed: int
    name: str
    policy: str
    recording: Path | None
    lessons: dict[str, Tailoring]


def settings_file() -> Path:
    return Path(os.environ.get(VARIABLE) or QUESTIONS / "course.toml").absolute()


def read_settings() -> Settings:
    path = settings_file()
    if not path.is_file():
        raise UserError(f"{path} does not exist; it holds the course's settings.")
    found = read_toml(path)
    tables = {key: value for key, value in found.items() if isinstance(value, dict)}
    course = {key: value for key, value in found.items() if key not in tables}
    check_keys(str(path), course, COURSE_KEYS | SHARED_KEYS)
    if course.get("seed", -1) < 0:
        raise UserError(f"{path}:1: set `seed` to a whole number, as in `seed = 2027`.")
    names, lessons = lesson_names(), {}
    for key, table in tables.items():
        meant = [name for name in names if means(key, name)]
        if len(meant) != 1:
            raise UserError(f"{path}, [{key}]: head each table with one of {', '.join(names)}.")
        if meant[0] in lessons:
            raise UserError(f"{path}, [{key}]: {meant[0]} has two tables; join them.")
        lessons[meant[0]] = _tailoring(f"{path}, [{key}]", table, course)
    return Settings(
        course["seed"],
        course.get("name", "").strip(),
        course.get("policy", "").strip(),
        path.parent / Path(course["recording"]).expanduser() if course.get("recording") else None,
        {name: lessons.get(name) or _tailoring(str(path), {}, course) for name in names},
    )


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_source(path))
    except tomllib.TOMLDecodeError as error:
        remedy = "Put text between straight quotes, or between triple single quotes if it is long."
        raise UserError(f"{path}: {error}. {remedy}") from None


def check_keys(where: str, table: Mapping[str, Any], kinds: Mapping[str, Any]) -> None:
    for key, value in table.items():
        require_known(where, key, kinds, "setting")
        fits = isinstance(value, kinds[key])
        if not fits or (isinstance(value, list) and not all(isinstance(v, str) for v in value)):
            example = EXAMPLES.get(key, '"some text"')
            raise UserError(f"{where}: write `{key}` like `{key} = {example}`.")


def require_known(where: str, name: str, known: Collection[str], noun: str) -> None:
    if name not in known:
        remedy = f" The choices are {', '.join(known)}." if known else ""
        if close := difflib.get_close_matches(name, known, 1):
            remedy = f" Is it `{close[0]}`?"
        raise UserError(f"{where}: there is no {noun} `{name}` here.{remedy}")


def _tailoring(where: str, table: dict[str, Any], course: dict[str, Any]) -> Tailoring:
    if misplaced := table.keys() & COURSE_KEYS:
        raise UserError(f"{where}: move `{min(misplaced)}` above the first [table].")
    check_keys(where, table, LESSON_KEYS | SHARED_KEYS)
    for name, points in table.get("points", {}).items():
        if type(points) not in (int, float) or not 0 <= points < math.inf:
            raise UserError(f"{where}: give `{name}` a number of points, 0 or more.")
    due = _due(where, str(table["due"]), course.get("timezone", "")) if "due" in table else ""
    return Tailoring(
        **{"where": where, "by_hand": course.get("by_hand", True), **table, "due": due}
    )


def _due(where: str, text: str, timezone: str) -> str:
    """In a form that `grade --due` takes. A zone keeps its name, so that clock changes count."""
    try:
        due = parse_time(text)
    except ValueError as cause:
        raise UserError(f"{where}: the `due` time {text!r} {cause}.") from None
    if not due.tzinfo:
        zones = {name.lower(): name for name in available_timezones()}
        if not (zone := zones.get(timezone.strip().lower())):
            remedy = 'above the first [table], write one like `timezone = "America/Chicago"`.'
            raise UserError(f"{where}: `due` needs a known time zone; {remedy}")
        due = due.replace(tzinfo=ZoneInfo(zone))
    precision = "minutes" if due.second in (0, 59) else "seconds"
    if "/" in str(due.tzinfo):
        return f"{due.replace(tzinfo=None).isoformat(' ', precision)} {due.tzinfo}"
    return due.isoformat(" ", precision)
