"""Stands in for Jupyter when a saved file is run without it."""

import sys
import types
from pathlib import Path
from typing import Any

from spikekit.saved.work import Work

PYLAB = "import numpy; from pylab import *; from numpy import *"


class _Shell:
    """Carries out the few magics that can define something, and ignores the rest."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace

    def run_line_magic(self, magic: str, line: str) -> Any:
        if magic == "run":
            path = Path(line.split()[-1].strip("'\""))
            path = path if path.suffix else path.with_suffix(".py")
            for _, statement in Work.read(path.name, path.read_bytes()).program:
                exec(statement.code or statement.text, self._namespace)
        elif magic == "pylab":
            exec(PYLAB, self._namespace)
        elif magic == "time":
            try:
                code = compile(line, "<timed>", "eval")
            except SyntaxError:
                code = compile(line, "<timed>", "exec")
            return eval(code, self._namespace)
        return None

    def run_cell_magic(self, magic: str, line: str, cell: str) -> None:
        if magic in ("writefile", "file"):
            with Path(line.split()[-1]).open("a" if "-a" in line.split() else "w") as file:
                file.write(cell)

    def system(self, command: str) -> None:
        """A shell command defines nothing."""

    getoutput = system


def new_namespace() -> dict[str, Any]:
    """Replace `__main__` with an empty module, and return its globals."""
    sys.modules["__main__"] = module = types.ModuleType("__main__")
    shell = _Shell(vars(module))
    vars(module).update(get_ipython=lambda: shell, display=lambda *objects, **options: None)
    return vars(module)
