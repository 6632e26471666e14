"""The one reader of the tables that people save: listings, labels, universe and prices."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from infoflow.errors import InputError
from infoflow.ingest.dumps import DumpFile
from infoflow.ingest.tables import REJECTS
from infoflow.warehouse.tasks import Job


def read_table(file: DumpFile, required: Sequence[str], optional: Sequence[str] = ()) -> pl.DataFrame:
    """Every cell as text, or null if empty, with `file` and `line` as `origin_file` and `origin_line`."""
    with Path(file.location).open(encoding="utf-8-sig", newline="") as text:
        reader = csv.DictReader(text)
        if missing := [name for name in required if name not in (reader.fieldnames or ())]:
            raise InputError(f"{file.name} lacks the columns {missing}. It has {reader.fieldnames}.")
        names = [*required, *optional]
        rows = [[reader.line_num, *((row.get(name) or "").strip() or None for name in names)] for row in reader]
    schema = {"origin_line": pl.Int64} | dict.fromkeys(names, pl.String)
    return pl.DataFrame(rows, schema=schema, orient="row").with_columns(origin_file=pl.lit(file.name))


def without_rejects(job: Job, rows: pl.DataFrame, problems: Mapping[str, pl.Expr]) -> pl.DataFrame:
    """Writes the rows that have a problem to `rejects`, and returns the rest."""
    reason = pl.coalesce(pl.when(found).then(pl.lit(words)) for words, found in problems.items())
    rows = rows.with_columns(reason=reason, file="origin_file", line="origin_line")
    job.write(REJECTS, rows.filter(pl.col("reason").is_not_null()))
    return rows.filter(pl.col("reason").is_null())


def flag(column: str) -> pl.Expr:
    return pl.col(column).replace_strict({"1": True, "0": False}, default=None, return_dtype=pl.Boolean)


def instant(column: str, zone: str) -> pl.Expr:
    with_offset = pl.col(column).str.to_datetime("%+", strict=False, time_unit="us", time_zone="UTC")
    local = pl.col(column).str.replace("T", " ").str.to_datetime("%Y-%m-%d %H:%M:%S", strict=False, time_unit="us")
    local = local.dt.replace_time_zone(zone, ambiguous="null", non_existent="null").dt.convert_time_zone("UTC")
    return pl.coalesce(with_offset, local)
