"""A warehouse's folder: content-addressed files, receipts of finished tasks, and the manifest."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl
from filelock import FileLock

from infoflow.errors import InputError
from infoflow.warehouse.manifest import FORMAT_VERSION, File, Manifest, Result
from infoflow.warehouse.tables import Table


def key_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def move_into_place(finished: Path, target: Path) -> None:
    """Flushes first, so that a power cut cannot leave the new name on an empty file."""
    with finished.open("r+b") as file:
        os.fsync(file.fileno())
    target.parent.mkdir(parents=True, exist_ok=True)
    finished.replace(target)


class Warehouse:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.database = self.root / "infoflow.duckdb"
        self.reports = self.root / "reports"
        self._manifest = self.root / "manifest.json"

    def lock(self, name: str) -> FileLock:
        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / "locks" / name, is_singleton=True)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A name for a file that is not finished yet, on the warehouse's own filesystem."""
        path = self.root / "scratch" / uuid.uuid4().hex
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)

    def write_text(self, target: Path, text: str) -> None:
        with self.scratch() as path:
            path.write_text(text, encoding="utf-8")
            move_into_place(path, target)

    def manifest(self) -> Manifest:
        if not self._manifest.exists():
            return Manifest()
        content = json.loads(self._manifest.read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{self.root} has format version {content['format_version']}, and this infoflow reads up to "
                f"{FORMAT_VERSION}. Upgrade infoflow."
            )
        return Manifest.model_validate(content)

    @contextmanager
    def changing_manifest(self) -> Iterator[Manifest]:
        with self.lock("manifest"):
            manifest = self.manifest()
            yield manifest
            self.write_text(self._manifest, manifest.model_dump_json())

    def store(self, finished: Path, table: Table, partition: str, shard: str, rows: int) -> File:
        file = File(table=table.name, partition=partition, shard=shard, sha256=sha256_of(finished), rows=rows)
        move_into_place(finished, self.root / file.path)
        return file

    def paths(self, table: Table, files: Sequence[File]) -> list[str]:
        """Never an empty list, which readers refuse: a table with no files is one file with no rows."""
        if files:
            return [str(self.root / file.path) for file in files]
        empty = self.root / "empty" / f"{table.name}-{key_of(table.columns)[:8]}.parquet"
        if not empty.exists():
            with self.scratch() as path:
                table.empty().write_parquet(path)
                move_into_place(path, empty)
        return [str(empty)]

    def scan(self, table: Table, files: Sequence[File]) -> pl.LazyFrame:
        return pl.scan_parquet(self.paths(table, files), glob=False) if files else table.empty().lazy()

    def receipt(self, key: str) -> Result | None:
        """The result of a task that finished, committed or not."""
        path = self.root / "receipts" / f"{key}.json"
        if not path.exists():
            return None
        result = Result.model_validate_json(path.read_bytes())
        return result if all((self.root / file.path).exists() for file in result.files) else None

    def keep_receipt(self, result: Result) -> None:
        self.write_text(self.root / "receipts" / f"{result.key}.json", result.model_dump_json())
