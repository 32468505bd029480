"""What the store holds, besides students and results."""

from enum import StrEnum

from msgspec import Struct

from spikekit.assignment import Assignment

NO_DUE_TIME = "none"  # unlike "", this also sets aside the assignment's own due time


class Options(Struct, frozen=True):
    """What a rerun remembers. Paths are absolute, and "" means not set."""

    autograder: str = ""
    roster: str = ""
    column: str = ""
    due: str = ""
    late_penalty: str = ""
    late_cap: str = ""
    extensions: str = ""


class Rubric(Struct, frozen=True):
    """A written question's model answer and rubric, in Markdown, as the instructor wrote them."""

    answer: str = ""
    rubric: str = ""


class RubricItem(Struct, frozen=True):
    id: int
    points: float
    text: str


class Setup(Struct, frozen=True):
    """What a class is graded with. Each `_file` names a stored file, or is ""."""

    assignment: Assignment
    digest: str = ""  # the autograder's
    rubrics: dict[int, Rubric] = {}
    options: Options = Options()
    autograder_file: str = ""
    roster_file: str = ""
    extensions_file: str = ""


class Work(Struct, frozen=True):
    """The files that a student handed in, and their grading."""

    content: str = ""  # a digest of the files
    files: tuple[str, ...] = ()  # their names; empty if the store does not hold them
    graded_by: str = ""  # the autograder's digest
    result: str = ""  # the stored result's name


class Decision(StrEnum):
    NONE = ""
    ACCEPT = "accept"  # the automatic score of work that was held
    DROP = "drop"  # leave the submission out


class Mark(Struct, frozen=True, omit_defaults=True):
    """What a TA gave one student for one question."""

    points: float | None = None  # typed points, which outrank `items`
    items: tuple[int, ...] = ()  # of the rubric
    decision: Decision = Decision.NONE
    comment: str = ""
    seen: str = ""  # a digest of the work and the maximum that the TA saw
    automatic: float | None = None  # the automatic score that the TA saw
    conflict: str = ""  # what another copy of the sheet said instead
    garbled: bool = False  # the comment came from a sheet that may have damaged it
    extra: dict[str, str] = {}  # the TA's own columns in the sheet
    revision: int = 0  # these three are set by the store
    time: str = ""
    source: str = ""


class Standing(Struct, frozen=True):
    """One step in the history of a student's score."""

    time: str
    why: str
    total: float | None
    final: float | None
    work: Work = Work()
    revision: int = 0  # of the latest mark
    provisional: bool = False  # the marking page recorded it, perhaps halfway through a mark
