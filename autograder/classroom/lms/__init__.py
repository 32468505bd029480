"""A module for each learning management system (LMS), and what is asked of all of them."""

import zipfile
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from autograder.classroom.files import Folder
from autograder.classroom.labels import safe_file_name
from autograder.classroom.lms import blackboard, brightspace, canvas, gradescope, moodle
from autograder.classroom.lms.interface import Part
from autograder.classroom.lms.interface import Roster as Roster
from autograder.classroom.notice import Notice
from autograder.classroom.sheets import parse_sheet, plain
from autograder.classroom.students import Sender, Source, Student
from spikekit.assignment import Assignment

# Whichever has the loosest pattern comes last: Canvas for downloads, and Moodle for rosters.
SYSTEMS = {m.LMS.source: m.LMS for m in (gradescope, moodle, blackboard, brightspace, canvas)}
ROSTERS = [kind for system in reversed(SYSTEMS.values()) for kind in system.rosters]


@lru_cache(maxsize=1)  # Gradescope's metadata can run to megabytes
def recognise(folder: Folder) -> list[Part]:
    """The entries of `folder` that an LMS named."""
    parts: list[Part] = []
    for system in SYSTEMS.values():
        taken = {part.entry for part in parts}
        parts += [part for part in system.parts(folder) if part.entry not in taken]
    return parts


def identity(sender: Sender) -> tuple[str, ...]:
    """Equal for one student's attempts in an LMS."""
    if sender.lms is Source.CANVAS:  # an ordinary file's name can look like one of Canvas's
        return sender.lms, sender.id, sender.name
    return sender.lms, sender.id


def read_roster(data: bytes, source: str, column: str, assignment: Assignment) -> Roster:
    """`source` is the file's name, for messages; `column` may be empty."""
    expected = "the columns of a Canvas, Moodle, Blackboard or Brightspace gradebook"
    sheet = parse_sheet(data, source, lambda row: any(r.is_header(row) for r in ROSTERS), expected)
    kind = next(kind for kind in ROSTERS if kind.is_header([*map(plain, sheet.header)]))
    return kind(sheet, column, assignment)


def write_feedback_zip(
    stream: BinaryIO, pages: Sequence[tuple[Student, Path]], roster: Roster | None
) -> list[Notice]:
    """Zip each page as the student's LMS takes it, and say how to hand the zip back."""
    sources = {student.sender.lms for student, _ in pages}
    systems = [system for system in SYSTEMS.values() if system.source in sources]
    notices = [
        Notice("To hand back feedback", "", each.hand_back, urgent=False) for each in systems
    ]
    in_bulk = any(system.feedback for system in systems)
    with zipfile.ZipFile(stream, "w") as archive:
        for student, path in pages:
            system, page = SYSTEMS.get(student.sender.lms), path.read_bytes()
            entry = None if in_bulk else (student.page, page)
            if system and system.feedback and not (roster and roster.other_holder(student.sender)):
                entry = system.feedback(student, page)
            if entry is None:  # the LMS would give it to nobody, or to somebody else
                detail = f"send them feedback/{student.page}"
                notices.append(Notice("Not in feedback.zip", student.label, detail))
                continue
            member = zipfile.ZipInfo("/".join(map(safe_file_name, entry[0].split("/"))))
            member.external_attr = 0o644 << 16
            archive.writestr(member, entry[1], zipfile.ZIP_DEFLATED, compresslevel=1)
    return notices
