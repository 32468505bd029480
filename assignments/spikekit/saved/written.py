"""Finds written answers: the text between a numbered prompt and the next heading."""

import re
from collections.abc import Iterator

from spikekit.assignment import Assignment
from spikekit.saved.cells import Cell

PLACEHOLDER = "*Write your answer here.*"
HEADING = re.compile(r" {0,3}#{1,6}\s+(\S.*)")
PROMPT = re.compile(
    r"[#*_\s]{0,20}written question\s*(\d{1,4})\b(?:\s*\(([\d.]+) points?\))?", re.I
)


def lines_with_headings(cells: list[Cell]) -> Iterator[tuple[str, str]]:
    """Each line, with its text if it is a heading and "" otherwise."""
    for cell in cells:
        fenced = False
        for line in [*cell.source.split("\n"), ""]:
            fenced ^= line.lstrip().startswith("```")
            heading = None if cell.is_code or fenced else HEADING.match(line)
            yield line, heading[1].strip() if heading else ""


def written_answers(cells: list[Cell], assignment: Assignment) -> dict[int, str | None]:
    """By number: the answer, "" if there is none, or None if the prompt is gone."""
    prompts = {question.number: question.prompt for question in assignment.written}
    found: dict[int, list[str]] = {}
    number = None
    for cell in cells:
        is_answer_cell = False
        for line, heading in lines_with_headings([cell]):
            prompt = PROMPT.match(line)
            if prompt and (heading or prompt[2]) and int(prompt[1]) in prompts:
                number = int(prompt[1])
                found.setdefault(number, [])
                line = line[prompt.end() :].strip("*_: ")
            elif heading and number is not None:
                # A student's own heading on top of their answer, or inside it, does not end it.
                is_inside = is_answer_cell or line.startswith("####") or not any(found[number])
                if heading in assignment.headings or not is_inside:
                    number = None
            if number is not None:
                found[number].append(own := _own_words(line, prompts[number]).rstrip())
                is_answer_cell |= bool(own)
    return {n: "\n".join(found[n]).strip() if n in found else None for n in prompts}


def _own_words(line: str, prompt: str) -> str:
    *earlier, last = (part.strip() for part in prompt.split("\n"))
    if line.strip() in earlier:
        return ""
    return line.removeprefix(last).replace(PLACEHOLDER, "").replace(PLACEHOLDER.strip("*"), "")
