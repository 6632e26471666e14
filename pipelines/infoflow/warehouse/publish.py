"""Builds a new `infoflow.duckdb` from one snapshot of the manifest, and renames it into place."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from infoflow.warehouse.catalog import Published, catalog
from infoflow.warehouse.cleanup import clean
from infoflow.warehouse.database import connect, literal, parquet_source
from infoflow.warehouse.history import Histories, History
from infoflow.warehouse.ledger import Ledger, now
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.snapshot import Current, keep_snapshot, published_paths
from infoflow.warehouse.store import Warehouse, key_of, move_into_place, sha256_of
from infoflow.warehouse.tables import Table

STORAGE_VERSION = "v1.0.0"  # so that every DuckDB 1.x client opens the file


def _key(warehouse: Warehouse, manifest: Manifest, revision: Any, variables: Mapping[str, Any]) -> str:
    # Views hold absolute paths, so a warehouse that moved is published again. So is a database put back from a copy.
    database = warehouse.database.stat()
    stamp = database.st_size, database.st_mtime_ns
    return key_of(warehouse.root, stamp, manifest.model_dump_json(), revision, variables, catalog())


def is_current(warehouse: Warehouse, variables: Mapping[str, Any]) -> bool:
    current = Current.read(warehouse)
    if current is None or not warehouse.database.exists() or not warehouse.reports.exists():
        return False
    return current.key == _key(warehouse, warehouse.manifest(), Ledger(warehouse).revision(), variables)


def publish(
    warehouse: Warehouse,
    tables: Iterable[Table],
    variables: Mapping[str, Any],
    run_id: str,
    before_ledger: Callable[[], None],
) -> None:
    """The ledger's tables go in last, after `before_ledger`, so that they can hold this publish itself."""
    with warehouse.lock("publish"), warehouse.scratch() as folder:
        folder.mkdir()  # DuckDB puts its log beside the file
        path, published_at = folder / warehouse.database.name, now()
        manifest, histories = warehouse.manifest(), Histories.read(warehouse)
        with connect(warehouse, {**variables, "run_id": run_id, "published_at": published_at}) as connection:
            _attach(connection, path)
            _create_stored_tables(connection, warehouse, manifest, tables, histories)
            before_ledger()
            revision = Ledger(warehouse).revision()
            create_ledger_tables(connection, warehouse)
            connection.execute("commit")
            _pad_empty_lists(connection)
            connection.execute("checkpoint infoflow")
        database_sha256 = sha256_of(path)
        warehouse.renew(published_paths(warehouse) - manifest.paths())  # readers may still hold the old database
        keep_snapshot(warehouse, run_id, published_at, manifest)
        histories.write(warehouse)
        # A client that wrote to the old database leaves a log, which DuckDB would replay on the new one.
        Path(f"{warehouse.database}.wal").unlink(missing_ok=True)
        move_into_place(path, warehouse.database)
        key = _key(warehouse, manifest, revision, variables)
        Current(run_id=run_id, key=key, database_sha256=database_sha256).write(warehouse)
    clean(warehouse)


def _attach(connection: duckdb.DuckDBPyConnection, path: Path) -> None:
    connection.execute(f"attach {literal(str(path))} as infoflow (storage_version {literal(STORAGE_VERSION)})")
    connection.execute("use infoflow; begin")


def _pad_empty_lists(connection: duckdb.DuckDBPyConnection) -> None:
    """DuckDB 1.0 cannot read a column of lists that never held an item. One in a deleted row is enough for it."""
    lists = """
        select table_name, column_name from duckdb_columns() semi join duckdb_tables() using (table_oid)
        where database_name = 'infoflow' and data_type like '%[]'
    """
    for table, column in connection.execute(lists).fetchall():
        if not connection.execute(f'select 1 from {table} where len("{column}") > 0 limit 1').fetchall():
            connection.execute(f'insert into {table} ("{column}") select [null] from {table} limit 1')
            connection.execute(f'delete from {table} where len("{column}") > 0')


def _create_stored_tables(
    connection: duckdb.DuckDBPyConnection,
    warehouse: Warehouse,
    manifest: Manifest,
    tables: Iterable[Table],
    histories: Histories,
) -> None:
    by_name = {table.name: table for table in tables}

    def stored(found: re.Match[str]) -> str:
        return parquet_source(warehouse.paths(by_name[found[1]], manifest.files(found[1])))

    for table in catalog():
        if "ledger." in table.query:
            continue
        query = re.sub(r"\bstored\.(\w+)", stored, table.query)
        if name := table.history_of:
            history = histories.tables.setdefault(table.name, History())
            if (added := history.added(manifest.files(name))) or not history.present(warehouse):
                source = parquet_source(warehouse.paths(by_name[name], added))
                history.append(warehouse, connection, query.replace(f"added.{name}", source))
            history.see(manifest.files(name))
            query = f"select * from {parquet_source(history.present(warehouse))}"
        _create(connection, replace(table, query=query))


def create_ledger_tables(connection: duckdb.DuckDBPyConnection, warehouse: Warehouse, temporary: bool = False) -> None:
    """Temporary ones hide the published tables, to show runs and waivers that came after the last publish."""
    for table in catalog():
        if names := set(re.findall(r"\bledger\.(\w+)", table.query)):
            for name in names:
                connection.register(f"ledger_{name}", Ledger(warehouse).frame(name))
            query = re.sub(r"\bledger\.", "ledger_", table.query)
            if temporary:
                connection.execute(f"create temporary table {table.name} as {query}")
            else:
                _create(connection, replace(table, query=query))


def _create(connection: duckdb.DuckDBPyConnection, table: Published) -> None:
    kind = "view" if table.is_view else "table"
    connection.execute(f"create {kind} {table.name} as {table.query}")
    comments = [f"comment on {kind} {table.name} is {literal(table.description)}"]
    comments += [f'comment on column {table.name}."{name}" is {literal(text)}' for name, text in table.columns.items()]
    connection.execute(";".join(comments))
