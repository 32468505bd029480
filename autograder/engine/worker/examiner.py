"""One submission and one unpacked autograder give one result."""

import json
import traceback
from pathlib import Path

import msgspec

from autograder.engine.protocol import Result, Settings
from autograder.engine.worker import explanations
from autograder.engine.worker.processes import Server
from autograder.engine.worker.session import GaveUp, Session
from spikekit.assignment import FILE_NAME, Assignment
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.grading import grade
from spikekit.saved.finder import Found, Refusal, find_work
from spikekit.saved.written import written_answers


class Examiner:
    def __init__(self, settings: Settings) -> None:
        source = Path(settings.source)
        self._settings = settings
        self._server: Server | None = Server(settings)
        self.assignment = Assignment.from_json((source / "tests" / FILE_NAME).read_bytes())
        self._questions = [
            FrozenQuestion.from_test_file((source / "tests" / f"{name}.py").read_text("ascii"))
            for name in self.assignment.points
        ]

    def grade(self, files: dict[str, bytes]) -> Result:
        try:
            result = self._run(find_work(files, self.assignment))
        except Refusal as refusal:
            result = Result(refusal.status, str(refusal))
        except Exception as error:  # nothing that student code raises gets this far
            self.close()
            reason = f"{type(error).__name__}: {error}"[:300]
            result = Result("grader fault", reason, traceback=traceback.format_exc())
        # A student's text can hold lone surrogates, which no page or sheet can.
        text = json.dumps(msgspec.to_builtins(result), ensure_ascii=False)
        return msgspec.json.decode(text.encode(errors="replace"), type=Result)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None

    def _run(self, found: Found) -> Result:
        work = found.work
        written = written_answers(work.cells, self.assignment)
        self._server = self._server or Server(self._settings)
        session = Session(self._server, [statement for _, statement in work.program], found.beside)
        try:
            failures = session.start()
            results = grade(self._questions, session.answer)
        except GaveUp as error:
            return Result("review", str(error), work.name, written=written)
        finally:
            session.close()
        doubts = session.doubts + explanations.doubts(found, results, failures, session.raised)
        return Result(
            status="review" if doubts else "ok",
            reason="; ".join(list(dict.fromkeys(doubts))[:3]),
            file=work.name,
            questions=[
                explanations.with_definition(r, work, failures, self.assignment.points)
                for r in results
            ],
            notes=found.notes + explanations.passed_over(work, failures),
            written=written,
            unread=found.unread,
        )
