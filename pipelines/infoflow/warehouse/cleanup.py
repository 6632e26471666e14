"""Deletes what nothing has needed for some days.

A file's modification time is when it was last needed: it is renewed when the file leaves the manifest, when a
publish that named it is replaced, and when a task's receipt is used again. So no machine need know what another runs.
"""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from infoflow.warehouse.history import Histories
from infoflow.warehouse.ledger import Ledger
from infoflow.warehouse.snapshot import published_paths
from infoflow.warehouse.store import Warehouse, remove

KEEP_DAYS = 7
DAY_SECONDS = 86_400


@dataclass(frozen=True)
class Cleaned:
    files: int = 0
    size_bytes: int = 0
    was_put_off: bool = False  # because a stage is running


def clean(warehouse: Warehouse, days: float = KEEP_DAYS) -> Cleaned:
    """`days` is at least 1, which covers the moments between a run's tasks, when it holds no lock."""
    with warehouse.lock("publish"):
        if _release_idle_tasks(warehouse):
            return Cleaned(was_put_off=True)
        needed, root = _needed(warehouse), warehouse.root
        others = [f"{name}/{path.name}" for name in ("history", "receipts") for path in (root / name).glob("*")]
        unnamed = [root / path for path in {*warehouse.data_files(), *others} - needed]
        with warehouse.lock("cleanup"):
            sizes = _remove_older(unnamed, days)
        sizes += _remove_older((root / "scratch").glob("*"), 1)
    return Cleaned(len(sizes), sum(sizes))


def _release_idle_tasks(warehouse: Warehouse) -> bool:
    """Deletes the locks of tasks that have ended. True if any task is still running, on any machine."""
    any_running = False
    for path in (warehouse.root / "locks").glob("task-*"):
        try:
            # At worst a task that starts just now is built twice, to the same files.
            with FileLock(path, blocking=False), suppress(PermissionError):
                path.unlink(missing_ok=True)
        except Timeout:
            any_running = True
    return any_running


def _needed(warehouse: Warehouse) -> set[str]:
    manifest = warehouse.manifest()
    query = "select path from held_files where validation_id in (select value from json_each(?))"
    held = {row["path"] for row in Ledger(warehouse).rows(query, json.dumps(manifest.holds()))}
    receipts = {f"receipts/{result.key}.json" for result in manifest.results()}
    return manifest.paths() | published_paths(warehouse) | Histories.read(warehouse).paths() | held | receipts


def _remove_older(paths: Iterable[Path], days: float) -> list[int]:
    """The size of each that was removed. A folder is as young as the youngest thing in it."""
    sizes = []
    for path in paths:
        with suppress(FileNotFoundError):  # its writer has just finished with it
            stats = [each.lstat() for each in (path, *(path.rglob("*") if path.is_dir() else ()))]
            if max(stat.st_mtime for stat in stats) < time.time() - days * DAY_SECONDS:
                remove(path)
                sizes.append(sum(stat.st_size for stat in stats))
    return sizes
