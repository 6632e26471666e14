import csv
import json
import sys

import click
import duckdb

from infoflow.cli._options import with_context
from infoflow.cli._output import print_table
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.warehouse.database import open_published


@click.command("query")
@click.argument("sql")
@click.option("--format", "style", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True)
@with_context
def command(context: Context, sql: str, style: str) -> None:
    """Run SQL on the published database."""
    with open_published(context.warehouse) as connection:
        try:
            rows = connection.execute(sql).fetchall()
        except duckdb.Error as error:
            raise InputError(str(error)) from None
        columns = [column[0] for column in connection.description]
    if style == "json":
        click.echo(json.dumps([dict(zip(columns, row, strict=True)) for row in rows], default=str))
    elif style == "csv":
        csv.writer(sys.stdout).writerows([columns, *rows])
    else:
        print_table(columns, rows)
