"""Shows an experiment to the student, with its sliders, or says what it waits for."""

import base64
import inspect
import io
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from spikekit.checks.calls.answering import describe
from spikekit.notebook.frontend import kernel_shell, naming_interruptions, say, show_widget
from spikekit.notebook.installation import load_assignment
from spikekit.plots import style
from spikekit.running.experiments import Experiment, Slider

WITHOUT_SLIDERS = (
    "Run this cell to get its sliders. If none appear, change the numbers in its `def` line."
)


def show(experiment: Experiment) -> None:
    with style(), naming_interruptions(experiment.function.__globals__):
        if problem := _run(experiment, {}):
            say(problem)
        elif experiment.sliders and kernel_shell():
            _show_with_sliders(experiment)
        elif experiment.alt:
            plt.show()


def _run(experiment: Experiment, arguments: dict[str, Any]) -> str:
    """Why it could not finish, or "". An unfinished answer should not stop Run All."""
    try:
        experiment.function(**arguments)
    except Exception as error:
        plt.close("all")
        noun = "figure" if experiment.alt else "experiment"
        return f"This {noun} {_cause(error, experiment.function)}"
    return ""


def _cause(error: Exception, function: Callable[..., None]) -> str:
    found = describe(error, function.__globals__)
    if isinstance(error, NotImplementedError):
        return f"waits for `{found['function']}`. Fill it in, then run this."
    if isinstance(error, NameError) and error.name in load_assignment().lesson_file.work.bindings:
        return f"needs `{error.name}`, and the cell that defines it has not been run. Run it first."
    return (
        f"stopped in `{found['function']}` with {found['summary']}\n"
        f"  at: {found['line']}\nDo the checks above it pass?"
    )


def _show_with_sliders(experiment: Experiment) -> None:
    """The picture is an ordinary output, so it is saved, and shows where widgets do not run."""
    import ipywidgets
    from IPython.display import display

    def redraw(change: object) -> None:
        arguments = {name: widget.value for name, widget in widgets.items()}
        with style():
            try:
                with naming_interruptions(experiment.function.__globals__):
                    problem = _run(experiment, arguments)
            except KeyboardInterrupt as interrupt:  # no cell is running, to show this under
                plt.close("all")
                problem = str(interrupt)
            picture.update({"text/plain": problem} if problem else _taken(experiment), raw=True)

    defaults = inspect.signature(experiment.function).parameters
    widgets = {n: _widget(s, defaults[n].default) for n, s in experiment.sliders.items()}
    for widget in widgets.values():
        widget.observe(redraw, "value")
    show_widget(ipywidgets.VBox([*widgets.values()]), WITHOUT_SLIDERS)
    picture = display(_taken(experiment), raw=True, display_id=True)


def _widget(slider: Slider, default: Any) -> Any:
    import ipywidgets

    values = {_label(value): value for value in np.asarray(slider.values, object).tolist()}
    values[_label(default)] = default  # it may differ by rounding, or the student may change it
    options = list(values.items())
    if not isinstance(default, str):
        options.sort(key=lambda option: option[1])
    return ipywidgets.SelectionSlider(
        options=options,
        value=default,
        description=slider.label,
        continuous_update=False,
        style={"description_width": "13em"},
        layout={"width": "95%", "max_width": "40em"},
    )


def _label(value: Any) -> str:
    return f"{round(value, 12) + 0:.5g}" if isinstance(value, float) else str(value)


def _taken(experiment: Experiment) -> dict[str, str]:
    """The current figure as a notebook's output. It is closed, or Jupyter would show it again."""
    plt.savefig(file := io.BytesIO(), format="png", dpi=100)
    plt.close()
    return {"image/png": base64.b64encode(file.getvalue()).decode(), "text/plain": experiment.alt}
