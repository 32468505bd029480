"""Dates and times as people and LMSs write them."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

NAMED_ZONE = re.compile(r"[\s\[(]+([A-Za-z]+(?:/[A-Za-z][\w+-]*)+)[\])]?$")
OFFSET = re.compile(
    r"(?i)(:\d\d(?:\.\d+)?(?:\s*[ap]m)?|\d\s*[ap]m|\d(?= UTC| GMT))\s*"
    r"(?:(?:UTC|GMT)?\s*([+-])(\d\d?):?(\d\d)?|UTC|GMT|Z)$"
)
EXAMPLE = "2027-03-05 23:59"


def parse_time(text: str) -> datetime:
    """The last second that `text` covers: a day ends at 23:59:59, and so does 23:59.

    Raises ValueError, worded to follow the quoted text, rather than guess.
    """
    from dateutil import parser

    text, zone = _split_zone(" ".join(text.split()))
    if re.match(r"\d{4}", text):
        orders = [False]
    elif re.match(r"\d\d?\.\d\d?\.", text):
        orders = [True]
    else:
        orders = [False, True]
    # What the text leaves out comes from the default, so two defaults show what is missing.
    defaults = [datetime(2000, 1, 1, 23, 59, 59), datetime(2004, 3, 2, 23, 59, 59)]
    text = re.sub(r"(?i)(?<![:.\d])(\d\d?)\s*([ap]m)\b", r"\1:00 \2", text)
    try:
        readings = [
            {parser.parse(text, default=day, dayfirst=first, tzinfos=_refuse) for day in defaults}
            for first in orders
        ]
    except (parser.ParserError, OverflowError):
        raise ValueError(f"is not a date and time like {EXAMPLE}") from None
    if len(readings[0]) > 1:
        raise ValueError(f"lacks the day, month or year; write it like {EXAMPLE}")
    if readings[0] != readings[-1]:
        raise ValueError(f"could be day/month or month/day; write it like {EXAMPLE}")
    return readings[0].pop().replace(tzinfo=zone, microsecond=0)


def time_or_none(text: str) -> datetime | None:
    try:
        return parse_time(text) if re.search(r"\d", text) else None
    except ValueError:
        return None


def seconds(time: datetime | None) -> float:
    """A number that puts one LMS's times in order; 0 for none."""
    return (time - datetime(1900, 1, 1, tzinfo=time.tzinfo and UTC)).total_seconds() if time else 0


def _split_zone(text: str) -> tuple[str, tzinfo | None]:
    if match := NAMED_ZONE.search(text):
        for name in available_timezones():
            if name.lower() == match[1].lower():
                return text[: match.start()], ZoneInfo(name)
        raise ValueError("has an unknown time zone; write one like America/New_York")
    if match := OFFSET.search(text):  # dateutil would read UTC+2 as two hours behind
        offset = timedelta(hours=int(match[3] or 0), minutes=int(match[4] or 0))
        zone = timezone(-offset if match[2] == "-" else offset) if offset else UTC
        return text[: match.end(1)], zone
    return text, None


def _refuse(name: str | None, offset: int | None) -> None:
    if name or offset:
        raise ValueError("has an unclear time zone; write one like America/New_York or +01:00")
