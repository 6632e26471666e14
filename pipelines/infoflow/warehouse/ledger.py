"""The record of runs, gate results and waivers. Rows are added and never changed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from typing import Any

import polars as pl

from infoflow.warehouse.store import Warehouse

SCHEMA = """
create table if not exists runs (run_id text primary key, started_at text, version text, dumps text, settings text);
create table if not exists stage_runs (run_id text, stage text, started_at text, seconds real, tasks integer);
create table if not exists validations (
    validation_id integer primary key, run_id text, gate text, partition text, input_key text, judged_at text,
    passed integer, report text
);
create table if not exists gate_results (
    validation_id integer, expectation text, description text, severity text, threshold text, observed text,
    outcome text, failing_rows text, advice text, waivable integer
);
create table if not exists waivers (
    gate text, partition text, expectation text, input_key text, waived_by text, reason text, waived_at text
);
create table if not exists held_files (validation_id integer, path text);
create index if not exists validations_by_partition on validations (gate, partition, passed);
create index if not exists results_by_validation on gate_results (validation_id);
"""
TABLES = ("runs", "stage_runs", "validations", "gate_results", "waivers")


def now() -> str:
    return datetime.now(UTC).isoformat()


@contextmanager
def transaction(warehouse: Warehouse, name: str, schema: str) -> Iterator[sqlite3.Connection]:
    """One of the warehouse's SQLite files. What the block wrote is on disk when it ends."""
    with warehouse.lock(name), closing(sqlite3.connect(warehouse.root / f"{name}.sqlite")) as connection:
        connection.row_factory = sqlite3.Row
        connection.executescript(schema)
        with connection:
            yield connection


def insert(connection: sqlite3.Connection, table: str, **row: Any) -> int:
    statement = f"insert into {table} ({', '.join(row)}) values ({', '.join('?' * len(row))})"
    return connection.execute(statement, list(row.values())).lastrowid or 0


class Ledger:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse

    @contextmanager
    def open(self) -> Iterator[sqlite3.Connection]:
        with transaction(self.warehouse, "ledger", SCHEMA) as connection:
            yield connection

    def add(self, table: str, **row: Any) -> None:
        with self.open() as connection:
            insert(connection, table, **row)

    def rows(self, query: str, *parameters: Any) -> list[dict[str, Any]]:
        if not self.warehouse.root.exists():
            return []
        with self.open() as connection:
            return [dict(row) for row in connection.execute(query, parameters)]

    def frame(self, table: str) -> pl.DataFrame:
        """Without the validations' full reports, which would slow every publish as they pile up."""
        kinds = {"text": pl.String, "integer": pl.Int64, "real": pl.Float64}
        with self.open() as connection:
            columns = connection.execute("select name, type from pragma_table_info(?) where name != 'report'", [table])
            schema = {name: kinds[kind.lower()] for name, kind in columns}
            rows = [tuple(row) for row in connection.execute(f"select {', '.join(schema)} from {table}")]
        return pl.DataFrame(rows, schema=schema, orient="row")

    def revision(self) -> list[int | None]:
        with self.open() as connection:
            return [connection.execute(f"select max(rowid) from {table}").fetchone()[0] for table in TABLES]
