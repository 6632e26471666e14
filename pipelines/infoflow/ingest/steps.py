"""What merging and folding share."""

import duckdb

from infoflow.ingest.tables import RENAMES, UNIVERSE
from infoflow.resources import stage_sql
from infoflow.warehouse.manifest import File, Manifest
from infoflow.warehouse.tables import Table


def ticker_reads(manifest: Manifest) -> dict[Table, list[File]]:
    """The tables that `kept_tickers.sql` reads."""
    return {table: manifest.files(table.name) for table in (UNIVERSE, RENAMES)}


def create(connection: duckdb.DuckDBPyConnection, *steps: str) -> None:
    """Makes a table of each query in `sql/stages/`, under its name, for the next to read."""
    for step in steps:
        connection.execute(f"create table {step} as {stage_sql(step)}")
