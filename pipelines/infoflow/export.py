"""Writes the result of a query as CSV that is safe in a spreadsheet, as JSON or as Parquet, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import polars as pl
from duckdb.sqltypes import DuckDBPyType

from infoflow.warehouse.database import literal
from infoflow.warehouse.publish import STORAGE_VERSION
from infoflow.warehouse.store import move_into_place

BATCH_ROWS = 4096
FORMULA_START = r"^[=+\-@\t\r]"  # a spreadsheet runs a cell that starts like this
_SIGNED_NUMBERS = {"tinyint", "smallint", "integer", "bigint", "hugeint", "bignum", "float", "double", "decimal"}
_NESTED = {"list", "array", "struct", "map"}
_DESCRIPTIONS = """
    select table_name, column_name, comment from (
        select database_name, table_name, column_name, comment from duckdb_columns()
        union all select database_name, table_name, null, comment from duckdb_tables()
        union all select database_name, view_name, null, comment from duckdb_views()
    )
    where database_name = current_database() and table_name in ?
"""


def _name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _as_json(value: str, kind: DuckDBPyType) -> str:
    """SQL for the value as JSON readers expect it: ISO 8601 times, and null for NaN and infinities."""
    if kind.id in ("float", "double"):
        # Through text, a 4-byte 0.1 does not become 0.10000000149.
        return f"case when isfinite({value}) then {value}::text::double end"
    if kind.id.startswith("timestamp"):
        return rf"regexp_replace(replace({value}::text, ' ', 'T'), '[+-]\d\d$', '\0:00')"
    children: dict[str, Any] = dict(kind.children) if kind.id in _NESTED else {}
    if kind.id == "struct":
        members = [
            f"{_name(name or str(place))} := {_as_json(f'struct_extract_at({value}, {place})', child)}"
            for place, (name, child) in enumerate(children.items(), 1)
        ]
        return f"case when {value} is not null then struct_pack({', '.join(members)}) end"
    if kind.id == "map":
        return f"map(map_keys({value}), {_as_json(f'map_values({value})', duckdb.list_type(children['value']))})"
    if children:
        return f"list_transform({value}, lambda item: {_as_json('item', children['child'])})"
    return value


def _as_text(value: str, kind: DuckDBPyType) -> str:
    return f"to_json({_as_json(value, kind)})::text" if kind.id in _NESTED else f"{value}::text"


def _converted(result: duckdb.DuckDBPyRelation, convert: Callable[[str, DuckDBPyType], str]) -> list[str]:
    """Columns go by position, since a query may give two of them one name."""
    return [convert(f"#{place}", kind) for place, kind in enumerate(result.types, 1)]


def _batches(result: duckdb.DuckDBPyRelation, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
    named = ", ".join(f"{column} as c{place}" for place, column in enumerate(columns))
    return (pl.DataFrame(batch) for batch in result.select(named).to_arrow_reader(BATCH_ROWS))


def csv_chunks(result: duckdb.DuckDBPyRelation) -> Iterator[str]:
    """The header, then the rows, of `connection.sql(...)`. Text that could pass for a formula gets an apostrophe."""

    def written(cells: pl.DataFrame, is_text: Sequence[bool]) -> str:
        texts = pl.col([name for name, text in zip(cells.columns, is_text, strict=True) if text])
        return cells.with_columns(texts.str.replace(FORMULA_START, "'${0}")).write_csv(include_header=False)

    batches = _batches(result, _converted(result, _as_text))
    is_text = [kind.id not in _SIGNED_NUMBERS for kind in result.types]
    yield written(pl.DataFrame([result.columns], orient="row"), [True] * len(is_text))
    yield from (written(batch, is_text) for batch in batches)


def json_chunks(result: duckdb.DuckDBPyRelation) -> Iterator[str]:
    """An array with one object on each line. A repeated column name is numbered: `title`, `title_1`."""
    names = result.set_alias("result").select("*").columns
    members = [f"{_name(name)} := {value}" for name, value in zip(names, _converted(result, _as_json), strict=True)]
    opening = "[\n"
    for batch in _batches(result, [f"to_json(struct_pack({', '.join(members)}))::text"]):
        yield opening + ",\n".join(batch.to_series())
        opening = ",\n"
    yield "\n]\n" if opening == ",\n" else "[]\n"


def first_rows(result: duckdb.DuckDBPyRelation, count: int) -> list[tuple[Any, ...]]:
    """For display: floats as they are, and the rest as text."""
    cells = _converted(result, lambda value, kind: value if kind.id in ("float", "double") else _as_text(value, kind))
    return result.limit(count).select(", ".join(cells)).fetchall()


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """An export that fails or is interrupted leaves an earlier file of that name as it was."""
    # A folder, since DuckDB puts its log beside the file.
    with TemporaryDirectory(prefix=".unfinished-", dir=target.parent, ignore_cleanup_errors=True) as folder:
        unfinished = Path(folder) / target.name
        yield unfinished
        move_into_place(unfinished, target)


def write_csv(result: duckdb.DuckDBPyRelation, target: Path) -> None:
    # Without a byte-order mark, Excel reads UTF-8 as the system's code page.
    with _replacing(target) as path, path.open("w", encoding="utf-8-sig", newline="") as file:
        file.writelines(csv_chunks(result))


def write_parquet(result: duckdb.DuckDBPyRelation, target: Path) -> None:
    with _replacing(target) as path:
        result.write_parquet(str(path), compression="zstd")


def write_database(connection: duckdb.DuckDBPyConnection, tables: Sequence[str], target: Path) -> None:
    """Views over the warehouse's Parquet become tables, and every description comes along."""
    statements = [f"create table export.main.{_name(table)} as from {_name(table)}" for table in tables]
    for table, column, comment in connection.execute(_DESCRIPTIONS, [list(tables)]).fetchall():
        copy = f"export.main.{_name(table)}"
        subject = f"column {copy}.{_name(column)}" if column else f"table {copy}"
        statements.append(f"comment on {subject} is {literal(comment)}")
    with _replacing(target) as path:
        connection.execute(f"attach {literal(str(path))} as export (storage_version {literal(STORAGE_VERSION)})")
        connection.execute(f"begin; {'; '.join(statements)}; commit; checkpoint export; detach export")
