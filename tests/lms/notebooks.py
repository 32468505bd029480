"""Notebooks that both the desk's stand-in engine and the real finder can read."""

import json

from tests.classroom.desk import work
from tests.support import code_cell

BLANK = "raise NotImplementedError"


def notebook(score, first=None, second="return joint"):
    code = [
        f"def entropy(p):\n    {first or f'return {score} * p'}",
        f"def mutual_information(joint):\n    {second}",
    ]
    cells = {"cells": [*map(code_cell, code)], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(json.loads(work(score)) | cells)
