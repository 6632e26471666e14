from pathlib import Path

import click
import duckdb

from infoflow import export
from infoflow.cli._options import with_context
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.warehouse.database import open_published

ONE_TABLE = {".csv": export.write_csv, ".parquet": export.write_parquet}


@click.command("export")
@click.argument("tables", metavar="[TABLE]...", nargs=-1)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@with_context
def command(context: Context, tables: tuple[str, ...], file: Path) -> None:
    """Write a table as CSV or Parquet, or all as one DuckDB file. FILE's ending picks the format.

    \b
    infoflow export links links.csv          safe to open in a spreadsheet
    infoflow export pairs pairs.parquet
    infoflow export everything.duckdb        self-contained, full texts included
    infoflow export links stories two.duckdb
    """
    suffix = file.suffix.lower()
    if suffix not in (*ONE_TABLE, ".duckdb"):
        raise InputError(
            f"The last argument is the file to write, and {file} does not end in .csv, .parquet or .duckdb."
        )
    if suffix in ONE_TABLE and len(tables) != 1:
        raise InputError(f"A {suffix} file holds one table. Name one, as in: infoflow export links links{suffix}")
    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent}.")
    if file.resolve() == context.warehouse.database or file.resolve().is_relative_to(context.warehouse.root / "data"):
        raise InputError(f"{file} belongs to the warehouse. Export to another place.")
    with open_published(context.warehouse) as connection:
        known = [name for (name,) in connection.sql("show tables").fetchall()]
        chosen = list(dict.fromkeys(name.lower() for name in tables)) or known
        if unknown := [name for name in chosen if name not in known]:
            raise InputError(f"There is no table {unknown[0]}. The tables are: {', '.join(known)}.")
        try:
            if suffix in ONE_TABLE:
                ONE_TABLE[suffix](connection.table(chosen[0]), file)
            else:
                export.write_database(connection, chosen, file)
        except duckdb.Error as error:
            raise InputError(f"{file} was not written. {error}") from None
    click.echo(f"Wrote {chosen[0] if len(chosen) == 1 else f'{len(chosen)} tables'} to {file}")
