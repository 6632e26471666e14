"""Reads an RNA file block by block, so that memory does not grow with the file.

Polars parses a block on every core, but passes over damage in silence. So it is given only a block that a pattern has
shown to be regular CSV; any other is read record by record.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

import polars as pl

from infoflow.config import Config
from infoflow.config.ingest import Limits
from infoflow.errors import InputError
from infoflow.ingest import times
from infoflow.ingest.csv_records import ANY_LINE, UNCLOSED_QUOTE, records, too_long, wrong_width
from infoflow.ingest.rows import reject
from infoflow.ingest.source import MB

# Each field's column, and its name in the 2003 export.
_REQUIRED = {
    "date": ("DATE", "MSG_DATE"),
    "time": ("TIME", "MSG_TIME"),
    "story_id": ("UNIQUE_STORY_INDEX",),
    "event_type": ("EVENT_TYPE",),
    "headline": ("HEADLINE_ALERT_TEXT",),
    "take": ("TAKE_TEXT",),
    "rics": ("RELATED_RICS",),
    "language": ("LANGUAGE",),
}
_OPTIONAL = {"pnac": ("PNAC",), "products": ("PRODUCTS",), "topics": ("TOPICS",), "provider": ("ATTRIBUTION",)}
EVENT_TYPES = ("ALERT", "HEADLINE", "STORY_TAKE_OVERWRITE", "STORY_TAKE_APPEND", "DELETE")
_FIELD = r'(?:"(?:[^"]|"")*"|(?:[^",\r\n ][^",\r\n]*)?)'
_DATE_AND_TIME = r'"?[\d/.-]{6,10}"?,"?\d{1,2}:\d\d'
_LONGEST_SEARCH = 256 * MB  # for the end of a row, beyond the limit on a field


class _Layout:
    def __init__(self, header: bytes, name: str, limits: Limits) -> None:
        cells = next(records(header.decode("utf-8-sig", errors="replace"), ",", limits), (0, [], None))[1]
        names = [cell.strip().upper() for cell in cells]
        self.width = len(names)
        self.places = {
            field: names.index(column)
            for field, columns in (_REQUIRED | _OPTIONAL).items()
            for column in columns
            if column in names
        }
        if missing := [columns[0] for field, columns in _REQUIRED.items() if field not in self.places]:
            found = ", ".join(repr(each[:40]) for each in names[:30]) or "none"
            raise InputError(
                f"{name} is not an RNA file (CSV with commas, in UTF-8): it lacks the column {', '.join(missing)}. "
                f"Columns found: {found}."
            )
        starts_with_time = (self.places["date"], self.places["time"]) == (0, 1)
        self.row_start = re.compile(_DATE_AND_TIME) if starts_with_time else ANY_LINE
        before, after = self.places["event_type"], self.width - self.places["event_type"] - 1
        whole_row = f"{_FIELD}(?:,{_FIELD}){{{self.width - 1}}}"
        short_delete = f'(?:{_FIELD},){{{before}}}(?:DELETE|"DELETE")(?:,{_FIELD}){{0,{after}}}'
        self.regular = rf"\A(?:(?:{whole_row}|{short_delete})\n)*\z"

    def last_row_start(self, data: bytes, after: int) -> int:
        """0 if there is none."""
        end = len(data)
        while (end := data.rfind(b"\n", after, end)) >= 0:
            if self.row_start.match(data[end + 1 : end + 32].decode("latin-1")):
                return end + 1
        return 0


def _parse_regular(block: bytes, layout: _Layout) -> pl.DataFrame | None:
    if not pl.Series([block]).cast(pl.String, strict=False).str.contains(layout.regular)[0]:
        return None
    header = ",".join(map(str, range(layout.width))).encode() + b"\n"
    cells = pl.read_csv(header + block, infer_schema=False)
    line_ends = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)).cast(pl.Int64) + 1
    return cells.select(
        *(pl.nth(place).alias(field) for field, place in layout.places.items()),
        line=line_ends.cum_sum() - line_ends + 1,
        reason=pl.lit(None, pl.String),
        longest=pl.max_horizontal(pl.all().str.len_bytes()),
    )


def _parse_any(block: bytes, layout: _Layout, limits: Limits) -> pl.DataFrame:
    text, kind = block.decode(errors="surrogateescape"), layout.places["event_type"]
    undecoded = re.compile("[\udc80-\udcff]")
    is_utf8 = text.isascii() or not undecoded.search(text)
    rows = []
    for line, cells, problem in records(text, ",", limits, layout.row_start):
        if not problem and not any(map(str.strip, cells)):
            continue
        is_short_delete = kind < len(cells) < layout.width and cells[kind].upper() == "DELETE"
        if not problem and (any(cells[layout.width :]) or (len(cells) < layout.width and not is_short_delete)):
            problem = wrong_width(len(cells), layout.width)
        if not is_utf8 and any(map(undecoded.search, cells)):
            problem, cells = "it holds bytes that are not UTF-8", []
        cells += [""] * (layout.width - len(cells))
        rows.append([*(cells[place] for place in layout.places.values()), line, problem, 0])
    schema = dict.fromkeys(layout.places, pl.String) | {"line": pl.Int64, "reason": pl.String, "longest": pl.UInt32}
    return pl.DataFrame(rows, schema=schema, orient="row")


def _parsed_blocks(chunks: Iterator[bytes], name: str, limits: Limits) -> Iterator[pl.DataFrame]:
    first = next(chunks, b"")
    while b"\n" not in first and len(first) < MB and (more := next(chunks, b"")):
        first += more
    header, _, first = first.partition(b"\n")
    layout = _Layout(header[:MB], name, limits)
    pending, lines_before = b"", 1
    for chunk, following in pairwise(chain([first], chunks, [b""])):
        if not following:
            block, pending = (pending + chunk).removesuffix(b"\n") + b"\n", b""
        else:
            searched, pending = max(0, len(pending) - 32), pending + chunk
            cut = layout.last_row_start(pending, searched)
            block, pending = pending[:cut], pending[cut:]
        if len(pending) > limits.csv_field_mb * MB + _LONGEST_SEARCH:
            raise InputError(f"{name}, line {lines_before + 1}: {too_long(limits)}, or the rows have no date and time.")
        if not block:
            continue
        block = block.replace(b"\r\n", b"\n") if b"\r" in block else block
        rows = _parse_regular(block, layout)
        rows = _parse_any(block, layout, limits) if rows is None else rows
        unclosed = rows.filter(pl.col("reason") == UNCLOSED_QUOTE)["line"]
        if following and len(unclosed):  # the cut fell within a text, at a line that only looks like a row
            rest = block.split(b"\n", unclosed[0] - 1)[-1]
            block, pending = block[: len(block) - len(rest)], rest + pending
            rows = rows.filter(pl.col("line") < unclosed[0])
        yield rows.with_columns(pl.col("line") + lines_before)
        lines_before += block.count(b"\n")


def read_rna(chunks: Iterator[bytes], name: str, config: Config) -> Iterator[pl.DataFrame]:
    limits = config.limits
    for rows in _parsed_blocks(chunks, name, limits):
        rows = rows.with_columns(pl.lit(None, pl.String).alias(each) for each in _OPTIONAL if each not in rows.columns)
        rows = rows.with_columns(
            pl.col("date", "time", "story_id", "headline", *_OPTIONAL).str.strip_chars().replace("", None),
            pl.col("event_type", "language").str.strip_chars().str.to_uppercase().replace("", None),
            pl.col("take", "rics").replace("", None),
        ).with_columns(event_at=pl.concat_str("date", "time", separator=" ", ignore_nulls=True))
        rows = reject(rows, pl.col("longest") > limits.csv_field_mb * MB, too_long(limits))
        rows = reject(rows, pl.col("story_id").is_null(), "UNIQUE_STORY_INDEX is empty")
        is_known = pl.col("event_type").is_in(EVENT_TYPES).fill_null(False)
        rows = reject(rows, ~is_known, f"EVENT_TYPE '{{}}' is none of {', '.join(EVENT_TYPES)}", "event_type")
        rows = times.parse_days(rows, "date", name, day_first=True, shown="event_at").with_columns(
            _local=pl.col("date").dt.combine(pl.col("time").str.to_time("%H:%M:%S%.f", strict=False, cache=False)),
            _offset=pl.lit(None, pl.Duration("us")),
        )
        reason = "'{}' cannot be read as a date and time, such as 2013-06-01 00:00:00.704"
        rows = reject(rows, pl.col("_local").is_null(), reason, "event_at")
        rows = times.in_utc(rows, "event_at", config.exchange.news_zone)
        yield rows.with_columns(sets_title=pl.col("event_type") == "HEADLINE")
