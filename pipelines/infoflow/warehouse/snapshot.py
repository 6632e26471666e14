"""The record of each publish in `publishes/`, and of which one readers now see."""

import json
from typing import Self

from pydantic import BaseModel, ValidationError

from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.store import Warehouse, key_of


class Current(BaseModel):
    """`published.json`. Written last, so a publish that was cut short is done again."""

    run_id: str
    key: str  # of all that went into it
    database_sha256: str

    @classmethod
    def read(cls, warehouse: Warehouse) -> Self | None:
        try:
            return cls.model_validate_json((warehouse.root / "published.json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def write(self, warehouse: Warehouse) -> None:
        warehouse.write_text(warehouse.root / "published.json", self.model_dump_json())


def keep_snapshot(warehouse: Warehouse, run_id: str, published_at: str, manifest: Manifest) -> None:
    snapshot = {"run_id": run_id, "published_at": published_at, "manifest": manifest.model_dump()}
    warehouse.write_text(warehouse.root / "publishes" / f"{key_of(run_id)}.json", json.dumps(snapshot))


def manifest_of(warehouse: Warehouse, run_id: str) -> Manifest | None:
    """What a run published; its last publish, if it made several."""
    path = warehouse.root / "publishes" / f"{key_of(run_id)}.json"
    return Manifest.model_validate(json.loads(path.read_bytes())["manifest"]) if path.exists() else None


def published_paths(warehouse: Warehouse) -> set[str]:
    """The files behind the database that readers now see."""
    current = Current.read(warehouse)
    manifest = current and manifest_of(warehouse, current.run_id)
    return manifest.paths() if manifest else set()
