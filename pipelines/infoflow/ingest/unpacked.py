"""The documents of archives, copied into the warehouse so that any worker can open one by itself."""

import shutil
import time
from pathlib import Path

from infoflow.ingest.dumps import DumpFile, Kind
from infoflow.ingest.source import MB, Source
from infoflow.ingest.tables import DOCUMENT_FILES
from infoflow.warehouse.cleanup import DAY_SECONDS, KEEP_DAYS
from infoflow.warehouse.store import Warehouse, move_into_place


def unpacked_folder(warehouse: Warehouse) -> Path:
    return warehouse.root / "unpacked"


def unpack(source: Source, warehouse: Warehouse) -> DumpFile:
    """The copy is named by its content, so a corrected archive leaves its unchanged documents as they were."""
    with warehouse.scratch() as path:
        with path.open("wb") as copy:
            shutil.copyfileobj(source, copy, MB)
        sha256 = source.digest.hexdigest()
        target = unpacked_folder(warehouse) / sha256[:2] / (sha256 + Path(source.name).suffix.lower())
        move_into_place(path, target)
    return DumpFile(source.name, Kind.DOCUMENT, str(target), sha256)


def clean_unpacked(warehouse: Warehouse, days: float = KEEP_DAYS) -> None:
    """Deletes old copies that no loaded archive holds. What a gate holds back may need any of them."""
    manifest = warehouse.manifest()
    if manifest.holds() or not unpacked_folder(warehouse).exists():
        return
    loaded = set(warehouse.scan(DOCUMENT_FILES, manifest.files(DOCUMENT_FILES.name)).collect()["stamp"])
    for path in unpacked_folder(warehouse).glob("*/*"):
        if path.stem not in loaded and path.stat().st_mtime < time.time() - days * DAY_SECONDS:
            path.unlink(missing_ok=True)
