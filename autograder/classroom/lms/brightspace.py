"""Brightspace: an assignment's download, the Grades export and import, and Add Feedback Files."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from autograder.classroom.files import Folder
from autograder.classroom.lms.interface import Lms, Part, Person, Roster
from autograder.classroom.students import Sender, Source, Student
from autograder.times import seconds, time_or_none

NAME = re.compile(
    r"(?P<head>(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<time>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)*))(?: - (?P<file>.+))?"
)
COLUMN = re.compile(
    r"(?i)(?P<title>.*) Points Grade *(<.*?(Max ?Points: *(?P<points>[\d.,]+).*)?>)?"
)


def parts(folder: Folder) -> Iterator[Part]:
    for match in filter(None, map(NAME.fullmatch, folder.entries)):
        time = time_or_none(re.sub(r"(?i) (\d\d?)_?(\d\d)(\s*[AP]M)?$", r" \1:\2\3", match["time"]))
        fields = match["name"].split(" - ")  # some sites add a login or a student number
        aliases = tuple(fields) if len(fields) > 1 else ()
        sender = Sender(
            Source.BRIGHTSPACE, match["id"], match["name"], aliases, time, order=seconds(time)
        )
        yield Part(match.string, sender, match["time"], match["file"] or "")


class Gradebook(Roster):
    source = Source.BRIGHTSPACE
    title = "Brightspace gradebook"
    steps = "In Brightspace, choose Grades, then Enter Grades, then Import."
    heading = COLUMN
    kept = ("OrgDefinedId", "Username")

    @staticmethod
    def is_header(cells: list[str]) -> bool:
        return "orgdefinedid" in cells or {"username", "endoflineindicator"} <= set(cells)

    def _downloaded(self, sender: Sender) -> list[Person]:
        """The download's number is usually an internal one, so it only tells namesakes apart."""
        named = self._named(sender.name)
        return [person for person in named if sender.id in person.logins] or named

    def table(self, scores: dict[Person, str]) -> list[list[str]]:
        header, *rows = super().table(scores)
        return [[*header, "End-of-Line Indicator"], *([*row, "#"] for row in rows)]


def feedback(student: Student, page: bytes) -> tuple[str, bytes] | None:
    """Brightspace finds the student by the start of the name that it gave their work."""
    if match := NAME.fullmatch(PurePosixPath(student.where).name):
        return match["head"] + (" - " if match["file"] else "/") + "feedback.html", page
    return None


LMS = Lms(
    Source.BRIGHTSPACE,
    parts,
    "On the assignment's page in Brightspace, choose Add Feedback Files and give it feedback.zip.",
    (Gradebook,),
    feedback,
)
