"""Cuts a text wherever its highlighting changes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from infoflow.explain.explanation import Segment


@dataclass(frozen=True)
class Mark:
    part: str
    start: int
    end: int
    kind: Literal["passage", "figure", "role", "claim"]
    value: Any = None


def cut(text: str, marks: Iterable[Mark]) -> list[Segment]:
    """Marks may overlap and nest."""
    opening, closing = defaultdict(set), defaultdict(set)
    for mark in marks:
        if mark.start < (end := min(mark.end, len(text))):
            opening[mark.start].add(mark)
            closing[end].add(mark)
    segments = []
    covering: set[Mark] = set()
    for start, end in pairwise(sorted({0, len(text), *opening, *closing})):
        covering = (covering - closing[start]) | opening[start]
        segments.append(_segment(text[start:end], covering))
    return segments


def _segment(text: str, marks: set[Mark]) -> Segment:
    def values(kind: str) -> tuple[Any, ...]:
        return tuple(sorted({mark.value for mark in marks if mark.kind == kind}))

    return Segment(text, values("passage"), values("figure"), next(iter(values("role")), None), bool(values("claim")))
