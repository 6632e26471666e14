"""Builds a new `infoflow.duckdb` from one snapshot of the manifest, and renames it into place."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import duckdb

from infoflow.warehouse.catalog import Published, catalog
from infoflow.warehouse.database import connect, literal, parquet_source
from infoflow.warehouse.ledger import Ledger, now
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.store import Warehouse, key_of, move_into_place
from infoflow.warehouse.tables import Table

STORAGE_VERSION = "v1.0.0"  # so that every DuckDB 1.x client opens the file


def _key(warehouse: Warehouse, manifest: Manifest, revision: Any, variables: Mapping[str, Any]) -> str:
    # Views hold absolute paths, so a warehouse that moved is published again.
    return key_of(warehouse.root, manifest.model_dump_json(), revision, variables, catalog())


def is_current(warehouse: Warehouse, variables: Mapping[str, Any]) -> bool:
    marker = warehouse.root / "published.key"
    key = _key(warehouse, warehouse.manifest(), Ledger(warehouse).revision(), variables)
    return warehouse.database.exists() and marker.exists() and marker.read_text(encoding="utf-8") == key


def publish(
    warehouse: Warehouse,
    tables: Iterable[Table],
    variables: Mapping[str, Any],
    run_id: str,
    before_ledger: Callable[[], None],
) -> None:
    """The ledger's tables go in last, after `before_ledger`, so that they can hold this publish itself."""
    ledger = Ledger(warehouse)
    with warehouse.lock("publish"), warehouse.scratch() as path:
        manifest = warehouse.manifest()
        stored = {table.name: parquet_source(warehouse.paths(table, manifest.files(table.name))) for table in tables}
        with connect(warehouse, variables) as connection:
            connection.execute(f"attach {literal(str(path))} as infoflow (storage_version {literal(STORAGE_VERSION)})")
            connection.execute("use infoflow; begin")
            from_ledger = [table for table in catalog() if "ledger." in table.query]
            for table in catalog():
                if table not in from_ledger:
                    _create(connection, table, stored)
            before_ledger()
            revision = ledger.revision()
            for table in from_ledger:
                for name in set(re.findall(r"\bledger\.(\w+)", table.query)):
                    connection.register(f"ledger_{name}", ledger.frame(name))
                _create(connection, table, stored)
            connection.execute("commit; checkpoint infoflow")
        snapshot = {"run_id": run_id, "published_at": now(), "manifest": manifest.model_dump()}
        warehouse.write_text(warehouse.root / "publishes" / f"{key_of(run_id)}.json", json.dumps(snapshot))
        move_into_place(path, warehouse.database)
        warehouse.write_text(warehouse.root / "published.key", _key(warehouse, manifest, revision, variables))


def _create(connection: duckdb.DuckDBPyConnection, table: Published, stored: Mapping[str, str]) -> None:
    kind = "view" if table.is_view else "table"
    query = re.sub(r"\bledger\.", "ledger_", table.query)
    query = re.sub(r"\bstored\.(\w+)", lambda found: stored[found[1]], query)
    connection.execute(f"create {kind} {table.name} as {query}")
    comments = [f"comment on {kind} {table.name} is {literal(table.description)}"]
    comments += [f'comment on column {table.name}."{name}" is {literal(text)}' for name, text in table.columns.items()]
    connection.execute(";".join(comments))
