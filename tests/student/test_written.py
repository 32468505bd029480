import pytest

from spikekit.assignment import Assignment, WrittenQuestion
from spikekit.saved.cells import Cell, script_cells
from spikekit.saved.written import PLACEHOLDER, written_answers

ASSIGNMENT = Assignment("a", "A", {}, [WrittenQuestion(1, 2, "Say why.\nBe brief.")], ["Next"], {})
PROMPT = "### Written question 1 (2 points)\n\nSay why.\nBe brief."


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        ([PROMPT, PLACEHOLDER], ""),
        ([PROMPT, "Noise.", "More."], "Noise.\n\nMore."),
        ([PROMPT, f"{PLACEHOLDER} Noise."], "Noise."),
        ([f"{PROMPT} Noise.", PLACEHOLDER], "Noise."),
        (["**Written Question 1 (2 points)**\nNoise."], "Noise."),
        ([PROMPT, "# My answer\nNoise."], "# My answer\nNoise."),
        ([PROMPT, "Noise.", "## Scratch\nNot this."], "Noise."),
        ([PROMPT, "Noise.\n## Next\nNot this."], "Noise."),
        ([PROMPT, "### A\nNoise.\n### B\nBias."], "### A\nNoise.\n### B\nBias."),
        ([PROMPT, "Noise.", "#### B\nBias."], "Noise.\n\n#### B\nBias."),
        ([PROMPT, "Noise.\n```\n# code\n```"], "Noise.\n```\n# code\n```"),
        ([PROMPT, "Written question 1 is about noise."], "Written question 1 is about noise."),
        ([PROMPT, PLACEHOLDER, PROMPT, "Noise."], "Noise."),
        (["Noise."], None),
    ],
)
def test_an_answer_runs_from_its_prompt_to_the_next_heading(texts, answer):
    cells = [Cell(False, text) for text in [*texts, "## Next\nLesson text."]]
    assert written_answers(cells, ASSIGNMENT) == {1: answer}


@pytest.mark.parametrize("marker", ["# %% [markdown]\n", ""])
@pytest.mark.parametrize("typed", ["# It's noise.", "It's noise."])
def test_an_answer_in_a_script_need_not_be_a_comment(marker, typed):
    prompt = "".join(f"# {line}\n" for line in PROMPT.split("\n"))
    script = f"{marker}{prompt}\n{marker}{typed}\n\n{marker}# ## Next\n"
    assert written_answers(script_cells(script), ASSIGNMENT) == {1: "It's noise."}


def test_a_script_from_colab_keeps_its_text_in_strings():
    script = "\n\n".join(f'"""{text}"""' for text in (PROMPT, "Noise.", "## Next\nLesson text."))
    assert written_answers(script_cells(script), ASSIGNMENT) == {1: "Noise."}
