"""Something a run has to tell the TA, in the terminal and in the report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    topic: str  # notices are grouped under this heading
    subject: str = ""  # a student or a file
    detail: str = ""
    urgent: bool = True  # whether a person has to act
    listed: bool = True  # False if the terminal should only count it
