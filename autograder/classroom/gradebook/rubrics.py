"""Rubric items: read from the instructor's bullets, and then the TAs' to edit."""

import re
import zipfile
from collections.abc import Mapping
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
        old, new = items.get(question.name, []), []
        for points, words in BULLET.findall(text):
            words = " ".join(words.split())
            same = next((item for item in old if item.text == words), None)
            new.append(RubricItem(same.id if same else _new_id(store), float(points), words))
            old = [item for item in old if item is not same]
        used = _used(store, question.name)
        items[question.name] = new + [item for item in old if item.id in used]
    store.put("items", items)


def edit_item(store: Store, question: str, item: RubricItem) -> None:
    """Change an item, add one whose id is 0, or remove one whose text is empty."""
    with store.transaction():
        items = store.items()
        by_id = {each.id: each for each in items.get(question, [])}
        old = by_id.get(item.id)
        if item.text:
            number = item.id or _new_id(store)
            by_id[number] = RubricItem(number, item.points, item.text)
        elif item.id in _used(store, question):
            raise UserError("Some answers have this item, so it cannot be removed.")
        else:
            by_id.pop(item.id, None)
        store.put("items", items | {question: list(by_id.values())})
        store.log(f"A rubric item of {question} went from {_show(old)} to {_show(item)}.")


def _show(item: RubricItem | None) -> str:
    return f'"{item.points:g}: {item.text}"' if item and item.text else "nothing"


def _used(store: Store, question: str) -> set[int]:
    marks = [marks[question] for marks in store.marks().values() if question in marks]
    return {number for mark in marks for number in mark.items}


def _new_id(store: Store) -> int:
    store.put("last item", number := store.setting("last item", int, 0) + 1)
    return number
