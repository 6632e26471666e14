"""Unloads files. Nothing else does, since a file's absence from the dumps deletes nothing."""

import posixpath
from collections.abc import Sequence

import polars as pl

from infoflow.errors import InputError
from infoflow.ingest import load_asx, load_rna, load_tables
from infoflow.warehouse.manifest import Manifest, Result
from infoflow.warehouse.store import Warehouse, key_of
from infoflow.warehouse.tasks import Job, Task

_SOURCES = {load_asx.STAGE.name: "asx", load_rna.STAGE.name: "rna", load_tables.STAGE.name: None}


def forget(warehouse: Warehouse, paths: Sequence[str]) -> list[str]:
    """Takes files or folders, by their path within the dumps. Unloads all or none, and names what it unloaded."""
    if not warehouse.manifest().stages:
        raise InputError(f"Nothing is loaded in {warehouse.root}.")
    forgotten = []
    with warehouse.changing_manifest() as manifest:
        for path in dict.fromkeys(posixpath.normpath(each.replace("\\", "/")) for each in paths):
            found = _forget(warehouse, manifest, path)
            if not found:
                raise InputError(
                    f"{path} is not loaded. Give a path within the dumps, as in the table `input_files`, or a folder "
                    "such as rna/2005. An archive is unloaded as a whole."
                )
            forgotten += found
    return forgotten


def _is_within(name: str, path: str) -> bool:
    return f"{name}/".startswith(f"{path}/")


def _forget(warehouse: Warehouse, manifest: Manifest, path: str) -> list[str]:
    forgotten = []
    for stage, source in _SOURCES.items():
        partitions = manifest.stages.get(stage, {})
        for year, partition in list(partitions.items()):
            found = [name for name in partition.results if _is_within(name, path)]
            for name in found:
                del partition.results[name]
            folder = load_asx.folder_task(year)
            if folder in partition.results and path.startswith(folder):
                rest = _without(warehouse, year, partition.results[folder], path)
                if rest.files != partition.results[folder].files:
                    partition.results[folder] = rest
                    found.append(path)
            # What a gate holds back was never loaded, but would fail every run even after it has left the dumps.
            is_in_year = source and (path == source or path.startswith(f"{source}/{year}"))
            if partition.held_by and (found or is_in_year):
                partition.held_by = None
                found.append(f"what the gate held back of {source or 'the tables'} {year}")
            if found:
                partition.judged = ""
                if not partition.results:
                    del partitions[year]
            forgotten += found
    return forgotten


def _without(warehouse: Warehouse, year: str, result: Result, path: str) -> Result:
    """A year's loose documents and metadata files share one result."""
    job = Job(Task(year, load_asx.folder_task(year), lambda job: None), warehouse)
    for table, name in load_asx.FOLDER_TABLES.items():
        rows = warehouse.scan(table, [file for file in result.files if file.table == table.name])
        job.write(table, rows.filter(~(pl.col(name) + "/").str.starts_with(f"{path}/")).collect())
    return Result(key=key_of(result.key, "without", path), files=job.files)
