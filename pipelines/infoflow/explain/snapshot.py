"""Reads single rows from the files that one publish named.

The published views would open every week of every year. A pair lies in one week, whose files are read directly.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from infoflow.errors import InputError
from infoflow.warehouse.manifest import File, Manifest
from infoflow.warehouse.snapshot import Current, manifest_of
from infoflow.warehouse.store import Warehouse
from infoflow.warehouse.tables import Table

Row = dict[str, Any]


@dataclass(frozen=True)
class Snapshot:
    warehouse: Warehouse
    run_id: str
    manifest: Manifest

    @classmethod
    def current(cls, warehouse: Warehouse) -> "Snapshot":
        if current := Current.read(warehouse):
            return cls.of_run(warehouse, current.run_id)
        raise InputError(f"{warehouse.root} has no finished publish to explain from. `infoflow run DUMPS` makes one.")

    @classmethod
    def of_run(cls, warehouse: Warehouse, run_id: str) -> "Snapshot":
        manifest = manifest_of(warehouse, run_id)
        if manifest is None:
            raise InputError(
                f"No run {run_id} has published in {warehouse.root}. List those that have with: "
                """infoflow query "select run_id, started_at from stage_runs where stage = 'publish'\""""
            )
        return cls(warehouse, run_id, manifest)

    def files(self, table: Table, at: datetime | None) -> list[File]:
        """Those of the week that holds `at`, or all."""
        files = self.manifest.files(table.name)
        if at is None:
            return files
        day = at.astimezone(UTC).date()
        monday = str(day - timedelta(days=day.weekday()))
        return [file for file in files if monday in file.shard]

    def is_kept(self, table: Table, at: datetime | None) -> bool:
        return all((self.warehouse.root / file.path).exists() for file in self.files(table, at))

    def rows(self, table: Table, at: datetime | None, **equal: Any) -> list[Row]:
        """From the files that are still there: an old run's may have been cleaned up."""
        files = [file for file in self.files(table, at) if (self.warehouse.root / file.path).exists()]
        return self.warehouse.scan(table, files).filter(**equal).collect().to_dicts()
