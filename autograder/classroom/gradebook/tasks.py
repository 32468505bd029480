"""The things that a TA can give points for, and what a mark on one is worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from msgspec.structs import replace

from autograder.classroom.gradebook.records import Decision, Mark, RubricItem
from autograder.classroom.sheets import format_number, parse_number
from autograder.classroom.students import digest

TOTAL, PENALTY, FINAL = "total", "penalty", "final"
OUTDATED = "outdated"  # a `Mark.seen` that fits no work
UNMARKED = Mark()


class Kind(Enum):
    TOTAL = auto()
    PENALTY = auto()
    FINAL = auto()
    CODE = auto()
    WRITTEN = auto()


DECISIONS = {Kind.TOTAL: Decision.ACCEPT, Kind.FINAL: Decision.DROP}


@dataclass(slots=True)
class Task:
    """One question of one student, as the work stands now, with its latest mark."""

    kind: Kind
    question: str
    most: float
    work: Sequence[str]  # a mark is stale once this changes
    automatic: float | None = None  # or once this does
    asked: bool = False  # whether a final score needs a mark here
    mark: Mark = UNMARKED
    items: Sequence[RubricItem] = ()

    @property
    def seen(self) -> str:
        """Sheets hold this digest, so it must not change. It opens with that of the question."""
        work = digest(*self.work)[:8]
        return digest(self.question)[:2] + digest(work, f"{self.most:g}")[:6]

    @property
    def given(self) -> float | None:
        """The mark's points, whether or not they still count."""
        if self.mark.points is not None or not self.mark.items:
            return self.mark.points
        earned = sum(item.points for item in self.items if item.id in self.mark.items)
        return round(min(max(earned, 0), self.most), 5)

    @property
    def cell(self) -> str:
        """The mark as a TA would type it."""
        return format_number(self.given, missing=self.mark.decision.value)

    @property
    def stale(self) -> bool:
        if self.given is None and not self.mark.decision:
            return False
        regraded = self.mark.automatic != self.automatic and self.mark.decision != Decision.DROP
        return regraded or self.mark.seen != self.seen

    @property
    def points(self) -> float | None:
        """The points that count: a stale mark gives way to the automatic score."""
        if self.given is not None and not self.stale:
            return self.given
        return self.automatic if self.kind is Kind.CODE else None

    @property
    def decision(self) -> Decision:
        return Decision.NONE if self.stale else self.mark.decision

    @property
    def comment(self) -> str:
        """For the student, who should not read a comment on other work."""
        return "" if not self.mark.comment or self.stale else self.mark.comment

    @property
    def warning(self) -> str:
        """Why the mark needs another look, if it does."""
        if self.mark.conflict:
            return f"Two marks disagree: {self.mark.conflict}."
        if self.stale and self.mark.seen == self.seen and self.automatic is not None:
            return f"The automatic score has changed to {self.automatic:g} since this was marked."
        if self.stale:
            return "The work or the maximum has changed since this was marked."
        if self.mark.garbled:
            return "Check this comment: it seems that the sheet was not saved as CSV UTF-8."
        return ""

    @property
    def needs_reason(self) -> bool:
        return self.kind not in (Kind.WRITTEN, Kind.PENALTY)

    def typed(self, text: str, mark: Mark) -> Mark:
        """`mark` with the points or the word in `text`. Raises ValueError for anything else."""
        if text and text.lower() == DECISIONS.get(self.kind):
            return replace(mark, points=None, decision=Decision(text.lower()))
        if (points := parse_number(text)) is None and text:
            raise ValueError(f"the points {text!r} are not a number")
        return replace(mark, points=points, decision=Decision.NONE)

    def confirmed(self, mark: Mark) -> Mark:
        """`mark`, as given to the present work. Raises ValueError if it cannot be."""
        if mark.points is not None and not 0 <= mark.points <= self.most + 1e-9:
            raise ValueError(
                f"{mark.points:g} is outside the 0 to {self.most:g} points of {self.question}"
            )
        if self.needs_reason and mark.points is not None and not mark.comment:
            raise ValueError(f"overriding {self.question} needs a reason in the comment")
        return replace(mark, seen=self.seen, automatic=self.automatic, conflict="", garbled=False)
