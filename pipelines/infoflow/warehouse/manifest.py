"""The manifest says which files count. Nothing else in the warehouse is read unless it names it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pydantic import BaseModel

FORMAT_VERSION = 1


class File(BaseModel, frozen=True):
    """An immutable Parquet file, named by its content."""

    table: str
    partition: str
    shard: str
    sha256: str
    rows: int

    @property
    def path(self) -> str:
        return f"data/{self.table}/{self.sha256}.parquet"


class Result(BaseModel, frozen=True):
    """What one task made."""

    key: str
    files: list[File]
    facts: dict[str, Any] = {}


class Partition(BaseModel):
    """The last good version of one stage's year, by task name."""

    results: dict[str, Result] = {}
    judged: str = ""  # key of the version that the gate last saw, good or not
    held_by: int | None = None  # the ledger's validation that holds a newer version back


class Versioned(BaseModel):
    """All that every release's manifest is sure to have."""

    format_version: int = FORMAT_VERSION


class Manifest(Versioned):
    stages: dict[str, dict[str, Partition]] = {}

    def partition(self, stage: str, name: str) -> Partition:
        return self.stages.get(stage, {}).get(name, Partition())

    def results(self) -> Iterator[Result]:
        for _, partitions in sorted(self.stages.items()):
            for _, partition in sorted(partitions.items()):
                yield from (result for _, result in sorted(partition.results.items()))

    def holds(self) -> list[int]:
        """The validations that hold a partition back."""
        return [each.held_by for partitions in self.stages.values() for each in partitions.values() if each.held_by]

    def paths(self) -> set[str]:
        return {file.path for result in self.results() for file in result.files}

    @cached_property
    def _files_by_table(self) -> dict[str, list[File]]:
        by_table: dict[str, list[File]] = {}
        for result in self.results():
            for file in result.files:
                by_table.setdefault(file.table, []).append(file)
        return by_table

    def files(self, table: str) -> list[File]:
        return self._files_by_table.get(table, [])
