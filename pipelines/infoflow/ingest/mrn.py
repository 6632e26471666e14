"""Reads Machine Readable News, as archives or as bare items, into the same events as RNA. An item is one line."""

from collections.abc import Iterator
from itertools import chain

import duckdb
import polars as pl

from infoflow.config import Config
from infoflow.errors import InputError
from infoflow.ingest.csv_records import too_long
from infoflow.ingest.rows import reject
from infoflow.ingest.source import MB
from infoflow.resources import stage_sql
from infoflow.warehouse.database import OFFLINE

_OPENING = r'^\s*(\{.*?"Items"\s*:\s*)?\['
_CLOSING = r"\]\s*\}?\s*$"
_ITEM_SIGNS = (b'"altId"', b'"Items"')


def _blocks(chunks: Iterator[bytes], name: str, longest_bytes: int) -> Iterator[list[bytes]]:
    pending = b""
    for chunk in chain(chunks, [b"\n"]):
        *lines, pending = (pending + chunk).split(b"\n")
        if len(pending) > longest_bytes:
            raise InputError(f"{name} has a line of over {longest_bytes // MB} MB. It should have one item on each.")
        if lines:
            yield lines


def read_mrn(chunks: Iterator[bytes], name: str, config: Config) -> Iterator[pl.DataFrame]:
    longest_bytes, lines_before, is_open = config.limits.csv_field_mb * MB, 0, False
    with duckdb.connect(config=OFFLINE) as connection:
        connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")
        for lines in _blocks(chunks, name, longest_bytes + 256 * MB):
            if lines_before == 0 and not any(sign in line for line in lines[:100] for sign in _ITEM_SIGNS):
                raise InputError(f"{name} is not Machine Readable News: its first lines hold no item with an altId.")
            text = pl.Series(lines, dtype=pl.Binary).cast(pl.String, strict=False).str.strip_chars("\ufeff \t\r,")
            items = text.to_frame("item").with_row_index("line", lines_before + 1)
            items, is_open = _without_envelope(items, is_open)
            connection.register("items", items.filter(pl.col("item").ne_missing("")).to_arrow())
            rows = connection.sql(stage_sql("mrn_events")).pl()
            yield reject(rows, pl.col("size_bytes") > longest_bytes, too_long(config.limits))
            lines_before += len(lines)
    if is_open:
        raise InputError(f"{name} ends before its list of items does. It is truncated: fetch it again.")


def _without_envelope(items: pl.DataFrame, is_open: bool) -> tuple[pl.DataFrame, bool]:
    """Takes off the `{..."Items":[` and `]}` around an archive's items, and says whether the list is still open."""
    item = pl.col("item")
    opens = (pl.col("line") == 1) & item.str.contains(_OPENING)
    is_open = is_open or items.select(opens.any()).item()
    items = items.with_columns(item=pl.when(opens).then(item.str.replace(_OPENING, "")).otherwise(item))
    if not is_open:
        return items, False
    # An item may itself end in a list, but never in a list of objects.
    closes = item.str.contains(r"(^|\}\s*)" + _CLOSING) | (item == "}")
    closed = item.str.replace(_CLOSING, "").replace("}", "")
    return items.with_columns(item=pl.when(closes).then(closed).otherwise(item)), not items.select(closes.any()).item()
