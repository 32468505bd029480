"""What an assignment asks for, as stored in `tests/assignment.json`."""

import json
import re
from dataclasses import asdict, dataclass

FORMAT = 1
FILE_NAME = "assignment.json"


@dataclass(frozen=True)
class WrittenQuestion:
    number: int
    points: float
    prompt: str

    @property
    def name(self) -> str:
        """Its column in grades.csv and marks.csv."""
        return f"written_{self.number}"


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    points: dict[str, float]  # by graded blank, in lesson order
    written: list[WrittenQuestion]
    headings: list[str]
    course: dict[str, list[str]]  # every lesson's blanks, to recognise the wrong notebook
    due: str = ""  # from course.toml, with its time zone

    @property
    def blank_definition(self) -> re.Pattern[bytes]:
        """Finds the `def` of any lesson's blank in a file that has not been parsed."""
        names = [*self.points, *(name for blanks in self.course.values() for name in blanks)]
        return re.compile(rf"def\s+({'|'.join(names)})\b".encode())

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Assignment":
        fields = json.loads(text)
        if (found := fields.pop("format")) != FORMAT:
            raise ValueError(f"it has format {found}, and this version reads format {FORMAT}")
        fields["written"] = [WrittenQuestion(**question) for question in fields["written"]]
        return cls(**fields)
