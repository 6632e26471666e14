from pathlib import Path

import click

from infoflow.cli._options import with_context
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.export import csv_chunks, write_csv
from infoflow.labels.export import exported
from infoflow.labels.log import LabelLog


@click.group("labels")
def command() -> None:
    """Work with the label log."""


@command.command("export")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@with_context
def export(context: Context, file: Path | None) -> None:
    """Write every annotator's standing judgements as CSV in the import format, to FILE or the terminal."""
    if not context.warehouse.root.is_dir():
        raise InputError(f"There is no warehouse at {context.warehouse.root}.")
    log = LabelLog(context.warehouse)
    if file:
        write_csv(exported(log), file)
        click.echo(f"Wrote {file}.", err=True)
    else:
        for chunk in csv_chunks(exported(log)):
            click.echo(chunk, nl=False)
    if excluded := log.excluded():
        click.echo(
            f"The file does not say that these annotators are excluded: {', '.join(sorted(excluded))}.", err=True
        )
