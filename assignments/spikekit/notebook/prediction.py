"""Asks for a prediction, and explains every option once one is picked. Nothing is graded."""

from importlib.util import find_spec

from spikekit.assignment import Option
from spikekit.notebook import frontend


def predict(options: list[Option], choice: str) -> None:
    letter = str(choice).strip(" .").upper()
    picked = next((option for option in options if option.letter == letter), None)
    *others, last = (option.letter for option in options)
    typing = (
        f'type {", ".join(others)} or {last} between the quotes of choice="", and run it again.'
    )
    if not frontend.kernel_shell():
        frontend.say(
            _verdict(options, picked).replace("**", "") if picked else f"To predict, {typing}"
        )
    elif picked:
        from IPython.display import Markdown, display

        display(Markdown(_verdict(options, picked)))
    elif find_spec("ipywidgets"):
        _offer_buttons(options)
        frontend.say(f"No buttons? Then {typing}")
    else:
        frontend.say(f"To predict, {typing}")


def _verdict(options: list[Option], picked: Option) -> str:
    right = " or ".join(option.letter for option in options if option.is_right)
    outcome = "That is right." if picked.is_right else f"The answer is {right}."
    explained = (option.explained for option in options)
    return "\n".join([f"**You chose {picked.letter}. {outcome}**", "", *explained])


def _offer_buttons(options: list[Option]) -> None:
    import ipywidgets
    from IPython.display import Markdown, display

    explanation = ipywidgets.Output()
    buttons = {ipywidgets.Button(description=option.letter): option for option in options}

    def explain(clicked: ipywidgets.Button) -> None:
        for button in buttons:
            button.button_style = "primary" if button is clicked else ""
        explanation.outputs = ()
        explanation.append_display_data(Markdown(_verdict(options, buttons[clicked])))

    for button in buttons:
        button.layout.width = "4em"
        button.on_click(explain)
    panel = ipywidgets.VBox([ipywidgets.HBox([*buttons]), explanation])
    # Where widgets do not run, the usual stand-in is a line of Python that means nothing.
    display({**panel._repr_mimebundle_(), "text/plain": ""}, raw=True)
