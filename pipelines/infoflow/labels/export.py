"""The standing judgements in the format that `labels/` of a folder of dumps takes."""

import duckdb
import polars as pl

from infoflow.labels.log import FLAGS, KEY, LabelLog
from infoflow.warehouse.database import OFFLINE


def exported(log: LabelLog) -> duckdb.DuckDBPyRelation:
    """Straight from the log, so that it holds labels that no run has seen yet."""
    rows = log.current().select(
        *KEY,
        *(pl.col(flag).cast(pl.Int8).alias(flag.removeprefix("is_")) for flag in FLAGS),
        pl.col("judged_at").dt.to_string("%Y-%m-%dT%H:%M:%S%.6f%:z"),
        "screen",
        "purpose",
    )
    return duckdb.connect(config=OFFLINE).from_arrow(rows.to_arrow())
