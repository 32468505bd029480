"""Gives a blank that falls short a second look, so that one mistake is charged only once.

Blanks are taken in lesson order, and each is lent only earlier ones. So a process never holds
the answer to the blank under test. Its replies decide which cases pass, and are never quoted.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.grading import grade
from spikekit.checks.results import QuestionResult
from spikekit.running.explanations import quote
from spikekit.running.selection import with_imports
from spikekit.running.session import GaveUp, Loan, Session
from spikekit.saved.lesson import LessonFile
from spikekit.saved.work import Work


@dataclass(frozen=True)
class Look:
    work: Work  # all of the file, or as much as stands above the blank's check
    lent: Sequence[str] = ()
    note: str = ""


@dataclass(frozen=True)
class SecondLooks:
    session: Session
    lesson: LessonFile
    references: Mapping[str, Sequence[str]]  # by blank: the code of its right answer. Staff only.
    work: Work
    failed: set[str]  # in the first run, with the ungraded blanks, which nothing vouches for
    in_modules: set[str]  # defined in the student's own modules, where any answer may call them

    def best(
        self, question: FrozenQuestion, first: QuestionResult, was_shown_right: bool
    ) -> tuple[QuestionResult, Work]:
        """The best result for a blank, and the part of the file that earned it."""
        best, graded = first, self.work
        for look in self._looks(first, was_shown_right) if question.has_second_look else []:
            with suppress(GaveUp):
                second = self._take(question, look)
                # On a tie, the hint that was found with right earlier blanks is the truer one.
                if second.score > best.score or (look.lent and second.score == best.score):
                    best, graded = second, look.work
            if best.passed:
                break
        return best, graded

    def _looks(self, first: QuestionResult, was_shown_right: bool) -> Iterator[Look]:
        name, work = first.name, self.work
        states = [Look(work)]
        for position in work.check_positions(name):
            above = work.until(position)
            if disturbance := work.first_change(position, above.needs([name])):
                place, statement = disturbance
                does = (
                    "replaces it" if name in statement.binds else "changes something that it uses"
                )
                cause = f", because {quote(statement)} at {place} {does}"
                states.append(Look(above, note=f"It was graded as it stood at its check{cause}."))
            elif was_shown_right:
                states.append(Look(above, note="It was graded as it stood at its check."))
        yield from states[1:]
        earlier = self.lesson.blanks[: self.lesson.blanks.index(name)]
        for state in states:
            called = state.work.needs([name, *first.uses]) | self.in_modules
            if lent := [b for b in earlier if b in called & self.failed and b in self.references]:
                names = " and ".join(f"`{blank}`" for blank in lent)
                note = f"It was checked with a right {names}, so no mistake there is charged again."
                yield Look(state.work, lent, f"{state.note} {note}".lstrip())

    def _take(self, question: FrozenQuestion, look: Look) -> QuestionResult:
        if look.work is self.work:
            program = look.work.statements_for([question.name])
        else:
            self.session.close()  # a later statement may have changed the libraries themselves
            program = look.work.statements
        setting = dict.fromkeys(code for name in look.lent for code in self.references[name])
        self.session.start(with_imports(program, self.lesson), Loan(look.lent, [*setting]))
        [result] = grade([question], self.session.answer, self.session.foresee)
        cases = [replace(case, detail="") for case in result.cases]
        return replace(result, cases=cases, note=look.note, uses=[])
