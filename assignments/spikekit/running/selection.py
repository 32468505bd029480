"""Chooses the statements to run. Pictures earn no automatic points, and take the longest."""

import re
from collections.abc import Collection, Iterable

from spikekit.saved.lesson import LessonFile
from spikekit.saved.statements import Statement
from spikekit.saved.work import Work

IMPORTS_DRAWING = re.compile(r"(from|import) (matplotlib|mpl_toolkits|spikekit\.plots)\b")
NEEDS_MATPLOTLIB = re.compile(r"matplotlib|mpl_toolkits|pylab|spikekit\.plots|\.plot\b")
# Code that reaches names through text, such as eval("x") or %run.
INDIRECT = {"eval", "exec", "globals", "vars"}
RUNNING_MAGIC = re.compile(r"get_ipython\(\)\.run_line_magic\('(run|time)'")


def program_for(work: Work, lesson: LessonFile, analyses: Collection[Statement]) -> list[Statement]:
    """The lesson's imports, then the file, less what nothing else in it needs of these:

    statements that draw, open analyses, and the lesson's own functions and imports.
    """
    written = [s for s in work.statements if s.text not in lesson.definitions]
    if _is_indirect(written):
        return [*lesson.imports, *work.statements]  # there is no telling what it needs
    unmade = {name for s in lesson.imports if IMPORTS_DRAWING.match(s.text) for name in s.binds}
    own = []
    for statement in written:
        is_drawing = IMPORTS_DRAWING.match(statement.text) or not statement.reads.isdisjoint(unmade)
        if is_drawing or statement in analyses:
            unmade |= statement.binds
        else:
            unmade -= statement.binds
            own.append(statement)
    mentioned = {name for statement in own for name in statement.reads - statement.binds}
    read = work.needs(mentioned)
    given = [s for s in work.statements if s.binds & read and (s.is_function or s.is_import)]
    needed = {*own, *given, *work.statements_for(lesson.blanks)}
    program = [statement for statement in work.statements if statement in needed]
    return with_imports(program, lesson)


def with_imports(program: list[Statement], lesson: LessonFile) -> list[Statement]:
    """After those of the lesson's imports that it may use."""
    used = {"*"}.union(*(statement.reads for statement in program))
    is_indirect = _is_indirect(program)
    return [*(s for s in lesson.imports if is_indirect or s.binds & used), *program]


def draws(program: Iterable[Statement]) -> bool:
    return any(NEEDS_MATPLOTLIB.search(statement.text) for statement in program)


def _is_indirect(program: list[Statement]) -> bool:
    return any(s.reads & INDIRECT or RUNNING_MAGIC.search(s.text) for s in program)
