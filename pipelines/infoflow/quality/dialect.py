"""Lets Great Expectations read an open DuckDB connection."""

from typing import Any

import duckdb
import duckdb_engine
from sqlalchemy import types
from sqlalchemy.dialects import registry
from sqlalchemy.pool import StaticPool

from infoflow.warehouse.faults import is_interruption

URL = "duckdb+readonly:///:memory:"


class ReadOnlyDialect(duckdb_engine.Dialect):
    """Great Expectations fetches rows after it has returned the connection, so a rollback would drop them."""

    supports_statement_cache = False

    def do_begin(self, connection: Any) -> None:
        pass

    do_commit = do_rollback = do_close = do_begin  # type: ignore[assignment]

    def do_execute(self, cursor: Any, statement: str, parameters: Any, context: Any = None) -> None:
        cursor.abort()  # DuckDB refuses a query while rows of the last one are unread
        try:
            super().do_execute(cursor, statement, parameters, context)
        except (RuntimeError, duckdb.Error) as error:
            if is_interruption(error):  # or Great Expectations would try again, and then call it a failure
                raise KeyboardInterrupt from None
            raise

    def get_columns(self, connection: Any, table_name: str, schema: str | None = None, **options: Any) -> list[Any]:
        described = connection.exec_driver_sql(f"describe {self.identifier_preparer.quote(table_name)}")
        return [{"name": row[0], "type": types.NullType(), "nullable": True} for row in described]

    def get_pk_constraint(self, *arguments: Any, **options: Any) -> Any:
        return {"constrained_columns": [], "name": None}


registry.register("duckdb.readonly", __name__, ReadOnlyDialect.__name__)


def engine_options(connection: duckdb.DuckDBPyConnection) -> dict[str, Any]:
    return {"creator": lambda: duckdb_engine.ConnectionWrapper(connection), "poolclass": StaticPool}
