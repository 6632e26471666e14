"""A warehouse's folder: content-addressed files, receipts of finished tasks, and the manifest."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import polars as pl
from filelock import FileLock
from pydantic import ValidationError

from infoflow.errors import InputError
from infoflow.warehouse.manifest import FORMAT_VERSION, File, Manifest, Result, Versioned
from infoflow.warehouse.tables import Table

Model = TypeVar("Model", bound=Versioned)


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


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


class Warehouse:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.database = self.root / "infoflow.duckdb"
        self.reports = self.root / "reports"
        self._manifest = self.root / "manifest.json"
        self._last_read: tuple[bytes, Manifest] | None = None
        self._check_format(self._manifest_bytes())

    def lock(self, name: str) -> FileLock:
        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / "locks" / name, is_singleton=True)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A name for a file or folder that is not finished yet, on the warehouse's own filesystem."""
        path = self.root / "scratch" / uuid.uuid4().hex
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield path
        finally:
            remove(path)

    def write_text(self, target: Path, text: str) -> None:
        with self.scratch() as path:
            path.write_text(text, encoding="utf-8")
            move_into_place(path, target)

    def _manifest_bytes(self) -> bytes:
        try:
            return self._manifest.read_bytes()
        except FileNotFoundError:
            return b"{}"

    def _parse(self, model: type[Model], content: bytes) -> Model:
        try:
            return model.model_validate_json(content)
        except ValidationError:
            raise InputError(
                f"{self._manifest} is damaged. Restore it from a copy, or delete it and run again with all the dumps."
            ) from None

    def _check_format(self, content: bytes) -> None:
        if (found := self._parse(Versioned, content).format_version) > FORMAT_VERSION:
            raise InputError(
                f"{self.root} has format version {found}, and this infoflow reads up to {FORMAT_VERSION}. "
                "Upgrade infoflow."
            )

    def _load(self, content: bytes) -> Manifest:
        """A partition that has lost a file counts as not judged, so that the next run builds the file again."""
        self._check_format(content)
        manifest = self._parse(Manifest, content)
        present = set(self.data_files())
        for partitions in manifest.stages.values():
            for partition in partitions.values():
                if any(file.path not in present for result in partition.results.values() for file in result.files):
                    partition.judged = ""
        return manifest

    def data_files(self) -> list[str]:
        """The paths of all that is in `data/`, whether or not it counts."""
        found = os.walk(self.root / "data")
        return [f"data/{table}/{name}" for folder, _, names in found for table in [Path(folder).name] for name in names]

    def manifest(self) -> Manifest:
        """For reading only: every caller gets the same object until the file changes."""
        content, last = self._manifest_bytes(), self._last_read
        if last is None or last[0] != content:
            last = self._last_read = content, self._load(content)
        return last[1]

    @contextmanager
    def changing_manifest(self) -> Iterator[Manifest]:
        with self.lock("manifest"):
            manifest = self._load(self._manifest_bytes())
            before = manifest.paths()
            yield manifest
            self.renew(before - manifest.paths())
            self.write_text(self._manifest, manifest.model_dump_json())
            self._last_read = None

    def renew(self, paths: Iterable[str]) -> bool:
        """Marks files as needed until now, since cleanup counts its days from then. False if any is gone."""
        all_there = True
        with self.lock("cleanup"):
            for path in paths:
                try:
                    os.utime(self.root / path)
                except FileNotFoundError:
                    all_there = False
        return all_there

    def store(self, finished: Path, table: Table, partition: str, shard: str, rows: int) -> File:
        file = File(table=table.name, partition=partition, shard=shard, sha256=sha256_of(finished), rows=rows)
        if (self.root / file.path).exists():  # or cleanup could delete the new file for its old twin's age
            self.renew([file.path])
        move_into_place(finished, self.root / file.path)
        return file

    def paths(self, table: Table, files: Sequence[File]) -> list[str]:
        """Never an empty list, which readers refuse: a table with no files is one file with no rows."""
        for file in files:
            if not (self.root / file.path).exists():
                raise InputError(
                    f"{self.root / file.path} is missing: it held {file.shard} of {table.name}. Restore it from a "
                    "copy, or run with the dumps that it came from. If that run stops here too, delete manifest.json "
                    "and run with all the dumps: labels, models and history stay."
                )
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
        path = f"receipts/{key}.json"
        try:
            result = Result.model_validate_json((self.root / path).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        return result if self.renew([path, *(file.path for file in result.files)]) else None

    def keep_receipt(self, result: Result) -> None:
        self.write_text(self.root / "receipts" / f"{result.key}.json", result.model_dump_json())
