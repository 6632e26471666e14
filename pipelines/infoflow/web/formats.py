"""The templates' filters. Times are shown in the exchange's zone."""

import re
from dataclasses import replace
from datetime import date, datetime
from itertools import accumulate

from infoflow.explain.explanation import Segment
from infoflow.web.site import zone

ABSENT = "–"
# The end of a long line that stops in mid-sentence. A table's row, which ends in a number, keeps its line.
_WRAP = re.compile(r"\n(?<=[^\n]{50}\n)(?:(?=[a-z])|(?<=[A-Za-z,]\n)(?=\S))")


def number(count: float | None) -> str:
    return ABSENT if count is None else f"{count:,.0f}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{number(count)} {one if count == 1 else many or one + 's'}"


def percent(share: float | None, digits: int = 1) -> str:
    return ABSENT if share is None else f"{share:.{digits}%}"


def decimal(number: float | None, digits: int = 2) -> str:
    return ABSENT if number is None else f"{number:.{digits}f}"


def local(instant: datetime | str) -> datetime:
    return (datetime.fromisoformat(instant) if isinstance(instant, str) else instant).astimezone(zone())


def day(when: date | None) -> str:
    if when is None:
        return ABSENT
    when = local(when) if isinstance(when, datetime) else when
    return f"{when.day} {when:%b %Y}"


def moment(instant: datetime | str | None, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return ABSENT if instant is None else local(instant).strftime(pattern)


def span(seconds: float | None) -> str:
    if seconds is None:
        return ABSENT
    minutes, seconds = divmod(round(abs(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = [(days, "d"), (hours, "h"), (minutes, "min"), (seconds, "s")]
    largest = next((place for place, (amount, _) in enumerate(parts) if amount), None)
    if largest is None:
        return "0 s"
    return " ".join(f"{amount} {unit}" for amount, unit in parts[largest : largest + 2] if amount)


def lag(seconds: float | None) -> str:
    return ABSENT if seconds is None else ("−" if seconds < 0 else "+") + span(seconds)


def unwrapped(text: str) -> str:
    """PDFs and the wire break lines at their own width, not the pane's. The length stays the same."""
    return _WRAP.sub(" ", text)


def unwrapped_segments(segments: list[Segment]) -> list[Segment]:
    text = unwrapped("".join(each.text for each in segments))
    ends = accumulate(len(each.text) for each in segments)
    return [replace(each, text=text[end - len(each.text) : end]) for each, end in zip(segments, ends, strict=True)]


FILTERS = {
    each.__name__: each for each in (unwrapped_segments, number, counted, percent, decimal, day, moment, span, lag)
}
