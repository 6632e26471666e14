"""Splits CSV text into records, with the line on which each starts. A damaged record costs only itself."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from infoflow.config.ingest import Limits
from infoflow.ingest.source import MB

UNCLOSED_QUOTE = "a quote is opened and never closed"
ANY_LINE = re.compile("")


class Record(NamedTuple):
    line: int
    cells: list[str]
    problem: str | None = None


def too_long(limits: Limits) -> str:
    return f"a field is over the limit of {limits.csv_field_mb} MB (csv_field_mb in [limits])"


def wrong_width(found: int, wanted: int) -> str:
    cause = ": is a separator or quote out of place?" if found > wanted else ""
    return f"it has {found} fields, and the header has {wanted}{cause}"


def records(text: str, delimiter: str, limits: Limits, row_start: re.Pattern[str] = ANY_LINE) -> Iterator[Record]:
    """Lines count from 1 and end in `\\n`. After damage, reading goes on at the next line that starts like a row."""
    csv.field_size_limit(limits.csv_field_mb * MB)
    lines = io.StringIO(text, newline="\n").readlines()
    start = 0
    while start < len(lines):
        resumed = start
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield Record(start + 1, cells)
                start = resumed + reader.line_num
        except csv.Error as error:
            known = {"field larger": too_long(limits), "unexpected end": UNCLOSED_QUOTE}
            problem = next((words for sign, words in known.items() if sign in str(error)), "a quote is out of place")
            yield Record(start + 1, [], problem)
            start = next((each for each in range(start + 1, len(lines)) if row_start.match(lines[each])), len(lines))
