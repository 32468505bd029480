"""Where the student is working: in a notebook, or in a terminal."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from spikekit.checks.calls.answering import Namespace, describe
from spikekit.saved.cells import Cell
from spikekit.saved.work import Work


def kernel_shell() -> Any:
    """IPython's shell if a notebook is running this code, and otherwise None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def cells_run() -> Work:
    """Every cell that this kernel has been given, in order."""
    shell = kernel_shell()
    sources = shell.history_manager.input_hist_raw if shell else []
    return Work("history", [Cell(True, source) for source in sources])


def say(text: str) -> None:
    """Print without control characters. Where the encoding lacks σ, it is spelled as sigma."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)
    text = text.encode(encoding, "namereplace").decode(encoding)
    print(re.sub(r"\\N\{GREEK \w+ LETTER (\w+)\}", lambda name: name[1].lower(), text))


def show_widget(widget: Any, stand_in: str) -> None:
    """`stand_in` is what shows where widgets do not run. This suits ipywidgets 7 and 8."""
    from IPython.display import display

    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display({"application/vnd.jupyter.widget-view+json": view, "text/plain": stand_in}, raw=True)


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through our code."""
        return [str(self)]


@contextmanager
def naming_interruptions(namespace: Namespace) -> Iterator[None]:
    """If the student interrupts this block, show only their own line that was running."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        found = describe(interrupt, namespace)
        where = f" in `{found['function']}`, at: {found['line']}" if found["function"] else "."
        stop = Interrupted if kernel_shell() else SystemExit
        raise stop(f"Interrupted{where}") from None
