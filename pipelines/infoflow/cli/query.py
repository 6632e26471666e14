import sys

import click
import duckdb

from infoflow import export
from infoflow.cli._options import with_context
from infoflow.cli._output import print_table
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.warehouse.database import open_published

TABLE_ROWS = 200
CELL_CHARS = 2000


@click.command("query")
@click.argument("sql")
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
    help=f"A table shows the first {TABLE_ROWS} rows. CSV, safe in a spreadsheet, and JSON hold them all.",
)
@with_context
def command(context: Context, sql: str, style: str) -> None:
    """Run SQL on the published database. Give - to read the SQL from standard input.

    \b
    infoflow query "show tables"
    infoflow query "from links where 'BHP' in tickers" --format csv
    """
    if sql == "-":
        sql = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    with open_published(context.warehouse) as connection:
        try:
            result = connection.sql(sql)
            if result is None:
                raise InputError('The SQL gives no table. Try: infoflow query "show tables"')
            if style == "table":
                _print_first_rows(result)
            else:
                chunks = export.csv_chunks(result) if style == "csv" else export.json_chunks(result)
                sys.stdout.buffer.writelines(chunk.encode() for chunk in chunks)
        except duckdb.Error as error:
            raise InputError(str(error)) from None


def _print_first_rows(result: duckdb.DuckDBPyRelation) -> None:
    def shortened(cell: object) -> object:
        is_long = isinstance(cell, str) and len(cell) > CELL_CHARS
        return f"{cell!s:.{CELL_CHARS}}\N{HORIZONTAL ELLIPSIS}" if is_long else cell

    rows = export.first_rows(result, TABLE_ROWS + 1)
    print_table(result.columns, [list(map(shortened, row)) for row in rows[:TABLE_ROWS]])
    if len(rows) > TABLE_ROWS:
        click.echo(f"These are only the first {TABLE_ROWS} rows. Use --format csv or json for all of them.")
