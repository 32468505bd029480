"""How each LMS names the files in its bulk download."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from os.path import commonprefix

import yaml
from msgspec import Struct

from autograder.classroom.intake.files import READ_ERRORS, File, Folder
from autograder.classroom.times import parse_time
from autograder.errors import UserError

GRADESCOPE_METADATA = "submission_metadata.yml"

CANVAS = re.compile(
    r"(?:(?:LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^\sA-Z.-]*?)_(?:LATE_|late_)?(?P<user>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<entry>text\.html|link\.html))",
    re.DOTALL,
)
DATE_IN_NAME = re.compile(r"_20\d\d_(1[0-2]|[1-9])_[0-3]?\d(?!\d)")
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
BRIGHTSPACE = re.compile(
    r"(?P<head>(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>(?:(?! - ).)*20\d\d(?:(?! - ).)*))"
    r"(?: - (?P<file>.+))?"
)


class Sender(Struct, frozen=True):
    """Who handed in an attempt and when, as far as the download says."""

    lms: str  # "" for plain files
    id: str  # unique within the LMS
    name: str
    aliases: tuple[str, ...] = ()  # a login, an email address or a student number
    time: datetime | None = None  # with no zone, it is the LMS's local time
    late: bool | None = None  # Canvas's flag
    order: float = 0  # larger for a later attempt; 0 if unknown
    feedback_name: str = ""  # what the LMS's bulk feedback upload looks for


@dataclass(frozen=True)
class Part:
    """An entry of a download, as part of one attempt."""

    entry: str
    sender: Sender
    attempt: str  # equal for the parts of one attempt
    name: str | None  # the student's own name for it; None for the LMS's receipt


@lru_cache(maxsize=1)  # Gradescope's metadata can run to megabytes
def recognise(folder: Folder) -> list[Part]:
    """The entries of `folder` that an LMS named."""
    parts: list[Part] = []
    for reader in (_gradescope, _moodle, _blackboard, _brightspace, _canvas):
        taken = {part.entry for part in parts}
        parts += [part for part in reader(folder) if part.entry not in taken]
    return parts


def _canvas(folder: Folder) -> Iterator[Part]:
    matches = [
        match
        for name, entry in folder.entries.items()
        if isinstance(entry, File)
        and (match := CANVAS.fullmatch(name))
        and not DATE_IN_NAME.match(name, max(match.end("name"), 0), match.endpos)
    ]
    # Plain names such as ana_3_1_final.py fit the pattern too, but their numbers are not ids.
    names = defaultdict(set)
    for match in matches:
        names[match["user"]].add(match["name"])
    files = Counter(key[:2] for key in {m.group("user", "attachment", "file") for m in matches})
    # So do names such as hw_3_<student number>_final.ipynb, which would all be user 3.
    notebooks = sum(match.string.endswith((".ipynb", ".zip")) for match in matches)
    if len(names) == 1 and (sole := matches[0]["user"]) and notebooks > (3 if sole[2:] else 1):
        return
    for match in matches:
        user, attachment = match["user"], match["attachment"]
        if user and (len(names[user]) > 1 or files[user, attachment] > 1):
            continue
        name = match["file"] or match["entry"]
        head = match.string.removesuffix(name)
        late = "_late_" in f"_{head[max(match.end('name'), 0) :].lower()}"
        identity = user or match["anonymous"]
        sender = Sender(
            "Canvas",
            identity,
            match["name"] or identity,
            late=late,
            order=float(attachment or 0),
            feedback_name=f"{head}feedback.html",
        )
        # Canvas numbers a file name that it has seen before, which would break `import helper`.
        yield Part(match.string, sender, str(late), re.sub(r"-\d+(\.\w+)$", r"\1", name))


def _moodle(folder: Folder) -> Iterator[Part]:
    for match in filter(None, map(MOODLE.fullmatch, folder.entries)):
        name, number = match["name"], match["id"]
        back = f"{name.replace('_', ' ')}_{number}_assignsubmission_file_/feedback.html"
        sender = Sender("Moodle", number, name or number, feedback_name=back)
        yield Part(match.string, sender, "", match["file"] or "")


def _blackboard(folder: Folder) -> Iterator[Part]:
    matches = list(filter(None, map(BLACKBOARD.fullmatch, folder.entries)))
    # Both the title and the login may hold underscores. The receipt settles where they divide.
    title = "".join(commonprefix([match["head"] for match in matches]).rpartition("_")[:2])
    people: dict[str, tuple[str, ...]] = {}
    for match in matches:
        receipt = folder.entries[match.string]
        if not match["file"] and isinstance(receipt, File) and receipt.size < 1e6:
            with suppress(*READ_ERRORS):
                line = re.match(r".*?: *(.*) \((.+)\)", receipt.read().decode(errors="replace"))
                if line and match["head"].endswith(f"_{line[2]}"):
                    people[match["head"]] = (line[2], line[1])
    for match in matches:
        login, *full_name = people.get(match["head"], (match["head"].removeprefix(title),))
        time = _time("{}-{}-{} {}:{}:{}".format(*match["time"].split("-")))
        sender = Sender(
            "Blackboard", match["head"], login, (login, *full_name), time, order=_order(time)
        )
        yield Part(match.string, sender, match["time"], match["file"])


def _brightspace(folder: Folder) -> Iterator[Part]:
    for match in filter(None, map(BRIGHTSPACE.fullmatch, folder.entries)):
        time = _time(re.sub(r"(?i)\b(\d\d?)_?(\d\d)(\s*[AP]M)?$", r"\1:\2\3", match["time"]))
        back = match["head"] + (" - " if match["file"] else "/") + "feedback.html"
        sender = Sender(
            "Brightspace", match["id"], match["name"], (), time, None, _order(time), back
        )
        yield Part(match.string, sender, match["time"], match["file"] or "")


def _gradescope(folder: Folder) -> Iterator[Part]:
    metadata = folder.entries.get(GRADESCOPE_METADATA)
    if not isinstance(metadata, File):
        return
    try:
        # The base loader builds only strings, so a student number keeps its leading zeros.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        for entry, fields in yaml.load(metadata.read(), loader).items():
            if entry not in folder.entries:
                continue
            time = _time(fields.get(":created_at", ""))
            own_name = entry if isinstance(folder.entries[entry], File) else ""
            for person in fields.get(":submitters") or []:
                aliases = tuple(filter(None, [person.get(":email"), person.get(":sid")]))
                identity = aliases[0] if aliases else entry
                name = person.get(":name") or identity
                sender = Sender("Gradescope", identity, name, aliases, time, order=_order(time))
                yield Part(entry, sender, entry, own_name)
    except (yaml.YAMLError, AttributeError, *READ_ERRORS):
        raise UserError(f"{metadata.where} is damaged; export the submissions again.") from None


def _time(text: str) -> datetime | None:
    try:
        return parse_time(text)
    except ValueError:
        return None


def _order(time: datetime | None) -> float:
    return (time - datetime(1900, 1, 1, tzinfo=time.tzinfo and UTC)).total_seconds() if time else 0
