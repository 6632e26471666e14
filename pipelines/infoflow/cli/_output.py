"""Prints tables and gate failures. Data is shown as text, never as markup or terminal codes."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from infoflow.quality.gate import failures
from infoflow.warehouse.store import Warehouse

GATE_FAILED = 1
ROWS_SHOWN = 5
PIPED_WIDTH = 200


def plain(value: Any) -> str:
    shown = "" if value is None else f"{value:.6g}" if isinstance(value, float) and abs(value) < 1e5 else str(value)
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", shown)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> None:
    table = Table(box=box.SIMPLE_HEAD, title=title, title_justify="left", title_style="bold", pad_edge=False)
    for column in columns:
        table.add_column(Text(plain(column)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else PIPED_WIDTH).print(table)


def print_failures(warehouse: Warehouse) -> bool:
    """Says what each failed gate holds back and what to do. False if none has failed."""
    failed = failures(warehouse)
    for each in failed:
        names = f"{each['gate']} {each['partition']} {each['expectation']}"
        click.secho(f"\nGate failed: {names}", fg="red", bold=True)
        click.echo(f"  Expected: {each['description']}")
        click.echo(f"  Observed: {plain(each['observed'])}, against a threshold of {each['threshold']}.")
        click.echo(f"  The new {each['gate']} output for {each['partition']} is held back; the last good one stays.")
        if rows := json.loads(each["failing_rows"])[:ROWS_SHOWN]:
            print_table(list(rows[0]), [list(row.values()) for row in rows])
        click.echo(f"  What to do: {each['advice']}")
        if each["waivable"]:
            folder = shlex.quote(str(warehouse.root))
            click.echo("  To accept it as it is, waive it and run again:")
            click.echo(f'    infoflow waive {names} --by "NAME" --reason "WHY" --warehouse {folder}')
    return bool(failed)
