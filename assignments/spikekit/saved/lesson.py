"""The untouched lesson, which tells a student's own words and code from ours."""

import functools
from dataclasses import dataclass

from spikekit.saved.cells import script_cells
from spikekit.saved.statements import Statement
from spikekit.saved.work import Work


@dataclass(frozen=True)
class LessonFile:
    text: str
    blanks: list[str]  # graded or not, in order

    @functools.cached_property
    def work(self) -> Work:
        return Work("lesson", script_cells(self.text))

    @functools.cached_property
    def imports(self) -> list[Statement]:
        """These run before every submission, in case the student has moved or deleted them."""
        return [statement for statement in self.work.statements if statement.is_import]

    @functools.cached_property
    def definitions(self) -> set[str]:
        """The text of its functions and imports."""
        return {s.text for s in self.work.statements if s.is_function or s.is_import}

    @functools.cached_property
    def lines(self) -> dict[str, int]:
        """Where each line of text or code last stands, counting through the cells."""
        lines = [line.strip() for cell in self.work.cells for line in cell.source.split("\n")]
        return {line: index for index, line in enumerate(lines) if line}
