"""Published tables that only grow. Each publish appends the rows for what it adds, so the past costs it nothing."""

from collections.abc import Sequence
from typing import Self

import duckdb
from pydantic import BaseModel

from infoflow.warehouse.database import literal, parquet_source
from infoflow.warehouse.manifest import File
from infoflow.warehouse.store import Warehouse, move_into_place, sha256_of

INDEX = "history/index.json"
SMALL_PART_BYTES = 2_000_000  # a smaller last part is written again with the new rows, so that parts stay few


class History(BaseModel):
    parts: list[str] = []  # the paths of its Parquet files, oldest first
    last_seen: list[str] = []  # the paths of the files that its stage's table had at the last publish
    ever_seen: list[str] = []  # and at any publish; cleanup keeps them

    def added(self, files: Sequence[File]) -> list[File]:
        seen = set(self.last_seen)
        return [file for file in files if file.path not in seen]

    def present(self, warehouse: Warehouse) -> list[str]:
        """A lost part cannot be rebuilt. It must not stop publishing; `infoflow audit verify` names it."""
        return [str(warehouse.root / part) for part in self.parts if (warehouse.root / part).exists()]

    def append(self, warehouse: Warehouse, connection: duckdb.DuckDBPyConnection, query: str) -> None:
        last = warehouse.root / self.parts[-1] if self.parts else None
        if last and last.exists() and last.stat().st_size < SMALL_PART_BYTES:
            query = f"from {parquet_source([str(last)])} union all by name ({query})"
            warehouse.renew([self.parts.pop()])
        with warehouse.scratch() as path:
            connection.execute(f"copy ({query}) to {literal(str(path))} (format parquet, compression zstd)")
            self.parts.append(f"history/{sha256_of(path)}.parquet")
            move_into_place(path, warehouse.root / self.parts[-1])

    def see(self, files: Sequence[File]) -> None:
        self.last_seen = [file.path for file in files]
        self.ever_seen = sorted({*self.ever_seen, *self.last_seen})


class Histories(BaseModel):
    """Changed only under the lock of publishing."""

    tables: dict[str, History] = {}

    @classmethod
    def read(cls, warehouse: Warehouse) -> Self:
        path = warehouse.root / INDEX
        return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()

    def write(self, warehouse: Warehouse) -> None:
        warehouse.write_text(warehouse.root / INDEX, self.model_dump_json())

    def paths(self) -> set[str]:
        return {INDEX} | {path for history in self.tables.values() for path in (*history.parts, *history.ever_seen)}
