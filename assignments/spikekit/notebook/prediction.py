"""Asks for a prediction, and explains every option once one is picked. Nothing is graded."""

from typing import Any

from spikekit.assignment import Option
from spikekit.notebook import frontend


def predict(options: list[Option], choice: str) -> None:
    letter = str(choice).strip(" .").upper()
    picked = next((option for option in options if option.letter == letter), None)
    *others, last = (option.letter for option in options)
    typing = f"type {', '.join(others)} or {last} between the quotes, and run this again."
    if picked and frontend.kernel_shell():
        from IPython.display import Markdown, display

        display(Markdown(_verdict(options, picked)))
    elif picked:
        frontend.say(_verdict(options, picked).replace("**", ""))
    elif frontend.kernel_shell():
        frontend.say(f"Click your prediction. If you see no buttons, {typing}")
        frontend.show_widget(_buttons(options), "")
    else:
        frontend.say(f'To predict, find choice="" in the lesson, {typing}')


def _verdict(options: list[Option], picked: Option) -> str:
    right = " or ".join(option.letter for option in options if option.is_right)
    outcome = "That is right." if picked.is_right else f"The answer is {right}."
    explained = (option.explained for option in options)
    return "\n".join([f"**You chose {picked.letter}. {outcome}**", "", *explained])


def _buttons(options: list[Option]) -> Any:
    import ipywidgets
    from IPython.display import Markdown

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
    return ipywidgets.VBox([ipywidgets.HBox([*buttons]), explanation])
