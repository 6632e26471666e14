"""DuckDB connections. Stages get one in memory; only readers open the published file."""

import glob
import tempfile
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb

from infoflow.errors import InputError
from infoflow.warehouse.faults import CONNECTIONS
from infoflow.warehouse.store import Warehouse

OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}
MEMORY_LIMIT = "1500MB"


def connect(warehouse: Warehouse, variables: Mapping[str, Any] | None = None) -> duckdb.DuckDBPyConnection:
    """An in-memory database that spills to disk. SQL reads each variable with `getvariable`."""
    # A command that only looks must not create the warehouse.
    scratch = warehouse.root / "scratch" if warehouse.root.exists() else Path(tempfile.gettempdir())
    scratch.mkdir(exist_ok=True)
    spill = scratch / uuid.uuid4().hex
    connection = duckdb.connect(config=OFFLINE | {"memory_limit": MEMORY_LIMIT, "temp_directory": str(spill)})
    CONNECTIONS.add(connection)
    connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")
    for name, value in (variables or {}).items():
        connection.execute(f"set variable {name} = {literal(value)}")
    return connection


def open_published(warehouse: Warehouse) -> duckdb.DuckDBPyConnection:
    """Attached, not connected to: DuckDB caches connections by path, and would go on serving a replaced file."""
    if not warehouse.database.exists():
        raise InputError(f"Nothing is published in {warehouse.root} yet. Run `infoflow run DUMPS` or `infoflow demo`.")
    connection = duckdb.connect(config=OFFLINE)
    CONNECTIONS.add(connection)
    connection.execute("set global timezone = 'UTC'; set enable_progress_bar = false")
    connection.execute(f"attach {literal(str(warehouse.database))} as infoflow (read_only); use infoflow")
    return connection


def literal(value: Any) -> str:
    """For the places where SQL takes no parameters, such as views and comments."""
    return str(duckdb.ConstantExpression(value))


def parquet_source(paths: Sequence[str]) -> str:
    listed = ", ".join(literal(glob.escape(path)) for path in paths)
    return f"read_parquet([{listed}], hive_partitioning = false)"
