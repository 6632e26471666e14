"""Finds the files in a folder of dumps."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.ingest.tables import INPUT_FILES
from infoflow.warehouse.store import sha256_of
from infoflow.warehouse.tasks import Job


@dataclass(frozen=True)
class DumpFile:
    name: str  # the path within the dumps, with forward slashes
    location: str
    stamp: str  # changes whenever the content may have
    changed_at: float


def check_folder(context: Context) -> None:
    if context.dumps and not any((context.dumps / name).is_dir() for name in ("asx", "rna", "labels", "prices")):
        raise InputError(f"{context.dumps} holds no asx/ or rna/ folder. Is it the right folder, and is it mounted?")


def walk(folder: str, name: str) -> Iterator[DumpFile]:
    for entry in sorted(os.scandir(folder), key=lambda each: each.name):
        if entry.is_dir():
            yield from walk(entry.path, f"{name}{entry.name}/")
        else:
            stat = entry.stat()
            stamp = f"{stat.st_size}-{stat.st_mtime_ns}-{stat.st_ctime_ns}"
            yield DumpFile(name + entry.name, entry.path, stamp, stat.st_ctime)


def is_settled(context: Context, file: DumpFile) -> bool:
    return not context.settle_seconds or time.time() - file.changed_at >= context.settle_seconds


def files_by_year(context: Context, source: str) -> dict[str, list[DumpFile]]:
    """A year in which any file is still being copied waits as a whole."""
    if context.dumps is None:
        return {}
    folders = [path for path in sorted((context.dumps / source).glob("[12][0-9][0-9][0-9]")) if path.is_dir()]
    wanted = [path for path in folders if context.year in (None, path.name)]
    years = {path.name: list(walk(str(path), f"{source}/{path.name}/")) for path in wanted}
    return {year: files for year, files in years.items() if all(is_settled(context, file) for file in files)}


def record_input(job: Job, file: DumpFile, source: str, year: str | None, rows_read: int) -> None:
    path = Path(file.location)
    row = (file.name, source, year and int(year), sha256_of(path), path.stat().st_size, rows_read)
    job.write(INPUT_FILES, pl.DataFrame([row], schema=INPUT_FILES.columns, orient="row"))
