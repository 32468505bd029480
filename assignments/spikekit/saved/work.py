"""A student's saved file, read but not run."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from spikekit.saved.cells import Cell, Unreadable, read_cells
from spikekit.saved.statements import Statement, statements

MAX_CODE_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Work:
    name: str
    cells: list[Cell]

    @classmethod
    def read(cls, name: str, content: bytes) -> "Work":
        cells = read_cells(content)
        if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE_CHARACTERS:
            raise Unreadable("holds more than 2 MB of code")
        return cls(name, cells)

    @functools.cached_property
    def program(self) -> list[tuple[str, Statement]]:
        """Every statement in order, each with its place, such as "cell 4" or "line 31"."""
        program, lazy_annotations = [], False
        for number, cell in enumerate(self.cells, 1):
            if cell.is_code:
                lazy_annotations |= "from __future__ import annotations" in cell.source
                for statement in statements(cell.source, lazy_annotations):
                    line = cell.line + statement.line - 1
                    program.append((f"line {line}" if cell.line else f"cell {number}", statement))
        return program

    @functools.cached_property
    def bindings(self) -> dict[str, list[Statement]]:
        """By name, the statements that define it, in order."""
        found: dict[str, list[Statement]] = {}
        for _, statement in self.program:
            for name in statement.binds:
                found.setdefault(name, []).append(statement)
        return found

    def attempted(self, blanks: Iterable[str]) -> list[str]:
        return [b for b in blanks if not all(s.is_stub for s in self.bindings.get(b, []))]

    def needs(self, names: Iterable[str]) -> set[str]:
        """These names, and every name that their definitions mention, however indirectly."""
        needed, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in needed:
                needed.add(name)
                pending += [read for s in self.bindings.get(name, []) for read in s.reads]
        return needed

    def loads(self, file: str) -> bool:
        """Whether this work imports, runs or opens that other file of the student's."""
        path = PurePosixPath(file)
        module = path.parent.name if path.name == "__init__.py" else path.stem
        imported = (
            rf"^\s*(from|import) (?!spikekit|scipy|numpy|matplotlib).*\b{re.escape(module)}\b"
        )
        named = rf"('run', |open\().*\b{re.escape(module)}({re.escape(path.suffix)})?['\"]"
        pattern = re.compile(f"{imported}|{named}" if path.suffix == ".py" else named)
        texts = (statement.text for _, statement in self.program if module in statement.text)
        return any(pattern.search(line[:500]) for text in texts for line in text.split("\n"))
