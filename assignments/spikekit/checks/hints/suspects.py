"""Chooses one hint from the invariants that an answer breaks."""

from spikekit.checks.hints import slips
from spikekit.checks.results import Broken


class Suspected(Broken):
    """A wrong number that some known faults would give, perhaps only by chance.

    `suspects` holds the hint of each, likeliest first. `hint` is for when the cases share none.
    """

    def __init__(self, hint: str, detail: str, suspects: list[str]) -> None:
        super().__init__(hint, detail)
        self.suspects = suspects


def agreed_hint(broken: list[Broken]) -> str:
    """The first hint that names a fault, with a suspect only if every case allows it."""
    lists = [each.suspects for each in broken if isinstance(each, Suspected)]
    agreed = next((s for s in lists[0] if all(s in other for other in lists)), "") if lists else ""
    hints = (agreed if isinstance(each, Suspected) else each.hint for each in broken)
    return next((hint for hint in hints if hint and hint not in slips.VAGUE), "")
