"""What every reader gives: frames with `line`, and with `reason` set on each row that cannot be used."""

from collections.abc import Callable, Iterable

import polars as pl

from infoflow.ingest.source import Source
from infoflow.ingest.tables import INPUT_FILES, REJECTS
from infoflow.warehouse.tables import Table

Write = Callable[[Table, pl.DataFrame], None]
IS_USABLE = pl.col("reason").is_null()
SHOWN_CHARACTERS = 60


def reject(rows: pl.DataFrame, when: pl.Expr, reason: str, *shown: str | pl.Expr) -> pl.DataFrame:
    """A row keeps its first reason. Each `{}` in the reason stands for one of the `shown` columns."""
    cells = [(pl.col(each) if isinstance(each, str) else each).cast(pl.String) for each in shown]
    words = pl.format(reason, *(cell.str.slice(0, SHOWN_CHARACTERS).fill_null("") for cell in cells))
    return rows.with_columns(reason=pl.coalesce("reason", pl.when(when).then(words if shown else pl.lit(reason))))


def require(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    for column in columns:
        rows = reject(rows, pl.col(column).is_null(), f"{column} is empty")
    return rows


def write_rows(write: Write, table: Table, rows: pl.DataFrame) -> None:
    write(REJECTS, rows.filter(~IS_USABLE))
    write(table, rows.filter(IS_USABLE))


def input_files(sources: Iterable[tuple[Source, int]], kind: str, year: str | None) -> pl.DataFrame:
    """Of sources that have been read to their end, each with its count of rows."""
    rows = [
        (source.name, kind, year and int(year), source.digest.hexdigest(), source.size_bytes, rows_read)
        for source, rows_read in sources
    ]
    return pl.DataFrame(rows, schema=INPUT_FILES.columns, orient="row")
