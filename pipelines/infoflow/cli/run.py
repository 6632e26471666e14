import sys
from dataclasses import replace
from pathlib import Path

import click

from infoflow.cli._options import with_context
from infoflow.cli._output import GATE_FAILED, print_failures
from infoflow.cli.status import print_status
from infoflow.context import Context
from infoflow.ingest.dumps import check_folder
from infoflow.stages import run_all


@click.command("run")
@click.argument("dumps", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--year", type=click.IntRange(1900, 2200), help="Load only this year's dumps.")
@with_context
def command(context: Context, dumps: Path, year: int | None) -> None:
    """Bring the warehouse up to date with a folder of dumps."""
    run(replace(context, dumps=dumps, year=str(year) if year else None))


def run(context: Context) -> None:
    check_folder(context)
    if run_all(context):
        print_status(context.warehouse)
    else:
        click.echo("Nothing new: the warehouse is up to date.")
    if print_failures(context.warehouse):
        sys.exit(GATE_FAILED)
