"""Rubric items: read from the instructor's bullets, and then the TAs' to edit."""

import re
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from autograder.classroom.gradebook.records import Rubric, RubricItem, Setup
from autograder.classroom.gradebook.store import Store
from autograder.engine.protocol import RUBRICS_FILE
from autograder.errors import UserError

BULLET = re.compile(
    r"^[-*+] +([+-]?\d*\.?\d+) +points?[:.,]? +(.+(?:\n(?![-*+] ).+)*)\n?", re.MULTILINE | re.I
)


def rubrics_in(autograder: Path) -> dict[int, Rubric]:
    with zipfile.ZipFile(autograder) as archive:
        data = archive.read(RUBRICS_FILE) if RUBRICS_FILE in archive.namelist() else b"{}"
    return msgspec.json.decode(data, type=dict[int, Rubric])


def guidance(rubric: Rubric) -> str:
    """What the rubric says besides its items."""
    return BULLET.sub("", rubric.rubric).strip()


def adopt_items(store: Store, setup: Setup, before: Mapping[int, Rubric]) -> None:
    """Take the items of each rubric that has changed. An old one stays while a mark has it."""
    items = store.items()
    for question in setup.assignment.written:
        text = setup.rubrics.get(question.number, Rubric()).rubric
        if text.split() == before.get(question.number, Rubric()).rubric.split():
            continue
        old, new = items[question.name], []
        for points, words in BULLET.findall(text):
            words = " ".join(words.split())
            same = next((item for item in old if item.text == words), None)
            new.append(RubricItem(same.id if same else _new_id(store), float(points), words))
            old = [item for item in old if item is not same]
        used = _used(store, question.name)
        items[question.name] = new + [item for item in old if item.id in used]
    store.put("items", items)


def edit_items(store: Store, question: str, edited: Sequence[RubricItem]) -> list[RubricItem]:
    """Replace a question's items. One whose id is 0 is new."""
    items = store.items()
    if _used(store, question) - {item.id for item in edited}:
        raise UserError("Not saved: an item cannot be removed while an answer has it.")
    new = [RubricItem(item.id or _new_id(store), item.points, item.text) for item in edited]
    store.put("items", items | {question: new})
    store.log(f"The items of {question} went from {_show(items[question])} to {_show(new)}")
    return new


def _show(items: Sequence[RubricItem]) -> str:
    return ", ".join(f'"{item.points:g}: {item.text}"' for item in items) or "none"


def _used(store: Store, question: str) -> set[int]:
    marks = [marks[question] for marks in store.marks().values() if question in marks]
    return {number for mark in marks for number in mark.items}


def _new_id(store: Store) -> int:
    store.put("last item", number := store.setting("last item", int, 0) + 1)
    return number
