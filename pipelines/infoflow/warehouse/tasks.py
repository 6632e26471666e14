"""A task is one shard of one stage's work. It can read only what its key covers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from infoflow.warehouse.database import connect, parquet_source
from infoflow.warehouse.manifest import File
from infoflow.warehouse.store import Warehouse
from infoflow.warehouse.tables import Table

WHOLE = "all"  # the partition of a stage that has no years


@dataclass(frozen=True)
class Task:
    partition: str
    name: str
    build: Callable[["Job"], None]
    reads: Mapping[Table, Sequence[File]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Job:
    """A task being built."""

    task: Task
    warehouse: Warehouse
    files: list[File] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)

    def scan(self, table: Table) -> pl.LazyFrame:
        return self.warehouse.scan(table, self.task.reads[table])

    def read(self, table: Table) -> pl.DataFrame:
        return self.scan(table).collect()

    def connect(self) -> duckdb.DuckDBPyConnection:
        """With a view of each table that the task reads, and a variable for each of its plain settings."""
        plain = {name: value for name, value in self.task.settings.items() if isinstance(value, str | int | float)}
        connection = connect(self.warehouse, plain)
        for table, files in self.task.reads.items():
            connection.execute(f"create view {table.name} as from {parquet_source(self.warehouse.paths(table, files))}")
        return connection

    def write(self, table: Table, frame: pl.DataFrame, shard: str | None = None) -> None:
        """Give the rows in a fixed order: an unchanged file spares every later stage its work."""
        if frame.is_empty():
            return
        with self.warehouse.scratch() as path:
            table.conform(frame).rechunk().write_parquet(path, compression_level=1, row_group_size=32_768)
            self.adopt(table, path, len(frame), shard)

    def adopt(self, table: Table, finished: Path, rows: int, shard: str | None = None) -> None:
        """Takes over a Parquet file that another writer made at a scratch path."""
        self.files.append(self.warehouse.store(finished, table, self.task.partition, shard or self.task.name, rows))
